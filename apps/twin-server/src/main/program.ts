import { Command } from 'commander';
import { settingsFrom, withSettings } from '../base/cli/setting-options.ts';
import { VERSION } from '../base/settings/version.ts';
import { FEATURES } from './features.ts';
import { addResetPasswordCommand } from './reset-password-cli.ts';

/** Every command is declared at each start, so each one imports its work only when it runs. */
export function createProgram(): Command {
  const program = new Command('twinseal')
    .description('Digital twins for small devices, sealed end to end')
    .version(VERSION)
    .showHelpAfterError('Add --help to see how to use it.')
    .exitOverride();

  program.commandsGroup('Server:');
  withSettings(program.command('serve'))
    .description('run the server, its broker and the dashboard')
    .action(async (flags: Record<string, unknown>) => {
      const settings = settingsFrom(flags);
      const { serve } = await import('./serve.ts');
      await serve(settings);
    });
  addResetPasswordCommand(program);

  for (const { cli } of FEATURES) {
    if (!cli) continue;
    const [heading, ...commands] = cli;
    program.commandsGroup(`${heading}:`);
    for (const add of commands) add(program);
  }
  return program;
}
