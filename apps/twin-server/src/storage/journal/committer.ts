import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { ApiError } from '../../base/errors.ts';
import type { Transaction } from '../contract/collection.ts';
import { Batch } from './batch.ts';
import type { Journal } from './journal.ts';
import type { Replica } from './replica.ts';

const MAX_BACKLOG = 50_000;
const MAX_BATCH_WRITES = 2000;
const MAX_BATCH_SIZE = 4 * 1024 * 1024;
const BUSY_BATCH_WRITES = 24;

/** A commit costs as much CPU as several writes, so with many writers it pays to let the next batch fill. */
function pauseAfter(written: number, waiting: number): Promise<void> {
  if (written >= MAX_BATCH_WRITES || written + waiting < 3) return nextTurn();
  return sleep(written >= BUSY_BATCH_WRITES ? 4 : 1);
}

interface Job {
  readonly work: (transaction: Transaction) => unknown;
  readonly resolve: (result: never) => void;
  readonly reject: (error: unknown) => void;
  /** The latest run's result, or what it threw. */
  outcome: unknown;
  threw: boolean;
}

/** Group commit: transactions that arrive while one batch is being written form the next. */
export class Committer {
  readonly #journal: Journal;
  readonly #replica: Replica;
  readonly #catchUp: () => Promise<void>;
  readonly #queue: Job[] = [];
  #draining: Promise<void> | undefined;

  constructor(journal: Journal, replica: Replica, catchUp: () => Promise<void>) {
    this.#journal = journal;
    this.#replica = replica;
    this.#catchUp = catchUp;
  }

  get backlog(): number {
    return this.#queue.length;
  }

  submit<Result>(work: (transaction: Transaction) => Result): Promise<Result> {
    if (this.#queue.length >= MAX_BACKLOG) {
      const overloaded = new ApiError(
        503,
        'storage:overloaded',
        'Too many writes are waiting; this one was not made.',
      );
      return Promise.reject(overloaded.withHeader('retry-after', '1'));
    }
    return new Promise((resolve, reject) => {
      this.#queue.push({ work, resolve, reject, outcome: undefined, threw: false });
      this.#draining ??= this.#drain();
    });
  }

  async idle(): Promise<void> {
    await this.#draining;
  }

  async #drain(): Promise<void> {
    await nextTurn();
    while (this.#queue.length > 0) {
      const written = await this.#commitNext();
      await pauseAfter(written, this.#queue.length);
    }
    this.#draining = undefined;
  }

  /** Even a refusal waits for the commit, since it may rest on an earlier write of its batch. */
  async #commitNext(): Promise<number> {
    const batch = new Batch(this.#replica.shelves, this.#journal.shared);
    const count = this.#fill(batch);
    try {
      if (batch.writes.length > 0 && !(await this.#append(batch))) return 0;
      for (const job of this.#queue.splice(0, count))
        (job.threw ? job.reject : job.resolve)(job.outcome as never);
    } catch (error) {
      for (const job of this.#queue.splice(0, count)) job.reject(error);
    }
    return batch.writes.length;
  }

  #fill(batch: Batch): number {
    let count = 0;
    for (const job of this.#queue) {
      try {
        job.outcome = batch.run(job.work);
        job.threw = false;
      } catch (error) {
        job.outcome = error;
        job.threw = true;
      }
      count++;
      if (batch.writes.length >= MAX_BATCH_WRITES || batch.size >= MAX_BATCH_SIZE) break;
    }
    return count;
  }

  /** False after a conflict, which leaves the jobs queued to run again on newer state. */
  async #append(batch: Batch): Promise<boolean> {
    const proposal = batch.proposal(this.#replica.head);
    const seq = await this.#journal.append(proposal);
    const follows = seq === proposal.base + 1 && this.#replica.head === proposal.base;
    if (follows) this.#replica.advance({ seq, at: proposal.at, body: proposal.body }, batch.writes);
    else await this.#catchUp();
    return seq !== undefined;
  }
}
