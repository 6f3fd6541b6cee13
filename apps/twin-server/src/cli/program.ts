import { Command } from 'commander';
import { addTokenCommands } from '../access/token-cli.ts';
import { addUserCommands } from '../access/user-cli.ts';
import { addAuditCommands } from '../audit/cli.ts';
import { addBackupCommands } from '../backup/cli.ts';
import { addDeviceRegistryCommands } from '../devices/cli.ts';
import { addDrillCommands } from '../drill/cli.ts';
import { addEventCommands } from '../events/cli.ts';
import { addFlashCommands } from '../flash/cli.ts';
import { addGroupCommands } from '../groups/cli.ts';
import { addKeyCommands } from '../keys/cli.ts';
import { addLabCommands } from '../lab/cli.ts';
import { addLegacyCommands } from '../legacy/cli.ts';
import { VERSION } from '../settings/version.ts';
import { addSimulateCommands } from '../simulate/cli.ts';
import { settingsFrom, withSettings } from './setting-options.ts';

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

  addBackupCommands(program);

  program.commandsGroup('Devices:');
  addDeviceRegistryCommands(program);
  addKeyCommands(program);
  addEventCommands(program);
  addSimulateCommands(program);
  addFlashCommands(program);
  addLegacyCommands(program);
  addGroupCommands(program);
  addDrillCommands(program);

  program.commandsGroup('People:');
  addUserCommands(program);
  addTokenCommands(program);
  addAuditCommands(program);

  program.commandsGroup('Measuring:');
  addLabCommands(program);
  return program;
}
