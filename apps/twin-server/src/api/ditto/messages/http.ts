import type { FastifyReply, FastifyRequest } from 'fastify';
import type { JsonObject } from '../../../base/json/json.ts';
import type { Signal } from '../../../core/signals/signal.ts';
import { COMMAND_ID_HEADER } from '../../../link/live/devices.ts';
import { passedOn, readHeaders, textOf } from '../../../link/live/headers.ts';
import type { LiveChannel } from '../../../link/live/live.ts';
import { bytesOf } from '../../../link/live/payload.ts';
import { sendAcks, whileAsking } from '../http/acks.ts';
import { partsOf } from '../http/request.ts';

/** The answer comes from another client, who must not set cookies or steer a proxy. */
const REPLY_HEADERS = ['content-type', 'correlation-id', 'etag', COMMAND_ID_HEADER];

export function headersOf(request: FastifyRequest): JsonObject {
  const headers = Object.entries(passedOn(partsOf(request).headers));
  return readHeaders(Object.fromEntries(headers.map(([name, value]) => [name, String(value)])));
}

/** Sends a signal on the live channel, and makes its answer the HTTP response. */
export async function relay(live: LiveChannel, reply: FastifyReply, signal: Signal): Promise<FastifyReply> {
  const { principal } = reply.request;
  const { status, headers, value, acks, unanswered } = await whileAsking(reply, (gone) =>
    live.send({ principal, gone }, signal),
  );

  for (const name of REPLY_HEADERS) {
    const text = textOf(headers[name] ?? (name === 'correlation-id' ? signal.headers[name] : undefined));
    if (text !== undefined && /^[\x20-\x7e]+$/.test(text)) reply.header(name, text);
  }
  if (acks) return sendAcks(reply.removeHeader('content-type'), acks, !unanswered);
  reply.code(status);
  if (value === undefined || status === 204) return reply.removeHeader('content-type').send();
  if (!reply.hasHeader('content-type')) reply.type('application/json');
  return reply.send(bytesOf(value, headers['content-type']));
}
