import type { FastifyRequest } from 'fastify';
import { Counter, Gauge } from 'prom-client';
import { ApiError } from '../../base/errors.ts';
import type { Foundation } from '../../storage/foundation.ts';
import type { Principal } from '../identity/principal.ts';

/** What may wait for one reader, and for all together. Past that, the slowest are cut off. */
export const MAX_BACKLOG_BYTES = 8 * 1024 * 1024;
const MAX_TOTAL_BACKLOG_BYTES = 64 * 1024 * 1024;
export const MAX_CONNECTIONS_PER_USER = 1_000;
const TICK_MS = 1_000;

export type EndReason = 'access-ended' | 'shutdown';

/** An event stream or a WebSocket. */
export interface Connection {
  /** Bytes that the reader has not taken yet. */
  readonly backlog: number;
  /** The things that it follows, if it names them. */
  readonly thingIds?: readonly string[];
  /** Set while it listens for what is told of the user's access itself. */
  readonly outlastsAccess?: boolean;
  /** Called once a second, for heartbeats. */
  tick(): void;
  /** Says goodbye properly. */
  end(reason: EndReason): void;
  /** Drops the connection and whatever waits for it. */
  destroy(): void;
}

/** Every long-lived connection of this server, under one set of limits and one timer. */
export class Connections {
  readonly #open = new Map<Connection, Principal>();
  readonly #perUser = new Map<string, number>();
  readonly #cutOffs: Counter;

  constructor({ lifecycle, metrics }: Pick<Foundation, 'lifecycle' | 'metrics'>) {
    const open = this.#open;
    new Gauge({
      name: 'twinseal_streams_open',
      help: 'Open event streams and WebSockets.',
      registers: [metrics],
      collect() {
        this.set(open.size);
      },
    });
    this.#cutOffs = new Counter({
      name: 'twinseal_streams_cut_off_total',
      help: 'Readers dropped for falling behind.',
      registers: [metrics],
    });
    lifecycle.every(TICK_MS, () => this.#tick());
  }

  endAll(): void {
    for (const connection of this.#open.keys()) connection.end('shutdown');
  }

  checkRoom({ principal }: FastifyRequest): void {
    if ((this.#perUser.get(principal.name) ?? 0) < MAX_CONNECTIONS_PER_USER) return;
    throw new ApiError(
      429,
      'too.many.requests',
      `A user may hold at most ${MAX_CONNECTIONS_PER_USER} open streams on one server.`,
      'One stream can follow many things: use the parameters ids or namespaces.',
    );
  }

  /** Returns what to call, once, when the connection has closed. */
  add(request: FastifyRequest, connection: Connection): () => void {
    const { name } = request.principal;
    this.#open.set(connection, request.principal);
    this.#count(name, 1);
    const stopListening = request.onAccessEnd(() => connection.end('access-ended'));
    return () => {
      this.#open.delete(connection);
      this.#count(name, -1);
      stopListening();
    };
  }

  /**
   * Ends the connections of a user whose time-limited access is over, if it was all that they follow. Anyone
   * can name anyone in a policy of their own, and must not cut off what that user follows elsewhere.
   */
  async endFor(
    subject: string,
    seesNone: (user: Principal, thingIds?: readonly string[]) => Promise<boolean>,
  ): Promise<void> {
    const theirs = [...this.#open].filter(([, user]) => user.subject === subject);
    const user = theirs[0]?.[1];
    const hasStandingAccess = user?.role === 'admin' || user?.subjects.includes(`role:${user.role}`);
    if (user === undefined || hasStandingAccess) return;
    const seesNothing = await seesNone(user);
    for (const [connection] of theirs) {
      const { thingIds = [] } = connection;
      const isOver = seesNothing || (thingIds.length > 0 && (await seesNone(user, thingIds)));
      if (isOver && !connection.outlastsAccess && this.#open.has(connection)) connection.end('access-ended');
    }
  }

  cutOff(connection: Connection): void {
    this.#cutOffs.inc();
    connection.destroy();
  }

  #count(name: string, change: number): void {
    const count = (this.#perUser.get(name) ?? 0) + change;
    if (count === 0) this.#perUser.delete(name);
    else this.#perUser.set(name, count);
  }

  #tick(): void {
    let total = 0;
    const fastestFirst = [...this.#open.keys()].sort((left, right) => left.backlog - right.backlog);
    for (const connection of fastestFirst) {
      total += connection.backlog;
      if (total > MAX_TOTAL_BACKLOG_BYTES) this.cutOff(connection);
      else connection.tick();
    }
  }
}
