import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Transaction } from '../contract/collection.ts';
import type { Database } from '../contract/database.ts';
import { MAX_BACKLOG, MAX_BATCH_SIZE, MAX_BATCH_WRITES, overloaded } from '../shared/batching.ts';
import { Batch } from './batch.ts';
import { appendEntry } from './journal.ts';
import type { State } from './state.ts';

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
  readonly #database: Database;
  readonly #state: State;
  readonly #queue: Job[] = [];
  #draining: Promise<void> | undefined;

  constructor(database: Database, state: State) {
    this.#database = database;
    this.#state = state;
  }

  get backlog(): number {
    return this.#queue.length;
  }

  submit<Result>(work: (transaction: Transaction) => Result): Promise<Result> {
    if (this.#queue.length >= MAX_BACKLOG) return Promise.reject(overloaded());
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
    const batch = new Batch(this.#state.tables);
    const count = this.#fill(batch);
    try {
      if (batch.writes.length > 0) await this.#append(batch);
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

  async #append(batch: Batch): Promise<void> {
    const entry = batch.toEntry(this.#state.head + 1);
    await appendEntry(this.#database, entry);
    this.#state.advance(entry, batch.writes);
  }
}
