import { ApiError } from '../../../base/errors.ts';
import { quote } from '../../../base/json/keys.ts';
import type { AckRequest } from '../../../core/entities/command.ts';
import { type Announcement, announcements } from '../../../core/policies/announcements.ts';
import { Selection } from '../../../core/signals/selection.ts';
import type { Signal } from '../../../core/signals/signal.ts';
import { asRefusal } from '../../../core/streams/refusal.ts';
import { type GuardedEvent, guardedEvents, thingEdits } from '../../../core/twins/changes.ts';
import type { RightsOf } from '../../../core/twins/guard.ts';
import type { LiveThing } from '../../../core/twins/record.ts';
import type { Broadcast } from '../../../link/live/live.ts';
import { asking } from '../../../link/protocol/acks.ts';
import { answerHeaders, errorFrame, type Frame } from '../../../link/protocol/envelope.ts';
import type { Inbound } from '../../../link/protocol/inbound.ts';
import { announcementFrame, frameOf, heardEvent, heardLive } from '../../../link/protocol/outbound.ts';
import type { Client, Services } from './client.ts';

const CONTROL = /^(START|STOP)-SEND-([A-Z-]+)(?:\?(.*))?$/s;
const LIVE_KINDS = new Map<string, Signal['criterion']>([
  ['MESSAGES', 'messages'],
  ['LIVE-COMMANDS', 'commands'],
  ['LIVE-EVENTS', 'events'],
]);
const ANNOUNCEMENTS = 'POLICY-ANNOUNCEMENTS';
const KINDS = ['EVENTS', ...LIVE_KINDS.keys(), ANNOUNCEMENTS];

export function isControl(text: string): boolean {
  return /^(?:START-SEND-|STOP-SEND-|JWT-TOKEN)/.test(text);
}

/** What one client has asked to hear, with `START-SEND-EVENTS` and its kin. */
export class Subscriptions {
  readonly #services: Services;
  readonly #client: Client;
  readonly #inbound: Inbound;
  readonly #stops = new Map<string, () => void>();

  constructor(services: Services, client: Client, inbound: Inbound) {
    this.#services = services;
    this.#client = client;
    this.#inbound = inbound;
    if (client.labels.length > 0) this.#passWhatIsNotAskedFor();
    client.peer.gone.addEventListener('abort', () => {
      for (const stop of this.#stops.values()) stop();
    });
  }

  control(text: string): void {
    const [, verb, kind = '', query] = CONTROL.exec(text) ?? [];
    if (!KINDS.includes(kind)) {
      const name = quote(text.split('?', 1).join());
      const known = `It offers START-SEND- and STOP-SEND- with ${KINDS.join(', ')}.`;
      throw new ApiError(501, 'signal.unsupported', `This server does not implement ${name}.`, known);
    }
    const selection =
      verb === 'START' ? new Selection(this.#client.principal, new URLSearchParams(query)) : undefined;
    this.#stop(kind);
    if (selection !== undefined) this.#stops.set(kind, this.#start(kind, selection));
    this.#client.peer.outlastsAccess = this.#stops.has(ANNOUNCEMENTS);
    this.#client.peer.send(`${verb}-SEND-${kind}:ACK`);
  }

  #passWhatIsNotAskedFor(): void {
    const { changes, live } = this.#services;
    const { issuer } = this.#inbound;
    const stopFollowing = changes.follow(thingEdits, 'all', ({ key, change }) => {
      if ('cause' in change && !this.#stops.has('EVENTS')) issuer.pass(key, change.cause.acks);
    });
    const stopListening = live.listen(({ signal, acks }) => {
      const kind = signal.criterion === 'messages' ? 'MESSAGES' : 'LIVE-COMMANDS';
      if (!this.#stops.has(kind)) issuer.pass(signal.thingId, acks);
    });
    for (const stop of [stopFollowing, stopListening]) this.#client.peer.gone.addEventListener('abort', stop);
  }

  #start(kind: string, selection: Selection): () => void {
    const { changes, live } = this.#services;
    const criterion = LIVE_KINDS.get(kind);
    if (kind === ANNOUNCEMENTS)
      return changes.follow(announcements, 'all', (sent) => this.#announce(sent, selection));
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
    const { principal, origin } = this.#client;
    const { thingId, cause } = event;
    const isWanted = cause.origin !== origin && selection.covers(thingId);
    const heard = isWanted && heardEvent(event, rightsOf(principal).readThing, selection);
    if (heard) this.#send(frameOf(heard), cause.acks);
    else this.#inbound.issuer.pass(thingId, cause.acks);
  }

  #liveSignal(
    { signal, origin, exchange, acks }: Broadcast,
    record: LiveThing,
    rightsOf: RightsOf,
    selection: Selection,
  ): void {
    const isWanted = origin !== this.#client.origin && selection.covers(signal.thingId);
    const heard = isWanted && heardLive(signal, record, rightsOf(this.#client.principal), selection);
    if (heard && exchange) this.#inbound.liveSignals.asked(exchange, heard.signal);
    if (heard) this.#send(frameOf(heard), acks);
    else this.#inbound.issuer.pass(signal.thingId, acks);
  }

  #announce(sent: readonly Announcement[], selection: Selection): void {
    for (const announcement of sent) {
      const { policyId, subjectId } = announcement;
      if (this.#client.principal.subjects.includes(subjectId) && selection.covers(policyId))
        this.#send(announcementFrame(announcement), announcement);
    }
  }

  #send(frame: Frame, acks: AckRequest | undefined): void {
    this.#client.peer.send(asking(frame, this.#inbound.issuer, acks));
  }
}
