import { ApiError } from '../../base/errors.ts';
import { parseJsonBody } from '../../base/http/body.ts';
import type { Json } from '../../base/json/json.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { textOf } from './headers.ts';

// In Ditto's protocol a payload is JSON as it is, text as a string, and anything else in base64.

/** Ditto's limit. */
const MAX_PAYLOAD_BYTES = 250 * 1024;

function kindOf(contentType: Json | undefined): 'json' | 'text' | 'bytes' {
  const mediaType = (textOf(contentType) ?? 'application/json').replace(/;.*/s, '').trim().toLowerCase();
  if (/^application\/([^+]+\+)?json$/.test(mediaType)) return 'json';
  return /^(text\/|application\/(java|ecma)script$)/.test(mediaType) ? 'text' : 'bytes';
}

export function checkPayloadSize(bytes: Buffer): void {
  if (bytes.length <= MAX_PAYLOAD_BYTES) return;
  throw new ApiError(
    413,
    'messages:payload.toolarge',
    `The payload takes ${bytes.length} bytes, and the limit is ${MAX_PAYLOAD_BYTES}.`,
  );
}

export function payloadFrom(bytes: Buffer | undefined, contentType: Json | undefined): Json | undefined {
  if (bytes === undefined || bytes.length === 0) return undefined;
  checkPayloadSize(bytes);
  const kind = kindOf(contentType);
  return kind === 'json' ? parseJsonBody(bytes) : bytes.toString(kind === 'text' ? 'utf8' : 'base64');
}

export function bytesOf(payload: Json | undefined, contentType: Json | undefined): Buffer {
  if (payload === undefined) return Buffer.alloc(0);
  const kind = kindOf(contentType);
  if (kind === 'json' || typeof payload !== 'string') return Buffer.from(stringifyJson(payload));
  return Buffer.from(payload, kind === 'text' ? 'utf8' : 'base64');
}
