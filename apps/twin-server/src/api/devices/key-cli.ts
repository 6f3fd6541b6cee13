import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { Client, type ClientOptions, withClientOptions } from '../../base/cli/client.ts';
import { print, printable, timeOf } from '../../base/cli/output.ts';
import { withProgress } from '../../base/cli/progress.ts';
import { readSecret } from '../../base/cli/prompt.ts';
import { SetupError } from '../../base/errors.ts';
import type { KeyStatus } from '../../core/devices/schemas.ts';
import type { MasterKeyStatus } from '../../core/keys/schemas.ts';
import type { BulkResult, Rollout } from '../../features/jobs/schemas.ts';
import { BUNDLE_DESTINATION, deliverBundle } from './cli-bundles.ts';
import {
  devicePath,
  type ManyOptions,
  type OutputOptions,
  saveSecret,
  selectionOf,
  withOutputOptions,
  withSelectionOptions,
} from './cli-support.ts';

const POLL_MS = 250;
const ARCHIVE = 'bundles.zip';

type RotateOptions = ManyOptions & { stageSize?: number; stageSeconds?: number; wait: boolean };

export function addKeyCommands(program: Command): void {
  const keys = program
    .command('keys')
    .description('download, rotate and revoke keys, and change the master key');
  const command = (usage: string, description: string): Command =>
    withClientOptions(keys.command(usage)).description(description);
  const forMany = (usage: string, description: string): Command =>
    withSelectionOptions(command(usage, description)).option('--all', 'every device');

  withOutputOptions(command('bundle <thingId>', "save a device's current bundle"), BUNDLE_DESTINATION)
    .option('--lock', 'protect it with a passphrase, from TWINSEAL_BUNDLE_PASSPHRASE or standard input')
    .action(async (thingId: string, options: ClientOptions & OutputOptions & { lock?: boolean }) => {
      const client = new Client(options);
      const passphrase = options.lock
        ? process.env.TWINSEAL_BUNDLE_PASSPHRASE || (await readSecret('Passphrase: '))
        : undefined;
      await deliverBundle(thingId, options, () =>
        client.call<object>('POST', `${devicePath(thingId)}/bundle`, { passphrase }),
      );
    });

  withOutputOptions(
    command('reissue <thingId>', 'end the current bundle at once, and save a new one'),
    BUNDLE_DESTINATION,
  ).action((thingId: string, options: ClientOptions & OutputOptions) =>
    deliverBundle(thingId, options, () =>
      new Client(options).call<object>('POST', `${devicePath(thingId)}/reissue`),
    ),
  );

  forMany('rotate [thingIds...]', 'rotate keys over the link, in stages')
    .option('--stage-size <count>', 'devices per stage (default: 100)', Number)
    .option('--stage-seconds <seconds>', 'halt if a stage takes longer (default: 300)', Number)
    .option('--no-wait', 'return at once; the server goes on')
    .action(rotate);

  withOutputOptions(forMany('bundles [thingIds...]', "save a zip of many devices' current bundles"), ARCHIVE)
    .option('--job <id>', 'the devices of this job, such as an import')
    .action(saveBundles);

  command('rollout <id>', 'follow a staged rotation')
    .option('--continue', 'go on after a halt')
    .option('--cancel', 'start no further stage')
    .action(steer);

  command(
    'schedule <thingId> <days>',
    "rotate a device's key every so many days, or never with 'off'",
  ).action(schedule);
  forMany('revoke [thingIds...]', 'lock devices out at once').action(revoke);
  command('master', 'describe the master key').option('--change', 'change it for a new one').action(master);
}

async function saveBundles(
  thingIds: string[],
  options: ManyOptions & OutputOptions & { job?: string },
): Promise<void> {
  const { job, all, out: file = ARCHIVE } = options;
  const client = new Client(options);
  const result = { file, count: 0, leftOut: 0 };
  await saveSecret(file, options.force === true, async () => {
    const answer = await (job === undefined
      ? client.open(
          'POST',
          '/api/fleet/bundles',
          JSON.stringify({ select: selectionOf(thingIds, options), all }),
        )
      : client.open('GET', `/api/fleet/jobs/${encodeURIComponent(job)}/bundles`));
    result.count = Number(answer.headers['bundle-count']);
    result.leftOut = Number(answer.headers['bundles-left-out']);
    return buffer(answer);
  });
  const lacks = result.leftOut > 0 ? ` It lacks ${result.leftOut}; its LEFT-OUT.txt says why.` : '';
  print(options, result, `${result.count} bundles are in ${file}: keep it private.${lacks}`);
}

async function rotate(thingIds: string[], options: RotateOptions): Promise<void> {
  const { stageSize, stageSeconds } = options;
  const request = { select: selectionOf(thingIds, options), stageSize, stageSeconds };
  const rollout = await new Client(options).call<Rollout>('POST', '/api/fleet/rollouts', request);
  const backup = await new Client(options).call<{ lastBackupAt: number | null }>('GET', '/api/fleet/backup');
  if (backup.lastBackupAt !== null)
    console.error(
      `The backup of ${timeOf(backup.lastBackupAt)} will lack the new keys. Make another afterwards.`,
    );
  if (options.wait) await follow(rollout, options);
  else
    print(
      options,
      rollout,
      `Rotating ${rollout.total} keys. Follow it with: twinseal keys rollout ${rollout.id}`,
    );
}

async function steer(
  id: string,
  options: ClientOptions & { continue?: boolean; cancel?: boolean },
): Promise<void> {
  const action = (['cancel', 'continue'] as const).find((name) => options[name]);
  const path = `/api/fleet/rollouts/${encodeURIComponent(id)}`;
  const client = new Client(options);
  await follow(
    await (action ? client.call<Rollout>('POST', `${path}/${action}`) : client.call<Rollout>('GET', path)),
    options,
  );
}

async function follow(first: Rollout, options: ClientOptions): Promise<void> {
  const client = new Client(options);
  const progress = ({ stage, stages, rotated, total }: Rollout): string =>
    `Stage ${stage} of ${stages}: ${rotated} of ${total} rotated`;
  const last = await withProgress(async (report) => {
    let rollout = first;
    while (rollout.state === 'running') {
      report(progress(rollout));
      await sleep(POLL_MS);
      rollout = await client.call<Rollout>('GET', `/api/fleet/rollouts/${rollout.id}`);
    }
    return rollout;
  });
  print(
    options,
    last,
    `${progress(last)}, ${last.waiting} will when they next connect, ${last.skipped} skipped.`,
  );
  if (last.state !== 'halted') return;
  throw new SetupError(
    `Halted, waiting for ${printable(last.holdingUp.join(', '))}.\nTo go on: twinseal keys rollout ${last.id} --continue`,
  );
}

async function schedule(thingId: string, days: string, options: ClientOptions): Promise<void> {
  if (!/^(\d+|off)$/.test(days)) throw new SetupError("Give a whole number of days, or 'off'.");
  const changes = { rotateEveryDays: days === 'off' ? null : Number(days) };
  const key = await new Client(options).call<KeyStatus>('PATCH', devicePath(thingId), changes);
  print(options, key, `Next rotation: ${timeOf(key.nextRotationAt ?? undefined) ?? 'none'}`);
}

async function revoke(thingIds: string[], options: ManyOptions): Promise<void> {
  const request = { select: selectionOf(thingIds, options), all: options.all, action: { type: 'revoke' } };
  const result = await new Client(options).call<BulkResult>('POST', '/api/fleet/bulk', request);
  print(
    options,
    result,
    [`Revoked: ${result.succeeded}`, ...result.failures.map(({ message }) => printable(message))].join('\n'),
  );
  if (result.failed > 0) throw new SetupError(`${result.failed} could not be revoked.`);
}

async function master(options: ClientOptions & { change?: boolean }): Promise<void> {
  const [method, path] = options.change ? ['POST', '/change'] : ['GET', ''];
  const status = await new Client(options).call<MasterKeyStatus>(method, `/api/fleet/master-key${path}`);
  const next =
    status.source === 'file'
      ? 'Keep a copy of the new master.key, and of the old one for as long as you keep older backups.'
      : 'Now move the value of TWINSEAL_NEXT_MASTER_KEY to TWINSEAL_MASTER_KEY on every server.';
  const facts = `Master key ${status.fingerprint}, from a ${status.source}, in use since ${timeOf(status.changedAt)}.`;
  print(options, status, options.change ? `${facts}\n${next}` : facts);
}
