import { stringifyJson } from '../../base/json/text.ts';
import { clock } from '../../base/time/clock.ts';
import type { Collection, Transaction } from '../contract/collection.ts';
import { wrongStore } from '../shared/listing.ts';
import type { Entry } from './journal.ts';
import { joinLines } from './lines.ts';
import type { Table, Tables, Write } from './tables.ts';

type Latest = Pick<Write, 'after'>;

/** Transactions that commit together. Their writes lie over the tables until they are on disk. */
export class Batch implements Transaction {
  readonly now = clock.now();
  readonly writes: Write[] = [];
  /** Characters of JSON so far. */
  size = 0;
  readonly #tables: Tables;
  readonly #overlays = new Map<Table, Map<string, Latest>>();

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
        this.#overlay(table).set(key, { after: before });
      throw error;
    }
  }

  get<Value, Change>(collection: Collection<Value, Change>, key: string): Value | undefined {
    const other = this.#tables.elsewhere(collection);
    if (other) return other.of(collection).values.get(key);
    const table = this.#tables.of(collection);
    const latest = this.#overlays.get(table as Table)?.get(key);
    return latest ? (latest.after as Value | undefined) : table.values.get(key);
  }

  prefetch(): void {}

  write<Value, Change>(
    collection: Collection<Value, Change>,
    key: string,
    change: Change,
  ): Value | undefined {
    if (this.#tables.elsewhere(collection)) throw wrongStore(collection);
    const table = this.#tables.of(collection) as Table;
    const overlay = this.#overlay(table);
    const latest = overlay.get(key);
    const before = (latest ? latest.after : table.values.get(key)) as Value | undefined;
    const after = collection.apply(before, change);
    const text = stringifyJson(change);
    const { name } = collection;
    const write: Write = { table, name, key, at: this.now, change, before, after, note: undefined, text };
    write.note = table.collection.note?.(write);
    overlay.set(key, write);
    this.writes.push(write);
    this.size += text.length;
    return after;
  }

  toEntry(seq: number): Entry {
    return { seq, at: this.now, body: joinLines(this.writes) };
  }

  #overlay(table: Table): Map<string, Latest> {
    let overlay = this.#overlays.get(table);
    if (!overlay) {
      overlay = new Map();
      this.#overlays.set(table, overlay);
    }
    return overlay;
  }
}
