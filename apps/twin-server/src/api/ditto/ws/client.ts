import type { FastifyBaseLogger } from 'fastify';
import type { ChangeFeed } from '../../../core/changes/feed.ts';
import type { Principal } from '../../../core/identity/principal.ts';
import type { Search } from '../../../core/search/search.ts';
import type { Connections } from '../../../core/streams/connections.ts';
import type { Needs } from '../../../features/feature.ts';
import type { LiveChannel } from '../../../link/live/live.ts';
import type { Store } from '../../../storage/contract/collection.ts';
import type { Peer } from './peer.ts';

/** What the server offers to every WebSocket. */
export interface Services extends Needs<'things' | 'policies' | 'shares' | 'acks'> {
  readonly data: Store;
  readonly log: FastifyBaseLogger;
  readonly connections: Connections;
  readonly changes: ChangeFeed;
  readonly live: LiveChannel;
  readonly search: Search;
}

/** Who is at one WebSocket. */
export interface Client {
  readonly peer: Peer;
  readonly principal: Principal;
  /** Marks what this connection causes, so that it is not told about it. */
  readonly origin: string;
  /** The custom acknowledgements that it has declared. */
  readonly labels: readonly string[];
  /** Set if it came with a JWT. */
  readonly renewAccess: ((jwt: string) => Promise<void>) | undefined;
}
