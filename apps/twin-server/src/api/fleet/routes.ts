import type { FastifyReply } from 'fastify';
import type { App } from '../../base/http/app.ts';
import { ThingParams } from '../../core/devices/schemas.ts';
import type { Connections } from '../../core/streams/connections.ts';
import { EventStream } from '../../core/streams/sse.ts';
import { thingNotFound } from '../../core/twins/errors.ts';
import { Feed, type FeedParts } from './feed.ts';
import type { Feeds } from './feeds.ts';
import { listThings } from './list.ts';
import { overviewFor } from './overview.ts';
import { positionsFor } from './positions.ts';
import type { RateMeter } from './rate.ts';
import {
  DeviceDetail,
  DevicePage,
  DeviceQuery,
  LiveQuery,
  Overview,
  PositionQuery,
  Positions,
} from './schemas.ts';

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
    {
      schema: {
        summary: 'List, search and sort the fleet',
        tags,
        querystring: DeviceQuery,
        response: { 200: DevicePage },
      },
    },
    async ({ principal, query }): Promise<DevicePage> => {
      const { matches, total } = await listThings(fleet, principal, query);
      return { items: matches.map((visible) => rows.row(principal, visible)), total };
    },
  );

  app.get(
    '/api/fleet/devices/:thingId',
    {
      schema: {
        summary: "A device's twin, key and link",
        tags,
        params: ThingParams,
        response: { 200: DeviceDetail },
      },
    },
    ({ principal, params: { thingId } }) => {
      const visible = fleet.find(principal, thingId);
      const detail = visible && rows.detail(principal, visible);
      if (!detail) throw thingNotFound(thingId);
      return detail;
    },
  );

  app.get(
    '/api/fleet/overview',
    { schema: { summary: 'Counts, and what needs attention', tags, response: { 200: Overview } } },
    ({ principal }) => overviewFor(parts, principal),
  );

  app.get(
    '/api/fleet/positions',
    {
      schema: {
        summary: 'The things that report a position',
        tags,
        querystring: PositionQuery,
        response: { 200: Positions },
      },
    },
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
