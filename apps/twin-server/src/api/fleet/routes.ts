import type { FastifyReply } from 'fastify';
import type { App } from '../../base/http/app.ts';
import { clientGone } from '../../base/http/client-gone.ts';
import { ThingParams } from '../../core/devices/schemas.ts';
import type { Connections } from '../../core/streams/connections.ts';
import { EventStream } from '../../core/streams/sse.ts';
import { thingNotFound } from '../../core/twins/errors.ts';
import { Feed, type FeedParts } from './feed.ts';
import type { FleetSize } from './fleet-size.ts';
import { listThings } from './list.ts';
import type { Listings } from './listings.ts';
import type { Overviews } from './overview.ts';
import { positionsFor } from './positions.ts';
import {
  DeviceDetail,
  DevicePage,
  DeviceQuery,
  LiveQuery,
  Overview,
  OverviewQuery,
  PositionQuery,
  Positions,
} from './schemas.ts';

const tags = ['Fleet'];
const HEARTBEAT = ':\n\n';

interface Parts extends FeedParts {
  readonly listings: Listings;
  readonly fleetSize: FleetSize;
  readonly overviews: Overviews;
  readonly feeds: Set<Feed>;
  readonly connections: Connections;
}

export function addFleetRoutes(app: App, parts: Parts): void {
  const { data, fleet, rows, overviews, feeds, connections } = parts;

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
    async ({ principal, query }, reply): Promise<DevicePage> => {
      const { thingIds, ...counted } = await listThings(parts, principal, query, clientGone(reply));
      // Looked up again, because a policy may have changed while the walk let others in.
      const items = await data.read((reader) =>
        thingIds.flatMap((thingId) => {
          const visible = fleet.find(reader, principal, thingId);
          return visible ? rows.row(reader, principal, visible) : [];
        }),
      );
      return { items, ...counted };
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
    ({ principal, params: { thingId } }) =>
      data.read((reader) => {
        const visible = fleet.find(reader, principal, thingId);
        const detail = visible && rows.detail(reader, principal, visible);
        if (!detail) throw thingNotFound(thingId);
        return detail;
      }),
  );

  app.get(
    '/api/fleet/overview',
    {
      schema: {
        summary: 'Counts, and what needs attention',
        tags,
        querystring: OverviewQuery,
        response: { 200: Overview },
      },
    },
    ({ principal, query }, reply) => overviews.of(principal, query.site, clientGone(reply)),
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
    ({ principal, query }, reply) => positionsFor(parts, principal, query, clientGone(reply)),
  );

  const summary = 'Follow some rows, a device, events and alerts as server-sent events';
  const follow = (query: LiveQuery, reply: FastifyReply): void => {
    const stream = new EventStream(connections, reply, HEARTBEAT);
    const feed = new Feed(parts, reply.request.principal, query, stream);
    feeds.add(feed);
    stream.onClose(() => feeds.delete(feed));
    feed.flush().catch((err) => reply.log.error({ err }, 'A live feed failed'));
  };
  app.get('/api/fleet/live', { schema: { summary, tags, querystring: LiveQuery } }, ({ query }, reply) =>
    follow(query, reply),
  );
  app.post('/api/fleet/live', { schema: { summary, tags, body: LiveQuery } }, ({ body }, reply) =>
    follow(body, reply),
  );
}
