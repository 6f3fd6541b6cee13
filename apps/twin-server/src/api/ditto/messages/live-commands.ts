import type { FastifyReply, FastifyRequest } from 'fastify';
import { ApiError } from '../../../base/errors.ts';
import type { App } from '../../../base/http/app.ts';
import { invalidHeader } from '../../../core/entities/headers.ts';
import { mailboxOf } from '../../../core/signals/address.ts';
import { checkCondition, conditionOf } from '../../../core/twins/conditions.ts';
import { Guard } from '../../../core/twins/guard.ts';
import { findThing } from '../../../core/twins/record.ts';
import { thingResource } from '../../../core/twins/resources.ts';
import type { LiveChannel } from '../../../link/live/live.ts';
import type { Reader, Store } from '../../../storage/contract/collection.ts';
import { jsonOf, partsOf } from '../http/request.ts';
import { isAboutThings, parametersOf, targetOf } from '../http/target.ts';
import { headersOf, relay } from './http.ts';

const ACTIONS: Record<string, string> = { GET: 'retrieve', PUT: 'modify', PATCH: 'merge', DELETE: 'delete' };
const CONDITION = 'live-channel-condition';
const STRATEGY = 'live-channel-timeout-strategy';

interface Parts {
  readonly data: Store;
  readonly live: LiveChannel;
}

/** A cheap test, since every request meets it. */
function mentionsChannel({ url, headers }: FastifyRequest): boolean {
  return url.includes('channel') || headers.channel !== undefined || headers[CONDITION] !== undefined;
}

function setting(request: FastifyRequest, name: string): string | undefined {
  return parametersOf(request).get(name) ?? request.headers[name]?.toString();
}

function choice(request: FastifyRequest, name: string, usual: string, other: string): string {
  const chosen = setting(request, name)?.trim().toLowerCase() ?? usual;
  if (chosen === usual || chosen === other) return chosen;
  throw invalidHeader(name, `${usual} or ${other}`);
}

/** With `channel=live`, a request on a thing goes to a WebSocket client instead of to the twin. */
export function addLiveCommands(app: App, { data, live }: Parts): void {
  /** A read may leave the choice of channel to a condition on the twin. */
  function conditionHolds(
    reader: Reader,
    { request }: FastifyReply,
    thingId: string,
    condition: string,
  ): boolean {
    const guard = new Guard(reader);
    const record = findThing(reader, thingId);
    if (!guard.sees(request.principal, record)) return false;
    const filter = conditionOf({ condition }, guard.rights(request.principal, record).readThing);
    try {
      checkCondition(filter, record);
      return true;
    } catch (error) {
      if (error instanceof ApiError && error.status === 412) return false;
      throw error;
    }
  }

  /** False leaves the request to the twin. */
  async function answerLive(request: FastifyRequest, reply: FastifyReply): Promise<boolean> {
    let isLive = choice(request, 'channel', 'twin', 'live') === 'live';
    const action = ACTIONS[request.method];
    const { thingId, path } = targetOf(request);
    if (thingId === undefined || action === undefined || mailboxOf(path)) return false;
    const isRead = action === 'retrieve';
    const fallsBack = choice(request, STRATEGY, 'fail', 'use-twin') === 'use-twin' && isRead;
    const condition = setting(request, CONDITION);
    if (condition !== undefined && isRead) {
      const holds = await data.read((reader) => conditionHolds(reader, reply, thingId, condition));
      reply.header(`${CONDITION}-matched`, String(holds));
      isLive ||= holds;
    }
    reply.header('channel', isLive ? 'live' : 'twin');
    if (!isLive) return false;

    thingResource(path, request.method);
    const value = action === 'modify' || action === 'merge' ? jsonOf(request) : undefined;
    const command = {
      thingId,
      action,
      path,
      value,
      fields: partsOf(request).fields,
      headers: headersOf(request),
    };
    try {
      await relay(live, reply, { channel: 'live', criterion: 'commands', ...command });
      return true;
    } catch (error) {
      if (!fallsBack || !(error instanceof ApiError) || error.status !== 408) throw error;
      reply.header('channel', 'twin');
      return false;
    }
  }

  app.addHook('preValidation', (request, reply, done) => {
    if (!mentionsChannel(request) || !isAboutThings(request)) return done();
    answerLive(request, reply).then((answered) => answered || done(), done);
  });
}
