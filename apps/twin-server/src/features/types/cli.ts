import { readFile } from 'node:fs/promises';
import type { Command } from 'commander';
import { Client, type ClientOptions, withClientOptions } from '../../base/cli/client.ts';
import { print, printable, table } from '../../base/cli/output.ts';
import { SetupError } from '../../base/errors.ts';
import type { DeviceType, SettingValue, TypeList } from './schemas.ts';

const TYPES = '/api/fleet/types';

type AddOptions = ClientOptions & { name?: string; from?: string; model?: string };

const typePath = (id: string): string => `${TYPES}/${encodeURIComponent(id)}`;

function show(options: ClientOptions, type: DeviceType): void {
  const rows = type.properties.map(
    ({ feature, property, type: kind, unit, min, max, writable, default: value }) => [
      `${feature}/${property}`,
      kind,
      unit,
      min === undefined && max === undefined ? undefined : `${min ?? ''}..${max ?? ''}`,
      writable ? String(value ?? 'no default') : undefined,
    ],
  );
  const notes = [
    ...type.commands.map(({ command }) => `Command: ${command}`),
    ...Object.entries(type.siteSettings).map(([site, settings]) => `At ${site}: ${JSON.stringify(settings)}`),
    ...(type.leftOut ?? []).map((part) => `Left out: ${part}`),
  ];
  print(
    options,
    type,
    [table(['PROPERTY', 'TYPE', 'UNIT', 'RANGE', 'SETTING'], rows), ...notes.map(printable)].join('\n'),
  );
}

async function readModel(path: string): Promise<unknown> {
  try {
    return JSON.parse(new TextDecoder().decode(await readFile(path)));
  } catch (error) {
    throw new SetupError(`Cannot read ${path} as JSON in UTF-8: ${(error as Error).message}`);
  }
}

function settingOf(type: DeviceType, id: string, text: string | undefined): SettingValue | undefined {
  const settings = type.properties.filter(({ writable }) => writable);
  const known = settings.find(({ feature, property }) => `${feature}/${property}` === id);
  if (!known) {
    const names = settings.map(({ feature, property }) => `${feature}/${property}`).join(', ');
    throw new SetupError(`${id} is not a setting of ${type.id}. It has: ${names || 'none'}.`);
  }
  if (known.type === 'boolean' && (text === 'true' || text === 'false')) return text === 'true';
  return known.type === 'number' && text?.trim() && Number.isFinite(Number(text)) ? Number(text) : text;
}

async function set(
  id: string,
  assignments: string[],
  options: ClientOptions & { site?: string },
): Promise<void> {
  const client = new Client(options);
  const type = await client.call<DeviceType>('GET', typePath(id));
  const changes = new Map(
    assignments.map((assignment) => {
      const [name = '', text] = assignment.split(/=(.+)?/s);
      return [name, settingOf(type, name, text)];
    }),
  );
  if (options.site !== undefined) {
    const settings = { ...type.siteSettings[options.site], ...Object.fromEntries(changes) };
    const path = `${typePath(id)}/sites/${encodeURIComponent(options.site)}`;
    return show(options, await client.call<DeviceType>('PUT', path, settings));
  }
  const properties = type.properties.map((item) => {
    const name = `${item.feature}/${item.property}`;
    return changes.has(name) ? { ...item, default: changes.get(name) } : item;
  });
  show(
    options,
    await client.call<DeviceType>('PUT', typePath(id), {
      name: type.name,
      properties,
      commands: type.commands,
    }),
  );
}

export function addTypeCommands(program: Command): void {
  const type = program
    .command('type')
    .description('describe a kind of device once, with its default settings');
  const command = (usage: string, description: string): Command =>
    withClientOptions(type.command(usage)).description(description);

  command('list', 'list the types').action(async (options: ClientOptions) => {
    const list = await new Client(options).call<TypeList>('GET', TYPES);
    const rows = list.items.map(({ id, name, properties, commands }) => [
      id,
      name,
      properties.length,
      commands.length,
    ]);
    const none = 'No types found. Make one with: twinseal type add ID --from THING';
    print(options, list, rows.length > 0 ? table(['ID', 'NAME', 'PROPERTIES', 'COMMANDS'], rows) : none);
  });

  command('show <id>', 'show a type').action(async (id: string, options: ClientOptions) =>
    show(options, await new Client(options).call<DeviceType>('GET', typePath(id))),
  );

  command('add <id>', 'make a type')
    .option('--name <name>', 'the name that people see')
    .option('--from <thing>', 'take what this device has declared')
    .option('--model <file>', 'import a W3C Thing Model')
    .action(async (id: string, options: AddOptions) => {
      const model = options.model === undefined ? undefined : await readModel(options.model);
      const body = { id, name: options.name, thingId: options.from, model };
      show(options, await new Client(options).call<DeviceType>('POST', TYPES, body));
    });

  command('set <id> <settings...>', 'set defaults, as in config/interval=60; nothing after = clears one')
    .option('--site <id>', 'for the devices at this site, and below it')
    .action(set);

  command('give <id> <things...>', 'give things a type; - for none').action(
    async (id: string, thingIds: string[], options: ClientOptions) => {
      const client = new Client(options);
      for (const thingId of thingIds)
        await client.call('PUT', `/api/fleet/devices/${encodeURIComponent(thingId)}/type`, {
          typeId: id === '-' ? null : id,
        });
      print(options, { thingIds }, `Changed: ${thingIds.length}`);
    },
  );

  command('remove <id>', 'delete a type that no device has').action(
    async (id: string, options: ClientOptions) => {
      await new Client(options).call('DELETE', typePath(id));
      print(options, { id }, `Deleted ${printable(id)}.`);
    },
  );
}
