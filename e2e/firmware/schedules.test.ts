// The C library against the real server end, through a hostile broker, in virtual time.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { MUST_BE_SEEN, runSchedule } from '../../packages/envelope/test/support/schedule.ts';
import { SLOW_SEEDS, tellSlowStory } from '../../packages/envelope/test/support/slow-link.ts';
import { World } from '../../packages/envelope/test/support/world.ts';
import { cFirmware } from '../proof/c-firmware.ts';
import { requires } from '../support/tools.ts';
import { loadPuppet, type Puppet, type PuppetState, startPuppet } from './puppet.ts';
import { needsMbedTls } from './support.ts';

const POLL_MS = 500;
let puppet: Puppet;

class CDevice {
  readonly world: World;
  readonly handle: string;
  isAsleep = false;
  powerCuts = 0;
  state!: PuppetState;

  constructor(world: World, suite: number) {
    const key = world.time.random(16);
    this.world = world;
    this.handle = world.time.random(8).toString('hex');
    world.server.register(this.handle, ['ascon-aead128', 'aes-128-gcm'][suite], key);
    world.devices.push(this);
    this.call('provision', `${this.handle}0${suite}${key.toString('hex')}`);
    const poll = () => {
      if (!this.isAsleep) this.call('poll');
      world.time.after(POLL_MS, poll);
    };
    world.time.after(POLL_MS, poll);
  }

  call(verb: string, argument?: string | number) {
    // Its 32-bit clock wraps ten seconds in.
    this.state = puppet.call(this.world.time.now - 10_000, verb, argument);
    for (const hex of this.state.frames) {
      this.world.broker.publish({ handle: this.handle, way: 'up', frame: Buffer.from(hex, 'hex') });
    }
    if (!this.state.lostPower) return;
    this.powerCuts++;
    this.boot();
  }

  boot(sleeps = false) {
    this.call('boot', Number(sleeps));
    this.call('connect');
  }

  receive(frame: Uint8Array) {
    this.call('down', Buffer.from(frame).toString('hex'));
  }

  async sleep(duration: number) {
    this.call('sleep');
    this.isAsleep = true;
    await this.world.pass(duration);
    this.isAsleep = false;
    this.call('wake', duration);
  }

  get stored(): number[] {
    return this.world.recordOf(this).history.map(({ patch }) => patch.climate.temperature);
  }

  expectOneKey() {
    const { key, pendingKey } = this.world.server.vault.get(this.handle);
    expect(key.version).toBeGreaterThan(1);
    expect(pendingKey).toBeUndefined();
    this.boot();
    expect(this.state).toMatchObject({ key: Buffer.from(key.bytes).toString('hex'), olderVersion: 0 });
  }
}

async function connected(seed: number, sleeps = false) {
  const world = new World(seed);
  const device = new CDevice(world, seed % 2);
  device.boot(sleeps);
  await world.pass(1000);
  return { world, device, ...world };
}

describe.runIf(await needsMbedTls())('the C library against the server end', () => {
  beforeAll(async () => {
    puppet = await startPuppet();
  });
  afterAll(() => puppet.stop());

  test.each(SLOW_SEEDS)('works on a slow and lossy link under schedule %i', async (seed) => {
    const world = new World(seed);
    const device = new CDevice(world, seed % 2);
    await tellSlowStory(world, seed, {
      handle: device.handle,
      report: (value) => device.call('report', value),
      boot: () => device.boot(),
      state: () => device.state,
    });
    device.expectOneKey();
  });

  test('a sleeper wakes into its session on a link of a minute, and waits for what the server has', async () => {
    const world = new World(1);
    const { server, broker } = world;
    broker.route = (packet) => broker.send(packet, 30_000);
    const device = new CDevice(world, 0);
    device.boot(true);
    for (const reading of [1, 2, 3]) {
      server.command(device.handle, 'echo', 3_600_000);
      device.call('report', reading);
      device.call('connect');
      await world.pass(600_000, () => device.state.maySleep === 1);
      expect(device.state).toMatchObject({ maySleep: 1, held: 0, runs: reading });
      await device.sleep(600_000);
    }
    expect([device.stored, server.opened, world.alarms]).toEqual([[1, 2, 3], 1, []]);
  });

  test.each([0, 1, 2, 3])('ends a rotation on one key after power cut %i', async (cut) => {
    const { world, device, server } = await connected(cut);
    device.call('cut', cut);
    server.rotate(device.handle);
    await world.pass(60_000);
    expect([device.powerCuts, world.alarms]).toEqual([1, []]);
    device.expectOneKey();
  });

  test.each([0, 1, 2, 3, 4, 5, 6, 7])('ends a rotation on one key without its frame %i', async (lost) => {
    const { world, device, server, broker } = await connected(lost);
    let count = 0;
    broker.route = (packet) => count++ === lost || broker.send(packet, 10);
    server.rotate(device.handle);
    await world.pass(60_000);
    expect([count > lost, world.alarms]).toEqual([true, []]);
    device.expectOneKey();
  });

  test('a sleeper keeps its session, takes what waited for it, and outlasts a server restart', async () => {
    const { world, device, server, broker } = await connected(0, true);
    async function wake(reading: number, whileAsleep = () => {}) {
      world.time.after(60_000, whileAsleep);
      await device.sleep(600_000);
      const before = broker.recording.length;
      device.call('report', reading);
      device.call('connect');
      await world.pass(20_000, () => device.state.maySleep === 1);
      expect(device.state.maySleep).toBe(1);
      return broker.recording.length - before;
    }
    expect(await wake(1)).toBe(2);
    await wake(2, () => {
      server.command(device.handle, 'echo', 3_600_000);
      for (const interval of [10, 20, 30]) server.desire(device.handle, { config: { interval } });
    });
    expect([server.opened, device.state.runs, device.state.interval]).toEqual([1, 1, 30]);
    await wake(3, () => server.start());
    await wake(4, () => server.rotate(device.handle));
    expect([device.stored, world.alarms]).toEqual([[1, 2, 3, 4], []]);
    device.expectOneKey();
  });

  test('keeps G1 to G10 behind a hostile broker, for 100 seeds', async () => {
    const seenInAll = new Set();
    const ownPuppet = await startPuppet();
    onTestFinished(() => ownPuppet.stop());
    for (let seed = 0; seed < 100; seed++) {
      const { violations, seen } = await runSchedule(seed, cFirmware(ownPuppet));
      expect(violations, `seed ${seed}`).toEqual([]);
      for (const name of seen) seenInAll.add(name);
    }
    expect([...seenInAll]).toEqual(expect.arrayContaining([...MUST_BE_SEEN, 'on-trial', 'rolled-back']));
  });

  const hasHeaders = existsSync(join(process.execPath, '../../include/node/openssl'));
  test.runIf(requires(hasHeaders, 'Node with its headers', 'nvm install'))(
    'tells the same stories inside Node as through pipes',
    async () => {
      const puppets = [await loadPuppet(), await startPuppet()];
      onTestFinished(() => puppets[1].stop());
      for (let seed = 0; seed < 10; seed++) {
        const inside = await runSchedule(seed, cFirmware(puppets[0]));
        expect(inside, `seed ${seed}`).toEqual(await runSchedule(seed, cFirmware(puppets[1])));
      }
    },
  );
});
