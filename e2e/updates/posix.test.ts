import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { KEYS, makeKey, ROLLOUTS } from '../../apps/twin-server/test/updates/maker.ts';
import { build, needsMbedTls, runFirmware, startBlankBoard, untilSaid } from '../firmware/support.ts';
import { mischief } from '../support/hostile-relay.ts';
import { until } from '../support/processes.ts';
import { twinseal } from '../support/server.ts';
import { startUpdateSite, type UpdateSite } from './support.ts';

describe.runIf(await needsMbedTls()).concurrent('the C library on the POSIX port', () => {
  let site: UpdateSite;
  let program: Buffer;
  /** A program still runs with bytes after its end. */
  const anImage = () => Buffer.concat([program, randomBytes(16)]);
  beforeAll(async () => {
    site = await startUpdateSite();
    program = readFileSync(await build('host'));
    await site.publish('posix', 'good', anImage(), { securityVersion: 1 });
  });
  afterAll(() => site.stop());

  async function start(name: string, cleanUp, ...more: string[]) {
    const thing = await site.behindRelay(name, cleanUp);
    const boot = async () => {
      const firmware = runFirmware([thing.file, '--release-key', site.keyFile, ...more]);
      cleanUp(() => firmware.stop());
      await untilSaid(firmware, 'Sealed session open');
      return firmware;
    };
    const version = async () => (await thing.firmware()).running?.version;
    return { ...thing, boot, version, board: await boot() };
  }

  test('updates through a hostile broker, keeps the image, and then refuses an older one', async ({
    expect,
    onTestFinished,
  }) => {
    const thing = await start('hostile', onTestFinished);
    thing.relay.meddle = mischief(3, 0.1);
    await thing.rollOut('good');
    expect([await thing.outcome(), await thing.version()]).toEqual(['installed', 'good']);
    thing.relay.meddle = undefined;
    await thing.board.stop('SIGKILL');
    expect((await thing.boot()).stdout).toContain('Starting the image in slot 0.');

    await site.publish('posix', 'older', anImage());
    await thing.rollOut('older');
    expect(await thing.outcome()).toBe('older-security');
    await site.publish('posix', 'newer', anImage(), { securityVersion: 1 });
    await thing.rollOut('newer');
    expect([await thing.outcome(), await thing.version()]).toEqual(['installed', 'newer']);
  });

  test('takes its release key from `twinseal flash`', async ({ expect, onTestFinished }) => {
    const thing = await site.behindRelay('flashed', onTestFinished);
    const { firmware, port } = await startBlankBoard();
    onTestFinished(() => firmware.stop());
    const args = ['--no-upload', '--port', port, '--ssid', 'yard', '--release-key', site.keyFile];
    const flash = twinseal(['flash', thing.file, ...args], { TWINSEAL_WIFI_PASSWORD: 'wifi-password' });
    expect(await flash.exited, flash.stderr).toBe(0);
    await thing.rollOut('good');
    expect(await thing.outcome()).toBe('installed');
  });

  test('goes on where a power cut left it', async ({ expect, onTestFinished }) => {
    const thing = await start('cut', onTestFinished);
    thing.relay.meddle = (packet, pass) =>
      (thing.relay.bytes.down < 200_000 || packet.length < 1000) && pass(packet);
    await thing.rollOut('good');
    await until('part of the image', async () => (await thing.firmware()).updates[0].percent > 0);
    await expect.poll(await thing.command('led', { payload: { on: true } })).toBe('acknowledged');
    await thing.board.stop('SIGKILL');
    thing.relay.meddle = undefined;
    thing.relay.bytes.down = 0;
    await thing.boot();
    expect(await thing.outcome()).toBe('installed');
    expect(thing.relay.bytes.down).toBeLessThan(program.length - 100_000);
  });

  test.for([
    ['crashes', '#!/bin/sh\nkill -SEGV $$\n'],
    ['hangs', '#!/bin/sh\nexec sleep 600\n'],
  ])(
    'goes back from an image that %s, which halts the rollout',
    async ([name, image], { expect, onTestFinished }) => {
      const thing = await start(name, onTestFinished, '--trial-seconds', '1');
      await site.publish('posix', name, Buffer.from(image), { securityVersion: 9 });
      const id = await thing.rollOut(name);
      expect(await thing.outcome()).toBe('rolled-back');
      expect((await thing.firmware()).running).toMatchObject({ version: '', securityVersion: 0 });
      expect((await site.admin.get(`${ROLLOUTS}/${id}`)).body.state).toBe('halted');
    },
  );

  test('goes back from an image that the broker keeps from the server', async ({
    expect,
    onTestFinished,
  }) => {
    const thing = await start('cut-off', onTestFinished, '--trial-seconds', '2');
    // A hello, which starts with 0x11, has 46 bytes.
    const isHello = (packet: Buffer) => packet.at(-46) === 0x11;
    thing.relay.meddle = (packet, pass) =>
      (!isHello(packet) || thing.board.stdout.includes('Going back')) && pass(packet);
    await thing.rollOut('good');
    expect(await thing.outcome()).toBe('rolled-back');
    expect(thing.board.stdout).toContain('The server did not answer the new image.');
  });

  test.runIf(process.platform === 'linux')(
    'a crash after the trial counts against the rollout',
    async ({ expect, onTestFinished }) => {
      const thing = await start('late-crash', onTestFinished);
      const absent = await site.register('absent');
      const select = { thingIds: [thing.thingId, absent.thingId] };
      const { id } = (await site.admin.post(ROLLOUTS, { version: 'good', select })).body;
      expect(await thing.outcome()).toBe('installed');
      const { pid } = thing.board.child;
      process.kill(
        Number(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/)[0]),
        'SIGSEGV',
      );
      await thing.board.exited;
      await thing.boot();
      await expect.poll(thing.outcome).toBe('crashed');
      expect((await site.admin.get(`${ROLLOUTS}/${id}`)).body.state).toBe('halted');
    },
  );

  test('verifies real signatures: of a stranger, and of a step to a new key', async ({
    expect,
    onTestFinished,
  }) => {
    const [key, next] = [makeKey(), makeKey()];
    const thing = await start('rekeyed', onTestFinished, '--release-key', site.keyFileOf(key));
    await site.publish('posix', 'by-next', anImage(), { key: next });
    const id = await thing.rollOut('by-next');
    expect(await thing.outcome()).toBe('bad-signature');
    await site.admin.post(KEYS, key.sign({ kind: 'key-step', nextKey: next.bytes }));
    await site.admin.post(`${ROLLOUTS}/${id}/retry`);
    expect([await thing.outcome(), (await thing.firmware()).running.keyId]).toEqual(['installed', next.id]);
  });

  test('a sleeper loads an image over several wakes', async ({ expect, onTestFinished }) => {
    const thing = await start(
      'sleeper',
      onTestFinished,
      '--app',
      join(import.meta.dirname, 'fixtures/sleeper.c'),
    );
    await untilSaid(thing.board, 'Asleep');
    thing.relay.meddle = (packet, pass, way) =>
      way === 'down' ? setTimeout(pass, 60, packet) : pass(packet);
    await thing.rollOut('good');
    expect(await thing.outcome()).toBe('installed');
    expect(thing.board.stdout).toMatch(/Update: loading.*Asleep.*Update: on trial/s);
  });
});
