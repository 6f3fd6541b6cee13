import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { ApiError } from '../../base/errors.ts';
import type { Transaction } from '../contract/collection.ts';
import { MAX_BACKLOG, MAX_BATCH_SIZE, MAX_BATCH_WRITES, overloaded } from '../shared/batching.ts';
import { Batch, type Run, type Touched } from './batch.ts';
import type { Cache } from './cache.ts';
import { gatherMs } from './gathering.ts';
import type { PostgresLog } from './log.ts';
import { Loads } from './lookup.ts';
import { Request } from './request.ts';

const MAX_CONFLICTS = 40;
/** A job that has lost this often has the other servers hold back, for longer each time. */
const STARVING_CONFLICTS = 4;
const HOLD_BACK_MS_PER_CONFLICT = 5;

interface Job {
  readonly work: (transaction: Transaction) => unknown;
  readonly canWait: boolean;
  readonly resolve: (result: never) => void;
  readonly reject: (error: unknown) => void;
  readonly loads: Loads;
  conflicts: number;
}

interface Attempt {
  readonly job: Job;
  readonly run: Run;
}

/** Group commit: transactions that arrive while one batch is being written form the next. */
export class Committer {
  /** Called when the database denies that this server owns partitions that it believes it does. */
  onFencedOff: (epoch: number, partitions: readonly number[]) => void = () => {};
  /** Called when a job keeps losing, since it must load anew each time and the winner need not. */
  onStarving: (conflicts: number) => void = () => {};
  readonly #cache: Cache;
  readonly #log: PostgresLog;
  readonly #queue: Job[] = [];
  #draining: Promise<void> | undefined;
  #stopGathering: (() => void) | undefined;
  #startedAt = Number.NEGATIVE_INFINITY;
  #starving = { conflicts: 0, until: 0 };

  constructor(cache: Cache, log: PostgresLog) {
    this.#cache = cache;
    this.#log = log;
  }

  get backlog(): number {
    return this.#queue.length;
  }

  submit<Result>(work: (transaction: Transaction) => Result, canWait: boolean): Promise<Result> {
    if (this.#queue.length >= MAX_BACKLOG) return Promise.reject(overloaded());
    return new Promise((resolve, reject) => {
      this.#queue.push({ work, canWait, resolve, reject, loads: new Loads(), conflicts: 0 });
      this.#stopGathering?.();
      this.#draining ??= this.#drain();
    });
  }

  /** Gives a job that has had so many conflicts, on any server, a moment without rivals. */
  holdBackFor(conflicts: number): void {
    const now = performance.now();
    if (now < this.#starving.until && conflicts < this.#starving.conflicts) return;
    this.#starving = { conflicts, until: now + conflicts * HOLD_BACK_MS_PER_CONFLICT };
  }

  async idle(): Promise<void> {
    await this.#draining;
  }

  async #drain(): Promise<void> {
    await nextTurn();
    for (let isRerun = false; this.#queue.length > 0; await nextTurn()) {
      if (!isRerun) await this.#gather();
      const { conflicts, until } = this.#starving;
      const pause = until - performance.now();
      if (pause > 0 && (this.#queue[0]?.conflicts ?? 0) < conflicts) await sleep(pause);
      this.#startedAt = performance.now();
      const { attempts, incomplete } = this.#fill();
      await Promise.all([this.#load(incomplete), this.#commit(attempts)]);
      isRerun = incomplete.length > 0 || (this.#queue[0]?.conflicts ?? 0) > 0;
    }
    this.#draining = undefined;
  }

  async #gather(): Promise<void> {
    const left = this.#startedAt + gatherMs(this.#cache.interest.owned.size) - performance.now();
    if (left <= 0 || this.#queue.length > 1 || !this.#queue[0]?.canWait) return;
    await new Promise<void>((resolve) => {
      const timer = setTimeout(() => this.#stopGathering?.(), left);
      this.#stopGathering = () => {
        clearTimeout(timer);
        this.#stopGathering = undefined;
        resolve();
      };
    });
  }

  /** Jobs keep their order, so those behind one that misses a record run only to show what they miss. */
  #fill(): { attempts: Attempt[]; incomplete: Job[] } {
    const batch = new Batch(this.#cache);
    const attempts: Attempt[] = [];
    const incomplete: Job[] = [];
    for (const [index, job] of this.#queue.entries()) {
      const run = batch.run(job.work, job.loads);
      if (!job.loads.isComplete) incomplete.push(job);
      else if (incomplete.length === 0) attempts.push({ job, run });
      if (Math.max(index, batch.writeCount) >= MAX_BATCH_WRITES || batch.size >= MAX_BATCH_SIZE) break;
    }
    this.#queue.splice(0, attempts.length);
    return { attempts, incomplete };
  }

  async #load(jobs: readonly Job[]): Promise<void> {
    try {
      await Loads.complete(jobs.map(({ loads }) => loads));
    } catch (error) {
      for (const job of jobs) {
        this.#queue.splice(this.#queue.indexOf(job), 1);
        job.reject(error);
      }
    }
  }

  /** Even a refusal waits for the commit, since it may rest on an earlier write of its batch. */
  async #commit(all: readonly Attempt[]): Promise<void> {
    const again = new Set<Job>();
    let attempts = all;
    try {
      for (let spoilt = await this.#send(attempts); spoilt.size > 0; spoilt = await this.#send(attempts)) {
        for (const job of spoilt) again.add(job);
        attempts = attempts.filter(({ job }) => !spoilt.has(job));
      }
      for (const { job, run } of attempts) {
        if (run.fences.size > 0) for (const { row } of run.touched) this.#cache.keep(row);
        (run.threw ? job.reject : job.resolve)(run.outcome as never);
      }
    } catch (error) {
      for (const { job } of attempts) job.reject(error);
    }
    await this.#requeue(all.map(({ job }) => job).filter((job) => again.has(job)));
  }

  /** Returns the jobs that have to run again. Unless there are none, nothing was written. */
  async #send(attempts: readonly Attempt[]): Promise<Set<Job>> {
    const request = new Request(attempts.map(({ run }) => run));
    if (!request.needsDatabase) return new Set();
    const { isFencedOff, stale } = await this.#log.commit(request);
    if (isFencedOff) this.onFencedOff(request.epoch, request.fences);
    for (const { row } of stale) this.#cache.drop(row);
    return spoiltJobs(attempts, new Set(stale), isFencedOff);
  }

  async #requeue(jobs: readonly Job[]): Promise<void> {
    const staying = jobs.filter((job) => ++job.conflicts <= MAX_CONFLICTS);
    for (const job of jobs) if (job.conflicts > MAX_CONFLICTS) job.reject(contended());
    const conflicts = Math.max(0, ...staying.map((job) => job.conflicts));
    if (conflicts >= STARVING_CONFLICTS) this.onStarving(conflicts);
    this.#queue.unshift(...staying);
    await this.#load(staying.filter(({ loads }) => !loads.isComplete));
  }
}

/** Those that read a stale record or lost a partition, and those that share a written record with one of them. */
function spoiltJobs(attempts: readonly Attempt[], stale: Set<Touched>, isFencedOff: boolean): Set<Job> {
  const jobs = new Set<Job>();
  if (stale.size === 0 && !isFencedOff) return jobs;
  const [read, written] = [new Set<Touched>(), new Set(stale)];
  for (const { job, run } of attempts) {
    const isSpoilt =
      (isFencedOff && run.fences.size > 0) ||
      run.touched.some((touched) => written.has(touched)) ||
      run.writes.some(({ touched }) => read.has(touched));
    if (!isSpoilt) continue;
    jobs.add(job);
    for (const { touched } of run.writes) written.add(touched);
    for (const touched of run.touched) {
      const { table, key } = touched.row;
      read.add(touched);
      if (stale.has(touched) && table.collection.large) job.loads.miss(table, key);
    }
  }
  return jobs;
}

function contended(): ApiError {
  const message = 'Other servers kept changing the same records, so this write was not made.';
  return new ApiError(503, 'storage:contended', message).withHeader('retry-after', '1');
}
