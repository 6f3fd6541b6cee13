import type { Collection, Reader } from '../contract/collection.ts';
import type { Address, Cache, Row, Table } from './cache.ts';

/** Work that still finds records missing after this many loads is asking for new ones each time. */
const MAX_LOADS = 3000;

/** What one read or transaction has found missing, and what has been loaded for it. */
export class Loads {
  #missing: Map<Table, Set<string>> | undefined;
  /** Held here too, since the cache may drop them before the work runs again. */
  #loaded: Map<Table, Map<string, Row>> | undefined;
  #count = 0;

  get isComplete(): boolean {
    return this.#missing === undefined;
  }

  loaded(table: Table, key: string): Row | undefined {
    return this.#loaded?.get(table)?.get(key);
  }

  miss(table: Table, key: string): void {
    this.#missing ??= new Map();
    this.#missing.set(table, (this.#missing.get(table) ?? new Set<string>()).add(key));
  }

  /** Loads what all of them miss, with a query for each store. */
  static async complete(all: readonly Loads[]): Promise<void> {
    const wanted = new Map<Cache, (Address & { loads: Loads })[]>();
    for (const loads of all) {
      for (const [table, keys] of loads.#missing ?? []) {
        const addresses = wanted.get(table.cache) ?? [];
        wanted.set(table.cache, addresses);
        for (const key of keys) addresses.push({ table, key, loads });
      }
      loads.#missing = undefined;
      if (++loads.#count > MAX_LOADS)
        throw new Error('A read or transaction never stops asking for new records.');
    }
    await Promise.all(
      [...wanted].map(async ([cache, addresses]) => {
        for (const [index, row] of (await cache.load(addresses)).entries()) {
          const loads = addresses[index]?.loads;
          if (loads) loads.#add(row);
        }
      }),
    );
  }

  #add(row: Row): void {
    this.#loaded ??= new Map();
    this.#loaded.set(row.table, (this.#loaded.get(row.table) ?? new Map<string, Row>()).set(row.key, row));
  }
}

/** The committed value of a record. It notes the record as missing unless it is known to be current. */
export function lookUp(table: Table, key: string, loads: Loads): unknown {
  const held = table.rows.get(key);
  if (!table.collection.large || (held && table.isFollowed(held))) return held?.value;
  const loaded = loads.loaded(table, key);
  if (!loaded) loads.miss(table, key);
  return loaded?.value;
}

/** The reader of `Store.read`. */
export class Lookup implements Reader {
  readonly #cache: Cache;
  readonly #loads = new Loads();

  constructor(cache: Cache) {
    this.#cache = cache;
  }

  get<Value, Change>(collection: Collection<Value, Change>, key: string): Value | undefined {
    return lookUp(this.#cache.of(collection), key, this.#loads) as Value | undefined;
  }

  prefetch<Value, Change>(collection: Collection<Value, Change>, keys: Iterable<string>): void {
    for (const key of keys) this.get(collection, key);
  }

  /** Runs `work` until it has found every record that it asks for. */
  run<Result>(work: (reader: Reader) => Result): Result | Promise<Result> {
    try {
      const result = work(this);
      if (this.#loads.isComplete) return result;
    } catch (error) {
      if (this.#loads.isComplete) throw error;
    }
    return Loads.complete([this.#loads]).then(() => this.run(work));
  }
}
