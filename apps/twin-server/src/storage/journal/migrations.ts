import { SetupError } from '../../base/errors.ts';
import type { Database } from '../contract/database.ts';

type Migration = (dialect: Database['dialect']) => string[];

/** Migration n brings a database to schema n. Add to the end; a released one never changes. */
const migrations: Migration[] = [
  (dialect) => {
    const [sequence, bytes, key] =
      dialect === 'sqlite' ? ['INTEGER', 'BLOB', 'TEXT'] : ['BIGINT', 'BYTEA', 'TEXT COLLATE "C"'];
    return [
      `CREATE TABLE journal (seq ${sequence} PRIMARY KEY, at BIGINT NOT NULL, body TEXT NOT NULL)`,
      'CREATE TABLE checkpoint (seq BIGINT NOT NULL)',
      'INSERT INTO checkpoint (seq) VALUES (0)',
      `CREATE TABLE records (collection ${key} NOT NULL, key ${key} NOT NULL, seq BIGINT NOT NULL, value TEXT,
         PRIMARY KEY (collection, key))`,
      'CREATE INDEX removed_records ON records (seq) WHERE value IS NULL',
      `CREATE TABLE trails (collection ${key} NOT NULL, key ${key} NOT NULL, seq BIGINT NOT NULL,
         first_at BIGINT NOT NULL, last_at BIGINT NOT NULL, body ${bytes} NOT NULL,
         PRIMARY KEY (collection, key, seq))`,
      `CREATE TABLE history (thing ${key} NOT NULL, series ${key} NOT NULL, part BIGINT NOT NULL,
         first_at BIGINT NOT NULL, last_at BIGINT NOT NULL, points INTEGER NOT NULL, body ${bytes} NOT NULL,
         PRIMARY KEY (thing, series, part))`,
      `CREATE TABLE history_marks (thing ${key} PRIMARY KEY, seq BIGINT NOT NULL)`,
      ...(dialect === 'postgres' ? FOR_SEVERAL_SERVERS : []),
    ];
  },
  (dialect) => [
    `CREATE TABLE blobs (name TEXT NOT NULL, part INTEGER NOT NULL,
       body ${dialect === 'sqlite' ? 'BLOB' : 'BYTEA'} NOT NULL, PRIMARY KEY (name, part))`,
  ],
];

// `append` is one statement that takes the lock and commits, so a paused server can never hold it.
const FOR_SEVERAL_SERVERS = [
  'CREATE TABLE servers (id TEXT PRIMARY KEY, seen TIMESTAMPTZ NOT NULL)',
  `ALTER TABLE journal ADD COLUMN written INTEGER[] NOT NULL DEFAULT '{}'`,
  'ALTER TABLE journal ALTER COLUMN body SET STORAGE EXTERNAL',
  `CREATE FUNCTION append(base BIGINT, moment BIGINT, changes TEXT, writes INTEGER[], reads INTEGER[])
   RETURNS BIGINT LANGUAGE plpgsql AS $$
   DECLARE head BIGINT;
   BEGIN
     PERFORM pg_advisory_xact_lock('journal'::regclass::oid::bigint);
     SELECT coalesce(max(seq), 0) INTO head FROM journal;
     IF head <> base AND (
       NOT EXISTS (SELECT 1 FROM journal WHERE seq = base + 1) OR
       EXISTS (SELECT unnest(written) FROM journal WHERE seq > base INTERSECT SELECT unnest(reads))
     ) THEN RETURN NULL; END IF;
     INSERT INTO journal (seq, at, body, written) VALUES (head + 1, moment, changes, writes);
     PERFORM pg_notify(current_schema(), '');
     RETURN head + 1;
   END $$`,
];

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

export async function migrate(database: Database, label: string): Promise<void> {
  const current = await knownSchemaVersion(database, label);
  for (const [index, migration] of migrations.entries()) {
    if (index < current) continue;
    await database.write([
      { sql: 'CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)' },
      { sql: 'INSERT INTO migrations (version) VALUES (?)', params: [index + 1] },
      ...migration(database.dialect).map((sql) => ({ sql })),
    ]);
  }
}
