import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';
import { clock } from '../../base/time/clock.ts';
import type { Collection, Store } from '../../storage/contract/collection.ts';
import type { Headers } from './command.ts';
import { invalidHeader, parseInstant } from './headers.ts';

const REVISION = 'at-historical-revision';
const TIMESTAMP = 'at-historical-timestamp';
/** Further back than this many revisions, halving the time beats walking the trail. */
const WALKING_DISTANCE = 512;

interface Revised {
  readonly revision: number;
  readonly modified: number;
}

export function asksForThePast(headers: Headers): boolean {
  return headers[REVISION] !== undefined || headers[TIMESTAMP] !== undefined;
}

/** The record at the revision or time that the headers name, if the trail still reaches it. */
export async function pastRecord<Value extends Revised, Change>(
  store: Store,
  collection: Collection<Value, Change>,
  key: string,
  headers: Headers,
): Promise<Value | undefined> {
  const current = store.get(collection, key);

  async function atTime(time: number): Promise<Value | undefined> {
    if (current === undefined || current.modified <= time) return current;
    for await (const { before } of store.trail(collection, key, { from: time + 1 })) {
      return before !== undefined && before.modified <= time ? before : undefined;
    }
    return undefined;
  }

  const wanted = headers[REVISION];
  if (wanted === undefined) {
    const time = parseInstant(headers[TIMESTAMP] ?? '');
    if (time === undefined) throw invalidHeader(TIMESTAMP, 'a time such as 2030-01-31T12:00:00Z');
    return time > clock.now() ? undefined : atTime(time);
  }

  if (!/^-?\d{1,19}$/.test(wanted)) throw invalidHeader(REVISION, 'an integer');
  const revision = Number(wanted);
  if (current === undefined || revision < 1 || revision > current.revision) return undefined;
  let later: Value = current;
  let tooEarly = 0;
  while (later.revision - revision > WALKING_DISTANCE && later.modified - tooEarly > 1) {
    const middle = Math.floor((tooEarly + later.modified) / 2);
    const found = await atTime(middle);
    if (found !== undefined && found.revision >= revision) later = found;
    else tooEarly = middle;
  }
  if (later.revision === revision) return later;
  for await (const { before } of store.trail(collection, key, { to: later.modified, newestFirst: true })) {
    if (before?.revision === revision) return before;
  }
  return undefined;
}

export function historyNotFound(code: 'things:thing' | 'policies:policy', id: string): ApiError {
  return new ApiError(
    404,
    `${code}.history.notfound`,
    `${quote(id)} has no such revision or time, or it is no longer kept.`,
  );
}
