import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import pg from 'pg';
import type { Announcer } from '../contract/announcer.ts';
import type { StoreName } from '../contract/database.ts';
import { connectionOptions, type PostgresDatabase } from './database.ts';

export const SCHEMAS: Record<StoreName, string> = { data: 'twinseal_data', vault: 'twinseal_vault' };
const BROADCASTS = 'twinseal_broadcasts';
// A notification holds under 8,000 bytes, so a broadcast travels in parts.
const PART_BYTES = 5700;
const MAX_WAITING_PARTS = 2000;
const RECONNECT_MS = 1000;

export class PostgresAnnouncer implements Announcer {
  readonly #url: string;
  readonly #database: PostgresDatabase;
  readonly #onError: (error: unknown) => void;
  readonly #id = randomUUID();
  readonly #heard = new EventEmitter<Record<string, [string]>>();
  readonly #outgoing: string[] = [];
  #incoming: Buffer[] = [];
  #sending = false;
  #client: pg.Client | undefined;
  #closed = false;

  constructor(url: string, database: PostgresDatabase, onError: (error: unknown) => void) {
    this.#url = url;
    this.#database = database;
    this.#onError = onError;
  }

  async listen(): Promise<void> {
    if (this.#closed) return;
    const client = new pg.Client(connectionOptions(this.#url));
    this.#client = client;
    this.#incoming = [];
    client.on('error', this.#onError);
    client.on('notification', ({ channel, payload = '' }) =>
      channel === BROADCASTS ? this.#receive(payload) : this.#heard.emit(channel, payload),
    );
    client.once('end', () => setTimeout(() => this.listen().catch(() => undefined), RECONNECT_MS).unref());
    await client.connect();
    await client.query(
      [...Object.values(SCHEMAS), BROADCASTS].map((channel) => `LISTEN ${channel}`).join(';'),
    );
  }

  onAppend(store: StoreName, listener: () => void): void {
    this.#heard.on(SCHEMAS[store], listener);
  }

  onBroadcast(listener: (text: string) => void): void {
    this.#heard.on(BROADCASTS, listener);
  }

  broadcast(text: string): void {
    if (this.#outgoing.length >= MAX_WAITING_PARTS) return;
    const bytes = Buffer.from(text);
    for (let start = 0; start < bytes.length; start += PART_BYTES) {
      const end = start + PART_BYTES;
      // The position keeps PostgreSQL from folding equal parts into one.
      const header = `${this.#id} ${this.#outgoing.length} ${end >= bytes.length ? 'last' : 'more'}`;
      this.#outgoing.push(`${header} ${bytes.toString('base64', start, end)}`);
    }
    if (!this.#sending) void this.#send();
  }

  async heartbeat(server: string, withinMs: number): Promise<string[]> {
    const rows = await this.#database.query<{ id: string }>(
      `WITH beat AS (
         INSERT INTO servers (id, seen) VALUES (?, now()) ON CONFLICT (id) DO UPDATE SET seen = now()
       ), swept AS (DELETE FROM servers WHERE id <> ? AND seen < now() - interval '1 day')
       SELECT id FROM servers WHERE id <> ? AND seen > now() - ? * interval '1 millisecond'`,
      [server, server, server, withinMs],
    );
    return [server, ...rows.map(({ id }) => id)];
  }

  async leave(server: string): Promise<void> {
    await this.#database.query('DELETE FROM servers WHERE id = ?', [server]);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#client?.end();
  }

  /** One transaction's notifications arrive together and in order, so parts never interleave. */
  async #send(): Promise<void> {
    this.#sending = true;
    while (this.#outgoing.length > 0) {
      await this.#database
        .query('SELECT pg_notify(?, part) FROM unnest(?::text[]) AS part', [
          BROADCASTS,
          this.#outgoing.splice(0),
        ])
        .catch(this.#onError);
    }
    this.#sending = false;
  }

  #receive(part: string): void {
    const [sender, , position, content = ''] = part.split(' ');
    if (sender === this.#id) return;
    this.#incoming.push(Buffer.from(content, 'base64'));
    if (position === 'last') this.#heard.emit(BROADCASTS, Buffer.concat(this.#incoming.splice(0)).toString());
  }
}
