import type { FastifyReply } from 'fastify';
import { ThingParams } from '../devices/schemas.ts';
import type { App } from '../http/app.ts';
import type { Connections } from '../streams/connections.ts';
import { EventStream } from '../streams/sse.ts';
import { thingNotFound } from '../things/errors.ts';
import { Feed, type FeedParts } from './feed.ts';
import type { Feeds } from './feeds.ts';
import { listMembers } from './list.ts';
import { overviewFor } from './overview.ts';
import { positionsFor } from './positions.ts';
import type { RateMeter } from './rate.ts';
import { type DevicePage, DeviceQuery, LiveQuery, PositionQuery } from './schemas.ts';

const tags = ['Fleet'];
const HEARTBEAT = ':\n\n';

interface Parts extends FeedParts {
  readonly rate: RateMeter;
  readonly feeds: Feeds;
  readonly connections: Connections;
}

export function addFleetRoutes(app: App, parts: Parts): void {
  const { fleet, rows, feeds, connections } = parts;

  app.get(
    '/api/fleet/devices',
    { schema: { summary: 'List, search and sort the fleet', tags, querystring: DeviceQuery } },
    async ({ principal, query }): Promise<DevicePage> => {
      const { members, total } = await listMembers(fleet, principal, query);
      return { items: members.map((member) => rows.row(principal, member)), total };
    },
  );

  app.get(
    '/api/fleet/devices/:thingId',
    { schema: { summary: "A device's twin, key and link", tags, params: ThingParams } },
    ({ principal, params: { thingId } }) => {
      const member = fleet.member(principal, thingId);
      const detail = member && rows.detail(principal, member);
      if (!detail) throw thingNotFound(thingId);
      return detail;
    },
  );

  app.get(
    '/api/fleet/overview',
    { schema: { summary: 'Counts, and what needs attention', tags } },
    ({ principal }) => overviewFor(parts, principal),
  );

  app.get(
    '/api/fleet/positions',
    { schema: { summary: 'The things that report a position', tags, querystring: PositionQuery } },
    ({ principal, query }) => positionsFor(fleet, principal, query),
  );

  const summary = 'Follow some rows, a device, events and alerts as server-sent events';
  const follow = (query: LiveQuery, reply: FastifyReply): void => {
    const stream = new EventStream(connections, reply, HEARTBEAT);
    stream.onClose(feeds.add(new Feed(parts, reply.request.principal, query, stream)));
  };
  app.get('/api/fleet/live', { schema: { summary, tags, querystring: LiveQuery } }, ({ query }, reply) =>
    follow(query, reply),
  );
  app.post('/api/fleet/live', { schema: { summary, tags, body: LiveQuery } }, ({ body }, reply) =>
    follow(body, reply),
  );
}
