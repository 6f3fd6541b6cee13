import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Transaction } from '../contract/collection.ts';
import type { Database } from '../contract/database.ts';
import { MAX_BACKLOG, MAX_BATCH_SIZE, MAX_BATCH_WRITES, overloaded } from '../shared/batching.ts';
import { Batch } from './batch.ts';
import { appendEntry } from './journal.ts';
import type { State } from './state.ts';

const BUSY_BATCH_WRITES = 24;
const FEW_WRITERS = 3;
const SHORT_PAUSE_MS = 1;
const LONG_PAUSE_MS = 4;

interface Job {
  readonly work: (transaction: Transaction) => unknown;
  readonly resolve: (result: never) => void;
  readonly reject: (error: unknown) => void;
  /** The latest run's result, or what it threw. */
  outcome: unknown;
  threw: boolean;
}

interface Done {
  readonly writes: number;
  /** The transactions of the batch, and those that waited for it. */
  readonly writers: number;
}

/** Group commit: transactions that arrive while one batch is being written form the next. */
export class Committer {
  readonly #database: Database;
  readonly #state: State;
  readonly #queue: Job[] = [];
  #draining: Promise<void> | undefined;
  /** The pause between two batches, which ends early once this many transactions wait. */
  #pause: { readonly untilQueued: number; end(): void } | undefined;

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
      if (this.#queue.length === this.#pause?.untilQueued) this.#pause.end();
    });
  }

  async idle(): Promise<void> {
    await this.#draining;
  }

  async #drain(): Promise<void> {
    await nextTurn();
    while (this.#queue.length > 0) await this.#letFill(await this.#commitNext());
    this.#draining = undefined;
  }

  /** A commit costs as much CPU as several writes, so with many writers it pays to let the next batch fill. */
  async #letFill({ writes, writers }: Done): Promise<void> {
    const waiting = this.#queue.length;
    if (writes < MAX_BATCH_WRITES && writes + waiting >= FEW_WRITERS) {
      if (writes >= BUSY_BATCH_WRITES) await this.#pauseFor(LONG_PAUSE_MS);
      else if (writers < FEW_WRITERS) await this.#pauseFor(SHORT_PAUSE_MS);
      // Clients that have had their answers come back with their next writes. Nobody else need be waited for.
      else if (waiting < writers) await this.#pauseFor(LONG_PAUSE_MS, writers);
    }
    await nextTurn();
  }

  async #pauseFor(ms: number, untilQueued = Number.POSITIVE_INFINITY): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((end) => {
      this.#pause = { untilQueued, end };
      timer = setTimeout(end, ms);
    });
    clearTimeout(timer);
    this.#pause = undefined;
  }

  /** Even a refusal waits for the commit, since it may rest on an earlier write of its batch. */
  async #commitNext(): Promise<Done> {
    const batch = new Batch(this.#state.tables);
    const count = this.#fill(batch);
    try {
      if (batch.writes.length > 0) await this.#append(batch);
    } catch (error) {
      for (const job of this.#queue.slice(0, count)) Object.assign(job, { outcome: error, threw: true });
    }
    const writers = this.#queue.length;
    for (const job of this.#queue.splice(0, count))
      (job.threw ? job.reject : job.resolve)(job.outcome as never);
    return { writes: batch.writes.length, writers };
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
