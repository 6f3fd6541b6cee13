import { ApiError } from '../../base/errors.ts';
import type { Json } from '../../base/json/json.ts';
import { getAt } from '../../base/json/pointer.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { desiredPath, idOf, typeOf } from './record.ts';
import type { TypeProperty } from './schemas.ts';

const KINDS = { number: 'a number', boolean: 'true or false', string: 'text' };

/** Throws, saying what is allowed, unless the property can take the value. */
export function checkSetting(property: TypeProperty, value: Json): void {
  const { type, min = -Infinity, max = Infinity } = property;
  const isNumber = typeof value === 'number' || typeof value === 'bigint';
  if (type === 'number' ? isNumber && value >= min && value <= max : typeof value === type) return;
  const bounds = [min > -Infinity && ` from ${min}`, max < Infinity && ` up to ${max}`]
    .filter(Boolean)
    .join('');
  throw new ApiError(400, 'types:value.invalid', `${idOf(property)} takes ${KINDS[type]}${bounds}.`);
}

/** Holds an edit of a thing to its type. A desired value that the edit leaves alone is not judged. */
export function checkDesired(reader: Reader, thingId: string, before: Json, after: Json): void {
  for (const property of typeOf(reader, thingId)?.properties ?? []) {
    const path = desiredPath(idOf(property));
    const value = getAt(after, path);
    if (value !== undefined && value !== getAt(before, path)) checkSetting(property, value);
  }
}
