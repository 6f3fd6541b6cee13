import { type Cursor, type Ledger, withCursor } from '@twinseal/envelope';
import { isObject, type Json, type JsonObject, own, setOwn } from '../../base/json/json.ts';
import { mergePatch, overlay } from '../../base/json/merge.ts';
import { getAt, nest, type Path, removeAt, setAt } from '../../base/json/pointer.ts';
import { isWide, withChanges } from '../../base/json/wide.ts';
import type { Committed, Index, LargeCollection, Reader } from '../../storage/contract/collection.ts';
import { timeTerm } from '../../storage/contract/scan.ts';
import type { Cause } from '../entities/command.ts';
import { thingTerms } from './terms.ts';

/** A twin as Ditto shows it. It may also have `definition`, `attributes` and `features`. */
export type Thing = JsonObject & { thingId: string; policyId: string };

export interface ThingRecord {
  /** Null once deleted. The record stays until it is purged, so that revisions go on if the id is used again. */
  readonly thing: Thing | null;
  readonly revision: number;
  readonly created: number;
  readonly modified: number;
  readonly metadata: JsonObject | null;
  /** Which of its device's readings are settled. */
  readonly ledger: Ledger | null;
  /** When its device last sent something authentic. */
  readonly lastSeen: number | null;
}

export type LiveThing = ThingRecord & { readonly thing: Thing };

/** A change to a thing that exists. */
export type Amendment =
  | { readonly op: 'put' | 'merge'; readonly path: Path; readonly value: Json }
  | { readonly op: 'delete'; readonly path: Path };

export type WriteChange = (Amendment | { readonly op: 'create'; readonly thing: Thing }) & {
  readonly at: number;
  readonly cause: Cause;
  /** All of the new metadata, if the write changed any. */
  readonly metadata?: JsonObject | null;
  /** Set on a second deletion, long after the first, which removes the record too. */
  readonly purges?: true;
};

/** `patch`, `faults` and `late` are keyed by feature, then by property. */
export interface ReadingChange {
  readonly op: 'reading';
  readonly at: number;
  readonly takenAt: number;
  readonly cursor: Cursor;
  readonly patch: JsonObject;
  /** Nulls to store, where those of `patch` remove. */
  readonly faults?: JsonObject;
  /** What newer readings had overtaken: it is for history, and leaves the twin alone. */
  readonly late?: JsonObject;
  /** Set if it is for the twin alone, since history gets the same values from the device's log. */
  readonly isCopy?: true;
}

/** A reading from the device's log. It is for history, and leaves the twin and its revision alone. */
export interface LoggedChange {
  readonly op: 'logged';
  readonly at: number;
  readonly takenAt: number;
  /** By feature, then by property. A null is a sensor fault. */
  readonly late: JsonObject;
  /** Set if `takenAt` is an estimate: by how much it may be off, either way. */
  readonly uncertaintyMs?: number;
  /** The subject that made it up, for the demo's past. No device sealed it then. */
  readonly writtenBy?: string;
}

/** Why readings may be missing from history, and between which times. */
export interface Incident {
  readonly cause: 'lost' | 'refused' | 'power-off';
  readonly from: number;
  readonly to: number;
  readonly readings?: number;
}

/** The device spoke, and the twin and its revision stay as they are. */
export interface SeenChange {
  readonly op: 'seen';
  readonly at: number;
  readonly cursor?: Cursor;
  readonly incident?: Incident;
}

/** A stored format: a later release adds an `op` rather than change what one means. */
export type ThingChange = WriteChange | ReadingChange | LoggedChange | SeenChange;

/** What the log keeps with a change, so that its event can be told later. */
export type ThingNote = [revision: number, policyId?: string, isNew?: boolean];

export const byDeletionTime: Index<ThingRecord> = {
  name: 'deletion-time',
  terms: ({ thing, modified }) => (thing ? [] : [timeTerm(modified)]),
};

export const things: LargeCollection<ThingRecord, ThingChange> = {
  name: 'things',
  large: true,
  keepsTrail: true,
  indexes: [byDeletionTime, thingTerms],
  apply,
  isFrequent: ({ op }) => op === 'reading' || op === 'logged' || op === 'seen',
  note,
};

function note({ change, before, after }: Committed<ThingRecord, ThingChange>): Json | undefined {
  const thing = after?.thing ?? before?.thing;
  if (change.op === 'seen' || change.op === 'logged' || !after || !thing) return undefined;
  if (change.op === 'reading') return [after.revision];
  const isNew = change.op === 'put' && getAt(before?.thing, change.path) === undefined;
  return [after.revision, thing.policyId, isNew];
}

/** When a write's values were measured: when it came, unless its sender gave an earlier time. */
export function takenAtOf({ at, cause }: WriteChange): number {
  return Math.min(at, cause.takenAt ?? at);
}

export function isLive(record: ThingRecord | undefined): record is LiveThing {
  return record !== undefined && record.thing !== null;
}

/** The thing's record, unless it never existed or is deleted. */
export function findThing(reader: Reader, thingId: string): LiveThing | undefined {
  const record = reader.get(things, thingId);
  return isLive(record) ? record : undefined;
}

function apply(current: ThingRecord | undefined, change: ThingChange): ThingRecord | undefined {
  const { at } = change;
  const revision = (current?.revision ?? 0) + 1;
  if (change.op === 'create') {
    const { thing, metadata = null } = change;
    return { thing, revision, created: at, modified: at, metadata, ledger: null, lastSeen: null };
  }
  if (!isLive(current)) return change.op === 'delete' && change.purges ? undefined : current;
  // Each record is spelled out: V8 is slow to spread and then change one that holds times.
  const { created, modified, metadata, lastSeen } = current;
  if (change.op === 'reading') {
    const ledger = withCursor(current.ledger ?? undefined, change.cursor);
    const thing = withReading(current.thing, change.patch, change.faults);
    return { thing, revision, created, modified: at, metadata, ledger, lastSeen: at };
  }
  if (change.op === 'logged' || change.op === 'seen') {
    const cursor = change.op === 'seen' && change.cursor;
    const ledger = cursor ? withCursor(current.ledger ?? undefined, cursor) : current.ledger;
    return {
      thing: current.thing,
      revision: current.revision,
      created,
      modified,
      metadata,
      ledger,
      lastSeen: at,
    };
  }
  if (change.op === 'delete' && change.path.length === 0) {
    return { thing: null, revision, created, modified: at, metadata: null, ledger: null, lastSeen: null };
  }
  return {
    thing: edited(current.thing, change),
    revision,
    created,
    modified: at,
    metadata: change.metadata === undefined ? metadata : change.metadata,
    ledger: current.ledger,
    lastSeen,
  };
}

/** The thing after an edit. No edit can take its ids away. */
export function edited(thing: Thing, edit: Amendment): Thing {
  let result: Json;
  if (edit.op === 'delete') result = removeAt(thing, edit.path);
  else if (edit.op === 'put') result = setAt(thing, edit.path, edit.value);
  else result = mergePatch(thing, nest(edit.path, edit.value));
  if (edit.path[0] === 'features' || edit.path[0] === 'attributes') return result as Thing;
  const content = isObject(result) ? result : {};
  const policyId = typeof content.policyId === 'string' ? content.policyId : thing.policyId;
  return Object.assign({ thingId: thing.thingId, policyId }, content, { thingId: thing.thingId, policyId });
}

export function withReading(thing: Thing, patch: JsonObject, faults: JsonObject | undefined): Thing {
  const current = isObject(thing.features) ? thing.features : {};
  const isShared = isWide(current);
  let features: JsonObject = isShared ? {} : { ...current };
  for (const id in patch) {
    const before = own(current, id);
    const feature: JsonObject = isObject(before) ? { ...before } : {};
    const changes = patch[id];
    if (isObject(changes)) feature.properties = mergePatch(feature.properties, changes);
    else if (before === undefined) continue;
    else delete feature.properties;
    const failed = own(faults, id);
    if (isObject(failed)) feature.properties = overlay(feature.properties, failed);
    setOwn(features, id, feature);
  }
  if (isShared) features = withChanges(current, new Map(Object.entries(features)));
  // A spread that adds a key can give each twin a hidden class of its own.
  if (thing.features === undefined) return Object.assign({}, thing, { features });
  const copy = { ...thing };
  copy.features = features;
  return copy;
}
