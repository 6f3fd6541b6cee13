import { randomUUID } from 'node:crypto';
import type { Json, JsonObject } from '../../base/json/json.ts';
import { asRefusal } from '../../core/streams/refusal.ts';
import { Issuer } from '../acks/issuer.ts';
import { readHeaders } from '../live/headers.ts';
import { receiveAck } from './acks.ts';
import type { Client, Services } from './client.ts';
import { answerHeaders, asObject, type Envelope, errorFrame, type Frame, readEnvelope } from './envelope.ts';
import { LiveSignals } from './live-signals.ts';
import type { Topic } from './topic.ts';
import { checkCommand, TwinCommands } from './twin-commands.ts';

/** Ditto's search protocol, which answers in frames of its own. */
type Search = (envelope: Envelope) => Promise<void>;

/** Carries out the frames of one client. */
export class Inbound {
  readonly liveSignals: LiveSignals;
  readonly issuer: Issuer;
  readonly #services: Services;
  readonly #client: Client;
  readonly #twinCommands: TwinCommands;
  readonly #search: Search;

  constructor(services: Services, client: Client, search: Search) {
    this.#services = services;
    this.#client = client;
    this.#search = search;
    this.issuer = new Issuer(services.acks, client.labels ?? []);
    this.#twinCommands = new TwinCommands(services, client);
    this.liveSignals = new LiveSignals(services, client);
  }

  /**
   * Resolves with the answer, if one is due, and never rejects: a refusal is an error frame.
   * `admit` may refuse a well-formed frame by throwing. `onWritten` hears that a write is stored, if its
   * answer still waits for custom acknowledgements.
   */
  async receive(
    given: Json | undefined,
    admit?: (envelope: Envelope) => void,
    onWritten?: () => void,
  ): Promise<Frame | undefined> {
    let headers: JsonObject = {};
    let topic: Topic | undefined;
    let originator: string | undefined;
    try {
      const frame = asObject(given, 'A frame');
      headers = readHeaders(frame.headers);
      const envelope = readEnvelope(frame, headers);
      // Ditto's refusal of an acknowledgement names no topic.
      if (envelope.topic.criterion !== 'acks') topic = envelope.topic;
      admit?.(envelope);
      if (topic === undefined)
        return void (await receiveAck(this.#services, this.#client, this.issuer, envelope));
      if (envelope.status === undefined) {
        if (topic.criterion === 'commands') checkCommand(envelope);
        headers['correlation-id'] ??= randomUUID();
      }
      originator = this.#client.principal.subject;
      return await this.#carryOut(envelope, onWritten);
    } catch (error) {
      return errorFrame(asRefusal(error, this.#services.log), topic, answerHeaders(headers, originator));
    }
  }

  async #carryOut(envelope: Envelope, onWritten?: () => void): Promise<Frame | undefined> {
    const { topic, status } = envelope;
    if (status !== undefined) await this.liveSignals.answer(envelope, status);
    else if (topic.criterion === 'search') await this.#search(envelope);
    else
      return topic.channel === 'live'
        ? this.liveSignals.send(envelope)
        : this.#twinCommands.run(envelope, onWritten);
    return undefined;
  }
}
