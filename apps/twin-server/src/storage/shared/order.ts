import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Collection, Committed, Index } from '../contract/collection.ts';
import { PARTITION_COUNT, partitionOfKey } from '../contract/partitions.ts';
import { DEFAULT_PAGE_SIZE, type Found, type ScanQuery, termsOf } from '../contract/scan.ts';
import { boundsOf, later } from './bounds.ts';
import { SortedTexts } from './sorted-texts.ts';

/** Joins a term and a key. No term holds it, and it sorts before every other character. */
const SEPARATOR = '\0';

/** The keys of one collection in order, and its indexes. Each is built by the first scan that needs it. */
export class Order<Value, Change> {
  readonly #collection: Collection<Value, Change>;
  readonly #values: ReadonlyMap<string, Value>;
  readonly #indexes = new Map<Index<Value>, SortedTexts>();
  #keys: SortedTexts | undefined;

  constructor(collection: Collection<Value, Change>, values: ReadonlyMap<string, Value>) {
    this.#collection = collection;
    this.#values = values;
  }

  update({
    key,
    change,
    before,
    after,
  }: Omit<Committed<Value, Change>, 'at' | 'change'> & { change?: Change }): void {
    if (after === undefined) this.#keys?.delete(key);
    else if (before === undefined) this.#keys?.add(key);
    else if (change !== undefined && this.#collection.isFrequent?.(change)) return;
    for (const [index, entries] of this.#indexes) {
      const [old, current] = [termsOf(index, key, before), termsOf(index, key, after)];
      for (const term of old) if (!current.has(term)) entries.delete(term + SEPARATOR + key);
      for (const term of current) if (!old.has(term)) entries.add(term + SEPARATOR + key);
    }
  }

  async *pages(query: ScanQuery<Value>): AsyncGenerator<Found<Value>[]> {
    if (query.among) return yield* this.#among(query.among, query);
    const { anyOrder, pageSize = DEFAULT_PAGE_SIZE, ...bounds } = query;
    if (anyOrder && Object.keys(bounds).length === 0) return yield* this.#unordered(pageSize);
    const { index, after } = query;
    const { lowest, highest, prefix } = boundsOf(this.#collection, query);
    const partitions = query.partitions?.size === PARTITION_COUNT ? undefined : query.partitions;
    const sorted = this.#sorted(index);
    const behind = after ? `${index ? after.term + SEPARATOR : ''}${after.key}\0` : '';
    for (let first = later(behind, lowest); ; await nextTurn()) {
      const texts = sorted.from(first, pageSize);
      const page: Found<Value>[] = [];
      let isLast = texts.length < pageSize;
      for (const text of texts) {
        const bounded = index ? text.slice(0, text.indexOf(SEPARATOR)) : text;
        if (!bounded.startsWith(prefix) || (highest !== undefined && bounded > highest)) {
          isLast = true;
          break;
        }
        const key = index ? text.slice(bounded.length + 1) : text;
        const value = this.#values.get(key);
        if (value === undefined || partitions?.has(partitionOfKey(key)) === false) continue;
        page.push(index ? { key, value, term: bounded } : { key, value });
      }
      if (page.length > 0) yield page;
      if (isLast) return;
      first = `${texts.at(-1)}\0`;
    }
  }

  async *#unordered(pageSize: number): AsyncGenerator<Found<Value>[]> {
    const entries = this.#values.entries();
    for (let page = nextEntries(entries, pageSize); page.length > 0; page = nextEntries(entries, pageSize)) {
      yield page;
      await nextTurn();
    }
  }

  async *#among(wanted: readonly string[], query: ScanQuery<Value>): AsyncGenerator<Found<Value>[]> {
    const page: Found<Value>[] = [];
    const pageSize = query.pageSize ?? DEFAULT_PAGE_SIZE;
    const present = query.index ? wanted : wanted.filter((key) => this.#values.has(key));
    for (const equals of [...new Set(present)].sort()) {
      // Most have one entry, which a short page finds at less cost.
      for await (const found of this.pages({ ...query, among: undefined, equals, pageSize: 16 })) {
        page.push(...found);
        while (page.length >= pageSize) yield page.splice(0, pageSize);
      }
    }
    if (page.length > 0) yield page;
  }

  #sorted(index: Index<Value> | undefined): SortedTexts {
    if (index === undefined) {
      this.#keys ??= new SortedTexts([...this.#values.keys()]);
      return this.#keys;
    }
    let sorted = this.#indexes.get(index);
    if (sorted === undefined) {
      const entries: string[] = [];
      for (const [key, value] of this.#values)
        for (const term of termsOf(index, key, value)) entries.push(term + SEPARATOR + key);
      sorted = new SortedTexts(entries);
      this.#indexes.set(index, sorted);
    }
    return sorted;
  }
}

/** Leaving the loop does not close a map's iterator. */
function nextEntries<Value>(entries: Iterable<[string, Value]>, count: number): Found<Value>[] {
  const page: Found<Value>[] = [];
  for (const entry of entries) if (page.push({ key: entry[0], value: entry[1] }) === count) break;
  return page;
}
