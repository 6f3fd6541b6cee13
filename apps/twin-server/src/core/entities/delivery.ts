import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';
import type { Headers } from './command.ts';
import { booleanHeader, invalidHeader, jsonHeader, parseDuration } from './headers.ts';

export const MAX_TIMEOUT_MS = 60_000;
export const MAX_LABELS = 32;
export const TWIN_PERSISTED = 'twin-persisted';
export const SEARCH_PERSISTED = 'search-persisted';
export const LIVE_RESPONSE = 'live-response';
const BUILT_IN_ACKS = [TWIN_PERSISTED, SEARCH_PERSISTED, LIVE_RESPONSE];

/** What a caller wants to hear back. Every answer comes after the write is on disk and searchable. */
export interface Delivery {
  readonly responseRequired: boolean;
  readonly timeoutMs: number;
  readonly requestedAcks: readonly string[];
  /** Those of them that only a subscriber can give. */
  readonly customAcks: readonly string[];
}

const USUAL: Delivery = {
  responseRequired: true,
  timeoutMs: MAX_TIMEOUT_MS,
  requestedAcks: [],
  customAcks: [],
};

export function deliveryOf(headers: Headers, isRead = false): Delivery {
  const { timeout, 'requested-acks': requested, 'response-required': required } = headers;
  if (timeout === undefined && requested === undefined && required === undefined) return USUAL;
  const timeoutMs = timeout === undefined ? MAX_TIMEOUT_MS : parseDuration(timeout);
  if (timeoutMs === undefined) {
    throw new ApiError(
      400,
      'timeout.invalid',
      `The timeout ${quote(timeout ?? '')} is not a duration such as 250ms or 5s.`,
    );
  }
  if (timeoutMs > MAX_TIMEOUT_MS)
    throw new ApiError(400, 'gateway:timeout.invalid', 'The timeout is at most 60 seconds.');

  const acks = labelsIn(headers, 'requested-acks');
  const responseRequired = booleanHeader(headers, 'response-required') ?? (isRead || timeoutMs > 0);
  if (isRead && !responseRequired) {
    throw new ApiError(400, 'command.headers.invalid', 'A read that wants no response does nothing.');
  }
  if (timeoutMs === 0 && (responseRequired || acks.length > 0)) {
    throw new ApiError(
      400,
      'header.invalid',
      'A timeout of zero leaves no time for a response or an acknowledgement.',
    );
  }
  return {
    responseRequired,
    timeoutMs,
    requestedAcks: acks,
    customAcks: isRead ? [] : acks.filter(isCustomLabel),
  };
}

/** The labels in a header or parameter: a JSON array, or a list with commas. */
export function labelsIn(headers: Headers, name: string): string[] {
  const text = headers[name]?.trim() ?? '';
  const given = text.startsWith('[') ? jsonHeader(headers, name) : text.split(',');
  if (!Array.isArray(given) || !given.every((label) => typeof label === 'string'))
    throw invalidHeader(name, 'a list of labels');
  const labels = [...new Set(given.map((label) => label.trim()))].filter((label) => label !== '');
  if (labels.length > MAX_LABELS) throw invalidHeader(name, `a list of at most ${MAX_LABELS} labels`);
  for (const label of labels) if (!isLabel(label)) throw invalidLabel(label);
  return labels;
}

export function isLabel(text: string): boolean {
  return /^[\w:-]{3,165}$/.test(text);
}

export function isCustomLabel(label: string): boolean {
  return isLabel(label) && !BUILT_IN_ACKS.includes(label);
}

export function invalidLabel(label: string): ApiError {
  return new ApiError(
    400,
    'acknowledgement:label.invalid',
    `${quote(label)} cannot be the label of a custom acknowledgement.`,
    `A label has 3 to 165 letters, digits and _ - :, and is none of ${BUILT_IN_ACKS.join(', ')}.`,
  );
}
