import { type Device, keysInMemory } from '@twinseal/device';
import mqtt from 'mqtt';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { groupRecords, HOUR_MS } from '../../src/link/groups/record.ts';
import { eventCounts, grant, online, register } from '../link/support.ts';
import { startTestServer, type TestServer } from '../support/server.ts';

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

const PATH = '/api/fleet/groups';
const group = async (name: string) => JSON.parse((await server.admin.get(`${PATH}/${name}`)).text);
const create = (name: string, members: string[], more = {}) =>
  server.admin.post(PATH, { name, members, ...more });

/** Publishes until the listener has heard, since seeds and subscriptions take a moment to arrive. */
async function reaches(sender: Device, name: string, listener: Device) {
  const heard: unknown[] = [];
  listener.on('group', ({ state }) => heard.push(state));
  await expect.poll(() => sender.publishToGroup(name, { wind: 7 }) && heard[0]).toEqual({ wind: 7 });
}

test.each([
  ['ascon-aead128', 'aes-128-gcm', 'ascon-aead128'],
  ['aes-128-gcm', 'aes-128-gcm', 'aes-128-gcm'],
])('members with %s and %s hear each other under %s', async (first, second, suite) => {
  const ids = [`sender:${first}`, `listener:${first}`];
  const sender = await online(await register(server, ids[0]!, { suite: first }));
  const listener = await online(await register(server, ids[1]!, { suite: second }));
  expect((await create(first, ids)).body).toMatchObject({ suite, epoch: 1, members: ids });
  await reaches(sender, first, listener);
});

test('each join and leave deals a new seed, and the broker keeps others off the topic', async () => {
  const station = await online(await register(server, 'club:station'));
  const display = await online(await register(server, 'club:display'));
  const bundle = await register(server, 'club:guest');
  const { topic } = JSON.parse((await create('club', ['club:station', 'club:display'])).text);
  const guest = await mqtt.connectAsync(bundle.broker.url, { ...bundle.broker, reconnectPeriod: 0 });
  onTestFinished(() => guest.endAsync(true));
  const overheard: Buffer[] = [];
  guest.on('message', (_topic, payload) => overheard.push(payload));
  await expect(guest.subscribeAsync(topic)).rejects.toThrow();

  expect((await server.admin.put(`${PATH}/club/members/club:guest`)).body).toMatchObject({ epoch: 2 });
  await guest.subscribeAsync(topic);
  await expect.poll(() => station.publishToGroup('club', {}) && overheard.length).toBeGreaterThan(0);
  expect((await server.admin.delete(`${PATH}/club/members/club:guest`)).body).toMatchObject({ epoch: 3 });
  await guest.publishAsync(topic, 'let me back in', { qos: 1 });
  overheard.length = 0;
  await reaches(station, 'club', display);
  expect(overheard).toEqual([]);
  expect(await eventCounts(server, 'club:guest')).toEqual({});

  await server.admin.delete(`${PATH}/club`);
  await expect.poll(() => station.groups).toEqual([]);
});

test('a revoked member leaves, a re-issued one stays under a new seed, and a namesake does not get in', async () => {
  const ids = ['fate:revoked', 'fate:reissued', 'fate:deleted'];
  for (const thingId of ids) await register(server, thingId);
  await create('fate', ids);
  const reissued = await server.admin.post('/api/fleet/devices/fate:reissued/reissue');
  await expect.poll(() => group('fate')).toMatchObject({ epoch: 2, members: ids });
  await server.admin.post('/api/fleet/devices/fate:revoked/revoke');
  await server.admin.delete('/api/2/things/fate:deleted');
  await register(server, 'fate:deleted');

  await expect.poll(() => group('fate')).toMatchObject({ members: ['fate:reissued'], memberCount: 1 });
  const device = await online(JSON.parse(reissued.text));
  await expect.poll(() => device.groups).toEqual(['fate']);
});

test("a member's rotation deals a new seed, since the holder of its old bundle could read the last", async () => {
  const station = await online(await register(server, 'turn:station'), { keyStore: keysInMemory() });
  const display = await online(await register(server, 'turn:display'));
  await create('turn', ['turn:station', 'turn:display']);
  await server.admin.post('/api/fleet/devices/turn:station/rotate');
  await expect.poll(() => group('turn')).toMatchObject({ epoch: 2, memberCount: 2 });
  expect(station.keyVersion).toBe(2);
  await reaches(station, 'turn', display);
});

test('a seed is dealt again at half its life', async () => {
  for (const [name, age] of [
    ['young', 0.9],
    ['old', 1.1],
  ] as const) {
    await create(name, [], { seedHours: 2 });
    const record = server.parts.vault.get(groupRecords, name)!;
    await server.parts.vault.transact((transaction) =>
      transaction.write(groupRecords, name, { ...record, dealtAt: Date.now() - age * HOUR_MS }),
    );
  }
  await server.restart();
  expect([(await group('young')).epoch, (await group('old')).epoch]).toEqual([1, 2]);
});

test("only a group's owner or an admin changes it, and only with devices that they control", async () => {
  const [maker, viewer] = [await server.addUser('maker'), await server.addUser('watcher', 'viewer')];
  await register(server, 'rights:theirs');
  await maker.post('/api/fleet/devices', { thingId: 'rights:mine' });
  await create('private', ['rights:theirs']);
  expect((await viewer.post(PATH, { name: 'nope' })).status).toBe(403);
  expect((await maker.post(PATH, { name: 'spy', members: ['rights:mine', 'rights:theirs'] })).status).toBe(
    404,
  );
  expect((await maker.get(PATH)).body).toEqual({ items: [] });
  expect((await maker.put(`${PATH}/private/members/rights:mine`)).status).toBe(404);

  await grant(server, 'rights:theirs', 'maker', { 'thing:/': ['READ'] });
  expect((await maker.put(`${PATH}/private/members/rights:mine`)).status).toBe(403);
  expect((await maker.delete(`${PATH}/private/members/rights:theirs`)).status).toBe(403);
  await grant(server, 'rights:theirs', 'maker', { 'thing:/': ['READ', 'WRITE'] });
  expect((await maker.delete(`${PATH}/private/members/rights:theirs`)).status).toBe(200);
});

test('bad names, repeated names, plain things and a fifth group are refused', async () => {
  await register(server, 'limits:joiner');
  await server.admin.put('/api/2/things/limits:plain', {});
  for (const name of ['a', 'b', 'c', 'd']) await create(name, ['limits:joiner']);
  expect((await create('e', ['limits:joiner'])).text).toContain('is in 4 groups already');
  expect((await create('e', ['limits:plain'])).status).toBe(409);
  expect((await create('a', [])).status).toBe(409);
  for (const name of ['', 'a/b', 'x'.repeat(33)]) expect((await create(name, [])).status).toBe(400);
});
