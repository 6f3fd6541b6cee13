import { ApiError } from '../../base/errors.ts';
import { isObject, type Json, type JsonObject } from '../../base/json/json.ts';
import { quote } from '../../base/json/keys.ts';
import { stringifyJson } from '../../base/json/text.ts';
import type { Headers } from '../../core/entities/command.ts';
import { type Delivery, deliveryOf, MAX_TIMEOUT_MS } from '../../core/entities/delivery.ts';
import { parseDuration } from '../../core/entities/headers.ts';

export const MAX_CLAIM_TIMEOUT_MS = 600_000;
/** Ditto's limit. */
const MAX_HEADER_LENGTH = 5 * 1024;

/** Credentials, headers about the connection, and those that only the server may set. */
const NOT_PASSED_ON =
  /auth|cookie|token|secret|password|api-?key|^(ditto-|x-forwarded-|x-real-ip|forwarded|proxy-|sec-|accept|(host|connection|keep-alive|upgrade|te|expect|origin|referer|user-agent|content-length|transfer-encoding)$)/;

export function timedOut(timeoutMs: number, description: string): ApiError {
  return new ApiError(408, 'command.timeout', `No answer came within ${timeoutMs} ms.`, description);
}

export function textOf(value: Json | undefined): string | undefined {
  if (value === undefined || value === null) return undefined;
  return typeof value === 'object' ? stringifyJson(value) : String(value);
}

export function asTexts(headers: JsonObject): Headers {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, textOf(value)]));
}

/** The rules of a twin command, but for the timeout, which a claim may stretch. */
export function expectationOf(headers: Headers, maxTimeoutMs: number): Delivery {
  const timeoutMs = timeoutOf(headers.timeout, maxTimeoutMs);
  return { ...deliveryOf({ ...headers, timeout: `${Math.min(timeoutMs, MAX_TIMEOUT_MS)}ms` }), timeoutMs };
}

function timeoutOf(text: string | undefined, maxTimeoutMs: number): number {
  if (text === undefined) return MAX_TIMEOUT_MS;
  const timeoutMs = parseDuration(text);
  if (timeoutMs !== undefined && timeoutMs <= maxTimeoutMs) return timeoutMs;
  throw new ApiError(
    400,
    'timeout.invalid',
    `The timeout ${quote(text)} is not a time from 0 to ${maxTimeoutMs / 1000} s.`,
    'Write it as 10, 10s, 500ms or 1m.',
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
