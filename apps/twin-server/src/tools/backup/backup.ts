import { existsSync, readdirSync } from 'node:fs';
import { chmod, copyFile, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, SetupError } from '../../base/errors.ts';
import type { Settings } from '../../base/settings/settings.ts';
import { clock } from '../../base/time/clock.ts';
import type { Copyable, StoreName } from '../../storage/contract/database.ts';
import { forgetProgress } from '../../storage/embedded/damage.ts';
import { FILES } from '../../storage/embedded/folder.ts';
import { openDatabase, openFolder, requireFolder, using } from './installation.ts';
import { noteBackup } from './last-backup.ts';
import { copyTables, isEmpty, markAsRestored, type Progress } from './tables.ts';

type Place = Pick<Settings, 'dataDir' | 'databaseUrl'>;

const MANIFEST = 'backup.json';
const FORMAT = { format: 'twinseal-backup', version: 1 };
// Keys last, so that a copy of a running server has the key of every thing in it.
const BOTH: readonly StoreName[] = ['data', 'vault'];

function open({ dataDir, databaseUrl }: Place, options: { exclusive: boolean }): Promise<Copyable> {
  return databaseUrl === undefined ? openFolder(dataDir, options) : openDatabase(databaseUrl, options);
}

async function copy(
  source: Copyable,
  target: Copyable,
  stores: readonly StoreName[],
  progress: Progress,
  { isMove = false } = {},
): Promise<void> {
  for (const store of stores) {
    await source.read(store, (from) =>
      target.replace(store, async (to) => {
        await copyTables(from, to, (text) => progress(`${store}, ${text}`));
        if (store === 'data' && !isMove) await markAsRestored(to);
      }),
    );
  }
}

async function holds(installation: Copyable, store: StoreName): Promise<boolean> {
  let empty = true;
  await installation.read(store, async (session) => {
    empty = await isEmpty(session);
  });
  return !empty;
}

async function writeBackup(source: Copyable, folder: string, progress: Progress): Promise<void> {
  if (existsSync(folder) && readdirSync(folder).length > 0) {
    throw new SetupError(`${folder} is not empty. Name a new folder for each backup.`);
  }
  const existed = existsSync(folder);
  try {
    await using(openFolder(folder, { exclusive: true }), (target) => copy(source, target, BOTH, progress));
    await rm(join(folder, 'lock'));
    // Written last: a folder without it is a backup that did not finish.
    const manifest = { ...FORMAT, madeAt: new Date(clock.now()) };
    await writeFile(join(folder, MANIFEST), `${JSON.stringify(manifest)}\n`, { flush: true });
  } catch (error) {
    // The folder was empty, so all that is in it is ours. It stays if it was there: it may be a mount point.
    const ours = existed ? readdirSync(folder).map((name) => join(folder, name)) : [folder];
    await Promise.allSettled(ours.map((path) => rm(path, { recursive: true })));
    throw new SetupError(
      `The backup to ${folder} failed, and nothing of it is left there. ${messageOf(error)}`,
    );
  }
}

export function backUp(place: Place, folder: string, progress: Progress): Promise<void> {
  if (place.databaseUrl === undefined) requireFolder(place.dataDir);
  return using(open(place, { exclusive: false }), async (source) => {
    const beganAt = clock.now();
    await writeBackup(source, folder, progress);
    // The backup is good even if its source cannot be written to, as on a full disk.
    await noteBackup(source.database, beganAt).catch(() => undefined);
  });
}

async function requireBackup(folder: string): Promise<void> {
  const manifest: Partial<typeof FORMAT> | null = await readFile(join(folder, MANIFEST), 'utf8')
    .then(JSON.parse)
    .catch(() => null);
  if (manifest?.format !== FORMAT.format) {
    throw new SetupError(`${folder} is not a finished Twinseal backup: it has no readable ${MANIFEST}.`);
  }
  if (manifest.version !== FORMAT.version) throw new SetupError(`${folder} was made by a newer Twinseal.`);
  requireFolder(folder);
}

export interface Restored {
  readonly keysRestored: boolean;
  /** A backup of what was there before, if anything was. */
  readonly replaced: string | undefined;
}

/** Keys stay as they are unless asked for, or there are none: old ones would undo revocations and rotations. */
export async function restore(
  place: Place,
  folder: string,
  withKeys: boolean,
  progress: Progress,
): Promise<Restored> {
  await requireBackup(folder);
  return using(open(place, { exclusive: true }), async (target) => {
    const hadKeys = await holds(target, 'vault');
    const keysRestored = withKeys || !hadKeys;
    const replaced =
      hadKeys || (await holds(target, 'data')) ? join(place.dataDir, `replaced-${clock.now()}`) : undefined;
    // The backup may need migrating, and may be read-only, so the work is done on a copy.
    await mkdir(place.dataDir, { recursive: true, mode: 0o700 });
    const scratch = await mkdtemp(join(place.dataDir, 'restoring-'));
    try {
      for (const file of Object.values(FILES)) await copyWritable(join(folder, file), join(scratch, file));
      await using(openFolder(scratch, { exclusive: true }), async (source) => {
        if (replaced) await writeBackup(target, replaced, progress);
        const stores = keysRestored ? BOTH : (['data'] as const);
        await copy(source, target, stores, progress);
        if (place.databaseUrl === undefined) for (const store of stores) forgetProgress(place.dataDir, store);
      });
    } finally {
      await rm(scratch, { recursive: true });
    }
    return { keysRestored, replaced };
  });
}

async function copyWritable(from: string, to: string): Promise<void> {
  await copyFile(from, to);
  await chmod(to, 0o600);
}

export function moveToPostgres(dataDir: string, databaseUrl: string, progress: Progress): Promise<void> {
  requireFolder(dataDir);
  return using(openFolder(dataDir, { exclusive: true }), (source) =>
    using(openDatabase(databaseUrl, { exclusive: true }), async (target) => {
      // The vault is copied last, so a move that was cut short can be run again.
      if (await holds(target, 'vault'))
        throw new SetupError('That database already holds an installation. Use an empty one.');
      await copy(source, target, BOTH, progress, { isMove: true });
    }),
  );
}
