import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import mqtt from 'mqtt';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { openLegacy, sealLegacy } from '../../src/link/legacy/cipher.ts';
import { eventCounts, online, register } from '../link/support.ts';
import { startTestServer, type TestServer } from '../support/server.ts';

const PATH = '/api/fleet/legacy-devices';
const KEY = '000102030405060708090a0b0c0d0e0f';
const fromPython = JSON.parse(readFileSync(new URL('fixtures/pypi-ascon.json', import.meta.url), 'utf8'));

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

async function legacyDevice(thingId: string, options: object = {}) {
  const created = await server.admin.post(PATH, { thingId, key: KEY, ...options });
  expect(created.status, created.text).toBe(201);
  const view = JSON.parse(created.text);
  const key = { variant: view.variant, key: Buffer.from(KEY, 'hex'), associatedData: Buffer.from(thingId) };
  const connect = async () => {
    const { username, password } = view.login;
    const client = await mqtt.connectAsync(server.parts.transport.localAccess.url, {
      username,
      password,
      reconnectPeriod: 0,
    });
    onTestFinished(() => client.endAsync(true));
    return client;
  };
  const device = {
    view,
    key,
    connect,
    client: await connect(),
    seal(plaintext: string, nonce = randomBytes(16)) {
      const payload = Buffer.from(sealLegacy(key, nonce, Buffer.from(plaintext))).toString('hex');
      return { payload, tid: thingId, nonce: nonce.toString('hex') };
    },
    send: (message: unknown) => device.client.publishAsync(view.topic, JSON.stringify(message), { qos: 1 }),
    features: async () => JSON.parse((await server.admin.get(`/api/2/things/${thingId}`)).text).features,
    events: () => eventCounts(server, thingId),
  };
  return device;
}

test.each(['ascon-128', 'ascon-128a'])(
  "messages sealed by PyPI's ascon with %s become features",
  async (variant) => {
    const cases = fromPython.filter((item: { variant: string }) => item.variant === variant);
    const device = await legacyDevice('ut-sensors:esp01', { variant, key: cases[0].key });
    for (const { message } of cases) await device.send(message);
    await expect
      .poll(device.features)
      .toEqual({ sensor: { properties: { temperature: -3, humidity: 40, note: '°C' } } });
    expect((await server.admin.get('/api/fleet/devices/ut-sensors:esp01/link')).body).toMatchObject({
      presence: 'online',
    });
    await server.admin.delete('/api/2/things/ut-sensors:esp01');
    expect((await server.admin.get(PATH)).body).toEqual({ items: [] });
  },
);

test('fields go where the mapping says, objects are features, and trailing zero bytes are ignored', async () => {
  const device = await legacyDevice('old:mapped', { feature: 'misc', mapping: { t: 'climate/temperature' } });
  await device.send(device.seal('{"t":20,"climate":{"humidity":40},"__proto__":1}\0\0'));
  await expect.poll(device.features).toHaveProperty('climate.properties', { temperature: 20, humidity: 40 });
  expect(JSON.stringify((await device.features()).misc)).toBe('{"properties":{"__proto__":1}}');
});

test('a repeated nonce is refused, also after a restart and a new import of the same key', async () => {
  const device = await legacyDevice('old:replayed');
  const first = device.seal('{"count":1}');
  for (const message of [first, first, device.seal('{"count":2}')]) await device.send(message);
  await expect.poll(device.features).toEqual({ sensor: { properties: { count: 2 } } });
  await server.restart();
  await server.admin.delete(`${PATH}/old:replayed`);
  await (await legacyDevice('old:replayed')).send(first);
  await expect.poll(device.events).toEqual({ duplicate: 1, replay: 1 });
  expect(await device.features()).toEqual({ sensor: { properties: { count: 2 } } });
});

test('a fixed nonce is accepted with a warning, and rules commands out', async () => {
  const nonce = randomBytes(16);
  const device = await legacyDevice('old:fixed', { fixedNonce: nonce.toString('hex') });
  for (const count of [1, 2])
    await device.send({ ...device.seal(`{"count":${count}}`, nonce), nonce: undefined });
  await expect.poll(device.features).toEqual({ sensor: { properties: { count: 2 } } });
  expect((await server.admin.get(`${PATH}/old:fixed`)).text).toMatch(
    /replay cannot be told.*Secrecy is weakened/,
  );
  expect((await server.admin.post('/api/fleet/devices/old:fixed/commands', { subject: 'led' })).status).toBe(
    409,
  );
});

test('a command goes back in the same form, is never shown as done, and cannot return as a reading', async () => {
  const device = await legacyDevice('old:commanded');
  await device.client.subscribeAsync(device.view.commandTopic);
  const heard = new Promise<string>((resolve) =>
    device.client.on('message', (_topic, bytes) => resolve(String(bytes))),
  );
  const path = '/api/fleet/devices/old:commanded/commands';
  await server.admin.post(path, { subject: 'led', payload: { on: true } });
  const message = JSON.parse(await heard);
  const plaintext = openLegacy(
    device.key,
    Buffer.from(message.nonce, 'hex'),
    Buffer.from(message.payload, 'hex'),
  );
  expect(String(Buffer.from(plaintext!))).toBe('{"subject":"led","payload":{"on":true}}');
  await expect
    .poll(async () => (await server.admin.get(path)).body)
    .toMatchObject({ items: [{ state: 'unknown' }] });

  await device.send(message);
  await expect.poll(device.events).toEqual({ replay: 1 });
  expect(await device.features()).toBeUndefined();
});

test('forged, misaddressed and malformed messages each raise their event and change nothing', async () => {
  const [device, sibling] = [await legacyDevice('old:attacked'), await legacyDevice('old:sibling')];
  const good = device.seal('{"count":1}');
  const messages = [
    { ...good, payload: `${good.payload}00` },
    { ...sibling.seal('{"count":1}'), tid: good.tid },
    { ...good, payload: 'zz' },
    { ...good, nonce: undefined },
    device.seal('21.5'),
    device.seal('{"a/b":1}'),
    { ...good, tid: 'old:stranger' },
    { ...good, padding: 'x'.repeat(4096) },
    [good],
  ];
  for (const message of messages) await device.send(message);
  await expect.poll(device.events).toEqual({ 'auth-failure': 2, malformed: 4 });
  expect(await eventCounts(server, null)).toEqual({ 'unknown-device': 1, malformed: 2 });
  expect(await device.features()).toBeUndefined();
  await device.send(good);
  await expect.poll(device.features).toBeDefined();
});

test('a flood in one name leaves sealed and other legacy devices working', async () => {
  const [flooder, honest] = [await legacyDevice('old:flooder'), await legacyDevice('old:honest')];
  const sealed = await online(await register(server, 'new:honest'));
  const junk = { ...flooder.seal('{}'), payload: 'ab'.repeat(1000) };
  const flood = Promise.all(Array.from({ length: 3000 }, () => flooder.send(junk)));
  await honest.send(honest.seal('{"count":1}'));
  await sealed.report({ meter: { count: 1 } });
  await Promise.all([sealed.flush(), flood, expect.poll(honest.features).toBeDefined()]);

  const { lost, 'auth-failure': opened } = await flooder.events();
  expect(lost).toBeGreaterThan(opened!);
});

const revoke = (thingId: string) => server.admin.post(`/api/fleet/devices/${thingId}/revoke`);

test.each([
  ['old:removed', (thingId: string) => server.admin.delete(`${PATH}/${thingId}`), 204, 'no-device'],
  ['old:revoked', revoke, 204, 'no-device'],
  ['old:moving', (thingId: string) => register(server, thingId).then(() => revoke(thingId)), 200, 'revoked'],
])('%s loses its key and login, and keeps its twin', async (thingId, end, answer, status) => {
  const device = await legacyDevice(thingId);
  await expect(device.client.subscribeAsync(device.view.topic)).rejects.toThrow();
  expect((await end(thingId)).status).toBe(answer);
  expect((await server.admin.get(`${PATH}/${thingId}`)).status).toBe(404);
  await expect.poll(() => device.client.connected).toBe(false);
  await expect(device.connect()).rejects.toThrow('Not authorized');
  await expect
    .poll(async () => (await server.admin.get(`/api/fleet/devices/${thingId}`)).body)
    .toMatchObject({ status });
});

test('an import is checked, and no answer holds the key', async () => {
  const maker = await server.addUser('maker');
  await register(server, 'new:taken');
  const attempt = async (client: typeof maker, more: object) => {
    const answer = await client.post(PATH, { thingId: 'old:checked', key: KEY, ...more });
    expect(answer.text).not.toContain(KEY);
    return answer.status;
  };
  for (const bad of [
    { key: `${KEY}00` },
    { thingId: 'no id' },
    { mapping: { t: 'climate' } },
    { topic: 'a/#' },
    { topic: 'twinseal/groups/x' },
  ]) {
    expect(await attempt(server.admin, bad)).toBe(400);
  }
  expect(await attempt(server.admin, { thingId: 'new:taken' })).toBe(409);
  expect(await attempt(maker, { topic: 'sensors' })).toBe(403);
  expect(await attempt(server.admin, { topic: 'sensors' })).toBe(201);
  expect(await attempt(server.admin, {})).toBe(409);
  expect((await maker.get(PATH)).body).toEqual({ items: [] });
  expect((await maker.delete(`${PATH}/old:checked`)).status).toBe(404);
});
