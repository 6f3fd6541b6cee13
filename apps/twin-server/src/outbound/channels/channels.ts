import { randomBytes, randomUUID } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { clock } from '../../base/time/clock.ts';
import { record as audit } from '../../core/audit/audit.ts';
import type { Core } from '../../core/core.ts';
import { seesFleet } from '../../core/events/views.ts';
import { hasRole, type Principal } from '../../core/identity/principal.ts';
import type { Reader, Transaction } from '../../storage/contract/collection.ts';
import type { Foundation } from '../../storage/foundation.ts';
import type { Outbox } from '../outbox/outbox.ts';
import type { Attempt, Deliveries } from '../outbox/schemas.ts';
import type { Letter } from '../outbox/sender.ts';
import { checkSettings, checkUrl, TELEGRAM_URL } from './checks.ts';
import type { Notice } from './notice.ts';
import { addressOf, type ChannelRecord, channelRecords, kindOf, purposeOf } from './record.ts';
import type { Channel, ChannelChange, ChannelInput, NewChannel } from './schemas.ts';

const MAX_CHANNELS = 200;

type Parts = Pick<Foundation, 'settings' | 'data' | 'vault'> &
  Pick<Core, 'secrets'> & { readonly outbox: Outbox };

/** One message, in the form for people and in that for programs. */
export interface Message {
  readonly notice: Notice;
  readonly payload: object;
}

/** The places to which the server sends messages: mailboxes, chats and webhooks. */
export class Channels {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Queues the message with the transaction. A channel that is gone gets nothing. */
  send(transaction: Transaction, channelId: string, message: Message): void {
    const channel = transaction.get(channelRecords, channelId);
    if (channel) this.#parts.outbox.add(transaction, addressOf(channelId), letterFor(channel, message));
  }

  /** An outsider finds none, or their rule could write to the fleet's channel and crowd its alerts out. */
  find(reader: Reader, principal: Principal, id: string, noun = 'channel'): ChannelRecord {
    const channel = reader.get(channelRecords, id);
    if (channel && seesFleet(principal)) return channel;
    throw new ApiError(404, `alerts:${noun}.notfound`, `There is no ${noun} with this id.`);
  }

  async list(principal: Principal): Promise<Channel[]> {
    const { data, vault } = this.#parts;
    const channels = seesFleet(principal) ? [...vault.all(channelRecords).values()] : [];
    channels.sort((a, b) => (a.createdAt ?? 0) - (b.createdAt ?? 0));
    return data.read((reader) => channels.map((channel) => this.#view(reader, principal, channel)));
  }

  async create(principal: Principal, { kind, ...input }: ChannelInput): Promise<NewChannel> {
    const { settings, data, vault, secrets } = this.#parts;
    if (vault.all(channelRecords).size >= MAX_CHANNELS) {
      throw new ApiError(409, 'alerts:webhooks.full', `There can be at most ${MAX_CHANNELS} channels.`);
    }
    checkSettings(kind, input, settings);
    const id = randomUUID();
    const key = kind === 'webhook' ? randomBytes(32) : undefined;
    const secret = key && secrets.wrap(purposeOf('secret', id), key);
    const url = input.url ?? (kind === 'telegram' ? TELEGRAM_URL : undefined);
    const channel = this.#changed(
      { id, kind, name: input.name, secret, createdAt: clock.now() },
      { ...input, url },
    );
    await vault.transact((transaction) => save(transaction, principal, 'create', channel));
    const view = await data.read((reader) => this.#view(reader, principal, channel));
    return { ...view, secret: key && `whsec_${key.toString('base64')}` };
  }

  async change(principal: Principal, id: string, change: ChannelChange): Promise<Channel> {
    const { data, vault } = this.#parts;
    const channel = await vault.transact((transaction) => {
      const before = this.find(transaction, principal, id);
      checkSettings(kindOf(before), change);
      const after = this.#changed(before, change);
      save(transaction, principal, 'change', after);
      return after;
    });
    return data.read((reader) => this.#view(reader, principal, channel));
  }

  async remove(principal: Principal, id: string, noun?: string): Promise<void> {
    const { data, vault, outbox } = this.#parts;
    await vault.transact((transaction) => {
      auditAct(transaction, principal, 'delete', this.find(transaction, principal, id, noun));
      transaction.write(channelRecords, id, null);
    });
    await data.transact((transaction) => outbox.discard(transaction, addressOf(id)));
  }

  async test(principal: Principal, id: string, link: string, noun?: string): Promise<Attempt> {
    const channel = await this.#parts.data.read((reader) => this.find(reader, principal, id, noun));
    const lines = [`${principal.name} sent this to try the channel ${channel.name}.`];
    const notice: Notice = { title: 'A test from Twinseal', lines, link, urgency: 'none', recipients: [] };
    const letter = letterFor(channel, { notice, payload: { version: 1, type: 'test' } });
    return this.#parts.outbox.test(addressOf(id), letter);
  }

  deliveries(principal: Principal, id: string): Promise<Deliveries> {
    const { data, outbox } = this.#parts;
    return data.read((reader) => outbox.deliveries(reader, addressOf(this.find(reader, principal, id).id)));
  }

  /** Sends the dead letters again, or discards them. Returns how many. */
  settleDeadLetters(principal: Principal, id: string, act: 'retry' | 'discard'): Promise<number> {
    const { data, outbox } = this.#parts;
    return data.transact((transaction) => {
      auditAct(transaction, principal, act, this.find(transaction, principal, id));
      return act === 'retry'
        ? outbox.retry(transaction, addressOf(id))
        : outbox.discardDeadLetters(transaction, addressOf(id));
    });
  }

  #changed(channel: ChannelRecord, change: ChannelChange): ChannelRecord {
    const { name = channel.name, to = channel.to, chatId = channel.chatId, token } = change;
    const wrap = (field: 'url' | 'secret', text: string): string =>
      this.#parts.secrets.wrap(purposeOf(field, channel.id), Buffer.from(text));
    const url = change.url === undefined ? undefined : checkUrl(kindOf(channel), change.url);
    return {
      ...channel,
      name,
      to,
      chatId,
      ...(url && { origin: url.origin, url: wrap('url', url.href) }),
      ...(token && { secret: wrap('secret', token) }),
    };
  }

  #view(reader: Reader, principal: Principal, channel: ChannelRecord): Channel {
    const { id, name, origin = null, to, chatId } = channel;
    const settings = hasRole(principal, 'admin') ? { origin, to, chatId } : { origin: null };
    const backlog = this.#parts.outbox.backlog(reader, addressOf(id));
    return { id, name, kind: kindOf(channel), ...settings, ...backlog };
  }
}

function letterFor(channel: ChannelRecord, { notice, payload }: Message): Omit<Letter, 'id'> {
  return { summary: notice.title, message: kindOf(channel) === 'webhook' ? JSON.stringify(payload) : notice };
}

function save(transaction: Transaction, principal: Principal, act: string, channel: ChannelRecord): void {
  transaction.write(channelRecords, channel.id, channel);
  auditAct(transaction, principal, act, channel, { origin: channel.origin });
}

function auditAct(
  transaction: Transaction,
  { subject }: Principal,
  act: string,
  channel: ChannelRecord,
  detail?: { origin: string | undefined },
): void {
  const action = `${kindOf(channel) === 'webhook' ? 'webhook' : 'channel'}.${act}`;
  audit(transaction, { actor: subject, action, target: channel.name, detail });
}
