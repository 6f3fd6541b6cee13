import { randomBytes, randomUUID } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { record as audit } from '../../core/audit/audit.ts';
import { seesFleet } from '../../core/events/views.ts';
import { hasRole, type Principal } from '../../core/identity/principal.ts';
import type { Secrets, Wrapped } from '../../core/keys/wrapping.ts';
import { records } from '../../storage/contract/collection.ts';
import type { Foundation } from '../../storage/foundation.ts';
import { discardOutbox, EMPTY_OUTBOX, noteAttempt, outboxes, outgoing } from './outbox.ts';
import type { NewWebhook, Webhook, WebhookAttempt, WebhookInput } from './schemas.ts';
import { postSigned, type WebhookMessage } from './webhook-post.ts';

const MAX_WEBHOOKS = 20;

interface WebhookRecord {
  readonly id: string;
  readonly name: string;
  readonly origin: string;
  /** Wrapped like the secret, since many services put a token in the address. */
  readonly url: Wrapped;
  readonly secret: Wrapped;
}

/** In the vault, by id. */
export const webhookRecords = records<WebhookRecord>('webhooks');

type Parts = Pick<Foundation, 'data' | 'vault' | 'cluster' | 'log'>;

/** Where alerts go, and the sending of what waits in the outboxes. */
export class Webhooks {
  readonly #parts: Parts;
  readonly #secrets: Secrets;
  readonly #sending = new Map<string, Promise<void>>();
  readonly #stopping = new AbortController();

  constructor(parts: Parts, secrets: Secrets) {
    this.#parts = parts;
    this.#secrets = secrets;
  }

  list(principal: Principal): Webhook[] {
    if (!seesFleet(principal)) return [];
    return [...this.#parts.vault.all(webhookRecords).values()].map((record) => this.#view(principal, record));
  }

  async create(principal: Principal, input: WebhookInput): Promise<NewWebhook> {
    const { vault } = this.#parts;
    const { href, origin } = checkUrl(input.url);
    if (vault.all(webhookRecords).size >= MAX_WEBHOOKS) {
      throw new ApiError(409, 'alerts:webhooks.full', `There can be at most ${MAX_WEBHOOKS} webhooks.`);
    }
    const id = randomUUID();
    const secret = randomBytes(32);
    const record = {
      id,
      name: input.name,
      origin,
      url: this.#secrets.wrap(`webhook-url/${id}`, Buffer.from(href)),
      secret: this.#secrets.wrap(`webhook-secret/${id}`, secret),
    };
    await vault.transact((transaction) => {
      transaction.write(webhookRecords, id, record);
      audit(transaction, {
        actor: principal.subject,
        action: 'webhook.create',
        target: input.name,
        detail: { origin },
      });
    });
    return { ...this.#view(principal, record), secret: `whsec_${secret.toString('base64')}` };
  }

  async remove(principal: Principal, id: string): Promise<void> {
    const { name } = this.find(principal, id);
    await this.#parts.vault.transact((transaction) => {
      transaction.write(webhookRecords, id, null);
      audit(transaction, { actor: principal.subject, action: 'webhook.delete', target: name });
    });
    await this.#parts.data.transact((transaction) => discardOutbox(transaction, id));
  }

  test(principal: Principal, id: string): Promise<WebhookAttempt> {
    return this.#post(this.find(principal, id), {
      id: randomUUID(),
      body: JSON.stringify({ version: 1, type: 'test' }),
    });
  }

  find(principal: Principal, id: string): WebhookRecord {
    const record = this.#parts.vault.get(webhookRecords, id);
    // An outsider's rule could otherwise write to the fleet's channel, and crowd its alerts out of the outbox.
    if (record && seesFleet(principal)) return record;
    throw new ApiError(404, 'alerts:webhook.notfound', 'There is no webhook with this id.');
  }

  /** Each webhook is served by itself, so that a slow receiver holds up no other. */
  sendDue(): void {
    for (const id of this.#parts.vault.all(webhookRecords).keys()) {
      if (this.#sending.has(id)) continue;
      const sending = this.#drain(id)
        .catch((error: unknown) => this.#parts.log.error({ err: error }, 'A webhook could not be served'))
        .finally(() => this.#sending.delete(id));
      this.#sending.set(id, sending);
    }
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#sending.values());
  }

  async #drain(id: string): Promise<void> {
    const { data, vault, cluster } = this.#parts;
    while (cluster.leads) {
      const { head, dueAt } = data.get(outboxes, id) ?? EMPTY_OUTBOX;
      const message = data.get(outgoing, `${id}/${head}`);
      const record = vault.get(webhookRecords, id);
      if (!message || !record || dueAt > Date.now()) return;
      const attempt = await this.#post(record, message);
      if (this.#stopping.signal.aborted) return;
      await data.transact((transaction) => noteAttempt(transaction, id, head, attempt));
    }
  }

  #post({ id, url, secret }: WebhookRecord, message: WebhookMessage): Promise<WebhookAttempt> {
    const address = this.#secrets.unwrap(`webhook-url/${id}`, url).toString();
    return postSigned(
      address,
      this.#secrets.unwrap(`webhook-secret/${id}`, secret),
      message,
      this.#stopping.signal,
    );
  }

  #view(principal: Principal, { id, name, origin }: WebhookRecord): Webhook {
    const { head, tail, dropped, lastAttempt = null } = this.#parts.data.get(outboxes, id) ?? EMPTY_OUTBOX;
    return {
      id,
      name,
      origin: hasRole(principal, 'admin') ? origin : null,
      waiting: tail - head,
      dropped,
      lastAttempt,
    };
  }
}

function checkUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new ApiError(400, 'alerts:webhook.invalid', 'A webhook address must start with http:// or https://.');
}
