import { ApiError } from '../../../base/errors.ts';
import { quote } from '../../../base/json/keys.ts';
import { Selection } from '../../../core/signals/selection.ts';
import type { Signal } from '../../../core/signals/signal.ts';
import { asRefusal } from '../../../core/streams/refusal.ts';
import { type GuardedEvent, guardedEvents } from '../../../core/twins/changes.ts';
import type { RightsOf } from '../../../core/twins/guard.ts';
import type { LiveThing } from '../../../core/twins/record.ts';
import type { Broadcast } from '../../../link/live/live.ts';
import { answerHeaders, errorFrame } from '../../../link/protocol/envelope.ts';
import type { LiveSignals } from '../../../link/protocol/live-signals.ts';
import { frameOf, heardEvent, heardLive } from '../../../link/protocol/outbound.ts';
import type { Client, Services } from './client.ts';

const CONTROL = /^(START|STOP)-SEND-([A-Z-]+)(?:\?(.*))?$/s;
const LIVE_KINDS = new Map<string, Signal['criterion']>([
  ['MESSAGES', 'messages'],
  ['LIVE-COMMANDS', 'commands'],
  ['LIVE-EVENTS', 'events'],
]);

export function isControl(text: string): boolean {
  return /^(?:START-SEND-|STOP-SEND-|JWT-TOKEN)/.test(text);
}

/** What one client has asked to hear, with `START-SEND-EVENTS` and its kin. */
export class Subscriptions {
  readonly #services: Services;
  readonly #client: Client;
  readonly #liveSignals: LiveSignals;
  readonly #stops = new Map<string, () => void>();

  constructor(services: Services, client: Client, liveSignals: LiveSignals) {
    this.#services = services;
    this.#client = client;
    this.#liveSignals = liveSignals;
    client.peer.gone.addEventListener('abort', () => {
      for (const stop of this.#stops.values()) stop();
    });
  }

  control(text: string): void {
    const [, verb, kind = '', query] = CONTROL.exec(text) ?? [];
    if (kind !== 'EVENTS' && !LIVE_KINDS.has(kind)) {
      const name = quote(text.split('?', 1).join());
      const known =
        'It offers START-SEND- and STOP-SEND- with EVENTS, MESSAGES, LIVE-COMMANDS and LIVE-EVENTS.';
      throw new ApiError(501, 'signal.unsupported', `This server does not implement ${name}.`, known);
    }
    const selection =
      verb === 'START' ? new Selection(this.#client.principal, new URLSearchParams(query)) : undefined;
    this.#stop(kind);
    if (selection !== undefined) this.#stops.set(kind, this.#start(kind, selection));
    this.#client.peer.send(`${verb}-SEND-${kind}:ACK`);
  }

  #start(kind: string, selection: Selection): () => void {
    const { changes, live } = this.#services;
    const criterion = LIVE_KINDS.get(kind);
    if (criterion === undefined) {
      return changes.follow(guardedEvents, 'all', (event) =>
        this.#orStop(kind, () => this.#twinEvent(event, selection)),
      );
    }
    return live.listen((broadcast, record, rightsOf) => {
      if (broadcast.signal.criterion !== criterion) return;
      this.#orStop(kind, () => this.#liveSignal(broadcast, record, rightsOf, selection));
    });
  }

  #stop(kind: string): void {
    this.#stops.get(kind)?.();
    this.#stops.delete(kind);
  }

  #orStop(kind: string, deliver: () => void): void {
    try {
      deliver();
    } catch (error) {
      this.#stop(kind);
      this.#client.peer.send(errorFrame(asRefusal(error, this.#services.log), undefined, answerHeaders({})));
    }
  }

  #twinEvent({ event, rightsOf }: GuardedEvent, selection: Selection): void {
    const { peer, principal, origin } = this.#client;
    if (event.cause.origin === origin || !selection.covers(event.thingId)) return;
    const heard = heardEvent(event, rightsOf(principal).readThing, selection);
    if (heard !== undefined) peer.send(frameOf(heard));
  }

  #liveSignal(
    { signal, origin, exchange }: Broadcast,
    record: LiveThing,
    rightsOf: RightsOf,
    selection: Selection,
  ): void {
    if (origin === this.#client.origin || !selection.covers(signal.thingId)) return;
    const heard = heardLive(signal, record, rightsOf(this.#client.principal), selection);
    if (heard === undefined) return;
    if (exchange !== undefined) this.#liveSignals.asked(exchange, heard.signal);
    this.#client.peer.send(frameOf(heard));
  }
}
