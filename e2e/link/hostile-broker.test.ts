import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import mqtt from 'mqtt';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { BROKERS, deliver, type Site, startProbe, startSite } from './support.ts';

/** Copies count as redelivery for this long after the original, and after the server connects. */
const DUPLICATE_WINDOW_MS = 10_000;

describe.concurrent.each(BROKERS)('a hostile broker: %s', (broker) => {
  let site: Site;
  beforeAll(async () => {
    site = await startSite(broker);
  });
  afterAll(() => site.stop());

  test('frames that are sent again later change nothing, and make one replay event', async ({
    expect,
    onTestFinished,
  }) => {
    const thing = await site.register('replayed');
    const probe = await startProbe(thing.bundle, {}, onTestFinished);
    await deliver(probe, { climate: { temperature: 1 } });
    await deliver(probe, { climate: { temperature: 2 } });
    await sleep(DUPLICATE_WINDOW_MS + 500);
    const before = [await thing.revision(), (await thing.link()).lastSeen];
    const recording = [...probe.sealed];
    for (const frame of recording) probe.publish(frame);

    await expect.poll(thing.counts).toEqual({ replay: recording.length });
    expect([await thing.revision(), (await thing.link()).lastSeen]).toEqual(before);
    await deliver(probe, { climate: { temperature: 3 } });
    expect(await thing.history('climate/temperature')).toEqual([1, 2, 3]);
  });

  test('one frame delivered six times is one point, five duplicates and no alarm', async ({
    expect,
    onTestFinished,
  }) => {
    const thing = await site.register('duplicated');
    const probe = await startProbe(thing.bundle, {}, onTestFinished);
    const frame = await deliver(probe, { climate: { temperature: 21.5 } });
    for (let copy = 0; copy < 5; copy++) await sleep(1000).then(() => probe.publish(frame));

    await expect.poll(thing.counts).toEqual({ duplicate: 5 });
    expect(await thing.alarms()).toEqual({});
    expect(await thing.history('climate/temperature')).toEqual([21.5]);
  });

  test('a frame is refused with any byte flipped, on another topic, or sent back', async ({
    expect,
    onTestFinished,
  }) => {
    const [thing, other] = [await site.register('flipped'), await site.register('neighbour')];
    const probe = await startProbe(thing.bundle, {}, onTestFinished);
    const neighbour = await startProbe(other.bundle, {}, onTestFinished);
    await deliver(probe, { door: { open: false } });
    const revisions = [await thing.revision(), await other.revision()];
    probe.holds.up = true;
    probe.end.report({ door: { open: true } });
    const frame = probe.sealed.at(-1)!;
    for (const [index, byte] of frame.entries()) probe.publish(Buffer.from(frame.with(index, byte ^ 1)));
    neighbour.publish(frame);
    probe.publish(probe.heard.findLast((heard) => heard[0] === frame[0])!);
    const refused = probe.end.refused;
    probe.end.receive(frame);

    expect(probe.end.refused).toBe(refused + 1);
    const total = async (of: typeof thing) =>
      Object.values(await of.counts()).reduce((sum, count) => sum + count, 0);
    await expect.poll(() => total(thing)).toBe(frame.length + 1);
    await expect.poll(() => total(other)).toBe(1);
    expect(await thing.alarms()).toHaveProperty('auth-failure');
    expect([await thing.revision(), await other.revision()]).toEqual(revisions);
    probe.publish(frame);
    await expect.poll(thing.features).toEqual({ door: { properties: { open: true } } });
  });

  test('junk, truncated and oversized payloads raise an event and harm nothing', async ({
    expect,
    onTestFinished,
  }) => {
    const thing = await site.register('junk');
    const probe = await startProbe(thing.bundle, {}, onTestFinished);
    const frame = await deliver(probe, { climate: { temperature: 1 } });
    const junk = [Buffer.alloc(0), Buffer.from('{"temperature":99}'), frame.subarray(0, 20)];
    const oversized = [4097, 2_000_000].map((size) => Buffer.concat([frame, randomBytes(size)], size));
    for (const payload of [...junk, frame.subarray(0, -1), ...oversized]) probe.publish(payload);

    await expect.poll(thing.counts).toMatchObject({ malformed: 5, 'auth-failure': 1 });
    await deliver(probe, { climate: { temperature: 2 } });
    expect(await thing.history('climate/temperature')).toEqual([1, 2]);
  });

  test('a command that is delivered again runs once', async ({ expect, onTestFinished }) => {
    const thing = await site.register('rebooted');
    const probe = await startProbe(thing.bundle, {}, onTestFinished);
    await expect.poll(await thing.command('reboot')).toBe('acknowledged');
    const recording = [...probe.heard];
    for (const frame of recording) probe.end.receive(frame);
    await probe.close();
    const rebooted = await startProbe(thing.bundle, {}, onTestFinished);
    for (const frame of recording) rebooted.end.receive(frame);

    await deliver(rebooted, { system: { up: true } });
    expect([probe.ran.length, rebooted.ran.length]).toEqual([1, 0]);
  });

  test('a command that is held past its deadline does not run', async ({ expect, onTestFinished }) => {
    const thing = await site.register('held');
    const probe = await startProbe(thing.bundle, {}, onTestFinished);
    await deliver(probe, { valve: { open: false } });
    const heard = probe.heard.length;
    probe.holds.down = true;
    const state = await thing.command('open', { timeoutMs: 3000 });
    await expect.poll(() => probe.heard.length).toBeGreaterThan(heard);
    await sleep(3000);
    probe.end.receive(probe.heard[heard]!);

    await expect.poll(state).toBe('expired');
    expect(probe.ran).toEqual([]);
  });

  test('a command that is discarded is never shown as done', async ({ expect, onTestFinished }) => {
    const thing = await site.register('discarded');
    const probe = await startProbe(thing.bundle, {}, onTestFinished);
    probe.holds.down = true;
    const state = await thing.command('open', { timeoutMs: 3000 });
    await expect.poll(state).toBe('sent');
    await expect.poll(state).toBe('unknown');
  });

  test('the broker sees no thing id, feature name, reading or command', async ({
    expect,
    onTestFinished,
  }) => {
    const thing = await site.register('greenhouse');
    const probe = await startProbe(thing.bundle, {}, onTestFinished);
    await deliver(probe, { climate: { outlook: 'thunderstorm' } });
    await expect.poll(await thing.command('sprinkle')).toBe('acknowledged');
    const seen = [probe.up, probe.down, thing.bundle.broker.username, ...probe.sealed, ...probe.heard].join();
    expect(seen).not.toMatch(/greenhouse|climate|outlook|thunderstorm|sprinkle/);
  });

  // The embedded broker lets nobody publish in another's name.
  if (broker !== 'Mosquitto') return;

  test('a flood makes one event per kind, and honest devices go on', async ({ expect, onTestFinished }) => {
    const thing = await site.register('flooded');
    const probe = await startProbe(thing.bundle, {}, onTestFinished);
    const frame = await deliver(probe, { meter: { count: 0 } });
    const attacker = await mqtt.connectAsync(site.mosquitto!.url);
    onTestFinished(() => attacker.endAsync(true));
    for (let count = 1; count <= 20; count++) {
      for (let index = 0; index < 100; index++) {
        const handle = randomBytes(8).toString('hex');
        attacker.publish(probe.up, Buffer.concat([frame.subarray(0, 12), randomBytes(30)]));
        attacker.publish(`twinseal/${handle.slice(0, 2)}/${handle}/up`, frame);
      }
      await deliver(probe, { meter: { count } });
    }

    await expect.poll(thing.alarms).toEqual({ 'auth-failure': 2000 });
    const strangers = await site.admin.get('/api/fleet/events?kind=unknown-device');
    expect(strangers.body.items).toMatchObject([{ thingId: null }]);
    expect(await thing.history('meter/count')).toHaveLength(21);
  });
});
