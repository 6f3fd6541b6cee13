import { isObject, type Json, type JsonObject } from '../../../base/json/json.ts';
import type { AckRequest } from '../../../core/entities/command.ts';
import { LIVE_RESPONSE } from '../../../core/entities/delivery.ts';
import { ackOf, type Entity } from '../../../link/acks/acknowledgements.ts';
import { Issuer } from '../../../link/acks/issuer.ts';
import type { Exchange, Reply } from '../../../link/live/exchanges.ts';
import { passedOn, readHeaders } from '../../../link/live/headers.ts';
import { payloadFrom } from '../../../link/live/payload.ts';
import { issuedLabels } from '../definition/labels.ts';
import { DITTO_JSON } from '../mappers/ditto.ts';
import type { Target } from '../schemas.ts';
import type { Outgoing, Receipt } from '../transports/transport.ts';
import type { Place } from './monitor.ts';
import type { Surroundings } from './surroundings.ts';

/** Turns what a target's receiver says into its `issuedAcknowledgementLabel`. */
export class Receipts {
  readonly issuer: Issuer;
  readonly #around: Surroundings;
  readonly #place: Place;
  readonly #answersLive: boolean;

  constructor(around: Surroundings, target: Target, place: Place) {
    this.issuer = new Issuer(around.services.acks, issuedLabels(around.connection.id, [target]));
    this.#around = around;
    this.#place = place;
    this.#answersLive = target.issuedAcknowledgementLabel === LIVE_RESPONSE;
  }

  /** The messages of one signal, set to acknowledge it once all are sent or one is turned down. */
  acknowledging(messages: Outgoing[], entity: Entity, request: AckRequest | undefined): Outgoing[] {
    const [label] = this.issuer.owed(request);
    if (label === undefined || request === undefined) return messages;
    const { correlationId } = request;
    const { connection, monitor } = this.#around;
    return watched(messages, ({ status, headers, value }) => {
      const ack = ackOf(correlationId, status, value, { ...headers, 'ditto-connection-id': connection.id });
      this.issuer.give(entity, correlationId, label, ack);
      monitor.count(this.#place, 'acknowledged', 1, status < 300 ? 'success' : 'failure');
    });
  }

  /** `acknowledging`, for the label `live-response`: the receiver's answer is the signal's. */
  answering(messages: Outgoing[], exchange: Exchange | undefined): Outgoing[] {
    if (!this.#answersLive || exchange === undefined) return messages;
    return watched(messages, (reply) => this.#around.services.live.exchanges.answer(exchange.id, reply));
  }
}

function watched(messages: Outgoing[], onOutcome: (reply: Reply) => void): Outgoing[] {
  const unsent = new Set(messages);
  return messages.map((message) => ({
    ...message,
    onReceipt(receipt) {
      // An outage is no answer: the message is sent again, perhaps in time.
      if (!unsent.has(message) || (receipt.state === 'failed' && !receipt.answer)) return;
      if (receipt.state === 'sent') unsent.delete(message);
      else unsent.clear();
      if (unsent.size === 0) onOutcome(replyIn(receipt));
    },
  }));
}

function replyIn({ state, reason = '', answer }: Receipt): Reply {
  if (answer === undefined) {
    if (state === 'sent') return { status: 200, headers: {} };
    const value = { status: 503, error: 'connectivity:message.sending.failed', message: reason };
    return { status: 503, headers: {}, value };
  }
  const { status, contentType = 'text/plain', body } = answer;
  try {
    const value = payloadFrom(body, contentType);
    const inner = contentType.startsWith(DITTO_JSON) ? replyInFrame(value) : undefined;
    return inner ?? { status: finalStatus(status), headers: { 'content-type': contentType }, value };
  } catch {
    // The status stands, though the body is not the JSON that it claims to be.
    return { status: finalStatus(status), headers: { 'content-type': 'text/plain' }, value: body.toString() };
  }
}

/** A receiver may answer with a response or an acknowledgement in Ditto's protocol. */
function replyInFrame(frame: Json | undefined): Reply | undefined {
  if (!isObject(frame) || typeof frame.status !== 'number') return undefined;
  const headers: JsonObject = { 'content-type': 'application/json', ...passedOn(readHeaders(frame.headers)) };
  return { status: finalStatus(frame.status), headers, value: frame.value };
}

function finalStatus(status: number): number {
  return Number.isInteger(status) && status >= 200 && status <= 599 ? status : 502;
}
