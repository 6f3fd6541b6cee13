import pg from 'pg';
import { messageOf } from '../../base/errors.ts';
import {
  type Database,
  diskFull,
  type Session,
  type Statement,
  storageUnavailable,
} from '../contract/database.ts';
import type { Journal } from '../journal/journal.ts';

const DISK_FULL = '53100';

const types = new pg.TypeOverrides();
// Sequence numbers and times are far below 2^53.
types.setTypeParser(pg.types.builtins.INT8, Number);

export function connectionOptions(url: string): pg.ClientConfig {
  return {
    connectionString: url,
    application_name: 'twinseal',
    types,
    keepAlive: true,
    connectionTimeoutMillis: 5000,
    query_timeout: 60_000,
    // A paused server must not keep its row locks.
    idle_in_transaction_session_timeout: 5000,
  };
}

function numbered(sql: string): string {
  let count = 0;
  return sql.replaceAll('?', () => `$${++count}`);
}

/** FNV-1a. Two records with one hash cost only a needless retry. */
function hashes(names: ReadonlySet<string>): number[] {
  return Array.from(names, (name) => {
    let hash = 0x811c9dc5 | 0;
    for (let index = 0; index < name.length; index++)
      hash = Math.imul(hash ^ name.charCodeAt(index), 0x01000193);
    return hash;
  });
}

/** One store's tables, in a schema of their own. */
export class PostgresDatabase implements Database {
  readonly dialect = 'postgres';
  readonly #pool: pg.Pool;
  readonly #schema: string;
  readonly #prepared = new WeakSet<pg.PoolClient>();

  constructor(url: string, schema: string) {
    this.#schema = schema;
    this.#pool = new pg.Pool({ ...connectionOptions(url), max: 4 });
    // A lost connection fails the query that needs it, and the pool opens another.
    this.#pool.on('error', () => undefined);
    this.#pool.on('connect', (client) => client.on('error', () => undefined));
  }

  query<Row>(sql: string, params: readonly unknown[] = []): Promise<Row[]> {
    return this.#using(async (client) => (await client.query(numbered(sql), [...params])).rows);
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

  close(): Promise<void> {
    return this.#pool.end();
  }

  journal(): Journal {
    return {
      database: this,
      shared: true,
      append: async ({ base, at, body, written, read }) => {
        const [row] = await this.query<{ seq: number | null }>('SELECT append(?, ?, ?, ?, ?) AS seq', [
          base,
          at,
          body,
          hashes(written),
          hashes(read),
        ]);
        return row?.seq ?? undefined;
      },
    };
  }

  async #using<Result>(use: (client: pg.PoolClient) => Promise<Result>): Promise<Result> {
    let client: pg.PoolClient | undefined;
    try {
      client = await this.#pool.connect();
      if (!this.#prepared.has(client)) {
        // `append` must see what committed while it waited for its lock, whatever the site's defaults.
        await client.query(
          `SET search_path = ${this.#schema}; SET default_transaction_isolation = 'read committed';
           SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`,
        );
        this.#prepared.add(client);
      }
      const result = await use(client);
      client.release();
      return result;
    } catch (error) {
      // Dropping the connection also ends its transaction.
      client?.release(true);
      throw error instanceof pg.DatabaseError && error.code === DISK_FULL
        ? diskFull()
        : storageUnavailable(messageOf(error));
    }
  }
}
