import { randomUUID } from 'node:crypto';
import { ApiError } from '../../../base/errors.ts';
import { isObject, type Json, type JsonObject } from '../../../base/json/json.ts';
import { quote } from '../../../base/json/keys.ts';
import { formatPointer } from '../../../base/json/pointer.ts';
import { connectionOrigin } from '../../../core/entities/command.ts';
import { mailboxOf } from '../../../core/signals/address.ts';
import { asRefusal } from '../../../core/streams/refusal.ts';
import { statusOf } from '../../../link/acks/acknowledgements.ts';
import { readHeaders, textOf } from '../../../link/live/headers.ts';
import { acksIn } from '../../../link/protocol/acks.ts';
import { answerHeaders, type Envelope, errorFrame, type Frame } from '../../../link/protocol/envelope.ts';
import { Inbound } from '../../../link/protocol/inbound.ts';
import { Questions } from '../../../link/protocol/questions.ts';
import { declaredLabels } from '../definition/labels.ts';
import { principalOf } from '../definition/principal.ts';
import { DITTO_JSON, writeFrame } from '../mappers/ditto.ts';
import type { Mapper } from '../mappers/mapper.ts';
import { compileHeaders, Template } from '../placeholders/template.ts';
import { type Context, OF_ENTITY, OF_MESSAGE, OF_SIGNAL } from '../placeholders/values.ts';
import type { Source } from '../schemas.ts';
import { type Incoming, MAX_PAYLOAD_BYTES } from '../transports/transport.ts';
import { type Place, REPLIES } from './monitor.ts';
import { Outlet } from './outlet.ts';
import { RequestedAcks } from './requested-acks.ts';
import type { Surroundings } from './surroundings.ts';

/** Placeholders can give each message subjects of its own. */
const MAX_SPEAKERS = 1000;
/** The store is away or full, which says nothing about the message. */
const PASSING = new Set([503, 507]);
/** These reach the frame without a header mapping. */
const PASSED_ON = { 'correlation-id': '{{ header:correlation-id }}', 'reply-to': '{{ header:reply-to }}' };

/** One source, on the server that owns the connection. */
export class RunningSource {
  readonly #around: Surroundings;
  readonly #source: Source;
  readonly #mappers: Mapper[];
  readonly #subjects: Template[];
  readonly #headersOf: (context: Context) => Record<string, string>;
  readonly #enforcement: { readonly input: Template; readonly filters: Template[] } | undefined;
  readonly #replies: Outlet;
  readonly #requested: RequestedAcks;
  readonly #questions = new Questions();
  readonly #speakers = new Map<string, Inbound>();

  constructor(around: Surroundings, source: Source) {
    const { enforcement } = source;
    this.#around = around;
    this.#source = source;
    this.#mappers = around.mappers(source.payloadMapping);
    this.#subjects = source.authorizationContext.map((text) => new Template(text, OF_MESSAGE));
    this.#headersOf = compileHeaders({ ...PASSED_ON, ...source.headerMapping }, OF_SIGNAL);
    this.#enforcement = enforcement && {
      input: new Template(enforcement.input, OF_MESSAGE),
      filters: enforcement.filters.map((text) => new Template(text, OF_ENTITY)),
    };
    this.#replies = new Outlet(around, source.replyTarget, REPLIES);
    this.#requested = new RequestedAcks(around.connection.id, source);
    // A question that went out through any target may be answered here.
    const stop = around.services.live.listen(({ signal, exchange }) => {
      if (exchange) this.#questions.add(exchange, signal);
    });
    around.signal.addEventListener('abort', stop);
  }

  /** Carries the message out if it is for this source. False asks for it to be delivered again. */
  async receive(message: Incoming): Promise<boolean> {
    const { transport, monitor, connection } = this.#around;
    const address = this.#source.addresses.find((each) => transport.covers(each, message.address));
    if (address === undefined) return true;
    const place: Place = { direction: 'inbound', address };
    monitor.count(place, 'consumed');
    if (message.isRetained) {
      monitor.count(place, 'dropped');
      monitor.note(place, 'dropped', `Ignored the retained message on ${quote(message.address)}.`);
      return true;
    }
    const context = { connectionId: connection.id, headers: message.headers, address: message.address };
    const outcomes = this.#mappers.map((mapper) => this.#map(message, mapper, context, place));
    return !(await Promise.all(outcomes)).includes(false);
  }

  async #map(message: Incoming, mapper: Mapper, context: Context, place: Place): Promise<boolean> {
    const { monitor, log } = this.#around;
    try {
      if (message.payload.length > MAX_PAYLOAD_BYTES)
        throw new ApiError(413, 'request.toolarge', `A message may take at most ${MAX_PAYLOAD_BYTES} bytes.`);
      const speaker = this.#speakerFor(context);
      const frames = (await mapper.inbound?.(message, context)) ?? [];
      monitor.count(place, frames.length > 0 ? 'mapped' : 'dropped');
      const outcomes = frames.map((frame) =>
        this.#run(speaker, frame, mapper, { ...context, hasWaited: message.hasWaited }, place),
      );
      return !(await Promise.all(outcomes)).includes(false);
    } catch (error) {
      const refusal = asRefusal(error, log);
      monitor.fail(place, 'mapped', `${refusal.message} It came on ${quote(message.address)}.`);
      const about = Object.entries(message.headers).filter(([name]) => /^(?:mqtt|kafka)\./.test(name));
      const headers = answerHeaders({ 'correlation-id': message.headers['correlation-id'] ?? randomUUID() });
      this.#reply(
        errorFrame(refusal, undefined, { ...Object.fromEntries(about), ...headers }),
        mapper,
        context,
      );
      return true;
    }
  }

  /** Resolves when a change to a twin is stored. It does not wait for the live channel, whose answer may be next. */
  #run(
    speaker: Inbound,
    given: Json,
    mapper: Mapper,
    context: Context & Pick<Incoming, 'hasWaited'>,
    place: Place,
  ): Promise<boolean> {
    const { monitor } = this.#around;
    const frame = isObject(given) ? this.#withHeaders(given, context) : undefined;
    let isLive = false;
    let onWritten: (() => void) | undefined;
    // The broker is kept waiting only for the acknowledgements that the source itself requests.
    const written = new Promise<boolean>((resolve) => {
      if (!this.#source.acknowledgementRequests?.includes.length) onWritten = () => resolve(true);
    });
    const admit = (envelope: Envelope): void => {
      this.#enforce(envelope, context);
      monitor.count(place, 'enforced');
      if (context.hasWaited) refuseLateOrder(envelope);
      this.#requested.addTo(envelope, context);
      isLive = envelope.topic.channel === 'live';
    };
    const settled = speaker.receive(frame ?? given, admit, onWritten).then((answer) => {
      const { topic, headers, status } = frame ?? {};
      const subject = {
        thingId: textOf(topic)?.split('/', 2).join(':'),
        correlationId: textOf(answer?.headers['correlation-id']),
      };
      const refusal = answer?.value instanceof ApiError ? answer.value : undefined;
      if (refusal && refusal.status === mapper.expectedStatus) return true;
      if (refusal === undefined)
        monitor.note(place, 'consumed', `Carried out ${quote(textOf(topic) ?? '')}.`, subject);
      else
        monitor.fail(place, refusal.code === NOT_ENFORCED ? 'enforced' : 'other', refusal.message, subject);
      if (refusal && PASSING.has(refusal.status) && !isLive) return false;
      const asked = isObject(headers) ? headers : {};
      const acks = acksIn(answer);
      // An answer is never answered, or a source that hears its own replies would go on for ever.
      if (answer && status === undefined && !(acks && textOf(asked['response-required']) === 'false'))
        this.#reply(answer, mapper, context, asked);
      if (acks === undefined) return true;
      if (statusOf(acks) < 300) monitor.count(place, 'acknowledged');
      else monitor.fail(place, 'acknowledged', `Its acknowledgements came to ${statusOf(acks)}.`, subject);
      return !this.#requested.needsRedelivery(acks, context);
    });
    return isLive ? Promise.resolve(true) : Promise.race([settled, written]);
  }

  #withHeaders(frame: JsonObject, context: Context): JsonObject {
    const about = { topic: textOf(frame.topic) ?? '', path: textOf(frame.path) ?? '', value: frame.value };
    const mapped = readHeaders(this.#headersOf({ ...context, ...about }));
    // It describes the message as a whole, and the frame's own describes the value.
    if (textOf(mapped['content-type'])?.startsWith(DITTO_JSON)) delete mapped['content-type'];
    return { ...frame, headers: { ...mapped, ...readHeaders(frame.headers) } };
  }

  #enforce({ topic, path, value }: Envelope, context: Context): void {
    if (this.#enforcement === undefined) return;
    const input = this.#enforcement.input.resolve(context);
    const about = { ...context, topic: topic.text, path: formatPointer(path), value };
    // A retrieve of several things names them in its value, where no filter looks.
    const isAboutOne = !topic.id.endsWith(':_');
    const fits = (filter: Template): boolean => filter.resolveAll(about).some((text) => text === input);
    if (isAboutOne && this.#enforcement.filters.some(fits)) return;
    throw new ApiError(
      400,
      NOT_ENFORCED,
      `A message from ${quote(input ?? '')} may not be about ${quote(topic.id)}.`,
      "It matches none of the filters in the source's enforcement.",
    );
  }

  #reply(answer: Frame, mapper: Mapper, context: Context, asked: JsonObject = {}): void {
    const { enabled, expectedResponseTypes } = this.#source.replyTarget;
    if (!enabled || !expectedResponseTypes.includes(typeOf(answer))) return;
    const replyTo = asked['reply-to'];
    const frame = { ...answer, headers: { ...(replyTo && { 'reply-to': replyTo }), ...answer.headers } };
    const writer = mapper.outbound && !mapper.takesReadings ? mapper : { outbound: writeFrame };
    const headers = { ...context.headers, ...asked, ...answer.headers };
    // An error that went to where its cause came from would be read again, and cause the next.
    const messages = this.#replies
      .compose({ frame, thing: () => ({}) }, writer, { ...context, headers })
      .filter(({ address }) => typeOf(answer) !== 'error' || address !== context.address);
    const { monitor, line } = this.#around;
    monitor.count(this.#replies.place, 'dispatched');
    monitor.count(this.#replies.place, messages.length > 0 ? 'mapped' : 'dropped');
    // A broker hands over what it kept while the session is still opening.
    if (messages.length > 0) void line.settled().then(() => this.#replies.attempt(messages));
  }

  #speakerFor(context: Context): Inbound {
    const { services, connection, signal } = this.#around;
    const subjects = this.#subjects.flatMap((subject) => subject.resolveAll(context));
    if (subjects.length === 0) {
      const fault = "The message gives no value for the placeholders in the source's authorizationContext.";
      throw new ApiError(400, 'placeholder:placeholder.unresolved', fault);
    }
    const key = JSON.stringify(subjects);
    let speaker = this.#speakers.get(key);
    // The least recently used goes first, and by then has nothing in hand.
    this.#speakers.delete(key);
    speaker ??= new Inbound(
      services,
      {
        principal: principalOf(connection.id, subjects),
        origin: connectionOrigin(connection.id),
        questions: this.#questions,
        labels: declaredLabels(connection.id, [this.#source]),
        peer: { gone: signal, hold: (work) => work },
      },
      refuseSearch,
    );
    this.#speakers.set(key, speaker);
    if (this.#speakers.size > MAX_SPEAKERS) this.#speakers.delete(this.#speakers.keys().next().value ?? key);
    return speaker;
  }
}

const NOT_ENFORCED = 'connectivity:connection.id.enforcement.failed';

/** An order to a thing runs at most once, and never late. A write to a twin may do both. */
function refuseLateOrder({ topic, path, status }: Envelope): void {
  const isOrder = topic.criterion === 'commands' || mailboxOf(path)?.box === 'inbox';
  if (topic.channel !== 'live' || status !== undefined || !isOrder) return;
  throw new ApiError(
    408,
    'command.timeout',
    'This waited at the broker, so it is not passed on: it may be old, or have run before.',
  );
}

function typeOf(answer: Frame): 'response' | 'error' | 'nack' {
  if (answer.topic.endsWith('/errors')) return 'error';
  return acksIn(answer) && (answer.status ?? 200) >= 300 ? 'nack' : 'response';
}

async function refuseSearch(): Promise<never> {
  throw new ApiError(
    501,
    'signal.unsupported',
    'A connection cannot search.',
    'Search over HTTP or a WebSocket.',
  );
}
