import { randomUUID } from 'node:crypto';
import { parseJsonBody } from '../../../base/http/body.ts';
import type { JsonObject } from '../../../base/json/json.ts';
import { asRefusal } from '../../../core/streams/refusal.ts';
import { readHeaders } from '../../../link/live/headers.ts';
import type { Client, Services } from './client.ts';
import { answerHeaders, asObject, type Envelope, errorFrame, readEnvelope } from './envelope.ts';
import { LiveSignals } from './live-signals.ts';
import { Searches } from './searches.ts';
import { isControl, Subscriptions } from './subscriptions.ts';
import type { Topic } from './topic.ts';
import { checkCommand, TwinCommands } from './twin-commands.ts';

const NEW_JWT = 'JWT-TOKEN?jwtToken=';

/** Speaks Ditto's protocol with one client. A bad frame gets an error, and the connection goes on. */
export function serve(services: Services, client: Client): void {
  const twinCommands = new TwinCommands(services, client);
  const liveSignals = new LiveSignals(services, client);
  const subscriptions = new Subscriptions(services, client, liveSignals);
  const searches = new Searches(services, client);

  function refuse(error: unknown, topic: Topic | undefined, headers: object): void {
    client.peer.send(errorFrame(asRefusal(error, services.log), topic, headers));
  }

  function carryOut(envelope: Envelope): Promise<void> {
    const { criterion, channel } = envelope.topic;
    if (criterion === 'search') return searches.handle(envelope);
    return channel === 'live' ? liveSignals.send(envelope) : twinCommands.run(envelope);
  }

  function receive(text: string): void {
    let headers: JsonObject = {};
    let topic: Topic | undefined;
    try {
      if (client.renewAccess && text.startsWith(NEW_JWT)) {
        const renewal = client.peer.hold(client.renewAccess(text.slice(NEW_JWT.length)));
        renewal.catch((error) => refuse(error, undefined, answerHeaders({ 'correlation-id': randomUUID() })));
        return;
      }
      if (isControl(text)) {
        headers = { 'correlation-id': randomUUID() };
        subscriptions.control(text);
        return;
      }
      const frame = asObject(parseJsonBody(text), 'A frame');
      headers = readHeaders(frame.headers);
      const envelope = readEnvelope(frame, headers);
      topic = envelope.topic;
      if (envelope.status !== undefined) {
        liveSignals
          .answer(envelope, envelope.status)
          .catch((error) => refuse(error, topic, answerHeaders(headers, client.principal.subject)));
        return;
      }
      if (topic.criterion === 'commands') checkCommand(envelope);
      headers['correlation-id'] ??= randomUUID();
      carryOut(envelope).catch((error) =>
        refuse(error, topic, answerHeaders(headers, client.principal.subject)),
      );
    } catch (error) {
      refuse(error, topic, answerHeaders(headers));
    }
  }

  const { shares } = services;
  const { subject } = client.principal;
  client.peer.onFrame((text) => {
    client.peer.rest(Math.max(shares.book(subject), shares.refusedForMs(subject)));
    shares.begin(subject);
    receive(text);
  });
}
