import { ApiError } from '../errors.ts';
import { isObject, type Json, type JsonObject } from '../json/json.ts';
import { quote } from '../json/keys.ts';
import { stringifyJson } from '../json/text.ts';
import { booleanHeader, invalidHeader, parseDuration } from '../things/headers.ts';

export const DEFAULT_TIMEOUT_MS = 60_000;
export const MAX_TIMEOUT_MS = 60_000;
export const MAX_CLAIM_TIMEOUT_MS = 600_000;
/** Ditto's limit. */
export const MAX_HEADER_LENGTH = 5 * 1024;

/** Each of these is given by the answer itself. */
const BUILT_IN_ACKS = new Set(['twin-persisted', 'search-persisted', 'live-response']);
/** Credentials, headers about the connection, and those that only the server may set. */
const NOT_PASSED_ON =
  /auth|cookie|token|secret|password|api-?key|^(ditto-|x-forwarded-|x-real-ip|forwarded|proxy-|sec-|accept|(host|connection|keep-alive|upgrade|te|expect|origin|referer|user-agent|content-length|transfer-encoding)$)/;

/** What the sender of a command or a message wants to hear back. */
export interface Expectation {
  readonly responseRequired: boolean;
  readonly timeoutMs: number;
}

export function timedOut(timeoutMs: number, description: string): ApiError {
  return new ApiError(408, 'command.timeout', `No answer came within ${timeoutMs} ms.`, description);
}

export function textOf(value: Json | undefined): string | undefined {
  if (value === undefined || value === null) return undefined;
  return typeof value === 'object' ? stringifyJson(value) : String(value);
}

/** Reads `timeout`, `response-required` and `requested-acks`, each of which sets the others' defaults. */
export function expectationOf(headers: JsonObject, maxTimeoutMs = MAX_TIMEOUT_MS): Expectation {
  const timeoutMs = timeoutOf(textOf(headers.timeout), maxTimeoutMs);
  const acks = acksOf(textOf(headers['requested-acks']));
  const required = booleanHeader(
    { 'response-required': textOf(headers['response-required']) },
    'response-required',
  );
  const responseRequired = required ?? (timeoutMs > 0 && acks?.length !== 0);
  if (timeoutMs === 0 && (responseRequired || acks?.length)) {
    throw invalidHeader('timeout', 'above zero when a response or an acknowledgement is asked for');
  }
  return { responseRequired, timeoutMs };
}

function timeoutOf(text: string | undefined, maxTimeoutMs: number): number {
  if (text === undefined) return DEFAULT_TIMEOUT_MS;
  const timeoutMs = parseDuration(text);
  if (timeoutMs !== undefined && timeoutMs <= maxTimeoutMs) return timeoutMs;
  throw new ApiError(
    400,
    'timeout.invalid',
    `The timeout ${quote(text)} is not a time from 0 to ${maxTimeoutMs / 1000} s.`,
    'Write it as 10, 10s, 500ms or 1m.',
  );
}

function acksOf(text: string | undefined): string[] | undefined {
  const labels = text?.split(/[[\]",\s]+/).filter((label) => label !== '');
  const custom = labels?.find((label) => !BUILT_IN_ACKS.has(label));
  if (custom === undefined) return labels;
  throw new ApiError(
    400,
    'acknowledgement:label.invalid',
    `Nobody can give the acknowledgement ${quote(custom)}: custom labels are not implemented.`,
    `Ask for ${[...BUILT_IN_ACKS].join(', ')} or none.`,
  );
}

/** Names in lower case, within the size limit. */
export function readHeaders(given: Json | undefined): JsonObject {
  if (given === undefined || given === null) return {};
  if (!isObject(given)) throw new ApiError(400, 'json.invalid', 'The headers must be a JSON object.');
  const entries = Object.entries(given);
  const length = entries.reduce((sum, [name, value]) => sum + name.length + (textOf(value)?.length ?? 0), 0);
  if (length > MAX_HEADER_LENGTH) {
    throw new ApiError(
      431,
      'headers.too.large',
      `The headers may take at most ${MAX_HEADER_LENGTH} characters.`,
    );
  }
  return Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), value]));
}

/** The headers that another client may see. */
export function passedOn<Value>(headers: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !NOT_PASSED_ON.test(name)));
}
