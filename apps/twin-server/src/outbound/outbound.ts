import { Blobs } from '../core/blobs/blobs.ts';
import type { Core } from '../core/core.ts';
import type { Foundation } from '../storage/foundation.ts';
import { Channels } from './channels/channels.ts';
import { adoptWebhookOutboxes } from './channels/released.ts';
import { channelSender } from './channels/sender.ts';
import { Outbox } from './outbox/outbox.ts';

/** What the outbound layer offers to those above it. */
export interface Outbound {
  readonly outbox: Outbox;
  readonly channels: Channels;
}

export async function openOutbound(
  foundation: Foundation,
  { changes, secrets }: Pick<Core, 'changes' | 'secrets'>,
): Promise<Outbound> {
  const { settings, data, vault } = foundation;
  await adoptWebhookOutboxes(data);
  const outbox = new Outbox({ ...foundation, changes });
  outbox.register(channelSender(vault, secrets, settings, new Blobs(data.database)));
  return { outbox, channels: new Channels({ settings, data, vault, secrets, outbox }) };
}
