import { Readable } from 'node:stream';
import type { FastifyRequest } from 'fastify';
import { Counter } from 'prom-client';
import { ApiError } from '../../base/errors.ts';
import type { Needs } from '../../features/feature.ts';
import { Transfers } from './transfers.ts';

/** Smaller bodies fit in the system's socket buffers. */
const COUNTED_FROM_BYTES = 16 * 1024;
/** What an answer that is produced as it is read holds at one time. */
const STREAM_BYTES = 512 * 1024;
/** Parsing and copying happen outside the time that is measured, at about this speed. */
const BYTES_PER_MS = 100_000;
const STALLED_MS = 60_000;

function uploadBytes({ headers, routeOptions }: FastifyRequest): number {
  const stated = Number(headers['content-length'] ?? (headers['transfer-encoding'] ? Infinity : 0));
  return stated === 0 ? 0 : Math.min(stated, routeOptions.bodyLimit);
}

function answerBytes(payload: unknown): number {
  if (typeof payload === 'string' || payload instanceof Uint8Array) return payload.length;
  return payload instanceof Readable ? STREAM_BYTES : 0;
}

/** Holds each user to a rate, a share of the server's time, and an amount of memory for transfers. */
export function install(needs: Needs<'app' | 'settings' | 'lifecycle' | 'metrics' | 'shares'>): void {
  const { app, settings, lifecycle, metrics, shares } = needs;
  const transfers = new Transfers(settings.userBuffer * 2 ** 20);
  const limited = new Counter({
    name: 'twinseal_requests_limited_total',
    help: 'Requests that were made to wait, or refused, for their user being over a limit.',
    labelNames: ['outcome'],
    registers: [metrics],
  });
  const refusal = (message: string, remedy: string, waitMs: number): ApiError => {
    limited.inc({ outcome: 'refused' });
    const seconds = String(Math.ceil(waitMs / 1000));
    return new ApiError(429, 'too.many.requests', message, remedy).withHeader('retry-after', seconds);
  };
  const tooFast = (waitMs: number): ApiError =>
    refusal(
      'You are asking for more than your share of the server.',
      'Slow down, or ask an admin to raise --user-rate or --user-share.',
      waitMs,
    );
  const tooMuchHeld = (): ApiError =>
    refusal(
      'Your unread answers and unfinished uploads take up all your room.',
      'Read them or close their connections, or ask an admin to raise --user-buffer.',
      1000,
    );
  lifecycle.every(1000, () => transfers.sweep());

  app.addHook('onRequest', (request, reply, done) => {
    if (!request.visitor) return done();
    const { subject } = request.principal;
    const refusedForMs = shares.refusedForMs(subject);
    if (refusedForMs > 0) return done(tooFast(refusedForMs));
    const bytes = uploadBytes(request);
    if (!transfers.hasRoom(subject)) return done(tooMuchHeld());
    if (bytes >= COUNTED_FROM_BYTES) {
      transfers.hold(subject, reply, bytes);
      shares.charge(subject, Math.min(bytes, 2 ** 20) / BYTES_PER_MS);
    }
    const waitMs = shares.book(subject);
    if (waitMs === 0) return shares.start(subject, done);
    limited.inc({ outcome: 'delayed' });
    setTimeout(() => request.socket.destroyed || shares.start(subject, done), waitMs);
  });

  app.addHook('preValidation', (request, _reply, done) => {
    if (request.visitor) shares.begin(request.principal.subject);
    done();
  });

  app.addHook('onSend', (request, reply, payload, done) => {
    const bytes = answerBytes(payload);
    if (bytes < COUNTED_FROM_BYTES || !request.visitor) return done();
    const { subject } = request.principal;
    // The answer to a write has to go out, since the write is done.
    if (request.method === 'GET' && !transfers.hasRoom(subject)) {
      if (payload instanceof Readable) payload.destroy();
      for (const name of ['etag', 'content-disposition', 'content-length']) reply.removeHeader(name);
      return done(tooMuchHeld());
    }
    transfers.hold(subject, reply, bytes);
    shares.charge(subject, bytes / BYTES_PER_MS);
    reply.raw.setTimeout(STALLED_MS, () => request.socket.destroy());
    done();
  });
}
