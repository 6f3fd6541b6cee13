import { stringifyJson } from '../../base/json/text.ts';
import { clock } from '../../base/time/clock.ts';
import { type Collection, isLog, type Transaction } from '../contract/collection.ts';
import { wrongStore } from '../shared/listing.ts';
import type { Proposal } from './journal.ts';
import { joinLines } from './lines.ts';
import type { Shelf, Shelves, Write } from './tables.ts';

/** Transactions that commit together. Their writes lie over the shelves until they are on disk. */
export class Batch implements Transaction {
  readonly now = clock.now();
  readonly writes: Write[] = [];
  /** Characters of JSON so far. */
  size = 0;
  readonly #shelves: Shelves;
  readonly #overlays = new Map<Shelf, Map<string, unknown>>();
  readonly #tracksReads: boolean;
  readonly #read = new Set<string>();
  readonly #written = new Set<string>();

  constructor(shelves: Shelves, tracksReads: boolean) {
    this.#shelves = shelves;
    this.#tracksReads = tracksReads;
  }

  /** Runs one transaction, and takes its writes back if it throws. */
  run<Result>(work: (transaction: Transaction) => Result): Result {
    const start = this.writes.length;
    try {
      return work(this);
    } catch (error) {
      for (const { shelf, key, before } of this.writes.splice(start).reverse())
        this.#overlay(shelf).set(key, before);
      throw error;
    }
  }

  get<Value, Change>(collection: Collection<Value, Change>, key: string): Value | undefined {
    const other = this.#shelves.elsewhere(collection);
    if (other) return other.of(collection).values.get(key);
    const shelf = this.#shelves.of(collection);
    // Appends to a log commute, so they never conflict.
    if (this.#tracksReads && !isLog(collection.name)) this.#read.add(`${collection.name}/${key}`);
    const overlay = this.#overlays.get(shelf as Shelf);
    return overlay?.has(key) ? (overlay.get(key) as Value | undefined) : shelf.values.get(key);
  }

  prefetch(): void {}

  write<Value, Change>(
    collection: Collection<Value, Change>,
    key: string,
    change: Change,
  ): Value | undefined {
    if (this.#shelves.elsewhere(collection)) throw wrongStore(collection);
    const shelf = this.#shelves.named(collection.name);
    const before = this.get(collection, key);
    const after = collection.apply(before, change);
    const text = stringifyJson(change);
    this.#overlay(shelf).set(key, after);
    const { name } = collection;
    const write: Write = { shelf, name, key, at: this.now, change, before, after, note: undefined, text };
    write.note = shelf.collection.note?.(write);
    this.writes.push(write);
    this.size += text.length;
    if (this.#tracksReads) this.#written.add(`${collection.name}/${key}`);
    return after;
  }

  proposal(base: number): Proposal {
    return { base, at: this.now, body: joinLines(this.writes), written: this.#written, read: this.#read };
  }

  #overlay(shelf: Shelf): Map<string, unknown> {
    let overlay = this.#overlays.get(shelf);
    if (!overlay) {
      overlay = new Map();
      this.#overlays.set(shelf, overlay);
    }
    return overlay;
  }
}
