import type { Json } from '../../base/json/json.ts';
import type { Committed, Reader } from '../../storage/contract/collection.ts';
import type { Logged } from '../../storage/contract/log.ts';
import { type ChangeKind, type DurableKind, durableKind } from '../changes/kind.ts';
import { type ThingEvent, thingEvent } from './events.ts';
import { Guard, type RightsOf } from './guard.ts';
import { forEachPoint } from './points.ts';
import { provenanceOf } from './provenance.ts';
import { findThing, type ThingChange, type ThingNote, type ThingRecord, things } from './record.ts';
import type { Provenance } from './schemas.ts';

export interface ReportedValue {
  readonly feature: string;
  /** The path below the feature's properties, joined by slashes. */
  readonly property: string;
  /** Null for a sensor fault. */
  readonly value: Json;
}

/** Values that a device reported, or that a user wrote to a feature's properties. */
export interface TakenReading extends Provenance {
  readonly thingId: string;
  /** When it was stored, in Unix ms. */
  readonly at: number;
  /** Never empty. It includes values that newer ones had overtaken, which the twin does not show. */
  readonly values: readonly ReportedValue[];
}

export const readings = durableKind(things, ({ key, change }): TakenReading | undefined => {
  const values: ReportedValue[] = [];
  forEachPoint(change, (feature, property, _time, value) => values.push({ feature, property, value }));
  const provenance = values.length > 0 ? provenanceOf(change) : undefined;
  return provenance && { thingId: key, at: change.at, ...provenance, values };
});

/** Every change of a twin, as Ditto announces it. */
export const thingEvents: DurableKind<ThingEvent, ThingRecord, ThingChange> = {
  collection: things,
  describe: thingEvent,
  recall: recallEvent,
};

export interface GuardedEvent {
  readonly event: ThingEvent;
  readonly rightsOf: RightsOf;
}

/** `thingEvents` for streams, with the policy at hand that says who may see them. */
export const guardedEvents: ChangeKind<GuardedEvent, ThingRecord, ThingChange> = {
  collection: things,
  describe(committed, reader) {
    const event = thingEvent(committed);
    return event && { event, rightsOf: new Guard(reader).rightsOfAnyone(event.record) };
  },
};

/** What people and programs did to things. It leaves out what devices report, so it is cheap to follow. */
export const thingEdits: ChangeKind<Committed<ThingRecord, ThingChange>, ThingRecord, ThingChange> = {
  collection: things,
  describe: (committed) => committed,
  skipsFrequent: true,
};

/** The event's `record` is today's twin, or a bare one under the policy of the time if that twin is gone. */
function recallEvent({ key, at, change, note }: Logged<ThingChange>, reader: Reader): ThingEvent | undefined {
  if (!Array.isArray(note)) return undefined;
  const current = findThing(reader, key);
  const [revision, policyId = current?.thing.policyId ?? key, isNew] = note as ThingNote;
  const bare = { thingId: key, policyId };
  const record =
    current && current.created <= at
      ? current
      : { thing: bare, revision, created: at, modified: at, metadata: null, ledger: null, lastSeen: null };
  const event = thingEvent({ key, at, change, before: record, after: { ...record, revision } });
  if (event === undefined || change.op !== 'put') return event;
  return { ...event, action: isNew ? 'created' : 'modified', value: change.value };
}
