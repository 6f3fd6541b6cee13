import { SetupError } from '../../base/errors.ts';
import type { Database, StoreName } from '../contract/database.ts';
import { spellOutHalfCharacters } from './half-characters.ts';
import { systemOfRecord } from './postgres.ts';

type Dialect = Database['dialect'];
type Migration = (dialect: Dialect, store: StoreName) => string[];

function typesOf(dialect: Dialect): [sequence: string, bytes: string, key: string] {
  return dialect === 'sqlite' ? ['INTEGER', 'BLOB', 'TEXT'] : ['BIGINT', 'BYTEA', 'TEXT COLLATE "C"'];
}

/** A store on SQLite, and a backup. PostgreSQL has these only until a server has converted them. */
export function journalTables(dialect: Dialect): string[] {
  const [sequence, , key] = typesOf(dialect);
  return [
    `CREATE TABLE journal (seq ${sequence} PRIMARY KEY, at BIGINT NOT NULL, body TEXT NOT NULL)`,
    'CREATE TABLE checkpoint (seq BIGINT NOT NULL)',
    'INSERT INTO checkpoint (seq) VALUES (0)',
    `CREATE TABLE records (collection ${key} NOT NULL, key ${key} NOT NULL, seq BIGINT NOT NULL, value TEXT,
       PRIMARY KEY (collection, key))`,
    'CREATE INDEX removed_records ON records (seq) WHERE value IS NULL',
  ];
}

/** Migration n brings a database to schema n. Add to the end; what a released one leaves never changes. */
const migrations: Migration[] = [
  (dialect) => {
    const [, bytes, key] = typesOf(dialect);
    return [
      ...journalTables(dialect),
      `CREATE TABLE trails (collection ${key} NOT NULL, key ${key} NOT NULL, seq BIGINT NOT NULL,
         first_at BIGINT NOT NULL, last_at BIGINT NOT NULL, body ${bytes} NOT NULL,
         PRIMARY KEY (collection, key, seq))`,
      `CREATE TABLE history (thing ${key} NOT NULL, series ${key} NOT NULL, part BIGINT NOT NULL,
         first_at BIGINT NOT NULL, last_at BIGINT NOT NULL, points INTEGER NOT NULL, body ${bytes} NOT NULL,
         PRIMARY KEY (thing, series, part))`,
      `CREATE TABLE history_marks (thing ${key} PRIMARY KEY, seq BIGINT NOT NULL)`,
    ];
  },
  (dialect) => [
    `CREATE TABLE blobs (name TEXT NOT NULL, part INTEGER NOT NULL,
       body ${dialect === 'sqlite' ? 'BLOB' : 'BYTEA'} NOT NULL, PRIMARY KEY (name, part))`,
  ],
  (dialect, store) => (dialect === 'postgres' ? systemOfRecord(store === 'vault') : []),
  // When each backup of this installation began. It is no part of a backup itself.
  () => ['CREATE TABLE backups (at BIGINT NOT NULL)'],
  (dialect) => {
    const [, bytes, key] = typesOf(dialect);
    return [
      `CREATE TABLE history_summaries (thing ${key} NOT NULL, series ${key} NOT NULL, week BIGINT NOT NULL,
         last_at BIGINT NOT NULL, body ${bytes} NOT NULL, PRIMARY KEY (thing, series, week))`,
      `CREATE TABLE history_incidents (thing ${key} NOT NULL, last_at BIGINT NOT NULL, cause ${key} NOT NULL,
         first_at BIGINT NOT NULL, readings BIGINT NOT NULL, PRIMARY KEY (thing, last_at, cause))`,
      // SQLite keeps a chunk in its row, so finding one hour would read all the chunks of a series.
      ...(dialect === 'sqlite'
        ? ['CREATE INDEX history_times ON history (thing, series, last_at, first_at)']
        : []),
    ];
  },
];

/** The first schema in which PostgreSQL holds rows, and no longer a journal that all servers share. */
export const SYSTEM_OF_RECORD_VERSION = 3;
export const SCHEMA_VERSION = migrations.length;

/** The schema version of a database, refusing one that a later release wrote. */
export async function knownSchemaVersion(database: Database, label: string): Promise<number> {
  const tables = await database.query(
    database.dialect === 'sqlite'
      ? `SELECT 1 FROM sqlite_master WHERE name = 'migrations'`
      : `SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'migrations'`,
  );
  if (tables.length === 0) return 0;
  const [row] = await database.query<{ version: number }>('SELECT max(version) AS version FROM migrations');
  const version = row?.version ?? 0;
  if (version > SCHEMA_VERSION) {
    throw new SetupError(
      `${label} was written by a newer Twinseal (schema ${version}; this one knows ${SCHEMA_VERSION}). ` +
        'Nothing was changed. Upgrade Twinseal to open it.',
    );
  }
  return version;
}

export async function migrate(database: Database, label: string, store: StoreName): Promise<void> {
  const current = await knownSchemaVersion(database, label);
  if (current === 1) await spellOutHalfCharacters(database);
  for (const [index, migration] of migrations.entries()) {
    if (index < current) continue;
    await database.write([
      { sql: 'CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)' },
      { sql: 'INSERT INTO migrations (version) VALUES (?)', params: [index + 1] },
      ...migration(database.dialect, store).map((sql) => ({ sql })),
    ]);
  }
}
