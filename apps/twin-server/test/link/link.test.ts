import { connectDevice } from '@twinseal/device';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { ApiError } from '../../src/base/errors.ts';
import { presence } from '../../src/core/devices/link-status.ts';
import { startTestServer, type TestServer } from '../support/server.ts';
import { eventCounts, grant, online, register } from './support.ts';

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

const get = async (path: string) => (await server.admin.get(path)).body;
const declarations = [
  { feature: 'climate', property: 'temperature', unit: '°C' },
  { feature: 'location', property: 'latitude' },
  { command: 'led' },
];

test('presence follows sealed messages and the stated heartbeat', () => {
  const status = { heartbeat: 10_000 };
  expect(presence(status, null, 0)).toBe('never-seen');
  expect(presence(status, 0, 25_000)).toBe('online');
  expect(presence(status, 0, 25_001)).toBe('offline');
  expect(presence({ ...status, sleeps: true }, 0, 1000)).toBe('online');
  expect(presence({ ...status, sleeps: true }, 0, 9000)).toBe('asleep');
});

test('a heartbeat moves last-seen, and not the revision', async () => {
  await online(await register(server, 'link:quiet'), { heartbeat: 100 });
  const lastSeen = async () =>
    (await server.admin.get('/api/fleet/devices/link:quiet/link')).text.match(/"lastSeen":(\d+)/)?.[1];
  await expect.poll(lastSeen).toBeDefined();
  const first = await lastSeen();
  await expect.poll(lastSeen).not.toBe(first);
  expect(await get('/api/2/things/link:quiet?fields=_revision')).toEqual({ _revision: 1 });
});

test('desired properties that are too large are refused without moving last-seen', async () => {
  const device = await online(await register(server, 'link:gone'));
  const link = async () => JSON.parse((await server.admin.get('/api/fleet/devices/link:gone/link')).text);
  await device.report({ sign: { text: '' } });
  await device.flush();
  await device.close();
  const { lastSeen } = await link();
  await server.admin.put('/api/2/things/link:gone/features/sign/desiredProperties', {
    text: 'x'.repeat(5000),
  });
  await expect.poll(link).toMatchObject({ desiredRefusals: [{ property: 'text' }] });
  expect(await link()).toMatchObject({ lastSeen });
});

test('declarations and frames show only to those whom the policy allows', async () => {
  await online(await register(server, 'link:declared'), { declarations });
  const path = '/api/fleet/devices/link:declared';
  const temperature = { ...declarations[0], type: 'number', writable: false };
  await expect
    .poll(() => get(`${path}/link`))
    .toMatchObject({
      presence: 'online',
      properties: [temperature, { property: 'latitude' }],
      commands: [{ command: 'led', parameters: {} }],
    });

  const guest = await server.addUser('guest');
  for (const route of ['link', 'frames', 'commands'])
    expect((await guest.get(`${path}/${route}`)).status).toBe(404);
  await grant(server, 'link:declared', 'guest', { 'thing:/features/climate': ['READ'] });
  expect((await guest.get(`${path}/link`)).body).toMatchObject({ properties: [temperature], commands: [] });
  expect((await guest.get(`${path}/frames`)).status).toBe(403);
});

test('frames are recorded from the first look, beside their plaintext and without group seeds', async () => {
  const device = await online(await register(server, 'link:tapped'));
  const path = '/api/fleet/devices/link:tapped/frames';
  expect(await get(path)).toEqual({ items: [] });
  await device.report({ climate: { temperature: 21.5 } });
  await server.admin.post('/api/fleet/groups', { name: 'tapped', members: ['link:tapped'] });

  const items = async () => JSON.parse((await server.admin.get(path)).text).items;
  const frame = (message: string, plaintext: object) =>
    expect.objectContaining({ message, plaintext: expect.objectContaining(plaintext) });
  await expect.poll(items).toContainEqual(frame('reading', { patch: { climate: { temperature: 21.5 } } }));
  await expect
    .poll(items)
    .toContainEqual(frame('groups', { groups: [{ name: 'tapped', epoch: 1, expires: expect.any(Number) }] }));
});

test('a reading that the policy denies is settled, and raises an event', async () => {
  const device = await online(await register(server, 'link:denied'));
  const policy = JSON.parse((await server.admin.get('/api/2/policies/link:denied')).text);
  const label = Object.keys(policy.entries).find(
    (name) => 'device:link:denied' in policy.entries[name].subjects,
  );
  await server.admin.delete(`/api/2/policies/link:denied/entries/${label}`);
  await device.report({ climate: { temperature: 1 } });
  await device.flush();
  expect(await get('/api/2/things/link:denied')).not.toHaveProperty('features');
  expect(await eventCounts(server, 'link:denied')).toEqual({ denied: 1 });
});

test("readings that overflow the device's queue are counted as lost", async () => {
  const device = await connectDevice(await register(server, 'link:overflow'), { queueLimit: 2 });
  onTestFinished(() => device.close());
  for (let count = 1; count <= 5; count++) device.sample({ meter: { count } });
  await device.flush();
  expect(await eventCounts(server, 'link:overflow')).toEqual({ lost: 3 });
});

test('nothing is acknowledged while commits fail, and everything is stored once afterwards', async () => {
  const device = await online(await register(server, 'link:full'));
  // Readings would otherwise join the transaction that opening the session began, which does commit.
  await device.report({ probe: { ready: true } });
  await device.flush();
  const full = new ApiError(507, 'storage:full', 'The disk is full.');
  const failing = vi.spyOn(server.parts.data, 'transact').mockRejectedValue(full);
  onTestFinished(() => failing.mockRestore());
  for (const count of [1, 2, 3]) await device.report({ meter: { count } });
  const flushed = device.flush();
  await expect.poll(() => failing.mock.calls.length).toBeGreaterThan(1);
  expect(device.held).toBe(3);

  failing.mockRestore();
  await flushed;
  expect(await get('/api/fleet/history/link:full/meter/count')).toMatchObject({
    points: [1, 2, 3].map((count) => [expect.any(Number), count]),
  });
});

test("a server that has lost one device's partition stores nothing for it, and serves the others", async () => {
  const kept = await register(server, 'link:kept');
  let moved = kept;
  for (let tries = 0; moved.handle.startsWith(kept.handle.slice(0, 2)); tries++)
    moved = await register(server, `link:moved${tries}`);
  const devices = [await online(moved), await online(kept)];
  const fence = vi.spyOn(server.parts.cluster, 'fence').mockImplementation((_transaction, partition) => {
    if (partition === Number.parseInt(moved.handle.slice(0, 2), 16))
      throw new ApiError(503, 'cluster:handover', 'Moved.');
  });
  onTestFinished(() => fence.mockRestore());
  for (const device of devices) await device.report({ meter: { count: 1 } });
  await devices[1]!.flush();
  expect(await get(`/api/2/things/${moved.thingId}`)).not.toHaveProperty('features');
  expect(devices[0]!.held).toBe(1);
});

test.each(['revoke', 'reissue'])(
  "%s closes the device's connection and ends its login at once",
  async (action) => {
    const thingId = `link:${action}`;
    const device = await online(await register(server, thingId));
    const problems: string[] = [];
    device.on('problem', (problem) => problems.push(problem));
    const answer = await server.admin.post(`/api/fleet/devices/${thingId}/${action}`);
    expect(answer.status, answer.text).toBeLessThan(300);
    await expect.poll(() => problems.join()).toContain("refused the bundle's login");
    expect(await eventCounts(server, thingId)).toHaveProperty('revoked');
    if (action === 'reissue') expect((await online(JSON.parse(answer.text))).online).toBe(true);
  },
);

test('a wrong broker password is an authentication failure', async () => {
  const bundle = await register(server, 'link:guessed');
  const device = await connectDevice({ ...bundle, broker: { ...bundle.broker, password: 'guess' } });
  onTestFinished(() => device.close());
  await expect.poll(() => eventCounts(server, 'link:guessed')).toHaveProperty('auth-failure');
});

test('readings and sessions show in the metrics', async () => {
  const device = await online(await register(server, 'link:counted'));
  const applied = async () =>
    Number((await server.parts.metrics.metrics()).match(/readings_total{result="applied"} (\d+)/)?.[1]);
  const before = await applied();
  await device.report({ meter: { count: 1 } });
  await device.flush();
  expect(await applied()).toBe(before + 1);
  expect(await get('/api/fleet/broker')).toMatchObject({ kind: 'embedded', connected: true });
});

test("a user without a fleet role learns neither the broker's counts nor a deleted thing's events", async () => {
  const vendor = await server.addUser('vendor');
  expect((await vendor.get('/api/fleet/broker')).body).toEqual({ kind: 'embedded', connected: true });
  expect(await get('/api/fleet/broker')).toHaveProperty('sessions');

  await register(server, 'link:reused');
  server.parts.events.report('replay', { thingId: 'link:reused' }, 'Of the first owner.');
  await server.admin.delete('/api/2/things/link:reused');
  await server.admin.delete('/api/2/policies/link:reused');
  expect(await eventCounts(server, 'link:reused')).toEqual({ replay: 1 });
  expect((await vendor.put('/api/2/things/link:reused', {})).status).toBe(201);
  await expect
    .poll(async () => (await vendor.get('/api/fleet/events')).body)
    .toEqual({ items: [], total: 0, hidden: true });
});
