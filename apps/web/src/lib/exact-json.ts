import { JSONParse, JSONStringify } from 'json-with-bigint';

const MAY_HOLD_BIG_INTEGER = /(?<![\d.])\d{16}/;

/** The fields of an answer that hold users' own JSON. Any other number is the server's, and a double. */
const USERS_JSON = new Set(['attributes', 'features', 'payload', 'reply', 'value', 'plaintext', 'detail']);

/** Reads JSON with every digit: an integer beyond 2^53 becomes a bigint. */
export function parseJson(text: string): unknown {
  return MAY_HOLD_BIG_INTEGER.test(text) ? JSONParse(text) : JSON.parse(text);
}

/** Use it wherever users' JSON may be, since `JSON.stringify` throws on a bigint. */
export function stringifyJson(value: unknown): string {
  return JSONStringify(value);
}

function withDoubles(value: unknown): unknown {
  if (typeof value === 'bigint') return Number(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(withDoubles);
  return Object.fromEntries(
    Object.entries(value).map(([name, member]) => [
      name,
      USERS_JSON.has(name) ? member : withDoubles(member),
    ]),
  );
}

/** Reads an answer of the server. A field typed `number` is never a bigint, which would break arithmetic. */
export function parseAnswer(text: string): unknown {
  return MAY_HOLD_BIG_INTEGER.test(text) ? withDoubles(parseJson(text)) : JSON.parse(text || 'null');
}
