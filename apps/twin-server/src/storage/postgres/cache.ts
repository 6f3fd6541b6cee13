import { parseJson } from '../../base/json/text.ts';
import { type Collection, type Committed, plainCollection } from '../contract/collection.ts';
import { partitionOfKey } from '../contract/partitions.ts';
import { checkListed, livesIn } from '../shared/listing.ts';
import { Order } from '../shared/order.ts';
import type { PostgresDatabase } from './database.ts';
import type { Interest } from './interest.ts';

/** With nothing kept for devices, the cache holds between one and two times this many rows. */
const SPARE_ROWS = 8000;
const ROWS_PER_LOAD = 2000;
const MAX_KEY_BYTES = 1536;

const LOAD = {
  name: 'load',
  text: `SELECT ordinality::int AS number, version, value
         FROM unnest($1::text[], $2::text[], $3::smallint[]) WITH ORDINALITY AS wanted (collection, key, part)
         JOIN states USING (collection, key, part)`,
};

/** What one server knows of a record, or of its absence. */
export interface Row {
  readonly table: Table;
  readonly key: string;
  readonly partition: number;
  value: unknown;
  /** The commit that wrote or removed it; 0 if it was found absent. */
  version: number;
  /** `Interest.stamp` when it was known to be the latest. */
  stamp: number;
  /** The period in which work for a device last used it; 0 for never. */
  usedIn: number;
}

export interface Address {
  readonly table: Table;
  readonly key: string;
}

export function isStorable(key: string): boolean {
  return (
    !/[\0\p{Cs}]/u.test(key) && (key.length < MAX_KEY_BYTES / 3 || Buffer.byteLength(key) <= MAX_KEY_BYTES)
  );
}

export function decodeValue<Value, Change>(
  collection: Collection<Value, Change>,
  text: string,
): Value | undefined {
  const value = parseJson(text) as Value | null;
  return value === null ? undefined : (collection.revive?.(value) ?? value);
}

/** One collection in the cache: all of a small one, and what is in use of a large one. */
export class Table {
  readonly cache: Cache;
  readonly collection: Collection<unknown, unknown>;
  readonly rows = new Map<string, Row>();
  /** Of a small collection. */
  readonly values = new Map<string, unknown>();
  readonly order: Order<unknown, unknown>;
  readonly listeners = new Set<(committed: Committed<unknown, unknown>) => void>();
  /** Keys that are being loaded, with the latest change heard meanwhile, which the load may not show. */
  readonly loading = new Map<string, { loads: number; heard?: Row }>();

  constructor(cache: Cache, collection: Collection<unknown, unknown>) {
    this.cache = cache;
    this.collection = collection;
    this.order = new Order(collection, this.values);
  }

  row(key: string, value: unknown, version: number, stamp = this.cache.interest.stamp): Row {
    return { table: this, key, partition: partitionOfKey(key), value, version, stamp, usedIn: 0 };
  }

  /** Whether a change to the row would have reached this server. */
  isFollowed(row: Row): boolean {
    return !this.collection.isFrequent || this.cache.interest.hasCovered(row.partition, row.stamp);
  }
}

/** The rows of one store that are in memory. It keeps those of this server's devices, and a few others. */
export class Cache {
  readonly interest: Interest;
  /** The other store of the installation. */
  sibling: { readonly isVault: boolean; readonly cache: Cache } | undefined;
  readonly database: PostgresDatabase;
  readonly #tables = new Map<string, Table>();
  #period = 1;
  #keptCount = 0;
  #newer: Row[] = [];
  #older: Row[] = [];

  constructor(
    database: PostgresDatabase,
    interest: Interest,
    listed: readonly Collection<unknown, unknown>[],
  ) {
    this.database = database;
    this.interest = interest;
    for (const collection of listed) this.#tables.set(collection.name, new Table(this, collection));
  }

  named(name: string): Table {
    let table = this.#tables.get(name);
    if (!table) {
      table = new Table(this, plainCollection(name));
      this.#tables.set(name, table);
    }
    return table;
  }

  /** Its table, which may be one of the other store's. */
  of<Value, Change>(collection: Collection<Value, Change>): Table {
    const { sibling } = this;
    const table = (sibling && livesIn(collection, sibling.isVault) ? sibling.cache : this).named(
      collection.name,
    );
    if (table.collection !== collection) checkListed(table.collection, collection);
    return table;
  }

  /** Reads every small collection. */
  async fill(): Promise<void> {
    for (let name = ''; ; ) {
      const [next] = await this.database.query<{ collection: string }>(
        'SELECT collection FROM states WHERE collection > ? ORDER BY collection LIMIT 1',
        [name],
      );
      if (!next) return;
      name = next.collection;
      const table = this.named(name);
      if (table.collection.large) continue;
      const rows = await this.database.query<{ key: string; version: number; value: string }>(
        'SELECT key, version, value FROM states WHERE collection = ? ORDER BY version, key',
        [name],
      );
      for (const { key, version, value } of rows)
        this.put(table.row(key, decodeValue(table.collection, value), version));
    }
  }

  /** The rows as they are now, in the order asked for. */
  async load(addresses: readonly Address[]): Promise<Row[]> {
    const rows: Row[] = [];
    for (let start = 0; start < addresses.length; start += ROWS_PER_LOAD)
      rows.push(...(await this.#load(addresses.slice(start, start + ROWS_PER_LOAD))));
    return rows;
  }

  /** Takes in a committed state. One of a large collection stays only if it is wanted, or here already. */
  hear(row: Row, isWanted: boolean): void {
    const { table, key } = row;
    const loading = table.loading.size > 0 ? table.loading.get(key) : undefined;
    if (loading) loading.heard = row;
    if (isWanted || !table.collection.large || table.rows.has(key)) this.put(row);
  }

  /** Returns the row that the cache then holds, which may be a newer one. */
  put(row: Row): Row {
    const { table, key, value } = row;
    const held = table.rows.get(key);
    if (held && held.version > row.version) return held;
    if (!table.collection.large) {
      table.order.update({ key, before: held?.value, after: value });
      if (value === undefined) {
        table.rows.delete(key);
        table.values.delete(key);
      } else {
        table.rows.set(key, row);
        table.values.set(key, value);
      }
      return row;
    }
    if (!held) {
      table.rows.set(key, row);
      if (this.#newer.push(row) > SPARE_ROWS + this.#keptCount) this.#dropSpareRows();
      return row;
    }
    // The same version keeps its value, since what is derived from a record is cached by its identity.
    if (held.version < row.version) held.value = value;
    held.version = row.version;
    held.stamp = Math.max(held.stamp, row.stamp);
    return held;
  }

  /** Keeps a row for as long as work for a device goes on using it. */
  keep({ table, key }: Address): void {
    const row = table.collection.large ? table.rows.get(key) : undefined;
    if (!row) return;
    if (row.usedIn === 0) this.#keptCount++;
    row.usedIn = this.#period;
  }

  drop({ table, key }: Address): void {
    const row = table.collection.large ? table.rows.get(key) : undefined;
    if (!row) return;
    if (row.usedIn > 0) this.#keptCount--;
    table.rows.delete(key);
  }

  /** Drops the kept rows that were not used since the last call. */
  endPeriod(): void {
    for (const { rows } of this.#tables.values())
      for (const row of rows.values()) if (row.usedIn > 0 && row.usedIn < this.#period) this.drop(row);
    this.#period++;
    this.#dropSpareRows();
  }

  #dropSpareRows(): void {
    for (const row of this.#older)
      if (row.usedIn === 0 && row.table.rows.get(row.key) === row) this.drop(row);
    this.#older = this.#newer;
    this.#newer = [];
  }

  async #load(addresses: readonly Address[]): Promise<Row[]> {
    const { stamp } = this.interest;
    const rows = addresses.map(({ table, key }) => table.row(key, undefined, 0, stamp));
    const watches = rows.map(({ table, key }) => {
      const loading = table.loading.get(key) ?? { loads: 0 };
      loading.loads++;
      table.loading.set(key, loading);
      return loading;
    });
    try {
      const asked = rows.filter(({ key }) => isStorable(key));
      const found = await this.database.run<{ number: number; version: number; value: string }>(LOAD, [
        asked.map(({ table }) => table.collection.name),
        asked.map(({ key }) => key),
        asked.map(({ partition }) => partition),
      ]);
      for (const { number, version, value } of found) {
        const row = asked[number - 1];
        if (row) Object.assign(row, { version, value: decodeValue(row.table.collection, value) });
      }
      return rows.map((row, index) => {
        const heard = watches[index]?.heard;
        // An absent row has no version to compare, so what is held of it may well be older.
        if (row.version === 0 && !heard) this.drop(row);
        return this.put(heard && heard.version > row.version ? heard : row);
      });
    } finally {
      for (const [index, { table, key }] of rows.entries()) {
        const loading = watches[index];
        if (loading && --loading.loads === 0) table.loading.delete(key);
      }
    }
  }
}
