import { ApiError } from '../../../base/errors.ts';
import { quote } from '../../../base/json/keys.ts';
import type { Actor } from '../../../core/entities/actor.ts';
import { parseInstant } from '../../../core/entities/headers.ts';
import { thingNotFound } from '../../../core/twins/errors.ts';
import { thingEvent } from '../../../core/twins/events.ts';
import { Guard } from '../../../core/twins/guard.ts';
import { findThing, type ThingRecord, things } from '../../../core/twins/record.ts';
import type { Reader, Store } from '../../../storage/contract/collection.ts';
import type { ChangeQuery } from './audiences.ts';
import { EventView } from './view.ts';

const FROM_REVISION = 'from-historical-revision';
const TO_REVISION = 'to-historical-revision';
const FROM_TIME = 'from-historical-timestamp';
const TO_TIME = 'to-historical-timestamp';

export function asksForThePast(parameters: URLSearchParams): boolean {
  return parameters.has(FROM_REVISION) || parameters.has(FROM_TIME);
}

/**
 * The retained events of one thing, as frames. Today's policy decides what is shown, and an earlier
 * thing that had the same id is left out.
 */
export async function pastFrames(
  data: Store,
  actor: Actor,
  { thingIds, pointer, parameters }: ChangeQuery,
): Promise<AsyncIterable<string>> {
  const [thingId] = thingIds;
  if (thingId === undefined || thingIds.length > 1) {
    throw new ApiError(400, 'request.invalid', 'Past events are streamed for one thing at a time.');
  }
  const view = new EventView(actor, parameters, pointer);
  const look = (reader: Reader) => {
    const record = findThing(reader, thingId);
    return { record, scope: new Guard(reader).rights(actor, record).readThing };
  };
  const { record, scope } = await data.read(look);
  if (!record || !scope.any) throw thingNotFound(thingId);
  const first = revisionIn(parameters, FROM_REVISION, record.revision);
  const last = revisionIn(parameters, TO_REVISION, record.revision) || record.revision;
  const from = Math.max(record.created, timeIn(parameters, FROM_TIME) ?? 0);
  const isEarlier = ({ revision }: ThingRecord): boolean => revision < first;
  const trail = data.trail(things, thingId, { from, to: timeIn(parameters, TO_TIME), isEarlier });

  return (async function* frames() {
    for await (const committed of trail) {
      const event = thingEvent(committed);
      if (event === undefined || event.record.created !== record.created) continue;
      const { scope } = await data.readFast(look);
      if (event.revision > last || !scope.any) return;
      yield view.frame(event, scope);
    }
  })();
}

/** A negative revision counts back from the current one. Absent is 0. */
function revisionIn(parameters: URLSearchParams, name: string, current: number): number {
  const text = parameters.get(name) ?? '0';
  if (!/^[+-]?\d{1,19}$/.test(text)) throw unreadable(name, text, 'a whole number');
  return Number(text) < 0 ? Math.max(current + Number(text), 1) : Number(text);
}

function timeIn(parameters: URLSearchParams, name: string): number | undefined {
  const text = parameters.get(name);
  if (text === null) return undefined;
  const time = parseInstant(text);
  if (time === undefined) throw unreadable(name, text, 'a time such as 2026-01-31T12:00:00Z');
  return time;
}

function unreadable(name: string, text: string, expected: string): ApiError {
  return new ApiError(400, 'json.invalid', `The parameter ${name} must be ${expected}, not ${quote(text)}.`);
}
