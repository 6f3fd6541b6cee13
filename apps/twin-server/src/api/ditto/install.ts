import type { Needs } from '../../features/feature.ts';
import { addCloudEventRoute } from './cloudevents/routes.ts';
import { addPolicyRoutes } from './http/policy-routes.ts';
import { addThingRoutes } from './http/thing-routes.ts';
import { addLiveCommands } from './messages/live-commands.ts';
import { addMessageRoutes } from './messages/routes.ts';
import { addSearchRoutes } from './search/routes.ts';
import { addChangeStreams } from './sse/routes.ts';
import { addSocketRoute } from './ws/routes.ts';

/** Eclipse Ditto's API, over HTTP, server-sent events and WebSocket. */
export function install(
  needs: Needs<
    | 'app'
    | 'log'
    | 'data'
    | 'things'
    | 'policies'
    | 'changes'
    | 'search'
    | 'live'
    | 'connections'
    | 'shares'
    | 'acks'
  >,
): void {
  const { app, data, things, policies } = needs;
  addThingRoutes(app, things, needs.acks);
  addPolicyRoutes(app, data, policies);
  addChangeStreams(app, needs);
  addSearchRoutes(app, needs);
  addMessageRoutes(app, needs);
  addLiveCommands(app, needs);
  addSocketRoute(app, needs);
  addCloudEventRoute(app, needs);
}
