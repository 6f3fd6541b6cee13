import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { ApiError, messageOf } from '../../base/errors.ts';
import { shippedPath } from '../../base/paths.ts';
import { clock } from '../../base/time/clock.ts';
import { record } from '../../core/audit/audit.ts';
import { records, type Store } from '../../storage/contract/collection.ts';
import type { LabReport, LabRun, LabStatus, RunRequest } from './model/schemas.ts';

const runs = records<LabRun>('lab-runs');
const reports = records<LabReport>('lab-reports');
const LATEST = 'latest';
const LONGEST_RUN_MS = 30 * 60_000;
/** A run that has not been heard of for this long ended with its server. */
const SILENCE_MS = 20_000;

interface Local {
  id: string;
  startedAt: number;
  progress: Pick<LabRun, 'fraction' | 'text'>;
  abort: AbortController;
}

function latestRun(reader: Pick<Store, 'get'>, now: number): LabRun | undefined {
  const run = reader.get(runs, LATEST);
  if (run?.state !== 'running' || clock.since(run.updatedAt, now) < SILENCE_MS) return run;
  return { ...run, state: 'failed', text: 'The server stopped during the run.' };
}

function killGroup({ pid }: ChildProcess): void {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

/** `twinseal lab` in a process group of its own, so that compilers and emulators end with it. */
async function runCommand({ sizes, targets, longRunSeconds }: RunRequest, local: Local): Promise<LabReport> {
  const options = Object.entries({ sizes, targets, 'long-run': longRunSeconds }).filter(([, value]) => value);
  const args = [
    shippedPath('dist', 'twinseal.js'),
    'lab',
    '--json',
    ...options.map(([name, value]) => `--${name}=${value}`),
  ];
  const folder = await mkdtemp(join(tmpdir(), 'twinseal-run-'));
  try {
    local.abort.signal.throwIfAborted();
    // None of the server's secrets go along.
    const env = { PATH: process.env.PATH, MBEDTLS_SOURCE: process.env.MBEDTLS_SOURCE, TMPDIR: folder };
    const child = spawn(process.execPath, args, {
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    local.abort.signal.addEventListener('abort', () => killGroup(child));
    child.on('message', (progress: Local['progress']) => Object.assign(local, { progress }));
    const [output, errors] = await Promise.all([
      ...[child.stdout, child.stderr].map((stream) => stream && readAll(stream)),
      once(child, 'close'),
    ]);
    local.abort.signal.throwIfAborted();
    if (!output) throw new Error(String(errors).trim().slice(0, 500) || 'The lab ended without a report.');
    return JSON.parse(String(output));
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Runs the lab for the dashboard. Its state is a record, so a cluster too has one run at a time. */
export class Runner {
  readonly #store: Store;
  readonly #onError: (error: unknown) => void;
  #local: Local | undefined;
  #finished: Promise<void> | undefined;

  constructor(store: Store, onError: (error: unknown) => void) {
    this.#store = store;
    this.#onError = onError;
  }

  get report(): LabReport | undefined {
    return this.#store.get(reports, LATEST);
  }

  get status(): LabStatus {
    return { run: latestRun(this.#store, clock.now()), hasOwnReport: this.report !== undefined };
  }

  async begin(actor: string, request: RunRequest): Promise<void> {
    const [id, progress] = [randomUUID(), { fraction: 0, text: 'Starting' }];
    await this.#store.transact((transaction) => {
      if (latestRun(transaction, transaction.now)?.state === 'running') {
        throw new ApiError(409, 'lab:running', 'The lab is already running.', 'Wait for it, or stop it.');
      }
      transaction.write(runs, LATEST, { id, state: 'running', ...progress, updatedAt: transaction.now });
      record(transaction, { actor, action: 'lab.run', detail: request });
    });
    this.#local?.abort.abort();
    const local = { id, startedAt: clock.now(), progress, abort: new AbortController() };
    this.#local = local;
    this.#finished = runCommand(request, local)
      .then(
        (report) => this.#update(id, { state: 'done', fraction: 1, text: 'Done' }, report),
        (error) => this.#update(id, { state: 'failed', text: messageOf(error) }),
      )
      .catch(this.#onError)
      .finally(() => {
        if (this.#local === local) this.#local = undefined;
      });
  }

  async cancel(): Promise<void> {
    const run = this.#store.get(runs, LATEST);
    if (run) await this.#update(run.id, { state: 'stopped', text: 'Stopped' });
    await this.tick();
  }

  /** Publishes the progress of this server's run, and ends it if it was stopped or is overdue. */
  async tick(): Promise<void> {
    const local = this.#local;
    if (!local) return;
    await this.#update(local.id, local.progress);
    const run = this.#store.get(runs, LATEST);
    if (run?.id !== local.id || run.state !== 'running') local.abort.abort();
    if (clock.since(local.startedAt) > LONGEST_RUN_MS) {
      local.abort.abort(
        new Error('The run took over 30 minutes. Choose fewer targets, or use the command line.'),
      );
    }
  }

  async stop(): Promise<void> {
    this.#local?.abort.abort(new Error('The server stopped during the run.'));
    await this.#finished;
  }

  #update(id: string, change: Partial<LabRun>, report?: LabReport): Promise<void> {
    return this.#store.transact((transaction) => {
      const run = transaction.get(runs, LATEST);
      if (run?.id !== id || run.state !== 'running') return;
      transaction.write(runs, LATEST, { ...run, ...change, updatedAt: transaction.now });
      if (report) transaction.write(reports, LATEST, report);
    });
  }
}
