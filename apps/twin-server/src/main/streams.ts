import { addLiveCommands } from '../api/ditto/messages/live-commands.ts';
import { addMessageRoutes } from '../api/ditto/messages/routes.ts';
import { addSearchRoutes } from '../api/ditto/search/routes.ts';
import { addChangeStreams } from '../api/ditto/sse/routes.ts';
import { addSocketRoute } from '../api/ditto/ws/routes.ts';
import { Search } from '../core/search/search.ts';
import { ThingFeed } from '../core/signals/feed.ts';
import { Connections } from '../core/streams/connections.ts';
import { LiveChannel } from '../link/live/live.ts';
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
  lifecycle.add({ start: () => void search.visibility.warmUp().catch(lifecycle.onError) });
  parts.onAccessExpired((subject) => connections.endFor(subject));

  addChangeStreams(app, services);
  addSearchRoutes(app, services);
  addMessageRoutes(app, services);
  addLiveCommands(app, services);
  addSocketRoute(app, services);
  return { search, connections };
}
