import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../../base/errors.ts';
import type { Session, StoreName } from '../../storage/contract/database.ts';
import { FILES, SqliteFolder } from '../../storage/embedded/folder.ts';
import { knownSchemaVersion, migrate, SCHEMA_VERSION } from '../../storage/journal/migrations.ts';

/** The stores of an installation or a backup, as tables to copy. */
export interface Installation {
  /** Runs `use` in one transaction on that store. */
  session(store: StoreName, use: (session: Session) => Promise<void>): Promise<void>;
  close(): Promise<void>;
}

/** With `exclusive`, it refuses while a server is running there, and brings the schema up to date. */
export async function openFolder(path: string, { exclusive }: { exclusive: boolean }): Promise<Installation> {
  const folder = new SqliteFolder(path);
  try {
    if (exclusive) await folder.lock();
    const databases = { data: await folder.open('data'), vault: await folder.open('vault') };
    for (const database of Object.values(databases)) {
      if (exclusive) await migrate(database, folder.path);
      if ((await knownSchemaVersion(database, folder.path)) < SCHEMA_VERSION) {
        throw new SetupError(
          `${folder.path} is from an earlier release. Start this release on it once first.`,
        );
      }
    }
    return {
      async session(store, use) {
        const database = databases[store];
        await database.query('BEGIN');
        await use(database);
        await database.query('COMMIT');
      },
      close: () => folder.close(),
    };
  } catch (error) {
    await folder.close();
    throw error;
  }
}

export function requireFolder(path: string): void {
  for (const file of Object.values(FILES)) {
    if (!existsSync(join(path, file)))
      throw new SetupError(`${path} holds no Twinseal data: it has no ${file}.`);
  }
}

export async function openDatabase(
  url: string,
  { exclusive }: { exclusive: boolean },
): Promise<Installation> {
  const { openPostgresStorage } = await import('../../storage/postgres/storage.ts');
  const { databases, close } = await openPostgresStorage(url, () => undefined);
  const running = await databases.data.query(
    `SELECT id FROM servers WHERE seen > now() - interval '10 seconds'`,
  );
  if (exclusive && running.length > 0) {
    await close();
    throw new SetupError(
      'A Twinseal server used this database in the last 10 seconds. Stop all of them first.',
    );
  }
  return { session: (store, use) => databases[store].session(use), close };
}

export async function using<Result>(
  opening: Promise<Installation>,
  use: (installation: Installation) => Promise<Result>,
): Promise<Result> {
  const installation = await opening;
  return use(installation).finally(() => installation.close());
}
