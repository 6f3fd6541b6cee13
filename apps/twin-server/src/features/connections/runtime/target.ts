import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { messageOf } from '../../../base/errors.ts';
import { clock } from '../../../base/time/clock.ts';
import type { Consumer } from '../../../core/changes/consumer.ts';
import { connectionOrigin } from '../../../core/entities/command.ts';
import type { Principal } from '../../../core/identity/principal.ts';
import { withExtra } from '../../../core/signals/selection.ts';
import { asThing, changeOf } from '../../../core/signals/signal.ts';
import { visibleChange } from '../../../core/signals/visible.ts';
import type { RightsOf } from '../../../core/twins/guard.ts';
import type { LiveThing } from '../../../core/twins/record.ts';
import type { Broadcast } from '../../../link/live/live.ts';
import { frameOf, type Heard, heardEvent, heardLive } from '../../../link/protocol/outbound.ts';
import { parseSubscription, type Subscription } from '../definition/topics.ts';
import type { Mapper, Told } from '../mappers/mapper.ts';
import { losses } from '../record.ts';
import type { Target } from '../schemas.ts';
import type { Outgoing } from '../transports/transport.ts';
import { type Change, changesFor } from './feed.ts';
import { Outlet } from './outlet.ts';
import { principalOf, type Surroundings } from './surroundings.ts';

/** A backlog is worked off in slices, with other work in between. */
const CHANGES_PER_SLICE = 1000;
const LOST = 'Changes were lost: the target was behind by more than the change feed keeps.';

export interface TargetState {
  readonly address: string;
  readonly hasFixedAddress: boolean;
  readonly problem: string | undefined;
  readonly lagMs: number;
}

/** How many signals came how far, in Ditto's terms. */
interface Progress {
  dispatched: number;
  filtered: number;
  dropped: number;
}

/** One target on one server. It sends the changes of that server's partitions, from a stored cursor. */
export class RunningTarget {
  /** Resolves after the connection's signal has aborted, when the cursor is stored. */
  readonly finished: Promise<unknown>;
  readonly #around: Surroundings;
  readonly #outlet: Outlet;
  readonly #principal: Principal;
  readonly #origin: string;
  readonly #subscriptions: Subscription[];
  readonly #mappers: Mapper[];
  readonly #consumer: Consumer<Change> | undefined;

  constructor(around: Surroundings, target: Target, shownAddress: string, cursor: string) {
    const { services, connection, line, signal } = around;
    const principal = principalOf(connection.id, target.authorizationContext);
    const outlet = new Outlet(around, target, shownAddress);
    this.#around = around;
    this.#outlet = outlet;
    this.#principal = principal;
    this.#origin = connectionOrigin(connection.id);
    this.#subscriptions = target.topics.map((topic) => parseSubscription(topic, principal));
    this.#mappers = around.mappers(target.payloadMapping);
    this.#consumer = this.#takes('things/twin/events') ? this.#consume(cursor) : undefined;
    if (around.isOwner && this.#takes('things/live/'))
      signal.addEventListener(
        'abort',
        services.live.listen((...heard) => this.#passOn(...heard)),
      );

    const attached = this.#mappers.map((mapper) =>
      mapper
        .attach?.({
          services,
          principal,
          signal,
          address: target.address,
          send: (messages) => outlet.deliver(messages),
          onConnect: (listener) => line.onConnect(listener),
        })
        .catch(services.lifecycle.onError),
    );
    const stopped = new Promise((resolve) =>
      signal.addEventListener('abort', () => resolve(this.#consumer?.stop())),
    );
    this.finished = Promise.all([stopped, ...attached]);
  }

  get state(): TargetState {
    const { place, hasFixedAddress, problem } = this.#outlet;
    const since = this.#consumer?.behindSince;
    return {
      address: place.address,
      hasFixedAddress,
      problem,
      lagMs: since ? Math.max(0, clock.now() - since) : 0,
    };
  }

  #takes(kind: string): boolean {
    return this.#subscriptions.some((subscription) => subscription.kind.startsWith(kind));
  }

  #consume(cursor: string): Consumer<Change> {
    const { services, monitor, log } = this.#around;
    const wanted = new Set(this.#mappers.map(({ takesReadings = false }) => takesReadings));
    return services.changes.consume({
      name: cursor,
      kinds: [...wanted].map((isReading) => changesFor(this.#principal, isReading)),
      handle: (changes) => this.#send(changes),
      onGap: () => {
        log.warn(LOST);
        monitor.fail(this.#outlet.place, 'dropped', LOST);
        services.data
          .transact((transaction) => transaction.write(losses, cursor, transaction.now))
          .catch(services.lifecycle.onError);
      },
    });
  }

  async #send(changes: Change[]): Promise<'again' | undefined> {
    const { cluster } = this.#around.services;
    const { partitions } = cluster;
    for (let start = 0; start < changes.length; start += CHANGES_PER_SLICE) {
      if (start > 0) await yieldToOthers();
      const progress = { dispatched: 0, filtered: 0, dropped: 0 };
      const messages = changes
        .slice(start, start + CHANGES_PER_SLICE)
        .flatMap((change) => this.#tell(change, progress));
      this.#count(progress);
      if (cluster.partitions !== partitions || !(await this.#outlet.deliver(messages))) return 'again';
    }
    return undefined;
  }

  #tell({ event, scope, isReading }: Change, progress: Progress): Outgoing[] {
    if (event.cause.origin === this.#origin) return [];
    const heard = this.#hear('things/twin/events', event.thingId, progress, ({ selection }) =>
      heardEvent(event, scope, selection),
    );
    if (heard === undefined) return [];
    const thing: Told['thing'] = () => withExtra(visibleChange(scope, changeOf(event)), heard.extra);
    return this.#compose({ frame: frameOf(heard), thing, provenance: event.provenance }, isReading, progress);
  }

  #passOn({ signal, origin }: Broadcast, record: LiveThing, rightsOf: RightsOf): void {
    if (origin === this.#origin) return;
    const progress = { dispatched: 0, filtered: 0, dropped: 0 };
    const heard = this.#hear(`things/live/${signal.criterion}`, signal.thingId, progress, ({ selection }) =>
      heardLive(signal, record, rightsOf(this.#principal), selection),
    );
    if (heard !== undefined) {
      const { thingId, criterion, path, value } = heard.signal;
      const thing: Told['thing'] = () =>
        withExtra(asThing(thingId, path, criterion === 'messages' ? undefined : value), heard.extra);
      void this.#outlet.attempt(this.#compose({ frame: frameOf(heard), thing }, false, progress));
    }
    this.#count(progress);
  }

  /** The signal as the first topic that takes it has it. */
  #hear(
    kind: Subscription['kind'],
    thingId: string,
    progress: Progress,
    hear: (subscription: Subscription) => Heard | undefined,
  ): Heard | undefined {
    let isDispatched = false;
    let heard: Heard | undefined;
    for (const subscription of this.#subscriptions) {
      if (heard || subscription.kind !== kind || !subscription.selection.covers(thingId)) continue;
      isDispatched = true;
      try {
        heard = hear(subscription);
      } catch (error) {
        this.#around.monitor.fail(this.#outlet.place, 'filtered', messageOf(error), { thingId });
      }
    }
    if (isDispatched) progress.dispatched++;
    if (heard) progress.filtered++;
    return heard;
  }

  #compose(told: Told, isReading: boolean, progress: Progress): Outgoing[] {
    const messages = this.#mappers.flatMap((mapper) =>
      (mapper.takesReadings ?? false) === isReading ? this.#outlet.compose(told, mapper) : [],
    );
    if (messages.length === 0) progress.dropped++;
    return messages;
  }

  #count({ dispatched, filtered, dropped }: Progress): void {
    const { monitor } = this.#around;
    const { place } = this.#outlet;
    monitor.count(place, 'dispatched', dispatched);
    monitor.count(place, 'filtered', filtered);
    monitor.count(place, 'mapped', filtered - dropped);
    monitor.count(place, 'dropped', dropped);
  }
}
