import pg from 'pg';
import { SetupError } from '../../base/errors.ts';

const URL_PARTS = /^(postgres(?:ql)?:\/\/(?:[^/?]*@)?)([^/?]*)([^?]*)(?:\?(.*))?$/s;
/** What libpq tries for each mode that leaves it a choice. */
const TLS_ATTEMPTS: Record<string, string[]> = {
  prefer: ['require', 'disable'],
  allow: ['disable', 'require'],
};

const types = new pg.TypeOverrides();
// Sequence numbers and times are far below 2^53.
types.setTypeParser(pg.types.builtins.INT8, Number);

/** The ways to connect that a URL names, in the order to try them. Hosts and `sslmode` are read as by libpq. */
export function connectionOptions(url: string): pg.ClientConfig[] {
  const [, start, hosts = '', path, query] = URL_PARTS.exec(url) ?? [];
  const parameters = new URLSearchParams(query);
  const mode = parameters.get('sslmode');
  if (mode !== null && !/^(disable|allow|prefer|require|verify-ca|verify-full|no-verify)$/.test(mode))
    throw new SetupError(`TWINSEAL_DATABASE_URL has sslmode=${mode}, which PostgreSQL does not know.`);
  // `no-verify` is the driver's own word for what libpq calls `require`.
  const attempts = mode === null ? [null] : (TLS_ATTEMPTS[mode] ?? [mode.replace('no-verify', 'require')]);
  return hosts.split(',').flatMap((host) =>
    attempts.map((attempt) => {
      if (attempt !== null) {
        parameters.set('sslmode', attempt);
        parameters.set('uselibpqcompat', 'true');
      }
      return {
        connectionString: `${start}${host}${path}?${parameters}`,
        application_name: 'twinseal',
        types,
        keepAlive: true,
        connectionTimeoutMillis: 5000,
      };
    }),
  );
}

/** Tries each way in turn, from the one at `first`. If all fail, it throws what the first one threw. */
export async function firstThatWorks<Way, Result>(
  ways: readonly Way[],
  attempt: (way: Way) => Promise<Result>,
  first = 0,
): Promise<Result> {
  const errors: unknown[] = [];
  for (const way of [...ways.slice(first), ...ways.slice(0, first)]) {
    try {
      return await attempt(way);
    } catch (error) {
      errors.push(error);
    }
  }
  throw errors[0];
}

/** Sets a new connection up, and refuses a standby. A pooler takes these as statements, but not at start-up. */
export async function setUp(client: pg.ClientBase, schema: string, settings = ''): Promise<void> {
  // A paused server must not keep its locks, and a commit must see what came while it waited for its own.
  await client.query(
    `SET search_path = ${schema}; SET idle_in_transaction_session_timeout = 5000; SET jit = off;
     SET default_transaction_isolation = 'read committed'; ${settings}
     SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`,
  );
  const { rows } = await client.query('SHOW transaction_read_only');
  if (rows[0].transaction_read_only === 'on') throw new Error('it takes no writes, as a standby does');
}

/** A connection of its own, for what belongs to a session: locks and notifications. */
export function connect(url: string, schema: string, queryTimeoutMs?: number): Promise<pg.Client> {
  return firstThatWorks(connectionOptions(url), async (options) => {
    const client = new pg.Client({ ...options, query_timeout: queryTimeoutMs });
    // A lost connection fails the query that needs it.
    client.on('error', () => undefined);
    try {
      await client.connect();
      await setUp(client, schema);
      return client;
    } catch (error) {
      void client.end();
      throw error;
    }
  });
}
