import { join } from 'node:path';
import { FILES, SqliteFolder } from './embedded/folder.ts';
import { soleJournal } from './journal/journal.ts';
import { knownSchemaVersion, migrate } from './journal/migrations.ts';
import type { Storage } from './journal/storage.ts';

export async function openFolderStorage(path: string): Promise<Storage> {
  const folder = new SqliteFolder(path);
  try {
    await folder.lock();
    const [data, vault] = [await folder.open('data'), await folder.open('vault')];
    await knownSchemaVersion(vault, join(folder.path, FILES.vault));
    await migrate(data, join(folder.path, FILES.data));
    await migrate(vault, join(folder.path, FILES.vault));
    return { data: soleJournal(data), vault: soleJournal(vault), close: () => folder.close() };
  } catch (error) {
    await folder.close();
    throw error;
  }
}

export async function openStorage(
  { dataDir, databaseUrl }: { dataDir: string; databaseUrl?: string | undefined },
  onError: (error: unknown) => void,
): Promise<Storage> {
  if (databaseUrl === undefined) return openFolderStorage(dataDir);
  const { openPostgresStorage } = await import('./postgres/storage.ts');
  return openPostgresStorage(databaseUrl, onError);
}
