import { LiveChannel } from '../messages/live.ts';
import { addLiveCommands } from '../messages/live-commands.ts';
import { addMessageRoutes } from '../messages/routes.ts';
import { addSearchRoutes } from '../search/routes.ts';
import { Search } from '../search/search.ts';
import { addSocketRoute } from '../socket/routes.ts';
import { Connections } from '../streams/connections.ts';
import { ThingFeed } from '../streams/feed.ts';
import { addChangeStreams } from '../streams/routes.ts';
import type { Access } from './access.ts';
import type { Core } from './core.ts';
import type { Link } from './link.ts';
import type { Twins } from './twins.ts';

export interface Streams {
  readonly search: Search;
  readonly connections: Connections;
}

/** Search, messages, server-sent events and the WebSocket. */
export function addStreams(parts: Core & Access & Twins & Link): Streams {
  const { app, data, guard, lifecycle } = parts;
  const search = new Search(data, guard);
  const connections = new Connections(parts);
  const live = new LiveChannel(parts);
  const services = { ...parts, search, connections, live, feed: new ThingFeed(data) };
  lifecycle.add({ start: () => void search.sight.warmUp().catch(lifecycle.onError) });
  parts.onAccessExpired((subject) => connections.endFor(subject));

  addChangeStreams(app, services);
  addSearchRoutes(app, services);
  addMessageRoutes(app, services);
  addLiveCommands(app, services);
  addSocketRoute(app, services);
  return { search, connections };
}
