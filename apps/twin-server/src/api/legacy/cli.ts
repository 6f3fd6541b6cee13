import { text } from 'node:stream/consumers';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { Client, type ClientOptions, withClientOptions } from '../../base/cli/client.ts';
import { print, printable, table } from '../../base/cli/output.ts';
import type { ImportedLegacyDevice, LegacyDeviceList, NewLegacyDevice } from '../../link/legacy/schemas.ts';

const PATH = '/api/fleet/legacy-devices';

type ImportOptions = ClientOptions &
  Omit<NewLegacyDevice, 'thingId' | 'mapping'> & { map?: [string, string][] };

function addMapping(pair: string, earlier: [string, string][] = []): [string, string][] {
  const [field, target] = pair.split(/=(.*)/);
  if (!field || !target) throw new InvalidArgumentError('Write it as t=climate/temperature.');
  return [...earlier, [field, target]];
}

async function importDevice(thingId: string, options: ImportOptions): Promise<void> {
  const { variant, fixedNonce, feature, topic, commandTopic } = options;
  const client = new Client(options);
  const key = options.key === '-' ? (await text(process.stdin)).trim() : options.key;
  const mapping = Object.fromEntries(options.map ?? []);
  const request: NewLegacyDevice = {
    thingId,
    key,
    variant,
    fixedNonce,
    feature,
    mapping,
    topic,
    commandTopic,
  };
  const device = await client.call<ImportedLegacyDevice>('POST', PATH, request);
  const { login } = device;
  const lines = [
    `Imported ${device.thingId}. It publishes on ${device.topic}.`,
    ...(login
      ? [`Broker ${login.url}, user ${login.username}, password ${login.password} (shown only now).`]
      : []),
    ...device.warnings.map((warning) => `Note: ${warning}`),
  ];
  print(options, device, lines.map(printable).join('\n'));
}

export function addLegacyCommands(program: Command): void {
  const legacy = program.command('legacy').description('accept devices that seal with Ascon v1.2');

  withClientOptions(legacy.command('import <thingId>'))
    .description('let one device in, with the key in its firmware')
    .requiredOption('--key <hex>', '32 hex digits, or - to read them from standard input')
    .addOption(
      new Option('--variant <name>', 'its cipher').choices(['ascon-128', 'ascon-128a']).default('ascon-128'),
    )
    .option('--fixed-nonce <hex>', 'its nonce, if messages have no nonce field')
    .option('--feature <id>', 'the feature for plain values (default: sensor)')
    .option('--map <field=feature/property>', 'put a field elsewhere; can be repeated', addMapping)
    .option('--topic <topic>', 'where it publishes (default: PREFIX/legacy/up)')
    .option('--command-topic <topic>', 'where it listens (default: PREFIX/legacy/down)')
    .action(importDevice);

  withClientOptions(legacy.command('list'))
    .description('list legacy devices')
    .action(async (options: ClientOptions) => {
      const list = await new Client(options).call<LegacyDeviceList>('GET', PATH);
      const rows = list.items.map((device) => [device.thingId, device.variant, device.nonces, device.topic]);
      print(
        options,
        list,
        rows.length > 0 ? table(['THING', 'CIPHER', 'NONCES', 'TOPIC'], rows) : 'No legacy devices.',
      );
    });

  withClientOptions(legacy.command('remove <thingId>'))
    .description('erase its key and login, and keep its twin')
    .action(async (thingId: string, options: ClientOptions) => {
      await new Client(options).call('DELETE', `${PATH}/${encodeURIComponent(thingId)}`);
      print(options, { removed: thingId }, `Removed ${printable(thingId)}.`);
    });
}
