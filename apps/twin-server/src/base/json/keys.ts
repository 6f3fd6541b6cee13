import { ApiError } from '../errors.ts';
import { isObject, type Json } from './json.ts';

export const MAX_DEPTH = 64;
const INT64_LIMIT = 2n ** 63n;

/** Ditto also bars é, ß, ° and the rest of Latin-1's upper half, which people need in names. */
export function isValidKey(key: string): boolean {
  return /^[^/\p{Cc}\p{Cs}]+$/u.test(key);
}

/** False if some text in it has half of a surrogate pair, which UTF-8, and so a database, cannot hold. */
export function isWellFormed(value: Json): boolean {
  if (typeof value === 'string') return !/\p{Cs}/u.test(value);
  if (Array.isArray(value)) return value.every(isWellFormed);
  return !isObject(value) || Object.entries(value).every(isWellFormed);
}

export function checkKey(key: string): void {
  if (key === '') throw invalidJson('A key cannot be empty.');
  if (isValidKey(key)) return;
  throw new ApiError(
    400,
    'json.key.invalid',
    `The key ${quote(key)} is not valid.`,
    'A key cannot hold a slash or a control character.',
  );
}

/** Checks the keys that a pointer could reach, the nesting and the numbers of a value `depth` levels down. */
export function checkJson(value: Json, depth = 0, inArray = false): void {
  if (depth > MAX_DEPTH) throw invalidJson(`The JSON is nested more than ${MAX_DEPTH} levels deep.`);
  if (Array.isArray(value)) {
    for (const item of value) checkJson(item, depth + 1, true);
  } else if (isObject(value)) {
    for (const key in value) {
      if (!inArray) checkKey(key);
      checkJson(value[key] ?? null, depth + 1, inArray);
    }
  } else if (typeof value === 'bigint' && (value >= INT64_LIMIT || value < -INT64_LIMIT)) {
    throw invalidJson(`The integer ${value} does not fit in 64 bits.`);
  } else if (typeof value === 'number' && !Number.isFinite(value)) {
    throw invalidJson('A number is too large for a 64-bit float.');
  }
}

export function invalidJson(message: string): ApiError {
  return new ApiError(400, 'json.invalid', message);
}

export function missingField(name: string): ApiError {
  return new ApiError(400, 'json.field.missing', `The JSON lacks the field ${quote(name)}.`);
}

/** A user's text as it appears in a message: escaped, and cut short. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 300 ? `${text.slice(0, 300)}…` : text);
}
