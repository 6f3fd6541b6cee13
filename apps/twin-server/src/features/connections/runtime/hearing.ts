import { messageOf } from '../../../base/errors.ts';
import { connectionOrigin } from '../../../core/entities/command.ts';
import type { Principal } from '../../../core/identity/principal.ts';
import type { Announcement } from '../../../core/policies/announcements.ts';
import type { Scope } from '../../../core/policies/scope.ts';
import type { ThingEvent } from '../../../core/twins/events.ts';
import type { RightsOf } from '../../../core/twins/guard.ts';
import type { LiveThing } from '../../../core/twins/record.ts';
import type { Broadcast } from '../../../link/live/live.ts';
import type { Frame } from '../../../link/protocol/envelope.ts';
import { announcementFrame, type Heard, heardEvent, heardLive } from '../../../link/protocol/outbound.ts';
import { principalOf } from '../definition/principal.ts';
import { parseSubscription, type Subscription } from '../definition/topics.ts';
import type { Target } from '../schemas.ts';

/** How many signals came how far, in Ditto's terms. */
export interface Progress {
  dispatched: number;
  filtered: number;
  dropped: number;
}

export function noProgress(): Progress {
  return { dispatched: 0, filtered: 0, dropped: 0 };
}

/** What a target's topics and subjects let it hear of each signal. Undefined stands for nothing. */
export class Hearing {
  readonly principal: Principal;
  readonly #origin: string;
  readonly #subscriptions: Subscription[];
  readonly #onFailure: (message: string, thingId: string) => void;

  constructor(connectionId: string, target: Target, onFailure: (message: string, thingId: string) => void) {
    this.principal = principalOf(connectionId, target.authorizationContext);
    this.#origin = connectionOrigin(connectionId);
    this.#subscriptions = target.topics.map((topic) => parseSubscription(topic));
    this.#onFailure = onFailure;
  }

  takes(kind: Subscription['kind'] | 'things/live/'): boolean {
    return this.#subscriptions.some((subscription) => subscription.kind.startsWith(kind));
  }

  event(event: ThingEvent, scope: Scope, progress = noProgress()): Heard | undefined {
    if (event.cause.origin === this.#origin) return undefined;
    return this.#hear('things/twin/events', event.thingId, progress, ({ selection }) =>
      heardEvent(event, scope, selection),
    );
  }

  live(
    { signal, origin }: Broadcast,
    record: LiveThing,
    rightsOf: RightsOf,
    progress = noProgress(),
  ): Heard | undefined {
    if (origin === this.#origin) return undefined;
    return this.#hear(`things/live/${signal.criterion}`, signal.thingId, progress, ({ selection }) =>
      heardLive(signal, record, rightsOf(this.principal), selection),
    );
  }

  announcement(announcement: Announcement, progress: Progress): Frame | undefined {
    const { policyId, subjectId } = announcement;
    if (!this.principal.subjects.includes(subjectId)) return undefined;
    return this.#hear('policies/announcements', policyId, progress, () => announcementFrame(announcement));
  }

  /** The signal as the first topic that takes it has it. */
  #hear<Found>(
    kind: Subscription['kind'],
    thingId: string,
    progress: Progress,
    hear: (subscription: Subscription) => Found | undefined,
  ): Found | undefined {
    let isDispatched = false;
    let heard: Found | undefined;
    for (const subscription of this.#subscriptions) {
      if (heard || subscription.kind !== kind || !subscription.selection.covers(thingId)) continue;
      isDispatched = true;
      try {
        heard = hear(subscription);
      } catch (error) {
        this.#onFailure(messageOf(error), thingId);
      }
    }
    if (isDispatched) progress.dispatched++;
    if (heard) progress.filtered++;
    return heard;
  }
}
