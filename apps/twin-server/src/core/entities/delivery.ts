import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';
import type { Headers } from './command.ts';
import { booleanHeader, invalidHeader, jsonHeader, parseDuration } from './headers.ts';

const MAX_TIMEOUT_MS = 60_000;
const BUILT_IN_ACKS = ['twin-persisted', 'live-response', 'search-persisted'];

/** What a caller wants to hear back. Every answer comes after the write is on disk and searchable. */
export interface Delivery {
  readonly responseRequired: boolean;
  /** A requested acknowledgement that only a subscriber could give. */
  readonly customAck: string | undefined;
}

const USUAL: Delivery = { responseRequired: true, customAck: undefined };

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

  const acks = ackLabels(headers);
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
  const customAck = isRead ? undefined : acks.find((label) => !BUILT_IN_ACKS.includes(label));
  return { responseRequired, customAck };
}

function ackLabels(headers: Headers): string[] {
  const text = headers['requested-acks']?.trim() ?? '';
  const labels = text.startsWith('[') ? jsonHeader(headers, 'requested-acks') : text.split(',');
  if (!Array.isArray(labels) || !labels.every((label) => typeof label === 'string')) {
    throw invalidHeader('requested-acks', 'a list of labels');
  }
  return labels.map((label) => label.trim()).filter((label) => label !== '');
}

/** Subscribers cannot declare acknowledgements here, so there is nothing to wait for. */
export function unacknowledged(label: string): ApiError {
  return new ApiError(
    408,
    'acknowledgement:request.timeout',
    `The change is stored, but nobody gives the acknowledgement ${quote(label)}.`,
  );
}
