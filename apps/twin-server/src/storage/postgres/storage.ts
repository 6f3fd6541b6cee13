import pg from 'pg';
import { messageOf, SetupError } from '../../base/errors.ts';
import type { StoreName } from '../contract/database.ts';
import { knownSchemaVersion, migrate } from '../journal/migrations.ts';
import type { Storage } from '../journal/storage.ts';
import { PostgresAnnouncer, SCHEMAS } from './announcer.ts';
import { connectionOptions, PostgresDatabase } from './database.ts';

/** Servers that start together take turns, under a lock that ends with its connection. */
async function prepare(url: string, data: PostgresDatabase, vault: PostgresDatabase): Promise<void> {
  const client = new pg.Client(connectionOptions(url));
  client.on('error', () => undefined);
  try {
    await client.connect();
    await client.query(`SELECT pg_advisory_lock(hashtext('twinseal migrations'))`);
    for (const schema of Object.values(SCHEMAS)) await client.query(`CREATE SCHEMA IF NOT EXISTS ${schema}`);
    await knownSchemaVersion(vault, `The schema ${SCHEMAS.vault}`);
    await migrate(data, `The schema ${SCHEMAS.data}`);
    await migrate(vault, `The schema ${SCHEMAS.vault}`);
  } finally {
    await client.end();
  }
}

export interface PostgresStorage extends Storage {
  readonly databases: Record<StoreName, PostgresDatabase>;
}

export async function openPostgresStorage(
  url: string,
  onError: (error: unknown) => void,
): Promise<PostgresStorage> {
  const data = new PostgresDatabase(url, SCHEMAS.data);
  const vault = new PostgresDatabase(url, SCHEMAS.vault);
  const announcer = new PostgresAnnouncer(url, data, onError);
  const close = async (): Promise<void> => {
    await Promise.all([announcer.close(), data.close(), vault.close()]);
  };
  try {
    await prepare(url, data, vault);
    await announcer.listen();
  } catch (error) {
    await close();
    if (error instanceof SetupError) throw error;
    throw new SetupError(`Cannot use the PostgreSQL database of TWINSEAL_DATABASE_URL: ${messageOf(error)}`);
  }
  return { data: data.journal(), vault: vault.journal(), announcer, databases: { data, vault }, close };
}
