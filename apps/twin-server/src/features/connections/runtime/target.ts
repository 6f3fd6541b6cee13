import { randomUUID } from 'node:crypto';
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { clock } from '../../../base/time/clock.ts';
import type { Consumer } from '../../../core/changes/consumer.ts';
import type { AckRequest } from '../../../core/entities/command.ts';
import { type Announcement, announcements } from '../../../core/policies/announcements.ts';
import { withExtra } from '../../../core/signals/selection.ts';
import { asThing, changeOf } from '../../../core/signals/signal.ts';
import { visibleChange } from '../../../core/signals/visible.ts';
import type { GuardedEvent } from '../../../core/twins/changes.ts';
import type { RightsOf } from '../../../core/twins/guard.ts';
import type { LiveThing } from '../../../core/twins/record.ts';
import type { Broadcast } from '../../../link/live/live.ts';
import { asking } from '../../../link/protocol/acks.ts';
import { frameOf } from '../../../link/protocol/outbound.ts';
import type { Mapper, Told } from '../mappers/mapper.ts';
import { losses } from '../record.ts';
import type { Target } from '../schemas.ts';
import type { Outgoing } from '../transports/transport.ts';
import { type Change, changesFor } from './feed.ts';
import { Hearing, noProgress, type Progress } from './hearing.ts';
import { Outlet } from './outlet.ts';
import { Receipts } from './receipts.ts';
import type { Surroundings } from './surroundings.ts';

/** A backlog is worked off in slices, with other work in between. */
const CHANGES_PER_SLICE = 4000;
/** A loss is stored at most this often. */
const LOSS_NOTE_MS = 1000;
const LOST = 'Changes were lost: the target was behind by more than the change feed keeps.';

export interface TargetState {
  readonly address: string;
  readonly hasFixedAddress: boolean;
  readonly problem: string | undefined;
  readonly lagMs: number;
}

type Stored = Change | readonly Announcement[];

/** One target on one server. It sends the changes of that server's partitions, from a stored cursor. */
export class RunningTarget {
  /** Resolves after the connection's signal has aborted, when the cursor is stored. */
  readonly finished: Promise<unknown>;
  readonly hearing: Hearing;
  readonly receipts: Receipts;
  readonly #around: Surroundings;
  readonly #outlet: Outlet;
  readonly #mappers: Mapper[];
  readonly #consumer: Consumer<Stored> | undefined;

  constructor(around: Surroundings, target: Target, shownAddress: string, cursor: string) {
    const { services, connection, line, signal } = around;
    const outlet = new Outlet(around, target, shownAddress);
    this.#around = around;
    this.#outlet = outlet;
    this.hearing = new Hearing(connection.id, target, (message, thingId) => {
      around.monitor.fail(outlet.place, 'filtered', message, { thingId });
      outlet.onLoss();
    });
    this.#mappers = around.mappers(target.payloadMapping);
    this.receipts = new Receipts(around, target, outlet.place);
    this.#consumer = cursor ? this.#consume(cursor) : undefined;
    line.onConnect(() => void this.#announceConnection('opened'));
    if (around.isOwner && this.hearing.takes('things/live/'))
      signal.addEventListener(
        'abort',
        services.live.listen((...heard) => this.#passOn(...heard)),
      );

    const attached = this.#mappers.map((mapper) =>
      mapper
        .attach?.({
          services,
          connection,
          isOwner: around.isOwner,
          signal,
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

  /** Sends what is to be said before the connection closes. */
  async leave(isDeleted: boolean): Promise<void> {
    await Promise.all([
      this.#announceConnection('closed'),
      ...this.#mappers.map((mapper) => mapper.leave?.(isDeleted)),
    ]);
  }

  /** Whether it will send this write. A mapper of readings takes only one that has values of properties. */
  takesWrite({ event, rightsOf }: GuardedEvent, hasValues: boolean): boolean {
    const isMapped = this.#mappers.some(({ takesReadings }) => hasValues || !takesReadings);
    return isMapped && this.hearing.event(event, rightsOf(this.hearing.principal).readThing) !== undefined;
  }

  #consume(cursor: string): Consumer<Stored> {
    const { services, monitor, log } = this.#around;
    let notedAt = Number.NEGATIVE_INFINITY;
    this.#outlet.onLoss = () => {
      if (performance.now() - notedAt < LOSS_NOTE_MS) return;
      notedAt = performance.now();
      services.data
        .transact((transaction) => transaction.write(losses, cursor, transaction.now))
        .catch(services.lifecycle.onError);
    };
    const wanted = new Set(this.#mappers.map(({ takesReadings = false }) => takesReadings));
    return services.changes.consume<Stored>({
      name: cursor,
      kinds: [
        ...(this.hearing.takes('things/twin/events') ? [...wanted] : []).map((isReading) =>
          changesFor(this.hearing.principal, isReading),
        ),
        ...(this.hearing.takes('policies/announcements') ? [announcements] : []),
      ],
      handle: (changes) => this.#send(changes),
      onGap: () => {
        log.warn(LOST);
        monitor.fail(this.#outlet.place, 'dropped', LOST);
        this.#outlet.onLoss();
      },
    });
  }

  async #send(changes: Stored[]): Promise<'again' | undefined> {
    const { cluster } = this.#around.services;
    const { partitions } = cluster;
    for (let start = 0; start < changes.length; start += CHANGES_PER_SLICE) {
      if (start > 0) await yieldToOthers();
      const progress = noProgress();
      const messages = changes
        .slice(start, start + CHANGES_PER_SLICE)
        .flatMap((change) =>
          'event' in change
            ? this.#tell(change, progress)
            : change.flatMap((each) => this.#announce(each, progress)),
        );
      this.#count(progress);
      if (cluster.partitions !== partitions || !(await this.#outlet.deliver(messages))) return 'again';
    }
    return undefined;
  }

  #tell({ event, scope, isReading }: Change, progress: Progress): Outgoing[] {
    const heard = this.hearing.event(event, scope, progress);
    if (heard === undefined) return [];
    const { thingId, cause, provenance } = event;
    const thing: Told['thing'] = () => withExtra(visibleChange(scope, changeOf(event)), heard.extra);
    const frame = asking(frameOf(heard), this.#around.declared, cause.acks);
    const messages = this.#compose({ frame, thing, provenance }, isReading, progress);
    return cause.acks ? this.#acknowledging(messages, thingId, cause.acks) : messages;
  }

  #passOn(broadcast: Broadcast, record: LiveThing, rightsOf: RightsOf): void {
    const progress = noProgress();
    const heard = this.hearing.live(broadcast, record, rightsOf, progress);
    if (heard !== undefined) {
      const { thingId, criterion, path, value } = heard.signal;
      const thing: Told['thing'] = () =>
        withExtra(asThing(thingId, path, criterion === 'messages' ? undefined : value), heard.extra);
      const frame = asking(frameOf(heard), this.#around.declared, broadcast.acks);
      const messages = this.#acknowledging(
        this.#compose({ frame, thing }, false, progress),
        thingId,
        broadcast.acks,
      );
      void this.#outlet.attempt(this.receipts.answering(messages, broadcast.exchange));
    }
    this.#count(progress);
  }

  /** A signal that its only mapper drops gets a weak acknowledgement. Another mapper might still send it. */
  #acknowledging(messages: Outgoing[], thingId: string, request: AckRequest | undefined): Outgoing[] {
    if (messages.length === 0 && this.#mappers.length === 1) this.receipts.issuer.pass(thingId, request);
    return this.receipts.acknowledging(messages, { group: 'things', id: thingId }, request);
  }

  #announce(announcement: Announcement, progress: Progress): Outgoing[] {
    const frame = this.hearing.announcement(announcement, progress);
    if (frame === undefined) return [];
    const told = { frame: asking(frame, this.#around.declared, announcement), thing: () => ({}) };
    return this.receipts.acknowledging(
      this.#compose(told, false, progress),
      { group: 'policies', id: announcement.policyId },
      announcement,
    );
  }

  async #announceConnection(action: 'opened' | 'closed'): Promise<void> {
    const { connection, isOwner } = this.#around;
    if (!isOwner || !this.hearing.takes('connections/announcements')) return;
    const frame = {
      topic: `_/${connection.id}/connections/announcements/${action}`,
      headers: { 'correlation-id': randomUUID(), 'content-type': 'application/json' },
      path: '/',
      value: { [`${action}At`]: new Date(clock.now()).toISOString() },
    };
    await this.#outlet.attempt(this.#compose({ frame, thing: () => ({}) }, false, noProgress()));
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
