import type { Command } from 'commander';
import { print } from '../base/cli/output.ts';
import { settingsFrom, withSettings } from '../base/cli/setting-options.ts';
import { generatePassword } from '../core/identity/password.ts';

export function addResetPasswordCommand(program: Command): void {
  withSettings(program.command('reset-password'), ['dataDir', 'databaseUrl'])
    .description('replace a lost password; on SQLite, stop the server first')
    .argument('[name]', 'the user', 'admin')
    .option('--json', 'print JSON')
    .action(async (name: string, flags: { json?: boolean }) => {
      const { resetPassword } = await import('./reset-password.ts');
      const password = generatePassword();
      await resetPassword(settingsFrom(flags), name, password);
      print(flags, { name, password }, `User:      ${name}\nPassword:  ${password}`);
    });
}
