import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../../base/errors.ts';
import type { Copyable } from '../../storage/contract/database.ts';
import { FILES, SqliteFolder } from '../../storage/embedded/folder.ts';
import { knownSchemaVersion, migrate, SCHEMA_VERSION } from '../../storage/schema/migrations.ts';

/** With `exclusive`, it refuses while a server is running there, and brings the schema up to date. */
export async function openFolder(path: string, { exclusive }: { exclusive: boolean }): Promise<Copyable> {
  const folder = new SqliteFolder(path);
  try {
    if (exclusive) await folder.lock();
    const databases = { data: await folder.open('data'), vault: await folder.open('vault') };
    for (const store of ['data', 'vault'] as const) {
      const database = databases[store];
      if (exclusive) await migrate(database, folder.path, store);
      if ((await knownSchemaVersion(database, folder.path)) < SCHEMA_VERSION) {
        throw new SetupError(
          `${folder.path} is from an earlier release. Back it up with that release, or stop the server and copy the folder. Starting this release on it migrates it for good.`,
        );
      }
    }
    const inTransaction: Copyable['read'] = async (store, use) => {
      const database = databases[store];
      await database.query('BEGIN');
      await use(database);
      await database.query('COMMIT');
    };
    return {
      read: inTransaction,
      replace: inTransaction,
      database: databases.data,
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

export async function openDatabase(url: string, options: { exclusive: boolean }): Promise<Copyable> {
  const { openCopyable } = await import('../../storage/postgres/copying.ts');
  return openCopyable(url, options);
}

export async function using<Result>(
  opening: Promise<Copyable>,
  use: (installation: Copyable) => Promise<Result>,
): Promise<Result> {
  const installation = await opening;
  return use(installation).finally(() => installation.close());
}
