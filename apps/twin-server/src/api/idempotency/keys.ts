import { createHmac, hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { clock } from '../../base/time/clock.ts';
import { decrypt, encrypt, type Secrets, type Wrapped } from '../../core/keys/wrapping.ts';
import { type Collection, largeRecords, type Store } from '../../storage/contract/collection.ts';

export const KEYS_PER_ACCOUNT = 10_000;
/** How long after its start a request is waited for by one that repeats it. */
const PATIENCE_MS = 10_000;
const POLL_MS = 50;

export interface Answer {
  readonly status: number;
  readonly headers: Record<string, string>;
  /** In base64. Null when it was too large to keep. */
  readonly body: string | null;
}

export interface KeyedRequest {
  /** Names the account, and differs for a later account of the same name. */
  readonly account: string;
  readonly key: string;
  /** A hash of what is asked for. */
  readonly fingerprint: string;
}

/** What is known of the first request that came with a key. */
export interface Use {
  readonly fingerprint: string;
  /** Absent while it runs, and for good if its server stopped. */
  readonly answer?: Answer;
}

/** By `ACCOUNT/KEY`, both hashed. */
const uses = largeRecords<{ at: number; sealed: Wrapped }>('idempotency-uses');
/** By `ACCOUNT/NUMBER`: a ring of each account's keys, in which the newest replaces the oldest. */
const slots = largeRecords<{ at: number; id: string }>('idempotency-slots');
/** By `ACCOUNT`: where its ring goes on. */
const rings = largeRecords<{ at: number; next: number }>('idempotency-rings');

export const collections = [uses, slots, rings];

const digest = (text: string): string => hash('sha256', text, 'base64url').slice(0, 22);
const idOf = ({ account, key }: KeyedRequest): string => `${digest(account)}/${digest(key)}`;
const cipherKeyOf = ({ key }: KeyedRequest): Buffer => createHmac('sha256', key).update('answer').digest();

/** Remembers which idempotency keys have been used, and what their requests were answered. */
export class IdempotencyKeys {
  readonly #data: Store;
  readonly #secrets: Secrets;
  readonly #perAccount: number;

  constructor(data: Store, secrets: Secrets, perAccount = KEYS_PER_ACCOUNT) {
    this.#data = data;
    this.#secrets = secrets;
    this.#perAccount = perAccount;
  }

  /** Resolves with undefined once the key is this request's, on disk. Otherwise with its earlier use. */
  async claim(request: KeyedRequest): Promise<Use | undefined> {
    for (;;) {
      const earlier = await this.#insert(request);
      if (!earlier) return undefined;
      const use = this.#open(request, earlier.sealed);
      const runs = !use.answer && use.fingerprint === request.fingerprint;
      if (!runs || clock.since(earlier.at) > PATIENCE_MS) return use;
      await sleep(POLL_MS);
      await this.#data.catchUp?.();
    }
  }

  /** Keeps the answer to a claimed request. Without one, the key is free again. */
  async settle(request: KeyedRequest, answer: Answer | undefined): Promise<void> {
    const id = idOf(request);
    const sealed = answer && this.#seal(request, answer);
    await this.#data.transact((transaction) => {
      const use = transaction.get(uses, id);
      if (use) transaction.write(uses, id, sealed ? { ...use, sealed } : null);
    });
  }

  /** Resolves with the number of keys that it forgot. */
  async forgetBefore(horizon: number): Promise<number> {
    await this.#removeBefore(rings, horizon);
    await this.#removeBefore(slots, horizon);
    return this.#removeBefore(uses, horizon);
  }

  #insert(request: KeyedRequest): Promise<{ at: number; sealed: Wrapped } | undefined> {
    const [account, id, sealed] = [digest(request.account), idOf(request), this.#seal(request)];
    return this.#data.transact((transaction) => {
      const earlier = transaction.get(uses, id);
      if (earlier) return earlier;
      const at = transaction.now;
      const next = transaction.get(rings, account)?.next ?? 0;
      const oldest = transaction.get(slots, `${account}/${next}`);
      // A key that was freed and used again belongs to a later slot.
      if (oldest && transaction.get(uses, oldest.id)?.at === oldest.at)
        transaction.write(uses, oldest.id, null);
      transaction.write(uses, id, { at, sealed });
      transaction.write(slots, `${account}/${next}`, { at, id });
      transaction.write(rings, account, { at, next: (next + 1) % this.#perAccount });
      return undefined;
    });
  }

  async #removeBefore<Value extends { at: number }>(
    collection: Collection<Value, Value | null>,
    horizon: number,
  ): Promise<number> {
    let removed = 0;
    for await (const page of this.#data.scan(collection)) {
      const old = page.filter(({ value }) => value.at < horizon);
      if (old.length === 0) continue;
      await this.#data.transact((transaction) => {
        for (const { key, value } of old) {
          if (transaction.get(collection, key)?.at === value.at) transaction.write(collection, key, null);
        }
      });
      removed += old.length;
    }
    return removed;
  }

  /** An answer may hold a token or a bundle, so opening it takes both the master key and the client's key. */
  #seal(request: KeyedRequest, answer?: Answer): Wrapped {
    const use: Use = { fingerprint: request.fingerprint, answer };
    const inner = encrypt(cipherKeyOf(request), 'use', Buffer.from(JSON.stringify(use)));
    return this.#secrets.wrap(`idempotency/${idOf(request)}`, Buffer.from(inner, 'base64url'));
  }

  #open(request: KeyedRequest, sealed: Wrapped): Use {
    const inner = this.#secrets.unwrap(`idempotency/${idOf(request)}`, sealed);
    return JSON.parse(String(decrypt(cipherKeyOf(request), 'use', inner.toString('base64url'))));
  }
}
