import type { JsonObject } from '../../base/json/json.ts';
import { formatPointer } from '../../base/json/pointer.ts';
import { isoTime } from '../../base/time/iso-time.ts';
import type { Announcement } from '../../core/policies/announcements.ts';
import type { Rights } from '../../core/policies/rights.ts';
import type { Scope } from '../../core/policies/scope.ts';
import { formatExpiry } from '../../core/policies/subjects.ts';
import { type Selection, withExtra } from '../../core/signals/selection.ts';
import { asThing, changeOf, type Signal, signalOf, topicOf } from '../../core/signals/signal.ts';
import { visibleChange, visibleSignal } from '../../core/signals/visible.ts';
import type { ThingEvent } from '../../core/twins/events.ts';
import type { LiveThing } from '../../core/twins/record.ts';
import { asHeardWith } from '../live/permission.ts';
import type { Frame } from './envelope.ts';

/** A signal as far as one reader may see it, with the extra fields that they asked for. */
export interface Heard {
  readonly signal: Signal;
  readonly extra: JsonObject | undefined;
  /** Of a twin event. */
  readonly revision?: number;
  readonly timestamp?: string;
}

/** Undefined if the reader may see none of the event, or their filter leaves it out. */
export function heardEvent(event: ThingEvent, scope: Scope, selection: Selection): Heard | undefined {
  const signal = isWithheld(event, scope) ? undefined : visibleSignal(scope, signalOf(event));
  if (signal === undefined) return undefined;
  const extra = selection.extraOfEvent(event, scope);
  const timestamp = isoTime(event.at);
  if (selection.isFiltered) {
    const change = { ...changeOf(event), _revision: event.revision, _modified: timestamp };
    if (!selection.matches(withExtra(visibleChange(scope, change), extra), () => signal)) return undefined;
  }
  return { signal, extra, revision: event.revision, timestamp };
}

/** `heardEvent`, for the live channel. */
export function heardLive(
  sent: Signal,
  record: LiveThing,
  rights: Rights,
  selection: Selection,
): Heard | undefined {
  const signal = asHeardWith(rights, sent);
  if (signal === undefined) return undefined;
  const extra = selection.extra(record, rights.readThing);
  const change = asThing(
    signal.thingId,
    signal.path,
    signal.criterion === 'events' ? signal.value : undefined,
  );
  return selection.matches(withExtra(change, extra), () => signal) ? { signal, extra } : undefined;
}

export function frameOf({ signal, extra, revision, timestamp }: Heard): Frame {
  const { headers, path, value, fields } = signal;
  return {
    topic: topicOf(signal),
    headers,
    path: formatPointer(path),
    value,
    fields,
    extra,
    revision,
    timestamp,
  };
}

export function announcementFrame({ policyId, subjectId, deleteAt, correlationId }: Announcement): Frame {
  return {
    topic: `${policyId.replace(':', '/')}/policies/announcements/subjectDeletion`,
    headers: { 'correlation-id': correlationId, 'requested-acks': [], 'content-type': 'application/json' },
    path: '/',
    value: { deleteAt: formatExpiry(deleteAt), subjectIds: [subjectId] },
  };
}

/** Ditto sends no event for replacing a part that has something revoked in it, though it trims a merge. */
function isWithheld({ action, path }: ThingEvent, scope: Scope): boolean {
  const part = scope.at(path);
  return part.here && !part.all && path.length > 0 && (action === 'created' || action === 'modified');
}
