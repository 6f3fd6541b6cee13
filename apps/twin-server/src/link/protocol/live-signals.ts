import { checkThingId } from '../../base/ids/ids.ts';
import { formatPointer } from '../../base/json/pointer.ts';
import { checkSubject, mailboxOf, messagePath } from '../../core/signals/address.ts';
import type { Signal } from '../../core/signals/signal.ts';
import { Guard } from '../../core/twins/guard.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Exchange } from '../live/exchanges.ts';
import { passedOn } from '../live/headers.ts';
import { bytesOf, checkPayloadSize } from '../live/payload.ts';
import { asHeardWith } from '../live/permission.ts';
import { acksFrame } from './acks.ts';
import type { Client, Services } from './client.ts';
import { answerHeaders, type Envelope, type Frame } from './envelope.ts';
import { Questions } from './questions.ts';

/** One client's part in the live channel: what it sends, and its answers to what it was asked. */
export class LiveSignals {
  readonly #services: Services;
  readonly #client: Client;
  readonly #questions: Questions;

  constructor(services: Services, client: Client) {
    this.#services = services;
    this.#client = client;
    this.#questions = client.questions ?? new Questions();
  }

  /** Resolves with the answer, if one was asked for. */
  async send(envelope: Envelope): Promise<Frame | undefined> {
    const { live, data } = this.#services;
    const { peer, principal, origin } = this.#client;
    const signal = signalIn(envelope);
    await data.catchUp?.();
    const { status, headers, value, unanswered, acks } = await live.send(
      { principal, origin, gone: peer.gone },
      signal,
    );
    if (acks) return acksFrame(envelope, acks);
    if (unanswered) return undefined;
    return {
      topic: envelope.topic.text,
      headers: {
        ...answerHeaders(envelope.headers, principal.subject),
        ...headers,
        'correlation-id': envelope.headers['correlation-id'],
      },
      path: formatPointer(envelope.path),
      value,
      status,
    };
  }

  /** Only a client that was asked can answer. */
  asked(exchange: Exchange, signal: Signal): void {
    this.#questions.add(exchange, signal);
  }

  /** As in Ditto, an answer that nobody waits for is dropped in silence. So is a viewer's. */
  async answer(envelope: Envelope, status: number): Promise<void> {
    const { live, data } = this.#services;
    const { topic, headers, value } = envelope;
    checkPayloadSize(bytesOf(value, headers['content-type']));
    const question = this.#questions.take(topic.id, envelope);
    if (question === undefined || this.#client.principal.role === 'viewer') return;
    const rights = await data.read((reader) =>
      new Guard(reader).rights(this.#client.principal, findThing(reader, topic.id)),
    );
    if (asHeardWith(rights, question.signal) === undefined) return;
    live.exchanges.answer(question.exchangeId, { status, headers: passedOn(headers), value });
  }
}

/** A message's subject is the one in its topic, so the path cannot claim another for the policy's sake. */
function signalIn({ topic, headers, path, value, fields }: Envelope): Signal {
  const { action } = topic;
  const signal = {
    thingId: checkThingId(topic.id),
    channel: 'live',
    action,
    path,
    value,
    fields,
    headers,
  } as const;
  checkPayloadSize(bytesOf(value, headers['content-type']));
  const mailbox = topic.criterion === 'messages' ? mailboxOf(path) : undefined;
  if (mailbox) return { ...signal, criterion: 'messages', path: messagePath(mailbox, checkSubject(action)) };
  return { ...signal, criterion: topic.criterion === 'events' ? 'events' : 'commands' };
}
