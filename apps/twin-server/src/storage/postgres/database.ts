import pg from 'pg';
import { ApiError, messageOf, SetupError } from '../../base/errors.ts';
import {
  type Database,
  diskFull,
  type Session,
  type Statement,
  type StoreName,
  storageUnavailable,
} from '../contract/database.ts';
import { finishCommits } from './citus.ts';
import { connectionOptions, firstThatWorks, setUp } from './hosts.ts';

export const SCHEMAS: Record<StoreName, string> = { data: 'twinseal_data', vault: 'twinseal_vault' };

const DISK_FULL = '53100';
const PLAIN_NOTICE = '00000';
/** A plan that was made while a table was small would go on reading all of it. */
const INDEXES_ONLY = 'SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;';

export interface PoolOptions {
  readonly connections: number;
  /** For queries that only ever look rows up by key. */
  readonly byKey?: boolean;
  /** 0 for none. */
  readonly queryTimeoutMs?: number;
}

function numbered(sql: string): string {
  let count = 0;
  return sql.replaceAll('?', () => `$${++count}`);
}

/** A pool of connections to one store's schema, on whichever of the URL's hosts takes writes. */
export class PostgresDatabase implements Database {
  readonly dialect = 'postgres';
  readonly #pools: pg.Pool[];
  readonly #setUp: (client: pg.PoolClient) => Promise<void>;
  readonly #ready = new WeakSet<pg.PoolClient>();
  #current = 0;

  constructor(url: string, store: StoreName, { connections, byKey, queryTimeoutMs = 60_000 }: PoolOptions) {
    this.#setUp = async (client) => {
      await setUp(client, SCHEMAS[store], byKey ? INDEXES_ONLY : '');
      await finishCommits(client);
    };
    this.#pools = connectionOptions(url).map((options) => {
      const pool = new pg.Pool({
        ...options,
        max: connections,
        query_timeout: queryTimeoutMs,
        idleTimeoutMillis: 60_000,
      });
      // A lost connection fails the query that needs it, and the pool opens another.
      pool.on('error', () => undefined);
      return pool.on('connect', (client) => {
        client.on('error', () => undefined);
        // Citus only warns of a commit that it could not finish on a worker. Setting up anew finishes it.
        client.on('notice', ({ code }) => code !== PLAIN_NOTICE && this.#ready.delete(client));
      });
    });
  }

  query<Row>(sql: string, params: readonly unknown[] = []): Promise<Row[]> {
    return this.#using(async (client) => (await client.query(numbered(sql), [...params])).rows);
  }

  /** For statements that run all the time: each connection parses them once. Parameters are `$1` and so on. */
  run<Row>(statement: { name: string; text: string }, values: unknown[]): Promise<Row[]> {
    return this.#using(async (client) => (await client.query({ ...statement, values })).rows);
  }

  write(statements: readonly Statement[]): Promise<boolean> {
    return this.#using(async (client) => {
      await client.query('BEGIN');
      for (const { sql, params = [], guards } of statements) {
        const { rowCount } = await client.query(numbered(sql), [...params]);
        if (guards && rowCount === 0) {
          await client.query('ROLLBACK');
          return false;
        }
      }
      await client.query('COMMIT');
      return true;
    });
  }

  /** A long transaction that sees one moment throughout, for copying a whole store. */
  session(use: (session: Session) => Promise<void>): Promise<void> {
    return this.#using(async (client) => {
      await client.query(
        'BEGIN ISOLATION LEVEL REPEATABLE READ; SET LOCAL idle_in_transaction_session_timeout = 0',
      );
      await use({ query: async (sql, params = []) => (await client.query(numbered(sql), [...params])).rows });
      await client.query('COMMIT');
    });
  }

  async close(): Promise<void> {
    await Promise.all(this.#pools.map((pool) => pool.end()));
  }

  async #using<Result>(use: (client: pg.PoolClient) => Promise<Result>): Promise<Result> {
    let client: pg.PoolClient | undefined;
    try {
      client = await firstThatWorks(this.#pools, (pool) => this.#take(pool), this.#current);
      const result = await use(client);
      client.release();
      return result;
    } catch (error) {
      // Dropping the connection also ends its transaction.
      client?.release(true);
      if (error instanceof ApiError || error instanceof SetupError) throw error;
      throw error instanceof pg.DatabaseError && error.code === DISK_FULL
        ? diskFull()
        : storageUnavailable(messageOf(error));
    }
  }

  async #take(pool: pg.Pool): Promise<pg.PoolClient> {
    const client = await pool.connect();
    if (this.#ready.has(client)) return client;
    await this.#setUp(client).catch((error) => {
      client.release(true);
      throw error;
    });
    this.#ready.add(client);
    this.#current = this.#pools.indexOf(pool);
    return client;
  }
}
