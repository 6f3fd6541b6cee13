import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, SetupError } from '../../base/errors.ts';
import type { StoreName } from '../contract/database.ts';
import { knownSchemaVersion, migrate, SYSTEM_OF_RECORD_VERSION } from '../schema/migrations.ts';
import { distribute } from './citus.ts';
import { SERVERS, type ServerRow } from './cluster.ts';
import { PostgresDatabase, SCHEMAS } from './database.ts';
import { connect } from './hosts.ts';

/** A server of the first release beats every second, and its peers give it up after six. */
const OLD_SERVER_SILENCE = '6 seconds';
const OLD_SERVER_WAIT_MS = 7000;

export type Databases = Record<StoreName, PostgresDatabase>;

export const STORES: readonly StoreName[] = ['data', 'vault'];

/** For long statements, one at a time. */
export function openDatabases(url: string): Databases {
  const open = (store: StoreName): PostgresDatabase =>
    new PostgresDatabase(url, store, { connections: 1, queryTimeoutMs: 0 });
  return { data: open('data'), vault: open('vault') };
}

export function cannotUse(error: unknown): SetupError {
  if (error instanceof SetupError) return error;
  return new SetupError(`Cannot use the PostgreSQL database of TWINSEAL_DATABASE_URL: ${messageOf(error)}`);
}

/** Brings the schemas up to date. No other server starts until `release` is called, or this process ends. */
export async function lockAndMigrate(url: string, databases: Databases): Promise<() => Promise<void>> {
  const client = await connect(url, SCHEMAS.data);
  try {
    await client.query(`SELECT pg_advisory_lock(hashtext('twinseal migrations'))`);
    const label = (store: StoreName): string => `The schema ${SCHEMAS[store]}`;
    await knownSchemaVersion(databases.vault, label('vault'));
    const version = await knownSchemaVersion(databases.data, label('data'));
    const [old] = await databases.data.query(`SELECT WHERE to_regclass('servers') IS NOT NULL`);
    if (old && version < SYSTEM_OF_RECORD_VERSION) await refuseOldServers(databases.data);
    for (const store of STORES) {
      await client.query(`CREATE SCHEMA IF NOT EXISTS ${SCHEMAS[store]}`);
      await migrate(databases[store], label(store), store);
      await distribute(databases[store]);
    }
    return () => client.end();
  } catch (error) {
    await client.end();
    throw error;
  }
}

export async function refuseServers({ data }: Databases, reason: string): Promise<void> {
  const servers = await data.query<ServerRow>(SERVERS);
  if (servers.some(({ connected }) => connected)) throw new SetupError(`${reason} Stop all of them first.`);
}

/** One that is paused no longer beats, but its connection still listens. */
async function refuseOldServers(data: PostgresDatabase): Promise<void> {
  for (const until = performance.now() + OLD_SERVER_WAIT_MS; ; await sleep(250)) {
    const running = await data.query(
      `SELECT FROM servers WHERE seen > now() - interval '${OLD_SERVER_SILENCE}' UNION ALL
       SELECT FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN twinseal%'`,
    );
    if (running.length === 0) return;
    if (performance.now() < until) continue;
    throw new SetupError(
      'A server of an earlier release still runs on this database. Stop all of them, then start this one: ' +
        'it converts the database, which they cannot use afterwards. Nothing was changed.',
    );
  }
}
