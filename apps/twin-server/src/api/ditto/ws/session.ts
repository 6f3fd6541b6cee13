import { randomUUID } from 'node:crypto';
import { parseJsonBody } from '../../../base/http/body.ts';
import { clock } from '../../../base/time/clock.ts';
import { isCustomLabel, labelsIn } from '../../../core/entities/delivery.ts';
import { invalidHeader } from '../../../core/entities/headers.ts';
import { asRefusal } from '../../../core/streams/refusal.ts';
import { asTexts } from '../../../link/live/headers.ts';
import { answerHeaders, type Envelope, errorFrame } from '../../../link/protocol/envelope.ts';
import { Inbound } from '../../../link/protocol/inbound.ts';
import type { Client, Services } from './client.ts';
import { Searches } from './searches.ts';
import { isControl, Subscriptions } from './subscriptions.ts';

const NEW_JWT = 'JWT-TOKEN?jwtToken=';

/** Speaks Ditto's protocol with one client. A bad frame gets an error, and the connection goes on. */
export function serve(services: Services, client: Client): void {
  const { peer } = client;
  const searches = new Searches(services, client);
  const inbound = new Inbound(services, client, (envelope) => searches.handle(envelope));

  function refuse(error: unknown, correlationId?: string): void {
    const headers = answerHeaders(correlationId ? { 'correlation-id': correlationId } : {});
    peer.send(errorFrame(asRefusal(error, services.log), undefined, headers));
  }

  function dismiss(error: unknown): void {
    refuse(error);
    peer.close(1000);
  }

  const { labels, origin } = client;
  try {
    if (labels.length > 0) {
      const release = services.acks.labels.claim({ holder: origin, labels, since: clock.now() }, dismiss);
      peer.gone.addEventListener('abort', release);
    }
  } catch (error) {
    dismiss(error);
    return;
  }
  const subscriptions = new Subscriptions(services, client, inbound);

  function receive(text: string): void {
    try {
      if (client.renewAccess && text.startsWith(NEW_JWT)) {
        peer
          .hold(client.renewAccess(text.slice(NEW_JWT.length)))
          .catch((error) => refuse(error, randomUUID()));
      } else if (isControl(text)) {
        subscriptions.control(text);
      } else {
        void inbound
          .receive(parseJsonBody(text), checkAnswerable)
          .then((answer) => answer && peer.send(answer));
      }
    } catch (error) {
      refuse(error, isControl(text) ? randomUUID() : undefined);
    }
  }

  const { shares } = services;
  const { subject } = client.principal;
  peer.onFrame((text) => {
    peer.rest(Math.max(shares.book(subject), shares.refusedForMs(subject)));
    shares.begin(subject);
    receive(text);
  });
}

/** A WebSocket has no other way to tell of acknowledgements than a response. */
function checkAnswerable({ topic, headers, status }: Envelope): void {
  if (status !== undefined || topic.criterion === 'events') return;
  if (String(headers['response-required']) !== 'false') return;
  if (labelsIn(asTexts(headers), 'requested-acks').some(isCustomLabel))
    throw invalidHeader('response-required', 'true when custom acknowledgements are requested');
}
