import { SetupError } from '../../base/errors.ts';
import { type Copyable, forRows, type Session } from '../contract/database.ts';
import { journalTables, knownSchemaVersion, SCHEMA_VERSION } from '../schema/migrations.ts';
import { isUnconverted } from './conversion.ts';
import { INSERT_TRAILS, trailRows } from './filing.ts';
import { cannotUse, type Databases, lockAndMigrate, openDatabases, refuseServers } from './prepare.ts';

/** The rows of a store, under the names of the journal's tables. `head` lies past every commit. */
const asJournal = (head: number): string => `WITH
  checkpoint AS (SELECT ${head}::bigint AS seq),
  journal AS (SELECT ${head}::bigint AS seq, 0 AS at, '' AS body WHERE EXISTS (SELECT 1 FROM states)),
  records AS NOT MATERIALIZED (SELECT collection, key, ${head}::bigint AS seq, value FROM states) `;

/**
 * The database as the journal's tables, which is the form of a backup. What is written there becomes rows
 * when a server next starts. With `exclusive`, it refuses while a server runs, and none starts until `close`.
 */
export async function openCopyable(url: string, { exclusive }: { exclusive: boolean }): Promise<Copyable> {
  const databases = openDatabases(url);
  let release: (() => Promise<void>) | undefined;
  const close = async (): Promise<void> => {
    await Promise.all([release?.(), databases.data.close(), databases.vault.close()]);
  };
  try {
    if (exclusive) release = await lockAndMigrate(url, databases);
    await (exclusive
      ? refuseServers(databases, 'A Twinseal server is using this database.')
      : requireCurrent(databases));
  } catch (error) {
    await close();
    throw cannotUse(error);
  }
  return {
    close,
    database: databases.data,
    read: (store, use) =>
      databases[store].session(async (session) => {
        if (await isUnconverted(session)) return use(session);
        const [last] = await session.query<{ seq: number }>('SELECT max(seq) AS seq FROM commits');
        const head = (last?.seq ?? 0) + 1;
        await use({
          query: (sql, params) => session.query(asJournal(head) + sql, params),
          addUnfiledTrails: (target) => addUnfiledTrails(session, target, head),
        });
      }),
    replace: (store, fill) =>
      databases[store].session(async (session) => {
        if (!(await isUnconverted(session)))
          for (const sql of journalTables('postgres')) await session.query(sql);
        await fill(session);
      }),
  };
}

async function requireCurrent({ data }: Databases): Promise<void> {
  const version = await knownSchemaVersion(data, 'The database');
  if (version === 0) throw new SetupError('The database holds no Twinseal data.');
  if (version < SCHEMA_VERSION)
    throw new SetupError(
      'The database is from an earlier release. Back it up with that release, or with pg_dump.',
    );
}

async function addUnfiledTrails(source: Session, target: Session, seq: number): Promise<void> {
  const filings = await source.query<{ part: number; filed: number }>('SELECT part, filed FROM filings');
  for (const { part: partition, filed } of filings) {
    const rows = await trailRows(source, { partition, filed, seq });
    for (const { sql, params } of forRows(INSERT_TRAILS, rows)) await target.query(sql, params);
  }
}
