import type { FastifyRequest } from 'fastify';
import { ApiError } from '../errors.ts';
import type { Json } from '../json/json.ts';
import { parseJson } from '../json/text.ts';

/** A route can set its own `bodyLimit`. */
export const MAX_BODY_BYTES = 1024 * 1024;
export const MAX_JSON_DEPTH = 64;

const JSON_MEDIA_TYPE = /^application\/(?:[\w.-]+\+)?json\s*(?:;|$)/i;

function nestsTooDeeply(text: string): boolean {
  let depth = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (inString) {
      if (character === '\\') index++;
      else if (character === '"') inString = false;
    } else if (character === '"') inString = true;
    else if (character === '}' || character === ']') depth--;
    else if ((character === '{' || character === '[') && ++depth > MAX_JSON_DEPTH) return true;
  }
  return false;
}

/** Parses JSON from a client: every digit is kept, nesting is limited, and a fault is a 400. */
export function parseJsonBody(body: string | Buffer): Json {
  const text = body.toString();
  if (nestsTooDeeply(text)) {
    throw new ApiError(400, 'json.invalid', `The JSON nests deeper than ${MAX_JSON_DEPTH} levels.`);
  }
  try {
    return parseJson(text);
  } catch (error) {
    // The parser's own message quotes the text, which may hold a password.
    const position = /at position \d+/.exec(String(error))?.[0];
    throw new ApiError(400, 'json.invalid', `The body is not valid JSON${position ? ` ${position}` : ''}.`);
  }
}

/** What a handler finds in `request.body`: parsed JSON, the text of a `text/*` body, or raw bytes. */
export function decodeBody(request: FastifyRequest, bytes: Buffer): unknown {
  if (request.routeOptions.config.rawBody) return bytes;
  if (bytes.length === 0) return undefined;
  const mediaType = request.headers['content-type'] ?? 'application/json';
  if (JSON_MEDIA_TYPE.test(mediaType)) return parseJsonBody(bytes);
  if (/^text\//i.test(mediaType)) return bytes.toString();
  throw new ApiError(
    415,
    'mediatype.unsupported',
    `The media type ${mediaType} is not supported here.`,
    'Send JSON with the header Content-Type: application/json.',
  );
}
