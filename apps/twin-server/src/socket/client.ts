import type { FastifyBaseLogger } from 'fastify';
import type { Principal } from '../access/principal.ts';
import type { LiveChannel } from '../messages/live.ts';
import type { Search } from '../search/search.ts';
import type { Twins } from '../server/twins.ts';
import type { Store } from '../store/collection.ts';
import type { Connections } from '../streams/connections.ts';
import type { ThingFeed } from '../streams/feed.ts';
import type { Peer } from './peer.ts';

/** What the server offers to every WebSocket. */
export interface Services extends Pick<Twins, 'guard' | 'things' | 'policies'> {
  readonly data: Store;
  readonly log: FastifyBaseLogger;
  readonly connections: Connections;
  readonly feed: ThingFeed;
  readonly live: LiveChannel;
  readonly search: Search;
}

/** Who is at one WebSocket. */
export interface Client {
  readonly peer: Peer;
  readonly principal: Principal;
  /** Marks what this connection causes, so that it is not told about it. */
  readonly origin: string;
}
