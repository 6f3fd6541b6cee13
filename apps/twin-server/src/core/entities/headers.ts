import { ApiError } from '../../base/errors.ts';
import { parseJsonBody } from '../../base/http/body.ts';
import type { Json } from '../../base/json/json.ts';
import { checkJson } from '../../base/json/keys.ts';

/** Ditto's headers, by their lower-case names. */
export type Headers = Readonly<Record<string, string | undefined>>;

export function invalidHeader(name: string, expected: string): ApiError {
  return new ApiError(400, 'header.invalid', `The header ${name} must be ${expected}.`);
}

export function booleanHeader(headers: Headers, name: string): boolean | undefined {
  const text = headers[name];
  if (text === undefined) return undefined;
  if (text !== 'true' && text !== 'false') throw invalidHeader(name, 'true or false');
  return text === 'true';
}

export function jsonHeader(headers: Headers, name: string): Json | undefined {
  const text = headers[name];
  if (text === undefined) return undefined;
  try {
    const value = parseJsonBody(text);
    checkJson(value, 0, true);
    return value;
  } catch {
    throw invalidHeader(name, 'valid JSON');
  }
}

/** Reads Ditto's durations, such as `250ms`, `5s`, `2m`, `1h` or a number of seconds, in ms. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit] = /^\+?(\d{1,15})(ms|s|m|h)?$/.exec(text) ?? [];
  const units: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
  return amount === undefined ? undefined : Number(amount) * (units[unit ?? 's'] ?? 1);
}

/** Reads an ISO 8601 time with seconds and a zone, as Unix ms. */
export function parseInstant(text: string): number | undefined {
  const day = /^(\d{4}-\d\d-\d\d)T\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:\d\d)$/i.exec(text)?.[1];
  const time = Date.parse(text);
  // Date.parse takes 30 February for a day in March.
  return day === undefined || Number.isNaN(time) || !new Date(day).toISOString().startsWith(day)
    ? undefined
    : time;
}
