import { Command } from 'commander';
import { addAuditCommands } from '../api/audit/cli.ts';
import { addDeviceRegistryCommands } from '../api/devices/cli.ts';
import { addKeyCommands } from '../api/devices/key-cli.ts';
import { addEventCommands } from '../api/events/cli.ts';
import { addGroupCommands } from '../api/groups/cli.ts';
import { addLegacyCommands } from '../api/legacy/cli.ts';
import { addTokenCommands } from '../api/login/token-cli.ts';
import { addUserCommands } from '../api/login/user-cli.ts';
import { settingsFrom, withSettings } from '../base/cli/setting-options.ts';
import { VERSION } from '../base/settings/version.ts';
import { addBackupCommands } from '../tools/backup/cli.ts';
import { addDrillCommands } from '../tools/drill/cli.ts';
import { addFlashCommands } from '../tools/flash/cli.ts';
import { addLabCommands } from '../tools/lab/cli.ts';
import { addSimulateCommands } from '../tools/simulate/cli.ts';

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
