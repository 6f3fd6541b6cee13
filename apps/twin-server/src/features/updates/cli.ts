import { type Command, InvalidArgumentError } from 'commander';
import { Client, type ClientOptions, withClientOptions } from '../../base/cli/client.ts';
import { print, table, timeOf } from '../../base/cli/output.ts';
import { SetupError } from '../../base/errors.ts';
import type {
  FirmwareRollout,
  FirmwareRolloutList,
  NewFirmwareRollout,
  ReleaseKeyList,
  ReleaseList,
  UpdatePage,
} from './schemas.ts';
import type { PublishOptions } from './signing.ts';

interface RolloutOptions
  extends ClientOptions,
    Pick<NewFirmwareRollout, 'all' | 'stages' | 'watchSeconds' | 'stageSeconds' | 'maxFailures'> {
  readonly thing?: string[];
  readonly filter?: string;
  readonly site?: string;
  readonly type?: string;
}

const pathOf = (...segments: string[]): string =>
  ['/api/fleet/firmware', ...segments.map(encodeURIComponent)].join('/');

function whole(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 2 ** 32) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 0 to 4294967295.');
}

function percentages(text: string): number[] {
  const shares = text.split(',').map((share) => Number(share.replace('%', '')));
  if (shares.every((share) => share > 0 && share <= 100)) return shares;
  throw new InvalidArgumentError('It must be rising percentages, as in 1,10,50.');
}

function describe(rollouts: FirmwareRollout[]): string {
  const rows = rollouts.map(({ id, version, state, stage, stageSizes, counts }) => [
    id,
    version,
    state,
    `${stage}/${stageSizes.length}`,
    counts.waiting,
    counts.loading + counts['on-trial'],
    counts.installed,
    counts.failed,
    counts.skipped,
  ]);
  return table(
    ['ROLLOUT', 'VERSION', 'STATE', 'STAGE', 'WAITING', 'UPDATING', 'INSTALLED', 'FAILED', 'SKIPPED'],
    rows,
  );
}

async function show(options: ClientOptions, client: Client, rollout: FirmwareRollout): Promise<void> {
  const { items, cursor } = await client.call<UpdatePage>(
    'GET',
    `${pathOf('rollouts', rollout.id, 'devices')}?limit=20`,
  );
  const rows = items.map((each) => [
    each.thingId,
    each.stage || undefined,
    each.state,
    `${each.percent}%`,
    each.detail ?? '',
  ]);
  const parts = [
    describe([rollout]),
    rollout.state === 'halted' && rollout.haltReason,
    table(['THING', 'STAGE', 'STATE', 'LOADED', ''], rows),
    cursor && 'The dashboard lists the other devices.',
  ];
  print(options, { ...rollout, devices: items }, parts.filter(Boolean).join('\n\n'));
}

async function startRollout(version: string, options: RolloutOptions): Promise<void> {
  const {
    thing: thingIds,
    filter,
    site,
    type,
    all,
    stages,
    watchSeconds,
    stageSeconds,
    maxFailures,
  } = options;
  const select = { thingIds, filter, site, type };
  if (!all && !Object.values(select).some(Boolean))
    throw new SetupError('Say which devices: --thing, --filter, --site, --type or --all.');
  const request: NewFirmwareRollout = {
    version,
    select,
    all,
    stages,
    watchSeconds,
    stageSeconds,
    maxFailures,
  };
  const client = new Client(options);
  await show(options, client, await client.call<FirmwareRollout>('POST', pathOf('rollouts'), request));
}

type Define = (usage: string, about: string) => Command;

function addReleaseCommands(command: Define): void {
  command('publish <image>', 'sign an image on this computer, and upload it')
    .requiredOption('--key <file>', 'the private release key')
    .requiredOption('--board <name>', 'such as esp32, esp32s3, esp32c3, posix or node')
    .requiredOption('--release <version>', 'the version that it goes by')
    .option(
      '--security-version <number>',
      'devices that install it refuse anything lower (default: 0)',
      whole,
    )
    .action(async (image: string, options: PublishOptions) =>
      (await import('./signing.ts')).publish(image, options),
    );

  command('list', 'list releases').action(async (options: ClientOptions) => {
    const list = await new Client(options).call<ReleaseList>('GET', pathOf('releases'));
    const rows = list.items.map((each) => [
      each.version,
      each.board,
      each.securityVersion,
      each.size,
      each.keyRetired ? `${each.keyId} (replaced)` : each.keyId,
      timeOf(each.publishedAt),
    ]);
    const text = table(['VERSION', 'BOARD', 'SECURITY', 'BYTES', 'KEY', 'PUBLISHED'], rows);
    print(
      options,
      list,
      rows.length > 0 ? text : 'No releases yet. Make one with: twinseal firmware publish',
    );
  });

  command('delete <version>', 'delete a release')
    .requiredOption('--board <name>', 'its board')
    .action(async (version: string, options: ClientOptions & { board: string }) => {
      await new Client(options).call('DELETE', pathOf('releases', options.board, version));
      print(options, { deleted: version }, `Deleted ${version} for ${options.board}.`);
    });

  command('keys', 'list release keys, and how many devices trust each').action(
    async (options: ClientOptions) => {
      const list = await new Client(options).call<ReleaseKeyList>('GET', pathOf('keys'));
      const rows = list.items.map(({ keyId, devices, replacedBy }) => [
        keyId,
        devices,
        replacedBy ?? undefined,
      ]);
      print(
        options,
        list,
        rows.length > 0 ? table(['KEY', 'DEVICES', 'REPLACED BY'], rows) : 'No key has signed a release yet.',
      );
    },
  );

  command('replace-key <new.pub>', 'make devices trust another release key, for good')
    .requiredOption('--key <file>', 'the private release key that they trust now')
    .action(async (next: string, options: ClientOptions & { key: string }) =>
      (await import('./signing.ts')).replaceKey(next, options),
    );
}

function addRolloutCommands(command: Define): void {
  command('rollout <version>', 'update devices to a published version')
    .option('--thing <id>', 'a device; may be repeated', (id: string, ids: string[] = []) => [...ids, id])
    .option('--filter <rql>', 'the devices that match, as in eq(attributes/floor,2)')
    .option('--site <id>', 'the devices at this site, or below it')
    .option('--type <id>', 'the devices of this type')
    .option('--all', 'every device')
    .option(
      '--stages <percentages>',
      'how far each stage reaches (default: 1,10,50; with --thing, 100)',
      percentages,
    )
    .option('--watch-seconds <seconds>', 'how long to watch a stage for crashes (default: 300)', whole)
    .option('--stage-seconds <seconds>', 'how long a stage waits for absent devices (default: 3600)', whole)
    .option('--max-failures <count>', 'one failure more than this halts it (default: 0)', whole)
    .action(startRollout);

  command('status [rollout]', "list firmware rollouts, or show one's devices").action(
    async (id: string | undefined, options: ClientOptions) => {
      const client = new Client(options);
      if (id !== undefined)
        return show(options, client, await client.call<FirmwareRollout>('GET', pathOf('rollouts', id)));
      const list = await client.call<FirmwareRolloutList>('GET', pathOf('rollouts'));
      print(options, list, list.items.length > 0 ? describe(list.items) : 'No firmware rollouts yet.');
    },
  );

  const actions = {
    halt: 'halt a rollout, and pause its downloads',
    resume: 'go on with a halted rollout',
    retry: 'go on, and let the devices that failed try again',
    cancel: 'end a rollout',
  };
  for (const [action, about] of Object.entries(actions)) {
    command(`${action} <rollout>`, about).action(async (id: string, options: ClientOptions) => {
      const rollout = await new Client(options).call<FirmwareRollout>('POST', pathOf('rollouts', id, action));
      print(options, rollout, describe([rollout]));
    });
  }
}

export function addFirmwareCommands(program: Command): void {
  const firmware = program.command('firmware').description('sign releases, and update devices over the air');
  firmware
    .command('keygen <file>')
    .description('make a release key: FILE signs, and FILE.pub goes onto devices')
    .action(async (file: string) => (await import('./signing.ts')).makeReleaseKey(file));
  const command: Define = (usage, about) => withClientOptions(firmware.command(usage)).description(about);
  addReleaseCommands(command);
  addRolloutCommands(command);
}
