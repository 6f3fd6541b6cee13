import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { keysInMemory } from '@twinseal/device';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { temporaryFolder } from '../support/processes.ts';
import { BROKERS, type Site, startDevice, startSite } from './support.ts';

describe.each(BROKERS)('life in the field: %s broker', (broker) => {
  let site: Site;
  beforeAll(async () => {
    site = await startSite(broker);
  });
  afterAll(() => site.stop());

  test('a device that is erased and loaded 100 times connects each time, and is no clone', async () => {
    const thing = await site.register('reflashed');
    const boots = [...Array(100).keys()];
    for (const boot of boots) {
      const device = await startDevice(thing.bundle);
      await device.report({ system: { boot } });
      await device.flush();
      await device.close();
    }
    expect(await thing.history('system/boot')).toEqual(boots);
    expect(await thing.alarms()).toEqual({});
  });

  test('two devices on one bundle make one clone event', async () => {
    const thing = await site.register('cloned');
    const twins = [await startDevice(thing.bundle), await startDevice(thing.bundle)];
    for (const device of twins)
      await device.report({ climate: { temperature: 20 } }).then(() => device.flush());
    await expect.poll(async () => Object.keys(await thing.alarms())).toEqual(['clone']);
  });

  test('a failed sensor is unavailable, not zero, and the other values update', async () => {
    const thing = await site.register('unplugged');
    const device = await startDevice(thing.bundle);
    await device.report({ climate: { temperature: 20, humidity: 40 } });
    await device.report({ climate: { temperature: Number.NaN, humidity: 41 } });
    await device.flush();
    expect(await thing.features()).toEqual({ climate: { properties: { temperature: null, humidity: 41 } } });
  });

  test('the largest reading is stored, and one byte more is refused on the device', async () => {
    const thing = await site.register('large');
    const device = await startDevice(thing.bundle);
    const text = 'x'.repeat(4000 - 9);
    await expect(device.report({ a: { b: `${text}x` } })).rejects.toThrow('4001 bytes');
    await device.report({ a: { b: text } });
    await device.flush();
    expect(await thing.features()).toEqual({ a: { properties: { b: text } } });
  });

  test('a refused desired value shows, and is not sent again', async () => {
    const thing = await site.register('refusing');
    const asked: unknown[] = [];
    const device = await startDevice(thing.bundle, {
      onDesired(desired) {
        if (!desired.config) return undefined;
        asked.push(desired);
        return { config: { interval: 'At least 1 s.' } };
      },
    });
    await site.admin.put(`${thing.path}/features/config`, { desiredProperties: { interval: 0 } });
    await expect.poll(thing.link).toMatchObject({
      desiredRefusals: [{ feature: 'config', property: 'interval', reason: 'At least 1 s.' }],
    });
    const times = asked.length;
    await site.admin.put(`${thing.path}/attributes/room`, 'cellar');
    await device.report({ config: { interval: 5 } });
    await device.flush();
    expect(asked).toHaveLength(times);
  });

  test('a bundle from before a rotation is named as outdated, with both versions and the remedy', async () => {
    const thing = await site.register('rotated');
    const device = await startDevice(thing.bundle, { keyStore: keysInMemory() });
    await site.admin.post(`${thing.fleet}/rotate`);
    await expect.poll(async () => (await site.admin.get(`${thing.fleet}/bundle`)).body.keyVersion).toBe(2);
    await device.report({ climate: { temperature: 20 } });
    await device.flush();
    await device.close();
    // For a minute after the rotation, or until the next session, an old hello may just be late.
    await startDevice((await site.admin.get(`${thing.fleet}/bundle`)).body).then((current) =>
      current.close(),
    );

    startDevice(thing.bundle).catch(() => {});
    await expect.poll(thing.events).toContainEqual(
      expect.objectContaining({
        kind: 'outdated-key',
        detail: expect.stringMatching(/version 1.*version 2.*bundle/),
      }),
    );
  });

  test('only the last desired value reaches a device that was away across a restart', async () => {
    const thing = await site.register('asleep');
    for (const interval of [10, 20, 30]) {
      await site.admin.put(`${thing.path}/features/config`, { desiredProperties: { interval } });
    }
    await site.server.restart();
    const applied = new Set<string>();
    await startDevice(thing.bundle, { onDesired: (desired) => void applied.add(JSON.stringify(desired)) });
    await expect.poll(() => [...applied]).toEqual(['{"config":{"interval":30}}']);
  });

  test('a device comes back by itself after a crash of the server or the broker, and loses nothing', async () => {
    const thing = await site.register('survivor');
    const device = await startDevice(thing.bundle);
    for (const [count, part] of [site.server, site.mosquitto ?? site.server].entries()) {
      await part.stop('SIGKILL');
      await device.report({ meter: { count } });
      await part.start();
      await device.flush();
    }
    expect(await thing.history('meter/count')).toEqual([0, 1]);
    expect(await thing.alarms()).toEqual({});
  });

  test('after old twin data is put back, the device recovers and no command runs twice', async () => {
    const thing = await site.register('restored');
    const queued = await thing.command('first', { timeoutMs: 600_000 });
    const { dataDir } = site.server;
    const twinFiles = (folder: string) => readdirSync(folder).filter((name) => name.startsWith('data.'));
    const copy = temporaryFolder();
    site.server.process.child.kill('SIGSTOP');
    for (const name of twinFiles(dataDir)) cpSync(join(dataDir, name), join(copy, name));
    site.server.process.child.kill('SIGCONT');

    const ran: string[] = [];
    const device = await startDevice(thing.bundle, { onCommand: ({ subject }) => void ran.push(subject) });
    for (let count = 0; count < 50; count++) await device.report({ meter: { count } });
    for (const subject of ['a', 'b', 'c', 'd'])
      await expect.poll(await thing.command(subject)).toBe('acknowledged');
    await device.flush();

    await site.server.stop('SIGKILL');
    for (const name of twinFiles(dataDir)) rmSync(join(dataDir, name));
    cpSync(copy, dataDir, { recursive: true });
    await site.server.start();
    expect(await thing.features()).toBeUndefined();
    await device.report({ meter: { count: 50 } });
    await device.flush();
    await expect.poll(await thing.command('after')).toBe('acknowledged');

    await expect.poll(queued).toBe('unknown');
    expect(ran).toEqual(['first', 'a', 'b', 'c', 'd', 'after']);
    expect(await thing.history('meter/count')).toEqual([50]);
    expect(await thing.alarms()).toEqual({});
  });
});
