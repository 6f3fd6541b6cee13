import { stringifyJson } from '../../base/json/text.ts';
import { clock } from '../../base/time/clock.ts';
import type { Collection, Transaction } from '../contract/collection.ts';
import { wrongStore } from '../shared/listing.ts';
import type { Entry } from './journal.ts';
import { joinLines } from './lines.ts';
import type { Table, Tables, Write } from './tables.ts';

/** Transactions that commit together. Their writes lie over the tables until they are on disk. */
export class Batch implements Transaction {
  readonly now = clock.now();
  readonly writes: Write[] = [];
  /** Characters of JSON so far. */
  size = 0;
  readonly #tables: Tables;
  readonly #overlays = new Map<Table, Map<string, unknown>>();

  constructor(tables: Tables) {
    this.#tables = tables;
  }

  /** Runs one transaction, and takes its writes back if it throws. */
  run<Result>(work: (transaction: Transaction) => Result): Result {
    const start = this.writes.length;
    try {
      return work(this);
    } catch (error) {
      for (const { table, key, before } of this.writes.splice(start).reverse())
        this.#overlay(table).set(key, before);
      throw error;
    }
  }

  get<Value, Change>(collection: Collection<Value, Change>, key: string): Value | undefined {
    const other = this.#tables.elsewhere(collection);
    if (other) return other.of(collection).values.get(key);
    const table = this.#tables.of(collection);
    const overlay = this.#overlays.get(table as Table);
    return overlay?.has(key) ? (overlay.get(key) as Value | undefined) : table.values.get(key);
  }

  prefetch(): void {}

  write<Value, Change>(
    collection: Collection<Value, Change>,
    key: string,
    change: Change,
  ): Value | undefined {
    if (this.#tables.elsewhere(collection)) throw wrongStore(collection);
    const table = this.#tables.named(collection.name);
    const before = this.get(collection, key);
    const after = collection.apply(before, change);
    const text = stringifyJson(change);
    this.#overlay(table).set(key, after);
    const { name } = collection;
    const write: Write = { table, name, key, at: this.now, change, before, after, note: undefined, text };
    write.note = table.collection.note?.(write);
    this.writes.push(write);
    this.size += text.length;
    return after;
  }

  toEntry(seq: number): Entry {
    return { seq, at: this.now, body: joinLines(this.writes) };
  }

  #overlay(table: Table): Map<string, unknown> {
    let overlay = this.#overlays.get(table);
    if (!overlay) {
      overlay = new Map();
      this.#overlays.set(table, overlay);
    }
    return overlay;
  }
}
