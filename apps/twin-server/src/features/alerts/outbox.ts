import { records, type Transaction } from '../../storage/contract/collection.ts';
import type { WebhookAttempt } from './schemas.ts';
import type { WebhookMessage } from './webhook-post.ts';

export const MAX_WAITING = 1000;
/** With the waits below, a message is tried for about three hours. */
export const MAX_ATTEMPTS = 28;
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 10 * 60_000;

/** The messages that one webhook has yet to take, numbered from `head` up to `tail`. They go in order. */
export interface Outbox {
  readonly head: number;
  readonly tail: number;
  /** Failed attempts at the message at the head, and when the next is due. */
  readonly attempts: number;
  readonly dueAt: number;
  readonly dropped: number;
  readonly lastAttempt?: WebhookAttempt;
}

/** By webhook id, and by `webhook id/number`. */
export const outboxes = records<Outbox>('webhook-outboxes');
export const outgoing = records<WebhookMessage>('webhook-messages');

export const EMPTY_OUTBOX: Outbox = { head: 0, tail: 0, attempts: 0, dueAt: 0, dropped: 0 };

/** A full outbox drops its oldest message. */
export function enqueue(transaction: Transaction, webhookId: string, message: WebhookMessage): void {
  let outbox = transaction.get(outboxes, webhookId) ?? EMPTY_OUTBOX;
  if (outbox.tail - outbox.head >= MAX_WAITING) {
    transaction.write(outgoing, `${webhookId}/${outbox.head}`, null);
    outbox = { ...outbox, head: outbox.head + 1, dropped: outbox.dropped + 1 };
  }
  transaction.write(outgoing, `${webhookId}/${outbox.tail}`, message);
  transaction.write(outboxes, webhookId, { ...outbox, tail: outbox.tail + 1 });
}

export function noteAttempt(
  transaction: Transaction,
  webhookId: string,
  number: number,
  lastAttempt: WebhookAttempt,
): void {
  const outbox = transaction.get(outboxes, webhookId);
  if (outbox?.head !== number) return;
  const attempts = outbox.attempts + 1;
  if (!lastAttempt.delivered && attempts < MAX_ATTEMPTS) {
    const dueAt = transaction.now + Math.min(FIRST_WAIT_MS * 2 ** outbox.attempts, LONGEST_WAIT_MS);
    transaction.write(outboxes, webhookId, { ...outbox, attempts, dueAt, lastAttempt });
    return;
  }
  const dropped = outbox.dropped + (lastAttempt.delivered ? 0 : 1);
  transaction.write(outgoing, `${webhookId}/${number}`, null);
  transaction.write(outboxes, webhookId, {
    ...outbox,
    head: number + 1,
    attempts: 0,
    dueAt: 0,
    dropped,
    lastAttempt,
  });
}

export function discardOutbox(transaction: Transaction, webhookId: string): void {
  const { head, tail } = transaction.get(outboxes, webhookId) ?? EMPTY_OUTBOX;
  for (let number = head; number < tail; number++)
    transaction.write(outgoing, `${webhookId}/${number}`, null);
  transaction.write(outboxes, webhookId, null);
}
