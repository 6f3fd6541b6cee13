import type { FastifyReply } from 'fastify';
import { ApiError } from '../errors.ts';

/** Aborts when the client leaves before it has its answer. Fastify's own signal aborts once a body is read. */
export function clientGone({ raw, request }: FastifyReply): AbortSignal {
  const controller = new AbortController();
  const abort = (): void => {
    if (!raw.writableFinished)
      controller.abort(new ApiError(499, 'request.abandoned', 'The client has left.'));
  };
  if (request.socket.destroyed) abort();
  else raw.once('close', abort);
  return controller.signal;
}
