import { expect, onTestFinished, test } from 'vitest';
import { MODELS } from '../../src/tools/simulate/models.ts';
import { startTestServer } from '../support/server.ts';

const DEMO = '/api/fleet/demo';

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
  const twice = await Promise.all([server.admin.post(DEMO, {}), server.admin.post(DEMO)]);
  expect(twice.map(({ body }) => body)).toEqual(Array(2).fill({ running: true, count: 8 }));
  await expect.poll(reporting).toHaveLength(8);

  const office = '/api/2/things/demo:office';
  expect((await server.admin.post(`${office}/inbox/messages/led`, { on: true })).status).toBe(200);
  await expect.poll(() => read(`${office}/features/led/properties/on`)).toBe(true);
  await server.admin.put(`${office}/features/config/desiredProperties`, { interval: 7, colour: 'red' });
  await expect.poll(() => read(`${office}/features/config/properties/interval`)).toBe(7);

  await server.restart();
  const restartedAt = Date.now();
  await expect.poll(() => reporting(restartedAt)).toHaveLength(8);
  expect((await read('/api/fleet/events')).items).toEqual([]);

  expect((await server.admin.delete(DEMO)).body).toEqual({ running: false, count: 0 });
  expect((await read('/api/fleet/devices')).items).toEqual([]);
  expect((await server.parts.registry.find('demo:roof'))?.revoked).toBe(true);
  await server.admin.post(DEMO);
  await expect.poll(reporting).toHaveLength(8);
});

test('the setting starts it, and only those who run the whole fleet may remove it', async () => {
  const { server, reporting } = await start({ demo: true });
  await expect.poll(reporting).toHaveLength(8);
  for (const user of [await server.addUser('viewer', 'viewer'), await server.addUser('tenant')]) {
    expect((await user.delete(DEMO)).status).toBe(403);
  }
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
