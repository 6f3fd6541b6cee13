import { isObject, type Json, type JsonObject, own, setOwn } from '../../base/json/json.ts';
import { formatPointer, getAt, nest, type Path } from '../../base/json/pointer.ts';
import { parseTime } from '../../base/rql/time.ts';
import { clock } from '../../base/time/clock.ts';
import type { ThingEvent } from '../twins/events.ts';

/** Anything that Ditto's protocol says about a thing: an event, a command or a message. */
export interface Signal {
  readonly thingId: string;
  readonly channel: 'twin' | 'live';
  readonly criterion: 'events' | 'commands' | 'messages';
  /** Such as `modified` or `retrieve`, or the subject of a message. */
  readonly action: string;
  readonly path: Path;
  readonly value?: Json | undefined;
  /** A field selector, for `retrieve`. */
  readonly fields?: string | undefined;
  readonly headers: JsonObject;
}

export const MERGE_PATCH = 'application/merge-patch+json';

export function topicOf({ thingId, channel, criterion, action }: Signal): string {
  return `${thingId.replace(':', '/')}/things/${channel}/${criterion}/${action}`;
}

export function signalOf({ thingId, action, path, value, revision, cause }: ThingEvent): Signal {
  const headers: JsonObject = {
    ...cause.headers,
    'correlation-id': cause.correlationId ?? `${thingId}@${revision}`,
    'ditto-originator': cause.subject,
    'response-required': false,
    'requested-acks': [],
    'entity-revision': revision,
  };
  if (value !== undefined) headers['content-type'] = action === 'merged' ? MERGE_PATCH : 'application/json';
  return { thingId, channel: 'twin', criterion: 'events', action, path, value, headers };
}

/** What an event wrote, in the shape of a thing. */
export function changeOf({ thingId, action, path, value, record }: ThingEvent): JsonObject {
  if (value === undefined) return { thingId };
  const written = action === 'merged' ? withoutRemovals(value, getAt(record.thing, path)) : value;
  return asThing(thingId, path, written);
}

export function asThing(thingId: string, path: Path, value: Json | undefined): JsonObject {
  const root = path[0];
  if (root === undefined) return isObject(value) ? { thingId, ...value } : { thingId };
  const thing: JsonObject = { thingId };
  if (value !== undefined) setOwn(thing, root, path.length === 1 ? value : nest(path.slice(1), value));
  return thing;
}

/** Drops the nulls of a merge patch, but for those that the twin now holds: they mark sensor faults. */
function withoutRemovals(patch: Json, stored: Json | undefined): Json | undefined {
  if (patch === null) return stored === null ? null : undefined;
  if (!isObject(patch) || !holdsNull(patch)) return patch;
  const kept: JsonObject = {};
  for (const [key, value] of Object.entries(patch)) {
    const part = withoutRemovals(value, isObject(stored) ? own(stored, key) : undefined);
    if (part !== undefined) setOwn(kept, key, part);
  }
  return kept;
}

function holdsNull(patch: JsonObject): boolean {
  for (const key in patch) {
    const value = patch[key];
    if (value === null || (isObject(value) && holdsNull(value))) return true;
  }
  return false;
}

/** The value of a field such as `topic:action` in a filter. */
export function placeholderValue(placeholder: string, signal: Signal): Json | undefined {
  const { thingId, criterion, action, path } = signal;
  const [prefix, name] = splitAtColon(placeholder);
  if (prefix === 'header') return own(signal.headers, name.toLowerCase());
  if (prefix === 'time') return parseTime(name)?.(clock.now());
  if (prefix === 'feature') return path[0] === 'features' ? path[1] : undefined;
  const [namespace, entityName] = splitAtColon(thingId);
  const isMessage = criterion === 'messages';
  const values: Record<string, string | undefined> = {
    id: thingId,
    namespace,
    name: entityName,
    entityName,
    full: topicOf(signal),
    group: 'things',
    channel: signal.channel,
    criterion,
    action: isMessage ? undefined : action,
    subject: isMessage ? action : undefined,
    'action-subject': action,
    type: isMessage ? 'message' : 'thing',
    path: formatPointer(path),
  };
  return values[name];
}

function splitAtColon(text: string): [string, string] {
  const colon = text.indexOf(':');
  return [text.slice(0, colon), text.slice(colon + 1)];
}
