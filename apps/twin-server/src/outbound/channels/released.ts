import { records } from '../../storage/contract/collection.ts';
import type { Store } from '../../storage/contract/store.ts';
import { enqueue, queueOf, queues } from '../outbox/queue.ts';
import type { Attempt } from '../outbox/schemas.ts';
import { addressOf } from './record.ts';

interface WebhookOutbox {
  readonly head: number;
  readonly tail: number;
  readonly dropped: number;
  readonly lastAttempt?: Attempt;
}

/** By webhook id, and by `webhook id/number`. */
const outboxes = records<WebhookOutbox>('webhook-outboxes');
const messages = records<{ readonly id: string; readonly body: string }>('webhook-messages');

/** Moves the deliveries that version 1 left waiting into the outbox, with their ids and in their order. */
export async function adoptWebhookOutboxes(data: Store): Promise<void> {
  for (const webhookId of [...data.all(outboxes).keys()]) {
    await data.transact((transaction) => {
      const outbox = transaction.get(outboxes, webhookId);
      if (!outbox) return;
      const { head, tail, dropped, lastAttempt } = outbox;
      const address = addressOf(webhookId);
      transaction.write(queues, webhookId, { ...queueOf(transaction, address), dropped, lastAttempt });
      for (let number = head; number < tail; number++) {
        const message = transaction.get(messages, `${webhookId}/${number}`);
        if (message)
          enqueue(transaction, address, { id: message.id, summary: 'An alert', message: message.body });
        transaction.write(messages, `${webhookId}/${number}`, null);
      }
      transaction.write(outboxes, webhookId, null);
    });
  }
}
