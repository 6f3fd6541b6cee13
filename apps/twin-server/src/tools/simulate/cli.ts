import { type Command, InvalidArgumentError, Option } from 'commander';
import { withClientOptions } from '../../base/cli/client.ts';
import { KINDS } from './kinds.ts';
import type { RunOptions } from './run-device.ts';
import type { FleetOptions } from './run-fleet.ts';

const WEEK_SECONDS = 604_800;

function between(min: number, max: number, whole = false): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (value >= min && value <= max && (!whole || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`It must be a ${whole ? 'whole ' : ''}number from ${min} to ${max}.`);
  };
}

function brokerAddress(text: string): string {
  if (/^(mqtts?|wss?):\/\/[^/]/.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError('It must be an mqtt, mqtts, ws or wss address.');
}

export function addSimulateCommands(program: Command): void {
  const device =
    program.commands.find((command) => command.name() === 'device') ??
    program.command('device').description('work with devices');
  device
    .command('run')
    .description('be a device: send each line of input as a reading, and print each command')
    .argument('<bundle>', 'the key bundle; rotated keys are kept beside it, in BUNDLE.state')
    .option(
      '--timeout <seconds>',
      'give up after this long offline (default: never)',
      between(1, WEEK_SECONDS),
    )
    .option('--release-key <file>', 'take updates that this public key has signed, as the board "node"')
    .option('--updates-to <folder>', 'where a verified image appears, named after its version')
    .addHelpText(
      'after',
      `
Example:
  echo '{"climate":{"temperature":21.5}}' | twinseal device run bundle.json

It exits once input has ended and the server has every reading on disk, and no update is under way.
The passphrase of a protected bundle is asked for, or read from TWINSEAL_BUNDLE_PASSPHRASE.`,
    )
    .action(async (bundle: string, options: RunOptions) => {
      const { runDevice } = await import('./run-device.ts');
      await runDevice(bundle, options);
    });

  withClientOptions(
    program
      .command('simulate')
      .description('register simulated devices and run them over MQTT')
      .option('-n, --count <number>', 'how many devices', between(1, 1_000_000, true), 8)
      .addOption(new Option('--kind <kind>', 'one kind only (default: all in turn)').choices(KINDS))
      .option('--interval <seconds>', 'time between readings', between(0.01, 3600), 5)
      .option('--duration <seconds>', 'stop after this long (default: at Ctrl-C)', between(0.1, WEEK_SECONDS))
      .option('--namespace <name>', 'start of the thing ids', 'sim')
      .addOption(
        new Option('--suite <suite>', 'cipher of new devices').choices(['ascon-aead128', 'aes-128-gcm']),
      )
      .option('--broker-url <url>', 'connect here in place of the address in the bundles', brokerAddress),
  ).action(async (options: FleetOptions) => {
    const { runFleet } = await import('./run-fleet.ts');
    await runFleet(options);
  });
}
