import type { IncomingHttpHeaders } from 'node:http';
import { ApiError } from '../../../base/errors.ts';
import { parseJsonBody } from '../../../base/http/body.ts';
import { isObject, type Json } from '../../../base/json/json.ts';
import { quote } from '../../../base/json/keys.ts';

const STRUCTURED = 'application/cloudevents+json';
const DATA_TYPES = ['application/json', 'application/vnd.eclipse.ditto+json'];
const VERSIONS = ['1.0', '0.3'];

/** A CloudEvent in either mode of its HTTP binding. */
interface CloudEvent {
  attribute(name: string): unknown;
  readonly contentType: unknown;
  /** Bytes that have yet to be parsed, or JSON. */
  readonly data: Buffer | Json | undefined;
}

/** The data of the CloudEvent in a request, once its attributes have been checked. */
export function dataOf(headers: IncomingHttpHeaders, body: Buffer): Json {
  const mediaType = mediaTypeOf(headers['content-type']);
  if (mediaType.startsWith('application/cloudevents') && mediaType !== STRUCTURED)
    throw unsupported(`Send one event at a time, in binary mode or as ${STRUCTURED}.`);
  const { attribute, contentType, data } =
    mediaType === STRUCTURED ? structured(body) : binary(headers, body);

  for (const name of ['specversion', 'id', 'source', 'type']) {
    const value = attribute(name);
    if (typeof value !== 'string' || value === '') throw unparsable(`It lacks the attribute ${name}.`);
  }
  if (!VERSIONS.includes(String(attribute('specversion'))))
    throw unparsable(`Its specversion must be ${VERSIONS.join(' or ')}.`);
  if (data === undefined || data === null || (Buffer.isBuffer(data) && data.length === 0))
    throw new ApiError(400, 'cloudevent.payload.missing', 'The CloudEvent has no data.');
  if (!DATA_TYPES.includes(mediaTypeOf(contentType)))
    throw unsupported(`The data of a CloudEvent must be ${DATA_TYPES.join(' or ')}.`);
  const schema = attribute('dataschema') ?? attribute('schemaurl') ?? 'ditto:';
  if (typeof schema !== 'string' || !schema.startsWith('ditto:')) {
    const given = typeof schema === 'string' ? ` ${quote(schema)}` : '';
    throw new ApiError(
      400,
      'cloudevent.dataschema.unsupported',
      `The dataschema${given} must start with ditto:.`,
    );
  }
  return Buffer.isBuffer(data) ? parseJsonBody(data) : data;
}

function binary(headers: IncomingHttpHeaders, body: Buffer): CloudEvent {
  return { attribute: (name) => headers[`ce-${name}`], contentType: headers['content-type'], data: body };
}

function structured(body: Buffer): CloudEvent {
  const event = parseJsonBody(body);
  if (!isObject(event)) throw unparsable('It must be a JSON object.');
  const { datacontenttype, data, data_base64: encoded } = event;
  if (typeof encoded === 'string' && data !== undefined)
    throw unparsable('It has both data and data_base64.');
  return {
    attribute: (name) => event[name],
    contentType: datacontenttype ?? 'application/json',
    data: typeof encoded === 'string' ? Buffer.from(encoded, 'base64') : data,
  };
}

function mediaTypeOf(contentType: unknown): string {
  return typeof contentType === 'string' ? contentType.replace(/;.*/s, '').trim().toLowerCase() : '';
}

function unparsable(cause: string): ApiError {
  return new ApiError(400, 'cloudevent.unparsable', `This is not a CloudEvent. ${cause}`);
}

function unsupported(message: string): ApiError {
  return new ApiError(415, 'mediatype.unsupported', message);
}
