import type { Command } from 'commander';
import { print } from '../../base/cli/output.ts';
import { withProgress } from '../../base/cli/progress.ts';
import { settingsFrom, withSettings } from '../../base/cli/setting-options.ts';
import { SetupError } from '../../base/errors.ts';

type Flags = Record<string, unknown> & { json?: boolean; keys?: boolean };

const KEYS_KEPT =
  'Keys, users, tokens and revocations were left as they are now, so nothing revoked or rotated has come back.';
const KEYS_RESTORED =
  'Keys, users, tokens and revocations are now those of the backup, and need the master key of that time.\n' +
  'Revoke again whatever was revoked since. A device whose key has changed since is locked out, and shows an\n' +
  'auth-failure. Give it a new bundle: twinseal keys reissue THING_ID, then load that onto the device.';

export function addBackupCommands(program: Command): void {
  const command = (usage: string): Command =>
    withSettings(program.command(usage), ['dataDir', 'databaseUrl']).option(
      '--json',
      'print the result as JSON',
    );

  command('backup <folder>')
    .description('copy all data into a new folder, also while the server runs')
    .action(async (folder: string, flags: Flags) => {
      const { backUp } = await import('./backup.ts');
      await withProgress((report) => backUp(settingsFrom(flags), folder, report));
      print(
        flags,
        { folder },
        `Backed up to ${folder}.\nDevice keys are in it, encrypted. The master key is not: keep a copy of it elsewhere.`,
      );
    });

  command('restore <folder>')
    .description('put the twin data of a backup in place; stop the server first')
    .option('--keys', 'also restore keys, users and revocations, undoing later changes to them')
    .action(async (folder: string, flags: Flags) => {
      const { restore } = await import('./backup.ts');
      const result = await withProgress((report) =>
        restore(settingsFrom(flags), folder, flags.keys === true, report),
      );
      const lines = [`Restored the twin data of ${folder}.`, result.keysRestored ? KEYS_RESTORED : KEYS_KEPT];
      if (result.replaced) lines.push(`What was there before is now a backup in ${result.replaced}.`);
      print(flags, result, lines.join('\n'));
    });

  command('move-to-postgres')
    .description('copy the data folder into an empty PostgreSQL database; stop the server first')
    .action(async (flags: Flags) => {
      const { dataDir, databaseUrl } = settingsFrom(flags);
      if (databaseUrl === undefined) throw new SetupError('Name the database in TWINSEAL_DATABASE_URL.');
      const { moveToPostgres } = await import('./backup.ts');
      await withProgress((report) => moveToPostgres(dataDir, databaseUrl, report));
      print(
        flags,
        { from: dataDir },
        `Copied ${dataDir} into PostgreSQL; the folder is no longer needed, except for its master.key.\n` +
          'Start each server with TWINSEAL_DATABASE_URL, and with TWINSEAL_MASTER_KEY set to the master key.',
      );
    });
}
