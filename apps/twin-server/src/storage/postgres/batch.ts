import { ApiError } from '../../base/errors.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { clock } from '../../base/time/clock.ts';
import { type Collection, type Committed, isLog, type Transaction } from '../contract/collection.ts';
import { wrongStore } from '../shared/listing.ts';
import { type Cache, isStorable, type Row, type Table } from './cache.ts';
import { Loads, lookUp } from './lookup.ts';

/** A record that a batch reads or writes. */
export interface Touched {
  readonly row: Row;
  /** The version that it must still have at the commit; 0 for absent. */
  readonly version: number;
  /** Set if that may be out of date already, so that even a batch without writes must check it. */
  readonly isDoubtful: boolean;
  /** With the batch's writes so far. */
  value: unknown;
}

export interface Write extends Committed<unknown, unknown> {
  readonly touched: Touched;
  readonly text: string;
}

/** One run of one transaction. */
export interface Run {
  readonly touched: Touched[];
  readonly writes: Write[];
  /** The partitions that this server must still own at the commit, under `epoch`. */
  readonly fences: Set<number>;
  epoch: number;
  outcome: unknown;
  threw: boolean;
}

const newRun = (): Run => ({
  touched: [],
  writes: [],
  fences: new Set(),
  epoch: 0,
  outcome: undefined,
  threw: false,
});

/** Transactions that commit together. Each sees the writes of those before it. */
export class Batch implements Transaction {
  readonly now = clock.now();
  writeCount = 0;
  /** Characters of JSON so far. */
  size = 0;
  readonly #cache: Cache;
  readonly #touched = new Map<Table, Map<string, Touched>>();
  #run = newRun();
  #loads = new Loads();

  constructor(cache: Cache) {
    this.#cache = cache;
  }

  /** Its writes are taken back if it throws. If `loads` then misses records, the run is void. */
  run(work: (transaction: Transaction) => unknown, loads: Loads): Run {
    const run = newRun();
    this.#run = run;
    this.#loads = loads;
    try {
      run.outcome = work(this);
    } catch (error) {
      run.outcome = error;
      run.threw = true;
    }
    if (run.threw || !loads.isComplete)
      for (const { touched, before } of run.writes.splice(0).reverse()) touched.value = before;
    return run;
  }

  get<Value, Change>(collection: Collection<Value, Change>, key: string): Value | undefined {
    const table = this.#cache.of(collection);
    if (table.cache !== this.#cache) return lookUp(table, key, this.#loads) as Value | undefined;
    if (!isStorable(key)) return undefined;
    const touched = this.#touch(table, key, !collection.large);
    if (!touched) this.#loads.miss(table, key);
    return touched?.value as Value | undefined;
  }

  prefetch<Value, Change>(collection: Collection<Value, Change>, keys: Iterable<string>): void {
    for (const key of keys) this.get(collection, key);
  }

  write<Value, Change>(
    collection: Collection<Value, Change>,
    key: string,
    change: Change,
  ): Value | undefined {
    const table = this.#cache.of(collection);
    if (table.cache !== this.#cache) throw wrongStore(collection);
    // A record that was not read first is mostly a new one, often under a key that the next run would not draw again.
    const touched = isStorable(key) ? this.#touch(table, key, true) : undefined;
    if (!touched) throw new ApiError(400, 'storage:key.invalid', 'A name is too long, or is not valid text.');
    const before = touched.value as Value | undefined;
    const after = collection.apply(before, change);
    const text = stringifyJson(change);
    touched.value = after;
    this.#run.writes.push({ key, at: this.now, change, before, after, touched, text });
    this.writeCount++;
    this.size += text.length;
    return after;
  }

  fence(partition: number, epoch: number): void {
    this.#run.fences.add(partition);
    this.#run.epoch = epoch;
  }

  #touch(table: Table, key: string, presumesAbsent: boolean): Touched | undefined {
    let byKey = this.#touched.get(table);
    if (!byKey) {
      byKey = new Map();
      this.#touched.set(table, byKey);
    }
    let touched = byKey.get(key);
    if (!touched) {
      const held = table.rows.get(key);
      const row =
        held ?? this.#loads.loaded(table, key) ?? (presumesAbsent ? table.row(key, undefined, 0) : undefined);
      if (!row) return undefined;
      const isDoubtful = table.collection.large === true && !(held && table.isFollowed(held));
      touched = { row, version: row.value === undefined ? 0 : row.version, isDoubtful, value: row.value };
      byKey.set(key, touched);
    }
    if (this.#run.touched.at(-1) !== touched && !isLog(table.collection.name))
      this.#run.touched.push(touched);
    return touched;
  }
}
