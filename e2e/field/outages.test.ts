import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectDevice } from '@twinseal/device';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { build, needsCompiler, runFirmware, untilSaid } from '../firmware/support.ts';
import { type Site, startDevice, startSite } from '../link/support.ts';
import { mischief, startHostileRelay } from '../support/hostile-relay.ts';
import { ROOT, run } from '../support/processes.ts';

const fixture = (name) => join(import.meta.dirname, 'fixtures', name);
const range = (length) => Array.from({ length }, (_, n) => n);

const DEVICES = {
  node: (file, env) =>
    run(process.execPath, ['--import=tsx', '--conditions=twinseal-source', fixture('counter.ts'), file], {
      cwd: ROOT,
      env: { ...process.env, ...env },
    }),
  ...(needsCompiler() && { posix: (file, env) => runFirmware([file, '--app', fixture('counter.c')], env) }),
};

let site: Site;
beforeAll(async () => {
  if (DEVICES.posix) await build('library');
  site = await startSite('embedded');
});
afterAll(() => site.stop());

describe.concurrent.each(Object.entries(DEVICES))('the %s device', (kind, launch) => {
  async function count(file, first, amount) {
    const running = launch(file, { FIRST: String(first), COUNT: String(amount) });
    if (amount > 0) await untilSaid(running, `Kept ${first + amount - 1}.`);
    return running;
  }

  test('keeps readings through an outage and power cuts, and a hostile broker spoils none', async ({
    expect,
    onTestFinished,
  }) => {
    const thing = await site.register(`${kind}-outage`);
    const relay = await startHostileRelay(site.server.mqttUrl);
    onTestFinished(() => relay.close());
    writeFileSync(
      thing.file,
      JSON.stringify({ ...thing.bundle, broker: { ...thing.bundle.broker, url: relay.url } }),
    );
    const diagnostics = async () => (await site.admin.get(`${thing.fleet}/diagnostics`)).body;

    const online = await count(thing.file, 0, 5);
    // These are a millisecond apart, and some come live and some from the log, so their times may cross.
    await expect.poll(async () => (await thing.history('counter/n')).toSorted()).toEqual(range(5));
    await online.stop('SIGKILL');

    relay.meddle = () => {};
    const cutAt = Date.now();
    await (await count(thing.file, 5, 30)).stop('SIGKILL');
    const back = await count(thing.file, 35, 30);
    const [revision, backAt] = [await thing.revision(), Date.now()];
    relay.meddle = mischief(17, 0.15);

    await expect.poll(async () => (await thing.history('counter/n')).length, { timeout: 120_000 }).toBe(65);
    const { points, origins } = (
      await site.admin.get(`/api/fleet/history/${thing.thingId}/counter/n?origins=true`)
    ).body;
    expect(points.slice(5).map(([, n]) => n)).toEqual(range(65).slice(5));
    // Only the run that never reached the server has estimates.
    expect(origins.map((origin) => 'uncertaintyMs' in origin)).toEqual(
      range(65).map((n) => n >= 5 && n < 35),
    );
    for (const [time] of points.slice(5)) expect(time > cutAt - 5000 && time < backAt + 1000).toBe(true);
    await expect.poll(thing.features).toEqual({ counter: { properties: { n: 64 } } });
    expect(await thing.revision()).toBe(revision + 1);
    expect(await thing.counts()).not.toHaveProperty('lost');
    expect((await diagnostics()).backlog).toBe(0);
    const { gaps } = (
      await site.admin.get(`/api/fleet/history/${thing.thingId}/counter/n?gaps=true&to=${points[64][0]}`)
    ).body;
    // Each power cut is a gap, up to the first reading after it.
    const powerOff = gaps.filter(({ cause }) => cause === 'power-off');
    expect(powerOff.map(({ to }) => points.find(([time]) => time >= to)[1])).toEqual([5, 35]);
    await back.stop();
  });

  test('delivers what it kept under a bundle that has been re-issued', async ({ expect }) => {
    const thing = await site.register(`${kind}-locked-out`);
    const reissued = await site.admin.post(`${thing.fleet}/reissue`);
    await (await count(thing.file, 0, 3)).stop('SIGKILL');
    writeFileSync(thing.file, reissued.text);
    const running = await count(thing.file, 3, 0);
    await expect.poll(() => thing.history('counter/n'), { timeout: 60_000 }).toEqual(range(3));
    await running.stop();
  });

  test('reports a crash once, and sends its log while that is on', async ({ expect }) => {
    const thing = await site.register(`${kind}-crash`);
    const restarts = async () => (await site.admin.get(`${thing.fleet}/diagnostics`)).body.restarts;
    const first = await count(thing.file, 0, 0);
    await expect.poll(restarts, { timeout: 60_000 }).toHaveLength(1);
    await thing.command('crash');
    await first.exited;

    const second = await count(thing.file, 0, 0);
    await expect.poll(restarts, { timeout: 60_000 }).toMatchObject([{ reason: 'crash' }, { crash: null }]);
    const [{ crash }] = await restarts();
    expect(crash.cause).toBe(kind === 'node' ? 'RangeError' : 'Segmentation fault');
    expect(crash.backtrace[0]).toMatch(kind === 'node' ? /readSensor/ : /^0x[0-9a-f]{8}$/);
    expect(JSON.stringify(crash)).not.toContain('hunter2');
    expect((await site.admin.get('/api/fleet/crashes')).body.items).toContainEqual(
      expect.objectContaining({ cause: crash.cause, count: 1, thingIds: [thing.thingId] }),
    );

    const log = async () => (await site.admin.get(`${thing.fleet}/log`)).body;
    expect(await log()).toEqual({ state: 'off', lines: [] });
    await site.admin.put(`${thing.fleet}/log`, { minutes: 5 });
    await expect.poll(async () => (await log()).lines[0]?.text).toBe('still <counting>');
    await expect.poll(async () => (await log()).state).toBe('on');
    await second.stop();

    const third = await count(thing.file, 0, 0);
    await expect
      .poll(restarts, { timeout: 60_000 })
      .toMatchObject([{ crash: null }, { reason: 'crash' }, {}]);
    await third.stop();
  });
});

test('a torn last line of the Node log is counted as lost, and the lines before it arrive', async () => {
  const thing = await site.register('torn');
  const offline = await connectDevice(thing.file);
  for (const n of range(3)) offline.sample({ counter: { n } });
  await offline.close();
  appendFileSync(`${thing.file}.readings`, '1234 {"uptime":');

  await startDevice(thing.file);
  await expect.poll(thing.counts).toEqual({ lost: 1 });
  expect(await thing.history('counter/n')).toEqual(range(3));
  const { gaps } = (await site.admin.get(`/api/fleet/history/${thing.thingId}/counter/n?gaps=true`)).body;
  expect(gaps).toContainEqual(expect.objectContaining({ readings: 1 }));
});

test('diagnostics are for those who may read the whole thing, and go with it', async () => {
  const thing = await site.register('private');
  const stranger = await site.server.addUser('stranger', 'operator');
  await site.admin.put(`/api/2/policies/${thing.thingId}/entries/operators`, {
    subjects: { 'local:stranger': { type: 'user' } },
    resources: { 'thing:/features/door': { grant: ['READ', 'WRITE'], revoke: [] } },
  });
  const device = await startDevice(thing.file);
  const restarts = async () => (await site.admin.get(`${thing.fleet}/diagnostics`)).body.restarts;
  await expect.poll(restarts).toHaveLength(1);
  await site.admin.put(`${thing.fleet}/log`, { minutes: 5 });

  expect((await stranger.get(`${thing.fleet}/diagnostics`)).status).toBe(403);
  expect((await stranger.get(`${thing.fleet}/log`)).status).toBe(403);
  expect((await stranger.put(`${thing.fleet}/log`, { minutes: 0 })).status).toBe(403);
  await device.close();
  await site.admin.delete(thing.path);
  await site.admin.delete(`/api/2/policies/${thing.thingId}`);
  await site.register('private');
  expect([await restarts(), (await site.admin.get(`${thing.fleet}/log`)).body.state]).toEqual([[], 'off']);
});

test('a switch of the log that the broker holds up does not undo a later one', async ({ onTestFinished }) => {
  const thing = await site.register('switched');
  const relay = await startHostileRelay(thing.bundle.broker.url);
  onTestFinished(() => relay.close());
  const relayed = { ...thing.bundle, broker: { ...thing.bundle.broker, url: relay.url } };
  const device = await startDevice(relayed, { crashFile: `${thing.file}.crash` });
  const log = async () => (await site.admin.get(`${thing.fleet}/log`)).body;
  await site.admin.put(`${thing.fleet}/log`, { minutes: 5 });
  await expect.poll(async () => (await log()).state).toBe('on');

  const held: (() => void)[] = [];
  relay.meddle = (packet, pass, way) => (way === 'down' ? void held.push(() => pass(packet)) : pass(packet));
  await site.admin.put(`${thing.fleet}/log`, { minutes: 0 });
  await expect.poll(() => held.length).toBeGreaterThan(0);
  relay.meddle = undefined;
  await site.admin.put(`${thing.fleet}/log`, { minutes: 5 });
  await expect.poll(async () => (await log()).state).toBe('on');
  for (const release of held) release();
  await device.report({ counter: { n: 1 } });
  await device.flush();

  const saysSomething = async () => {
    device.log('still on');
    return (await log()).lines[0]?.text;
  };
  await expect.poll(saysSomething).toBe('still on');
});
