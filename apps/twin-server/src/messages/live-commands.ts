import type { FastifyRequest } from 'fastify';
import type { App } from '../http/app.ts';
import { isAboutThings, parametersOf, targetOf } from '../streams/target.ts';
import { invalidHeader } from '../things/headers.ts';
import { mailboxOf } from './address.ts';
import { headersOf, relay } from './http.ts';
import type { LiveChannel } from './live.ts';
import { payloadFrom } from './payload.ts';

const ACTIONS: Record<string, string> = { GET: 'retrieve', PUT: 'modify', PATCH: 'merge', DELETE: 'delete' };

function isLive(request: FastifyRequest): boolean {
  const inQuery = request.url.includes('channel=') ? parametersOf(request).get('channel') : null;
  const channel = String(inQuery ?? request.headers.channel ?? 'twin')
    .trim()
    .toLowerCase();
  if (channel === 'twin' || channel === 'live') return channel === 'live';
  throw invalidHeader('channel', 'twin or live');
}

/** With `channel=live`, a request on a thing goes to a WebSocket client instead of to the twin. */
export function addLiveCommands(app: App, live: LiveChannel): void {
  app.addHook('preValidation', (request, reply, done) => {
    const action = ACTIONS[request.method];
    if (!isAboutThings(request) || !isLive(request) || action === undefined) return done();
    const { thingId, path } = targetOf(request);
    if (thingId === undefined || mailboxOf(path)) return done();
    const headers = headersOf(request);
    const value = Buffer.isBuffer(request.body) ? payloadFrom(request.body, 'application/json') : undefined;
    const fields = parametersOf(request).get('fields') ?? undefined;
    relay(live, reply, {
      thingId,
      channel: 'live',
      criterion: 'commands',
      action,
      path,
      value,
      fields,
      headers,
    }).catch(done);
  });
}
