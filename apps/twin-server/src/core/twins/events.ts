import { isObject, type Json } from '../../base/json/json.ts';
import { overlay } from '../../base/json/merge.ts';
import { getAt, type Path } from '../../base/json/pointer.ts';
import type { Committed } from '../../storage/contract/collection.ts';
import type { Cause } from '../entities/command.ts';
import { deviceSubject } from '../policies/enforcer.ts';
import { provenanceOf } from './provenance.ts';
import { asFeaturesPatch } from './readings.ts';
import { isLive, type LiveThing, type ThingChange, type ThingRecord } from './record.ts';
import type { Provenance } from './schemas.ts';

/** A change as Ditto announces it, before any policy is applied. */
export interface ThingEvent {
  readonly thingId: string;
  readonly action: 'created' | 'modified' | 'merged' | 'deleted';
  readonly path: Path;
  /** Undefined for `deleted`, and a merge patch for `merged`, in which a sensor fault is null. */
  readonly value: Json | undefined;
  readonly revision: number;
  /** Unix time in ms. */
  readonly at: number;
  readonly cause: Cause;
  /** When its value was taken, and by whom. Undefined for `deleted`. */
  readonly provenance: Provenance | undefined;
  /** The record whose policy guards the event: the one after it, or the last one of a deleted thing. */
  readonly record: LiveThing;
}

const FEATURES: Path = ['features'];

/** Undefined for a change that leaves the revision as it was. */
export function thingEvent({
  key,
  change,
  before,
  after,
}: Committed<ThingRecord, ThingChange>): ThingEvent | undefined {
  const record = isLive(after) ? after : before;
  if (change.op === 'seen' || change.op === 'logged') return undefined;
  if (after === undefined || after === before || !isLive(record)) return undefined;
  const event = (
    action: ThingEvent['action'],
    path: Path,
    value: Json | undefined,
    cause: Cause,
  ): ThingEvent => ({
    thingId: key,
    action,
    path,
    value,
    revision: after.revision,
    at: change.at,
    cause,
    provenance: provenanceOf(change),
    record,
  });
  switch (change.op) {
    case 'reading': {
      const patch = isObject(change.faults) ? overlay(change.patch, change.faults) : change.patch;
      return event('merged', FEATURES, asFeaturesPatch(patch), { subject: deviceSubject(key) });
    }
    case 'create':
      return event('created', [], change.thing, change.cause);
    case 'merge':
      return event('merged', change.path, change.value, change.cause);
    case 'delete':
      return event('deleted', change.path, undefined, change.cause);
    case 'put': {
      const action = getAt(before?.thing, change.path) === undefined ? 'created' : 'modified';
      return event(action, change.path, getAt(record.thing, change.path), change.cause);
    }
  }
}
