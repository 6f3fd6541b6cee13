import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { ApiError } from '../errors.ts';
import { stringifyJson } from '../json/text.ts';

function toApiError(error: FastifyError | ApiError, request: FastifyRequest): ApiError {
  if (error instanceof ApiError) return error;
  const status = error.statusCode ?? 500;
  if (status === 413) {
    const limit = request.routeOptions.bodyLimit;
    return new ApiError(413, 'request.toolarge', `The body is larger than the limit of ${limit} bytes.`);
  }
  if (status === 415) return new ApiError(415, 'mediatype.unsupported', error.message);
  if (status < 500) return new ApiError(status, 'request.invalid', error.message);
  // The route's pattern rather than the URL, which holds users' data.
  request.log.error(
    { err: error, method: request.method, route: request.routeOptions.url },
    'Request failed',
  );
  return new ApiError(500, 'internalerror', 'The server failed to answer.', 'Its log gives the cause.');
}

/** Every failure leaves through here, in the shape of Ditto's errors. */
export function sendError(
  error: FastifyError | ApiError,
  request: FastifyRequest,
  reply: FastifyReply,
): void {
  const refusal = toApiError(error, request);
  if (refusal.status === 401) {
    // A Basic challenge would make a browser cover the dashboard with its own password dialog.
    const scheme = request.headers['user-agent']?.startsWith('Mozilla/') ? 'Bearer' : 'Basic';
    reply.header('www-authenticate', `${scheme} realm="Twinseal"`);
  }
  // Node's HTTP server has let go of a socket that asked for an upgrade, and would never close it.
  if (request.headers.upgrade?.toLowerCase() === 'websocket')
    reply.raw.once('finish', () => request.socket.destroySoon());
  reply.code(refusal.status).headers(refusal.headers).type('application/json').send(stringifyJson(refusal));
}

export function sendNotFound(request: FastifyRequest, reply: FastifyReply): void {
  const message = `There is no ${request.method} route at this path.`;
  reply.header('cache-control', 'no-store');
  sendError(
    new ApiError(404, 'route.notfound', message, 'The API is described at /api/docs.'),
    request,
    reply,
  );
}
