import { type Database, forRows } from '../../storage/contract/database.ts';

const PART_BYTES = 64 * 1024;
const PARTS_CACHED = 128;
const PARTS_PER_WRITE = 16;

/** Files in the database, in parts, so that every server has them and none has to hold them whole. */
export class Blobs {
  readonly #database: Database;
  /** By `name/part`, the least recently used first. */
  readonly #cache = new Map<string, Uint8Array>();

  constructor(database: Database) {
    this.#database = database;
  }

  /** A few parts at a time, so that readings are committed in between. */
  async write(name: string, bytes: Uint8Array): Promise<void> {
    const rows = Array.from({ length: Math.ceil(bytes.length / PART_BYTES) }, (_, part) => [
      name,
      part,
      // A copy, or the whole file would be passed to the database's thread with each part.
      new Uint8Array(bytes.subarray(part * PART_BYTES, (part + 1) * PART_BYTES)),
    ]);
    const sql =
      'INSERT INTO blobs (name, part, body) VALUES ?rows ON CONFLICT (name, part) DO UPDATE SET body = excluded.body';
    for (let start = 0; start < rows.length; start += PARTS_PER_WRITE)
      await this.#database.write(forRows(sql, rows.slice(start, start + PARTS_PER_WRITE)));
  }

  /** Up to 64 KiB, through the cache. The file must never change. */
  async read(name: string, offset: number, size: number): Promise<Uint8Array> {
    const part = Math.floor(offset / PART_BYTES);
    const start = offset % PART_BYTES;
    const head = (await this.#cached(name, part)).subarray(start, start + size);
    if (head.length === size) return head;
    return Buffer.concat([head, await this.#cached(name, part + 1)], size);
  }

  async *stream(name: string, size: number): AsyncIterable<Uint8Array> {
    for (let part = 0; part * PART_BYTES < size; part++) yield await this.#load(name, part);
  }

  async names(): Promise<string[]> {
    const rows = await this.#database.query<{ name: string }>('SELECT name FROM blobs WHERE part = 0');
    return rows.map(({ name }) => name);
  }

  async remove(name: string): Promise<void> {
    await this.#database.write([{ sql: 'DELETE FROM blobs WHERE name = ?', params: [name] }]);
  }

  dropCache(): void {
    this.#cache.clear();
  }

  async #cached(name: string, part: number): Promise<Uint8Array> {
    const key = `${name}/${part}`;
    const body = this.#cache.get(key) ?? (await this.#load(name, part));
    this.#cache.delete(key);
    this.#cache.set(key, body);
    const [oldest] = this.#cache.keys();
    if (oldest && this.#cache.size > PARTS_CACHED) this.#cache.delete(oldest);
    return body;
  }

  async #load(name: string, part: number): Promise<Uint8Array> {
    const sql = 'SELECT body FROM blobs WHERE name = ? AND part = ?';
    const [row] = await this.#database.query<{ body: Uint8Array }>(sql, [name, part]);
    if (!row) throw new Error(`Part ${part} of the file ${name} is missing from the database.`);
    return row.body;
  }
}
