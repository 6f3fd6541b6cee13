import { randomUUID } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json/json.ts';
import { formatPointer } from '../../base/json/pointer.ts';
import { clock } from '../../base/time/clock.ts';
import { record as audit } from '../../core/audit/audit.ts';
import type { AckRequest } from '../../core/entities/command.ts';
import { type Delivery, LIVE_RESPONSE, MAX_TIMEOUT_MS } from '../../core/entities/delivery.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { mailboxOf } from '../../core/signals/address.ts';
import type { Signal } from '../../core/signals/signal.ts';
import { checkCondition, conditionOf } from '../../core/twins/conditions.ts';
import { thingNotFound } from '../../core/twins/errors.ts';
import { Guard, type RightsOf } from '../../core/twins/guard.ts';
import { findThing, type LiveThing } from '../../core/twins/record.ts';
import type { Channel } from '../../storage/contract/cluster.ts';
import type { Foundation } from '../../storage/foundation.ts';
import { type Acknowledgements, ackOf, missing } from '../acks/acknowledgements.ts';
import type { Commands } from '../commands/commands.ts';
import { accepted, awaitReply } from './devices.ts';
import { type Exchange, Exchanges, type Reply } from './exchanges.ts';
import { asTexts, expectationOf, MAX_CLAIM_TIMEOUT_MS, passedOn, textOf, timedOut } from './headers.ts';
import { checkMaySend, isClaim, isQuery } from './permission.ts';

export interface Sender {
  readonly principal: Principal;
  /** Aborts when nobody waits for the answer any more. */
  readonly gone: AbortSignal;
  /** Names the sender's WebSocket, which does not hear its own signals. */
  readonly origin?: string;
}

export interface Broadcast {
  readonly signal: Signal;
  readonly origin?: string | undefined;
  /** Present if a listener may answer. */
  readonly exchange?: Exchange;
  readonly acks?: AckRequest;
}

/** Must not throw. `rightsOf` says what the listener may see. */
type Listener = (broadcast: Broadcast, record: LiveThing, rightsOf: RightsOf) => void;
type Parts = Pick<Foundation, 'data' | 'cluster'> & {
  commands: Commands;
  acks: Acknowledgements;
  failed(error: unknown): void;
};

const SIGNALS: Channel<Broadcast> = { name: 'live-signals-v1' };
const ACCEPTED: Reply = { status: 202, headers: {}, unanswered: true };
const NOBODY_ANSWERED =
  'A message is answered by a registered device, or by a WebSocket client that has asked to receive it.';

/**
 * Ditto's live channel: messages, commands and events that leave the twin alone. Listeners on every
 * server hear them, and a message to a registered device travels on as a sealed command.
 */
export class LiveChannel {
  readonly exchanges: Exchanges;
  readonly #parts: Parts;
  readonly #listeners = new Set<Listener>();
  /** Each signal waits for the one before, whose thing may have to be loaded. */
  #told: Promise<void> = Promise.resolve();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.exchanges = new Exchanges(parts.cluster);
    parts.cluster.subscribe(SIGNALS, (broadcast) => {
      if (this.#listeners.size > 0)
        this.#told = this.#told.then(() => this.#tell(broadcast)).catch(parts.failed);
    });
  }

  listen(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Resolves with the answer, or with a 202 if none was asked for. */
  async send(sender: Sender, given: Signal): Promise<Reply> {
    const { data, commands } = this.#parts;
    const { principal, origin } = sender;
    const expectation = expectationFor(given);
    const hasDevice = await data.read((reader) => {
      const record = findThing(reader, given.thingId);
      if (record === undefined) throw thingNotFound(given.thingId);
      const rights = new Guard(reader).rights(principal, record);
      checkMaySend(principal, rights, record, given);
      checkCondition(conditionOf(asTexts(given.headers), rights.readThing), record);
      return commands.reaches(reader, given.thingId);
    });
    const signal = { ...given, headers: headersFor(given, principal, expectation) };
    const isForInbox = signal.criterion === 'messages' && mailboxOf(signal.path)?.box === 'inbox';
    const deliver = (broadcast: Broadcast): Promise<Reply> =>
      isForInbox && !isClaim(signal) && hasDevice
        ? this.#sendToDevice(sender, broadcast, expectation)
        : this.#sendToListeners(sender, broadcast, expectation);
    if (expectation.customAcks.length === 0) return deliver({ signal, origin });
    return this.#gather(sender, signal, expectation, (acks) => deliver({ signal, origin, acks }));
  }

  async #gather(
    { principal, gone }: Sender,
    { thingId, headers }: Signal,
    { customAcks, responseRequired, timeoutMs }: Delivery,
    deliver: (acks: AckRequest) => Promise<Reply>,
  ): Promise<Reply> {
    const correlationId = textOf(headers['correlation-id']) ?? '';
    const request = { labels: customAcks, correlationId };
    const [reply, acks] = await this.#parts.acks.gather(
      { group: 'things', id: thingId },
      request,
      { name: principal.subject, timeoutMs, gone },
      () =>
        deliver(request).catch((error) => {
          if (error instanceof ApiError && error.status === 408) return undefined;
          throw error;
        }),
    );
    if (!responseRequired) return { ...(reply ?? ACCEPTED), acks };
    const response = reply
      ? ackOf(correlationId, reply.status, reply.value, reply.headers)
      : missing(LIVE_RESPONSE, correlationId, timeoutMs);
    return { status: response.status, headers: {}, acks: { [LIVE_RESPONSE]: response, ...acks } };
  }

  async #sendToListeners(sender: Sender, broadcast: Broadcast, expectation: Delivery): Promise<Reply> {
    const { principal } = sender;
    if (expectation.responseRequired) this.exchanges.checkRoom(principal.name);
    if (!isQuery(broadcast.signal)) await this.#audit(principal, broadcast.signal);
    if (expectation.responseRequired) return this.#ask(sender, broadcast, expectation.timeoutMs);
    this.#parts.cluster.publish(SIGNALS, broadcast);
    return ACCEPTED;
  }

  async #tell(broadcast: Broadcast): Promise<void> {
    const found = await this.#parts.data.read((reader) => {
      const record = findThing(reader, broadcast.signal.thingId);
      return record && { record, rightsOf: new Guard(reader).rightsOfAnyone(record) };
    });
    if (found) for (const listener of this.#listeners) listener(broadcast, found.record, found.rightsOf);
  }

  async #sendToDevice(sender: Sender, broadcast: Broadcast, expectation: Delivery): Promise<Reply> {
    const { signal } = broadcast;
    const { commands, cluster } = this.#parts;
    const { responseRequired, timeoutMs } = expectation;
    const command = await commands.send(sender.principal, signal.thingId, {
      subject: signal.action,
      feature: mailboxOf(signal.path)?.featureId,
      payload: signal.value,
      timeoutMs: timeoutMs > 0 ? timeoutMs : undefined,
    });
    // Listeners see it, but only the device can answer.
    cluster.publish(SIGNALS, broadcast);
    if (!responseRequired) return accepted(command);
    return awaitReply(commands, command, timeoutMs, sender.gone);
  }

  async #ask({ principal, gone }: Sender, broadcast: Broadcast, timeoutMs: number): Promise<Reply> {
    const { signal } = broadcast;
    const { data, cluster } = this.#parts;
    const reply = await this.exchanges.ask(principal.name, timeoutMs, gone, (exchange) =>
      cluster.publish(SIGNALS, { ...broadcast, exchange }),
    );
    if (reply === undefined) throw timedOut(timeoutMs, NOBODY_ANSWERED);
    if (signal.criterion === 'messages' || reply.value === undefined || reply.status >= 400) return reply;
    const { value } = reply;
    return data.read((reader) => ({
      ...reply,
      value: new Guard(reader).view(principal, findThing(reader, signal.thingId), signal.path, value),
    }));
  }

  #audit({ subject }: Principal, { thingId, criterion, action, path }: Signal): Promise<void> {
    const name = criterion === 'messages' ? 'message.send' : `live.${action}`;
    return this.#parts.data.transact((transaction) =>
      audit(transaction, { actor: subject, action: name, thingId, target: formatPointer(path) }),
    );
  }
}

function expectationFor(signal: Signal): Delivery {
  if (signal.criterion === 'events') return expectationOf({ timeout: '0' }, 0);
  return expectationOf(asTexts(signal.headers), isClaim(signal) ? MAX_CLAIM_TIMEOUT_MS : MAX_TIMEOUT_MS);
}

function headersFor(signal: Signal, { subject }: Principal, expectation: Delivery): JsonObject {
  const { responseRequired, customAcks } = expectation;
  const headers: JsonObject = {
    'correlation-id': randomUUID(),
    'content-type': 'application/json',
    ...passedOn(signal.headers),
    channel: 'live',
    'response-required': responseRequired,
    'ditto-originator': subject,
    // Each listener is asked for its own labels only.
    ...(customAcks.length > 0 && { 'requested-acks': [] }),
  };
  const mailbox = signal.criterion === 'messages' ? mailboxOf(signal.path) : undefined;
  if (mailbox === undefined) return headers;
  return {
    timestamp: new Date(clock.now()).toISOString(),
    ...headers,
    'ditto-message-direction': mailbox.box === 'inbox' ? 'TO' : 'FROM',
    'ditto-message-subject': signal.action,
    'ditto-message-thing-id': signal.thingId,
    ...(mailbox.featureId !== undefined && { 'ditto-message-feature-id': mailbox.featureId }),
  };
}
