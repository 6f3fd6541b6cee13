import { readFile } from 'node:fs/promises';
import { buffer, text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { Client, type ClientOptions, withClientOptions } from '../../base/cli/client.ts';
import { print, printable, table, timeOf } from '../../base/cli/output.ts';
import { withProgress } from '../../base/cli/progress.ts';
import { SetupError } from '../../base/errors.ts';
import { own } from '../../base/json/json.ts';
import type { ImportPreview } from '../../core/devices/schemas.ts';
import type { DeviceDetail, DevicePage } from '../fleet/schemas.ts';
import { BUNDLE_DESTINATION, deliverBundle } from './cli-bundles.ts';
import {
  devicePath,
  type OutputOptions,
  queryOf,
  type SelectionOptions,
  saveSecret,
  withOutputOptions,
  withSelectionOptions,
} from './cli-support.ts';

type ListOptions = ClientOptions & SelectionOptions & Partial<Record<'sort' | 'offset' | 'limit', string>>;
type KeyOptions = ClientOptions &
  OutputOptions & { site?: string; type?: string; suite?: string; deviceBrokerUrl?: string };
type ImportOptions = KeyOptions & {
  preview?: boolean;
  siteColumn?: string;
  encoding?: string;
  number?: string[];
};

function withKeyOptions(command: Command): Command {
  return command
    .option('--site <id>', 'the site where it stands')
    .option('--type <id>', 'its device type')
    .option('--suite <suite>', 'ascon-aead128 (default) or aes-128-gcm')
    .option('--device-broker-url <url>', 'the broker address to put in bundles');
}

export function addDeviceRegistryCommands(program: Command): void {
  const devices = program.command('devices').description('register and list devices');

  withSelectionOptions(withClientOptions(devices.command('list')))
    .description('list the fleet')
    .option(
      '--sort <column>',
      'thingId, name, status, lastSeen, keyVersion or a path; a leading - reverses it',
    )
    .option('--offset <count>', 'how many to skip')
    .option('--limit <count>', 'how many to show, up to 500', '50')
    .action(list);

  withClientOptions(devices.command('show <thingId>'))
    .description("show a device's status, key and readings")
    .action(show);

  withOutputOptions(
    withKeyOptions(withClientOptions(devices.command('register <thingId>'))),
    BUNDLE_DESTINATION,
  )
    .description('register a device and save its key bundle')
    .option('--name <name>', 'the name that the dashboard shows')
    .action((thingId: string, options: KeyOptions & { name?: string }) => {
      const { suite, deviceBrokerUrl: brokerUrl, name } = options;
      const registration = {
        thingId,
        siteId: options.site,
        typeId: options.type,
        suite,
        brokerUrl,
        attributes: { name },
      };
      return deliverBundle(thingId, options, () =>
        new Client(options).call<object>('POST', '/api/fleet/devices', registration),
      );
    });

  withOutputOptions(withKeyOptions(withClientOptions(devices.command('import <file>'))), 'bundles.zip')
    .description('register every row of a CSV file, or none, and save a zip of bundles')
    .option('--preview', 'only show what would be registered')
    .option('--site-column <column>', "the column with each device's site, by id or name")
    .option('--encoding <name>', 'such as windows-1251; UTF-8, UTF-16 and Windows-1252 need no naming')
    .option(
      '--number <column>',
      'store this column as numbers, not text; repeat it for several',
      (column: string, earlier: string[] = []) => [...earlier, column],
    )
    .action(importFile);
}

async function list(options: ListOptions): Promise<void> {
  const { search: q, filter, site, type, status, sort, offset, limit } = options;
  const query = queryOf({ q, filter, site, type, status, sort, offset, limit });
  const page = await new Client(options).call<DevicePage>('GET', `/api/fleet/devices?${query}`);
  const rows = page.items.map((row) => [
    row.thingId,
    row.name ?? undefined,
    row.status,
    timeOf(row.lastSeen ?? undefined),
    row.keyVersion ?? undefined,
  ]);
  const listing = `${table(['THING', 'NAME', 'STATUS', 'LAST SEEN', 'KEY'], rows)}\n\n${rows.length} of ${page.total}`;
  print(
    options,
    page,
    page.total > 0 ? listing : 'No devices found. Add one with: twinseal devices register THING_ID',
  );
}

async function show(thingId: string, options: ClientOptions): Promise<void> {
  const device = await new Client(options).call<DeviceDetail>('GET', devicePath(thingId));
  const { key } = device;
  const facts = [
    ['status', device.status],
    ['site', device.site?.name],
    ['type', device.type?.name],
    ['last seen', timeOf(device.lastSeen ?? undefined)],
    ['key', key ? `${key.suite}, version ${key.keyVersion}, ${key.state}` : undefined],
    ['next rotation', timeOf(key?.nextRotationAt ?? undefined)],
    ['broker', key?.brokerUrl],
    ['open events', device.openEvents],
    ...device.values.map(({ feature, property, value, unit }) => [
      `${feature}/${property}`,
      value === null ? 'sensor fault' : `${value} ${unit ?? ''}`,
    ]),
  ];
  print(options, device, table([device.thingId, device.name ?? ''], facts));
}

async function importFile(path: string, options: ImportOptions): Promise<void> {
  const client = new Client(options);
  const file = await readFile(path);
  const {
    suite,
    deviceBrokerUrl: brokerUrl,
    encoding,
    number: numberColumns = [],
    out = 'bundles.zip',
  } = options;
  const query = queryOf({
    suite,
    brokerUrl,
    encoding,
    siteId: options.site,
    typeId: options.type,
    siteColumn: options.siteColumn,
  });
  for (const column of numberColumns) query.append('numberColumns', column);
  const send = (preview: boolean, accept: string) =>
    client.open('POST', `/api/fleet/devices/import?preview=${preview}&${query}`, file, {
      'content-type': 'text/csv',
      accept,
    });

  const preview: ImportPreview = JSON.parse(await text(await send(true, 'application/json')));
  const { count, problemCount, problems, columns } = preview;
  if (problemCount > 0) {
    print(
      options,
      preview,
      problems.map(({ row, message }) => printable(`Row ${row}: ${message}`)).join('\n'),
    );
    throw new SetupError(`Nothing was registered, because of ${problemCount} of the ${count} rows.`);
  }
  if (encoding === undefined && !preview.encoding.startsWith('utf-'))
    console.error(`The file is not Unicode, and is read as ${preview.encoding}. --encoding names another.`);
  if (options.preview) {
    const asText = preview.numericColumns.filter((name) =>
      preview.rows.some(({ attributes }) => typeof own(attributes, name) === 'string'),
    );
    const offer = `\nThese columns stay text unless --number names them: ${printable(asText.join(', '))}.`;
    const hasSites = preview.rows.some(({ siteId }) => siteId);
    const rows = preview.rows.map(({ thingId, siteId, attributes }) => [
      thingId,
      ...(hasSites ? [siteId] : []),
      ...columns.map((name) => own(attributes, name)),
    ]);
    return print(
      options,
      preview,
      `${table(['thingId', ...(hasSites ? ['SITE'] : []), ...columns], rows)}\n\n${count} devices would be registered.${asText.length > 0 ? offer : ''}`,
    );
  }
  await withProgress(async (report) => {
    const startedAt = performance.now();
    const ticker = setInterval(
      () => report(`Registering ${count} devices, ${Math.round((performance.now() - startedAt) / 1000)} s`),
      250,
    );
    const fetch = async (): Promise<Buffer> => buffer(await send(false, 'application/zip'));
    await saveSecret(out, options.force === true, fetch).finally(() => clearInterval(ticker));
  });
  print(
    options,
    { count, file: out },
    `Registered ${count} devices. Their bundles are in ${out}: keep it private.`,
  );
}
