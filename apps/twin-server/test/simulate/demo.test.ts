import { expect, onTestFinished, test } from 'vitest';
import { MODELS } from '../../src/tools/simulate/models.ts';
import { startTestServer } from '../support/server.ts';

const DEMO = '/api/fleet/demo';
const DAY_MS = 86_400_000;

async function start(settings?) {
  const server = await startTestServer(settings);
  onTestFinished(() => server.stop());
  const read = async (path) => (await server.admin.get(path)).body;
  const reporting = async (since = 0) =>
    (await read('/api/fleet/devices')).items.filter(
      (row) => row.simulated && row.values.length && row.lastSeen > since,
    );
  return { server, read, reporting };
}

test('the demo starts, obeys, outlasts a restart, and leaves nothing behind', async () => {
  const { server, read, reporting } = await start();
  expect(await read(DEMO)).toEqual({ running: false, count: 0 });
  // Only the made-up past is that warm, and it must raise no alert of a user's.
  const condition = {
    type: 'threshold',
    feature: 'climate',
    property: 'temperature',
    direction: 'above',
    limit: 30,
  };
  const rule = (await server.admin.post('/api/fleet/alert-rules', { name: 'Mine', condition })).body;
  const twice = await Promise.all([server.admin.post(DEMO, {}), server.admin.post(DEMO)]);
  expect(twice.map(({ body }) => body)).toEqual(Array(2).fill({ running: true, count: 8 }));
  await expect.poll(reporting).toHaveLength(8);

  const office = '/api/2/things/demo:office';
  expect((await server.admin.post(`${office}/inbox/messages/led`, { on: true })).status).toBe(200);
  await expect.poll(() => read(`${office}/features/led/properties/on`)).toBe(true);
  await server.admin.put(`${office}/features/config/desiredProperties`, { interval: 7, colour: 'red' });
  await expect.poll(() => read(`${office}/features/config/properties/interval`)).toBe(7);

  const startedAt = Date.parse((await read('/api/2/things/demo:greenhouse?fields=_created'))._created);
  const scene = async () => {
    const lists = ['sites', 'types', 'boards', 'alert-rules', 'devices?site=demo-nursery&type=demo-climate'];
    const query = `thingIds=demo:greenhouse&properties=climate/temperature&from=${startedAt - 31 * DAY_MS}&to=${startedAt - 1}`;
    const { points, origins } = await read(
      `/api/fleet/history/demo:greenhouse/climate/temperature?origins=true&to=${startedAt - 1}`,
    );
    return {
      counts: await Promise.all(lists.map(async (list) => (await read(`/api/fleet/${list}`)).items.length)),
      points: points.length,
      origins: [...new Set(origins.map(({ kind, subject }) => `${kind} ${subject}`))],
      gaps: (await read(`/api/fleet/history?${query}&gaps=true`)).series[0].gaps,
      alerts: (await read('/api/fleet/alerts?history=true')).items,
    };
  };
  const expected = {
    counts: [2, 4, 2, 3, 2],
    points: 30 * 96 - 35,
    origins: ['user twinseal:demo'],
    gaps: [{ cause: 'power-off' }],
    alerts: [
      { thingId: 'demo:workshop', state: 'firing' },
      {
        thingId: 'demo:greenhouse',
        state: 'resolved',
        acknowledged: { note: expect.stringContaining('vent') },
      },
    ],
  };
  await expect.poll(scene).toMatchObject(expected);

  await server.restart({ demo: true });
  const restartedAt = Date.now();
  await expect.poll(() => reporting(restartedAt)).toHaveLength(8);
  expect(await scene()).toMatchObject(expected);
  expect((await read('/api/fleet/events')).items).toEqual([]);

  await server.admin.delete(`/api/fleet/alert-rules/${rule.id}`);
  expect((await server.admin.delete(DEMO)).body).toEqual({ running: false, count: 0 });
  for (const list of ['devices', 'sites', 'types', 'alert-rules', 'alerts?history=true'])
    expect((await read(`/api/fleet/${list}`)).items, list).toEqual([]);
  expect((await read('/api/fleet/boards')).items).toMatchObject([{ id: 'overview' }]);
  expect((await server.parts.registry.find('demo:roof'))?.revoked).toBe(true);
  await server.admin.post(DEMO);
  await expect.poll(reporting).toHaveLength(8);
});

test('the setting starts it, only those who run the whole fleet remove it, and what they built on stays', async () => {
  const { server, read, reporting } = await start({ demo: true });
  await expect.poll(reporting).toHaveLength(8);
  for (const user of [await server.addUser('viewer', 'viewer'), await server.addUser('tenant')]) {
    expect((await user.delete(DEMO)).status).toBe(403);
  }
  await server.admin.post('/api/fleet/devices', {
    thingId: 'mine:1',
    siteId: 'demo-office',
    typeId: 'demo-meter',
  });
  const { tiles } = await read('/api/fleet/boards/demo');
  expect(
    (await server.admin.put('/api/fleet/boards/demo', { name: 'Mine', tiles, revision: 1 })).status,
  ).toBe(200);
  await server.admin.delete(DEMO);
  const left = ['sites', 'types', 'boards'].map(async (list) =>
    (await read(`/api/fleet/${list}`)).items.map(({ id }) => id),
  );
  expect(await Promise.all(left)).toEqual([['demo-office'], ['demo-meter'], ['overview', 'demo']]);
});

test("it neither takes over nor deletes a user's thing of the same id", async () => {
  const { server, read } = await start();
  await server.admin.put('/api/2/things/demo:office', { attributes: { mine: true } });
  expect((await server.admin.post(DEMO)).status).toBe(409);
  await server.admin.delete(DEMO);
  expect(await read('/api/2/things/demo:office/attributes')).toEqual({ mine: true });
});

test.each(Object.keys(MODELS))('a %s stays within the ranges that it declares for a day', (kind) => {
  const model = MODELS[kind]('sim:one');
  const gauges = model.declarations.filter(({ min }) => min !== undefined);
  expect(gauges.length).toBeGreaterThan(1);
  for (let now = 0; now < 86_400_000; now += 300_000) {
    const reading = model.read(now, 300_000);
    const strays = gauges.filter(({ feature, property, min, max }) => {
      const value = reading[feature][property];
      return !(value >= min && value <= max);
    });
    expect(strays).toEqual([]);
  }
});
