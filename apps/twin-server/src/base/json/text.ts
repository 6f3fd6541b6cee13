import { randomUUID } from 'node:crypto';
import type { Json } from './json.ts';

// Big integers cross the native parser as strings behind a mark that no user can guess.
const MARK = randomUUID();
const MARKED_INTEGER = new RegExp(`"${MARK}(-?\\d+)"`, 'g');
const MAY_HOLD_BIG_INTEGER = /(?:^|[^\d."])\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.eE+-]*/g;
const UP_TO_64_BITS = /^-?[1-9]\d{15,19}$/;

function isBigInteger(token: string): boolean {
  if (!UP_TO_64_BITS.test(token)) return false;
  const value = Number(token);
  // A float such as 2.5e19 is written out in digits, and must come back as the float that it was.
  const isWrittenFloat = Math.abs(value) >= 2 ** 63 && String(value) === token;
  return !Number.isSafeInteger(value) && !isWrittenFloat;
}

/** `JSON.parse` that keeps every digit of 64-bit integers. */
export function parseJson(text: string): Json {
  const rounded: Json = JSON.parse(text);
  if (!MAY_HOLD_BIG_INTEGER.test(text)) return rounded;
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    isBigInteger(token) ? `"${MARK}${token}"` : token,
  );
  if (marked.length === text.length) return rounded;
  return JSON.parse(marked, (_key, value: Json) =>
    typeof value === 'string' && value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value,
  );
}

/** `JSON.stringify` that writes bigints as plain integers. */
export function stringifyJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    const marked = JSON.stringify(value, (_key, item: unknown) =>
      typeof item === 'bigint' ? `${MARK}${item}` : item,
    );
    return marked.replace(MARKED_INTEGER, '$1');
  }
}

const texts = new WeakMap<object, string>();

/** `stringifyJson` for a stored value, which never changes and so is serialised only once. */
export function stringifyStored(value: object): string {
  let text = texts.get(value);
  if (text === undefined) {
    text = stringifyJson(value);
    texts.set(value, text);
  }
  return text;
}
