import {
  type ChildProcessWithoutNullStreams,
  type SpawnOptionsWithoutStdio,
  spawn,
} from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const children = new Set<ChildProcessWithoutNullStreams>();
const folders: string[] = [];

/** Ends every child and removes every temporary folder that this process made. */
export function cleanUp(): void {
  for (const child of children) child.kill('SIGKILL');
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
process.once('exit', cleanUp);

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'twinseal-e2e-'));
  folders.push(folder);
  return folder;
}

export interface Running {
  readonly child: ChildProcessWithoutNullStreams;
  readonly stdout: string;
  readonly stderr: string;
  /** The exit code, or null after a signal. */
  readonly exited: Promise<number | null>;
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

export function run(command: string, args: string[], options: SpawnOptionsWithoutStdio = {}): Running {
  const child = spawn(command, args, options);
  children.add(child);
  const exited = once(child, 'close').then(([code]) => {
    children.delete(child);
    return code as number | null;
  });
  const stop = (signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> => {
    child.kill(signal);
    return exited;
  };
  const running = { child, exited, stop, stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text: string) => {
      running[stream] += text;
    });
  }
  // Writing to a child that has ended is not the failure worth reporting.
  child.stdin.on('error', () => undefined);
  return running;
}

/** Polls until `probe` gives something truthy, and returns that. */
export async function until<Result>(
  what: string,
  probe: () => Result | Promise<Result>,
  timeoutMs = 60_000,
): Promise<NonNullable<Result>> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(20)) {
    const result = await probe();
    if (result) return result;
  }
  throw new Error(`Gave up waiting for ${what}`);
}

/** Waits for `probe`, but fails at once, with its output, if the process ends first. */
export async function untilReady(running: Running, probe: () => Promise<boolean>): Promise<void> {
  await until(`${running.child.spawnfile} to start`, () => {
    if (running.child.exitCode === null && running.child.signalCode === null) return probe();
    throw new Error(`${running.child.spawnargs.join(' ')} ended:\n${running.stdout}${running.stderr}`);
  });
}

export function accepts(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** A port below the ephemeral range, so that no outgoing connection takes it during a restart. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = 12_000 + Math.floor(Math.random() * 20_000);
    const server = createServer().listen(port, '127.0.0.1');
    try {
      await once(server, 'listening');
      await once(server.close(), 'close');
      return port;
    } catch {
      // Taken; try another.
    }
  }
}
