import type { FastifyRequest } from 'fastify';
import { ApiError } from '../../../base/errors.ts';
import { parseJsonBody } from '../../../base/http/body.ts';
import type { Json } from '../../../base/json/json.ts';
import { invalidJson, quote } from '../../../base/json/keys.ts';
import type { Headers } from '../../../core/entities/command.ts';

const PARAMETERS_AS_HEADERS = [
  'allow-policy-lockout',
  'at-historical-revision',
  'at-historical-timestamp',
  'condition',
  'correlation-id',
  'policy-view',
  'requested-acks',
  'response-required',
  'timeout',
];
const STRING_OR_HUGE_INTEGER = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+])(\d{21,})(?![\d.eE])/g;

export interface RequestParts {
  /** The decoded segments of the path after `/api/2/things` or `/api/2/policies`. */
  readonly segments: string[];
  readonly parameters: URLSearchParams | undefined;
  readonly headers: Headers;
  readonly fields: string | undefined;
}

export function partsOf(request: FastifyRequest): RequestParts {
  const [path = '', query] = splitUrl(request.url);
  const raw = segmentsOf(path).slice(4);
  const segments = path.includes('%') ? raw.map(decodeURIComponent) : raw;
  if (segments.at(-1) === '') segments.pop();
  // Node gives every header as one string but set-cookie, which no request has a use for.
  let headers = request.headers as Headers;
  if (query === undefined) return { segments, parameters: undefined, headers, fields: undefined };

  const parameters = new URLSearchParams(query);
  for (const name of PARAMETERS_AS_HEADERS) {
    const value = parameters.get(name);
    if (value === null) continue;
    if ((headers[name] ?? value) !== value) {
      throw new ApiError(
        400,
        'gateway:duplicate.header.field',
        `${name} is both a header and a parameter, and they differ.`,
      );
    }
    headers = { ...headers, [name]: value };
  }
  return {
    segments,
    parameters,
    headers,
    fields: parameters.has('fields') ? parameters.getAll('fields').join(',') : undefined,
  };
}

/** `split`, which V8 runs several times slower. */
function segmentsOf(path: string): string[] {
  const segments: string[] = [];
  let start = 0;
  for (let end = path.indexOf('/'); end >= 0; start = end + 1, end = path.indexOf('/', start))
    segments.push(path.slice(start, end));
  segments.push(path.slice(start));
  return segments;
}

export function splitUrl(url: string): [path: string, query?: string] {
  const mark = url.indexOf('?');
  return mark < 0 ? [url] : [url.slice(0, mark), url.slice(mark + 1)];
}

/** The JSON in a raw body, or undefined if it is empty. */
export function jsonOf({ method, headers, body }: FastifyRequest): Json | undefined {
  const expected = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
  const given = headers['content-type'];
  const mediaType = given === expected ? given : given?.split(';', 1)[0]?.trim().toLowerCase();
  const alsoPasses =
    mediaType === undefined
      ? method === 'PUT'
      : mediaType === 'application/octet-stream' && method !== 'PATCH';
  if (mediaType !== expected && !alsoPasses) {
    throw new ApiError(
      415,
      'mediatype.unsupported',
      `${method} takes the content type ${expected}${mediaType ? `, not ${quote(mediaType)}` : ''}.`,
    );
  }
  if (!Buffer.isBuffer(body) || body.length === 0) return undefined;
  const value = parseJsonBody(body);
  if (body.length > 20 && losesDigits(body.toString()))
    throw invalidJson('An integer does not fit in 64 bits.');
  return value;
}

/** The parser rounds an integer of over 20 digits. That is no loss only if it is a float as answers write it. */
function losesDigits(text: string): boolean {
  if (!/\d{21}/.test(text)) return false;
  return [...text.matchAll(STRING_OR_HUGE_INTEGER)].some(
    ([, integer]) => integer && String(Number(integer)) !== integer,
  );
}
