import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../../base/errors.ts';
import type { Database, StoreName } from '../contract/database.ts';
import type { StorageLog } from '../contract/storage.ts';
import { FILES, progressFile, type SqliteFolder } from './folder.ts';

const STORES = ['data', 'vault'] as const;

const IF_LOST: Record<StoreName, string> = {
  data: 'It held the twins, policies and history. Put it back, or run: twinseal restore BACKUP_FOLDER',
  vault:
    'It held the users and the key of every device. Put it back, or copy vault.sqlite from your latest backup into that folder.',
};
const IF_BEHIND: Record<StoreName, string> = {
  data: 'Readings and changes that were acknowledged are gone, and devices will not send them again.',
  vault:
    'Users, keys and revocations may be out of date: revoke again what was revoked lately, and re-issue the bundle of each device that is locked out.',
};

/** The last journal entry that a server wrote to a store, by the note beside its file. */
function notedEntry(folder: string, store: StoreName): number {
  const path = progressFile(folder, store);
  return statSync(path, { throwIfNoEntry: false }) ? Number(readFileSync(path, 'latin1')) || 0 : 0;
}

async function lastEntry(database: Database): Promise<number> {
  const tables = await database.query(`SELECT 1 FROM sqlite_master WHERE name = 'journal'`);
  if (tables.length === 0) return 0;
  const [row] = await database.query<{ seq: number | null }>('SELECT max(seq) AS seq FROM journal');
  return row?.seq ?? 0;
}

/**
 * Opens both stores of a folder that is locked. Refuses if one is gone from a folder that has been in
 * use, since SQLite would make it anew, and logs an error if one lacks what was written to it.
 */
export async function openChecked(
  folder: SqliteFolder,
  { acceptLoss, log }: { acceptLoss: boolean; log: StorageLog },
): Promise<Record<StoreName, Database>> {
  const pathOf = (store: StoreName): string => join(folder.path, FILES[store]);
  const lost = STORES.filter((store) => !statSync(pathOf(store), { throwIfNoEntry: false })?.size);
  const [first] = lost;
  if (first !== undefined && (await wasInUse(folder, lost))) {
    const message = `${pathOf(first)} is missing or empty, though this folder has been in use. ${IF_LOST[first]}`;
    if (!acceptLoss)
      throw new SetupError(`${message}\nTo go on without it, start once with --accept-data-loss.`);
    log.error({}, message);
  }

  const databases = { data: await folder.open('data'), vault: await folder.open('vault') };
  for (const store of STORES) {
    const missing = notedEntry(folder.path, store) - (await lastEntry(databases[store]));
    if (missing <= 0 || lost.includes(store)) continue;
    log.error(
      {},
      `${pathOf(store)} lacks its last ${missing} commits: its -wal file was lost, or it is an older copy. ${IF_BEHIND[store]} ` +
        'If you have a copy of the whole folder or a newer backup, stop the server and put that in place.',
    );
  }
  return databases;
}

async function wasInUse(folder: SqliteFolder, lost: readonly StoreName[]): Promise<boolean> {
  if (STORES.some((store) => notedEntry(folder.path, store) > 0)) return true;
  // Version 1 kept no notes.
  const left = STORES.find((store) => !lost.includes(store));
  if (left === undefined) return false;
  const database = await folder.open(left);
  return (await lastEntry(database).finally(() => database.close())) > 0;
}

/** For a store that was replaced on purpose. */
export function forgetProgress(folder: string, store: StoreName): void {
  rmSync(progressFile(folder, store), { force: true });
}
