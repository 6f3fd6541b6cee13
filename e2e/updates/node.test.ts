import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { KEYS, makeKey, ROLLOUTS } from '../../apps/twin-server/test/updates/maker.ts';
import { startDevice } from '../link/support.ts';
import { mischief } from '../support/hostile-relay.ts';
import { temporaryFolder, until } from '../support/processes.ts';
import { twinseal } from '../support/server.ts';
import { startUpdateSite, type UpdateSite } from './support.ts';

let site: UpdateSite;
let large: Buffer;
beforeAll(async () => {
  site = await startUpdateSite();
  large = await site.publish('node', 'large', randomBytes(600_000));
});
afterAll(() => site.stop());

async function start(name: string, cleanUp, releaseKey = site.key.pem) {
  const thing = await site.behindRelay(name, cleanUp);
  const folder = temporaryFolder();
  const boot = () =>
    startDevice(thing.file, { updates: { releaseKey, folder }, onCommand: () => undefined }, cleanUp);
  const holds = (version: string, image: Buffer) => readFileSync(join(folder, version)).equals(image);
  /** Lets this many bytes through to the device, and no chunk after them. */
  const stallAfter = async (bytes: number, version: string) => {
    thing.relay.meddle = (packet, pass) =>
      (thing.relay.bytes.down < bytes || packet.length < 1000) && pass(packet);
    const id = await thing.rollOut(version);
    await until(
      'part of the image',
      async () => thing.relay.bytes.down >= bytes && (await thing.firmware()).updates[0].percent > 0,
    );
    return id;
  };
  return { ...thing, folder, boot, holds, stallAfter, device: await boot() };
}

describe.concurrent('the Node device', () => {
  test('gets a release by the commands alone, and the private key stays where it was made', async ({
    expect,
  }) => {
    const folder = temporaryFolder();
    const [key, image, out] = ['key', 'image', 'out'].map((name) => join(folder, name));
    writeFileSync(image, randomBytes(50_000));
    const thing = await site.register('commands');
    await site.cli('firmware', 'keygen', key);
    expect([statSync(key).mode & 0o777, await twinseal(['firmware', 'keygen', key]).exited]).toEqual([
      0o600, 1,
    ]);
    await site.cli('firmware', 'publish', image, '--key', key, '--board', 'node', '--release', '1.0.0');
    expect(await site.cli('firmware', 'rollout', '1.0.0', '--thing', thing.thingId)).toContain(
      'has not yet said',
    );

    const device = twinseal([
      'device',
      'run',
      thing.file,
      '--release-key',
      `${key}.pub`,
      '--updates-to',
      out,
    ]);
    device.child.stdin.end('{"a":{"b":1}}\n');
    expect([await device.exited, readdirSync(out)]).toEqual([0, ['1.0.0']]);
    expect(readFileSync(join(out, '1.0.0')).equals(readFileSync(image))).toBe(true);
    expect((await site.admin.get(`${thing.fleet}/firmware`)).body.updates).toMatchObject([
      { state: 'installed' },
    ]);
    const secret = readFileSync(key, 'utf8').split('\n')[2];
    const stored = readdirSync(site.server.dataDir).filter((name) => name.includes('sqlite'));
    expect(
      stored.map((name) => readFileSync(join(site.server.dataDir, name)).includes(secret)),
    ).not.toContain(true);
  });

  test('loads an image through a hostile broker, which sees none of it, while readings go on', async ({
    expect,
    onTestFinished,
  }) => {
    const thing = await start('hostile', onTestFinished);
    const [meddle, seen] = [mischief(7, 0.1), [] as Buffer[]];
    thing.relay.meddle = (packet, ...rest) => seen.push(packet) && meddle(packet, ...rest);
    await thing.rollOut('large');
    for (const count of [1, 2, 3]) await thing.device.report({ a: { count } });
    expect([await thing.outcome(), thing.holds('large', large)]).toEqual(['installed', true]);
    await thing.device.flush();
    expect((await thing.history('a/count')).sort()).toEqual([1, 2, 3]);
    expect(Buffer.concat(seen).includes(large.subarray(0, 16))).toBe(false);
  });

  test('answers commands in the middle of a download, and goes on from there after a restart', async ({
    expect,
    onTestFinished,
  }) => {
    const thing = await start('restarted', onTestFinished);
    await thing.stallAfter(450_000, 'large');
    await expect.poll(await thing.command('led')).toBe('acknowledged');
    await thing.device.close();
    expect(readdirSync(thing.folder)).toEqual([]);
    thing.relay.meddle = undefined;
    thing.relay.bytes.down = 0;
    await thing.boot();
    expect([await thing.outcome(), thing.holds('large', large)]).toEqual(['installed', true]);
    expect(thing.relay.bytes.down).toBeLessThan(400_000);
  });

  test('stops loading while the rollout is halted', async ({ expect, onTestFinished }) => {
    const thing = await start('halted', onTestFinished);
    const id = await thing.stallAfter(200_000, 'large');
    await site.admin.post(`${ROLLOUTS}/${id}/halt`);
    thing.relay.meddle = undefined;
    await thing.device.finishUpdate();
    expect([(await thing.firmware()).updates[0].state, readdirSync(thing.folder)]).toEqual(['waiting', []]);
    await site.admin.post(`${ROLLOUTS}/${id}/resume`);
    expect([await thing.outcome(), thing.holds('large', large)]).toEqual(['installed', true]);
  });

  test('refuses what was altered on its disk', async ({ expect, onTestFinished }) => {
    const thing = await start('altered', onTestFinished);
    await thing.stallAfter(200_000, 'large');
    writeFileSync(`${thing.file}.update.part`, 'something else', { flag: 'r+' });
    thing.relay.meddle = undefined;
    expect([await thing.outcome(), readdirSync(thing.folder)]).toEqual(['wrong-hash', []]);
  });

  test('refuses another signer and an older security version, and follows a key step', async ({
    expect,
    onTestFinished,
  }) => {
    const [key, next] = [makeKey(), makeKey()];
    const thing = await start('picky', onTestFinished, key.pem);
    const attempt = async (version: string, more: object) => {
      await site.publish('node', version, undefined, more);
      await thing.rollOut(version);
      return thing.outcome();
    };
    expect(await attempt('forged', { key: next })).toBe('bad-signature');
    expect(await attempt('secure', { key, securityVersion: 2 })).toBe('installed');
    await thing.device.close();
    await thing.boot();
    expect(await attempt('insecure', { key, securityVersion: 1 })).toBe('older-security');
    await site.admin.post(KEYS, key.sign({ kind: 'key-step', nextKey: next.bytes }));
    await expect.poll(async () => (await thing.firmware()).running.keyId).toBe(next.id);
    expect(await attempt('rekeyed', { key: next, securityVersion: 2 })).toBe('installed');
    expect(readdirSync(thing.folder).sort()).toEqual(['rekeyed', 'secure']);
  });
});

test('a download outlives a server that is killed, and a backup holds the image', async ({
  onTestFinished,
}) => {
  const thing = await start('outlived', onTestFinished);
  const id = await thing.stallAfter(200_000, 'large');
  await site.server.stop('SIGKILL');
  const [backup, dataDir] = [join(temporaryFolder(), 'backup'), temporaryFolder()];
  expect(await twinseal(['backup', backup], site.server.environment).exited).toBe(0);
  expect(await twinseal(['restore', backup], { TWINSEAL_DATA_DIR: dataDir }).exited).toBe(0);
  writeFileSync(join(dataDir, 'master.key'), readFileSync(join(site.server.dataDir, 'master.key')), {
    mode: 0o600,
  });
  expect(existsSync(join(thing.folder, 'large'))).toBe(false);
  thing.relay.meddle = undefined;
  await site.server.start({ TWINSEAL_DATA_DIR: dataDir });
  expect((await site.admin.get(`${ROLLOUTS}/${id}`)).body.haltReason).toContain('restored');
  await site.admin.post(`${ROLLOUTS}/${id}/resume`);
  expect([await thing.outcome(), thing.holds('large', large)]).toEqual(['installed', true]);
});
