import { isUtf8 } from 'node:buffer';
import type { FastifyRequest } from 'fastify';
import { ApiError } from '../errors.ts';
import type { Json } from '../json/json.ts';
import { isWellFormed } from '../json/keys.ts';
import { parseJson } from '../json/text.ts';

/** A route can set its own `bodyLimit`. */
export const MAX_BODY_BYTES = 1024 * 1024;
export const MAX_JSON_DEPTH = 64;

const JSON_MEDIA_TYPE = /^application\/(?:[\w.-]+\+)?json\s*(?:;|$)/i;
const SURROGATE_ESCAPE = /\\ud[89a-f]/i;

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

function textOf(body: string | Buffer): string {
  if (typeof body === 'string' || isUtf8(body)) return body.toString();
  throw new ApiError(400, 'json.invalid', 'The body is not valid UTF-8.');
}

/** Parses JSON from a client: every digit is kept, nesting is limited, and a fault is a 400. */
export function parseJsonBody(body: string | Buffer): Json {
  const text = textOf(body);
  if (nestsTooDeeply(text)) {
    throw new ApiError(400, 'json.invalid', `The JSON nests deeper than ${MAX_JSON_DEPTH} levels.`);
  }
  let json: Json;
  try {
    json = parseJson(text);
  } catch (error) {
    // The parser's own message quotes the text, which may hold a password.
    const position = /at position \d+/.exec(String(error))?.[0];
    throw new ApiError(400, 'json.invalid', `The body is not valid JSON${position ? ` ${position}` : ''}.`);
  }
  if (!SURROGATE_ESCAPE.test(text) || isWellFormed(json)) return json;
  throw new ApiError(
    400,
    'json.invalid',
    'The JSON holds half of a character: an escape from \\ud800 to \\udfff without its partner.',
    'This happens when text is cut in the middle of an emoji.',
  );
}

/** What a handler finds in `request.body`: parsed JSON, the text of a `text/*` body, or raw bytes. */
export function decodeBody(request: FastifyRequest, bytes: Buffer): unknown {
  if (request.routeOptions.config.rawBody) return bytes;
  if (bytes.length === 0) return undefined;
  const mediaType = request.headers['content-type'] ?? 'application/json';
  if (JSON_MEDIA_TYPE.test(mediaType)) return parseJsonBody(bytes);
  if (/^text\//i.test(mediaType)) return textOf(bytes);
  throw new ApiError(
    415,
    'mediatype.unsupported',
    `The media type ${mediaType} is not supported here.`,
    'Send JSON with the header Content-Type: application/json.',
  );
}
