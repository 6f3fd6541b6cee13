import { bigEndian, fromHex, readBigEndian } from '../bytes.ts';
import { derive } from '../cipher/suites.ts';
import type { Environment } from '../model.ts';
import { partitionOf } from '../topics.ts';
import { SECRETS_BYTES } from '../wire/channel.ts';
import { type Terms, writeTerms } from '../wire/handshake.ts';

const TICKETS_PER_MS = 256;
const TICKET_LIFE_MS = 60_000;

/** Lets the server answer a hello and forget it: a confirm holds all else that its keys derive from. */
export class Tickets {
  readonly #environment: Environment;
  readonly #startedAt: number;
  /** One for each partition, never stored. Losing one ends every session that was derived from it. */
  readonly #secrets = new Map<number, Uint8Array>();
  #last = 0;

  constructor(environment: Environment) {
    this.#environment = environment;
    this.#startedAt = environment.monotonic();
  }

  /** A ticket is its time of issue, raised as needed to keep it above the one before. */
  issue(now: number): Uint8Array {
    this.#last = Math.max(this.#last + 1, Math.floor((now - this.#startedAt) * TICKETS_PER_MS));
    return bigEndian(this.#last, 8);
  }

  /** A confirm arrives a round trip after its ticket was issued, and later if it had to be repeated. */
  isFresh(ticket: Uint8Array, now: number, patience: number): boolean {
    const age = now - this.#startedAt - readBigEndian(ticket) / TICKETS_PER_MS;
    return age < Math.max(TICKET_LIFE_MS, 2 * patience);
  }

  /** The session's id and keys. */
  secretsFor(handle: string, key: Uint8Array, terms: Terms): Uint8Array {
    const partition = partitionOf(handle);
    const secret = this.#secrets.get(partition) ?? new Uint8Array(this.#environment.random(32));
    this.#secrets.set(partition, secret);
    return derive('session', [secret, fromHex(handle), key, writeTerms(terms)], SECRETS_BYTES);
  }

  forget(partition: number): void {
    this.#secrets.delete(partition);
  }
}
