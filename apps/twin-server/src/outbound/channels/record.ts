import type { Wrapped } from '../../core/keys/wrapping.ts';
import { records } from '../../storage/contract/collection.ts';
import type { Address } from '../outbox/queue.ts';
import type { ChannelKind } from './schemas.ts';

export interface ChannelRecord {
  readonly id: string;
  readonly name: string;
  /** Without one it is a webhook, the only kind in version 1. */
  readonly kind?: ChannelKind;
  /** Version 1 did not store it. */
  readonly createdAt?: number;
  readonly origin?: string | undefined;
  /** Wrapped like the secret, since many services put a token in the address. */
  readonly url?: Wrapped | undefined;
  /** A webhook's signing key, or a service's token. */
  readonly secret?: Wrapped | undefined;
  readonly to?: string[] | undefined;
  readonly chatId?: string | undefined;
}

/** By id, under the name that the collection had in version 1. */
export const channelRecords = records<ChannelRecord>('webhooks', { inVault: true });

export const SENDER_KIND = 'channel';

export function kindOf(channel: ChannelRecord): ChannelKind {
  return channel.kind ?? 'webhook';
}

export function addressOf(channelId: string): Address {
  return { kind: SENDER_KIND, destination: channelId };
}

/** What a channel's address or secret is wrapped for. */
export function purposeOf(field: 'url' | 'secret', channelId: string): string {
  return `webhook-${field}/${channelId}`;
}
