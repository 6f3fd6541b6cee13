import { createHash } from 'node:crypto';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { ApiError } from '../../base/errors.ts';
import { stringifyJson } from '../../base/json/text.ts';
import type { Needs } from '../../features/feature.ts';
import { type Answer, IdempotencyKeys, type KeyedRequest, type Use } from './keys.ts';

export { collections } from './keys.ts';

const KEPT_MS = 24 * 3_600_000;
const SWEEP_MS = 3_600_000;
const MAX_ANSWER_BYTES = 8192;
const KEPT_HEADERS = ['content-type', 'content-disposition', 'etag', 'location'];
const ACTING_METHODS = new Set(['POST', 'PUT', 'PATCH', 'DELETE']);

function keyedRequestOf({ method, url, body, visitor }: FastifyRequest, key: unknown): KeyedRequest {
  if (typeof key !== 'string' || !/^[!-~]{1,255}$/.test(key)) {
    const rule = 'An Idempotency-Key has 1 to 255 visible ASCII characters.';
    throw new ApiError(400, 'idempotency:key.invalid', rule, 'A random UUID makes a good one.');
  }
  const content = Buffer.isBuffer(body) ? body : stringifyJson(body ?? null);
  const fingerprint = createHash('sha256').update(`${method} ${url}\n`).update(content).digest('base64url');
  return { account: visitor.user.id, key, fingerprint };
}

/** Undefined for a refusal, which has changed nothing. A timeout or a server's fault may have. */
function answerOf(reply: FastifyReply, payload: unknown): Answer | undefined {
  const status = reply.statusCode;
  if (status >= 400 && status < 500 && status !== 408) return undefined;
  const names = KEPT_HEADERS.filter((name) => reply.hasHeader(name));
  const headers = Object.fromEntries(names.map((name) => [name, String(reply.getHeader(name))]));
  const content = payload ?? '';
  const isWhole = typeof content === 'string' || Buffer.isBuffer(content);
  const fits = isWhole && Buffer.byteLength(content) <= MAX_ANSWER_BYTES;
  return { status, headers, body: fits ? Buffer.from(content).toString('base64') : null };
}

function answerAgain(reply: FastifyReply, request: KeyedRequest, { fingerprint, answer }: Use): void {
  if (fingerprint !== request.fingerprint) {
    throw new ApiError(422, 'idempotency:key.reused', 'This Idempotency-Key came with another request.');
  }
  if (!answer) {
    throw new ApiError(
      409,
      'idempotency:outcome.unknown',
      'This was asked for before, and it is still running or the server stopped midway.',
      'Look whether it took effect before you ask anew.',
    );
  }
  if (answer.body === null) {
    const message = `This was done before (status ${answer.status}), and its answer was too large to keep.`;
    throw new ApiError(409, 'idempotency:answer.toolarge', message);
  }
  reply.code(answer.status).headers({ ...answer.headers, 'idempotent-replayed': 'true' });
  reply.send(answer.body === '' ? undefined : Buffer.from(answer.body, 'base64'));
}

/** A request with an `Idempotency-Key` runs at most once, and a repeat gets the first answer. */
export function install(
  needs: Needs<'app' | 'data' | 'secrets' | 'retention' | 'lifecycle' | 'cluster'>,
): void {
  const { app, data, secrets, retention, lifecycle, cluster } = needs;
  const keys = new IdempotencyKeys(data, secrets);
  const claimed = new WeakMap<FastifyRequest, KeyedRequest>();

  // Both hooks take callbacks, so that a request without a key waits for no promise.
  app.addHook('preHandler', (request, reply, done) => {
    const key = request.headers['idempotency-key'];
    if (key === undefined || !ACTING_METHODS.has(request.method) || !request.visitor) return done();
    const keyed = keyedRequestOf(request, key);
    keys
      .claim(keyed)
      .then((earlier) => {
        if (earlier) return answerAgain(reply, keyed, earlier);
        claimed.set(request, keyed);
        done();
      })
      .catch(done);
  });

  app.addHook('onSend', (request, reply, payload, done) => {
    const keyed = claimed.get(request);
    if (!keyed) return done();
    claimed.delete(request);
    // The work is done, so its answer goes out even if it cannot be kept.
    void keys
      .settle(keyed, answerOf(reply, payload))
      .catch(lifecycle.onError)
      .then(() => done());
  });

  lifecycle.every(SWEEP_MS, async () => {
    if (!cluster.leads) return;
    const horizon = retention.horizon(KEPT_MS);
    retention.removed('idempotency keys', await keys.forgetBefore(horizon), horizon);
  });
}
