import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type pg from 'pg';
import type { Broadcaster } from '../cluster/channels.ts';
import { SCHEMAS } from './database.ts';
import { connect } from './hosts.ts';

export const SERVERS_CHANGED = 'twinseal_servers';
const BROADCASTS = 'twinseal_broadcasts';
// A notification holds under 8,000 bytes, so a broadcast travels in parts.
const PART_BYTES = 5700;
const MAX_WAITING_PARTS = 2000;
const RECONNECT_MS = 1000;
const TIMEOUT_MS = 10_000;

/** PostgreSQL's notifications. They wake servers, and carry messages that may be lost. */
export class Notifications implements Broadcaster {
  readonly #url: string;
  readonly #onError: (error: unknown) => void;
  readonly #id = randomUUID();
  readonly #heard = new EventEmitter<Record<string, [string]>>();
  readonly #outgoing: string[] = [];
  #incoming: Buffer[] = [];
  #sending = false;
  #client: pg.Client | undefined;
  #closed = false;

  constructor(url: string, onError: (error: unknown) => void) {
    this.#url = url;
    this.#onError = onError;
  }

  async listen(): Promise<void> {
    const client = await connect(this.#url, SCHEMAS.data, TIMEOUT_MS);
    if (this.#closed) return client.end();
    this.#client = client;
    this.#incoming = [];
    client.on('notification', ({ channel, payload = '' }) =>
      channel === BROADCASTS ? this.#receive(payload) : this.#heard.emit(channel, payload),
    );
    client.once('end', () => this.#listenAgain());
    const channels = [...Object.values(SCHEMAS), SERVERS_CHANGED, BROADCASTS];
    await client.query(channels.map((channel) => `LISTEN ${channel}`).join(';')).catch(() => client.end());
  }

  on(channel: string, listener: (payload: string) => void): void {
    this.#heard.on(channel, listener);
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

  async close(): Promise<void> {
    this.#closed = true;
    await this.#client?.end();
  }

  #listenAgain(): void {
    if (!this.#closed) setTimeout(() => this.listen().catch(() => this.#listenAgain()), RECONNECT_MS).unref();
  }

  /** One transaction's notifications arrive together and in order, so parts never interleave. */
  async #send(): Promise<void> {
    this.#sending = true;
    while (this.#outgoing.length > 0) {
      const parts = this.#outgoing.splice(0);
      await this.#client
        ?.query('SELECT pg_notify($1, part) FROM unnest($2::text[]) AS part', [BROADCASTS, parts])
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
