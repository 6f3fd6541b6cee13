import { once } from 'node:events';
import { connectDevice, keysInMemory } from '@twinseal/device';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { startTestServer } from '../support/server.ts';

let server;
let count = 0;

beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());
afterEach(() => vi.restoreAllMocks());

async function start(options = {}, registration = {}) {
  const thingId = `node:device-${++count}`;
  const { body: bundle } = await server.admin.post('/api/fleet/devices', { thingId, ...registration });
  const device = await connectDevice(bundle, options);
  onTestFinished(() => device.close());
  const thing = `/api/2/things/${thingId}`;
  const read = async (path) => (await server.admin.get(path)).body;
  return { device, thing, fleet: `/api/fleet/devices/${thingId}`, read };
}

test('reports wait for room in a small queue, and arrive in order', async () => {
  const { device, thing, read } = await start({ queueLimit: 4 });
  const reports = Array.from({ length: 50 }, (_, n) => device.report({ counter: { n, [`seen${n}`]: true } }));
  expect(device.held).toBe(4);
  await Promise.all([...reports, device.flush()]);
  const properties = await read(`${thing}/features/counter/properties`);
  expect(properties.n).toBe(49);
  expect(Object.keys(properties)).toHaveLength(51);
});

test('a handler answers, refuses, throws or returns nonsense, and the device goes on', async () => {
  const handlers = {
    quiet: () => {},
    echo: async (payload) => ({ status: 201, payload }),
    broken: () => Promise.reject(new Error('The valve is stuck.')),
    late: () => ({ status: 408 }),
    huge: () => ({ payload: 'x'.repeat(5000) }),
  };
  const { device, fleet, read } = await start({
    onCommand: ({ subject, payload }) => handlers[subject](payload),
  });
  await device.flush();
  for (const subject of Object.keys(handlers))
    await server.admin.post(`${fleet}/commands`, { subject, payload: [1] });
  await expect
    .poll(async () => (await read(`${fleet}/commands`)).items.reverse())
    .toMatchObject([
      { status: 200 },
      { status: 201, reply: [1] },
      { status: 500, reply: 'The valve is stuck.' },
      { status: 500, reply: expect.stringContaining('not 408') },
      { status: 500, reply: expect.stringContaining('over 4000 bytes') },
    ]);
});

test('a desired handler that throws refuses the properties', async () => {
  const onDesired = ({ config }) => {
    if (config) throw new Error('Not now.');
  };
  const { device, thing, fleet, read } = await start({ onDesired });
  await device.report({ config: { interval: 5 } });
  await device.flush();
  await server.admin.put(`${thing}/features/config/desiredProperties`, { interval: 1 });
  await expect
    .poll(async () => (await read(`${fleet}/link`)).desiredRefusals)
    .toEqual([{ feature: 'config', property: 'interval', reason: 'Not now.' }]);
});

test('with AES-GCM, a rotation waits for a key store that works', async () => {
  const keyStore = keysInMemory();
  vi.spyOn(keyStore, 'save').mockImplementationOnce(() => {
    throw new Error('read-only file system');
  });
  const { device, fleet } = await start({ keyStore }, { suite: 'aes-128-gcm' });
  const problem = once(device, 'problem');
  await server.admin.post(`${fleet}/rotate`);
  expect(await problem).toEqual(['Cannot store the rotated key: read-only file system']);
  await expect.poll(async () => (await server.parts.registry.find(device.thingId)).key.version).toBe(2);
  await device.report({ after: { rotation: true } });
  await device.flush();
  expect(device.keyVersion).toBe(2);
});

test('a leap of the wall clock, as after a suspension, ends the session', async () => {
  const { device } = await start();
  await device.flush();
  const now = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 600_000);
  device.sample({ woke: { up: true } });
  now.mockRestore();
  expect(device.online).toBe(false);
  await device.flush();
});

test('a revoked device says why it cannot connect, and closing releases whoever waits', async () => {
  const { device, fleet } = await start();
  await device.flush();
  const problems = [];
  device.on('problem', (problem) => problems.push(problem));
  await server.admin.post(`${fleet}/revoke`);
  await expect.poll(() => problems.join()).toMatch(/revoked or re-issued/);
  device.sample({ late: { n: 1 } });
  const flushed = expect(device.flush()).rejects.toThrow('closed with 1 readings unacknowledged');
  await device.close();
  await flushed;
  await expect(device.report({})).rejects.toThrow('The device is closed.');
});
