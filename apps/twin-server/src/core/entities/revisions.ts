import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';
import { clock } from '../../base/time/clock.ts';
import type { Collection, Store } from '../../storage/contract/collection.ts';
import type { Headers } from './command.ts';
import { invalidHeader, parseInstant } from './headers.ts';

const REVISION = 'at-historical-revision';
const TIMESTAMP = 'at-historical-timestamp';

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
  const current = await store.read((reader) => reader.get(collection, key));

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
  if (revision === current.revision) return current;
  const isEarlier = (value: Value): boolean => value.revision <= revision;
  for await (const { before } of store.trail(collection, key, { isEarlier })) {
    return before?.revision === revision ? before : undefined;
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
