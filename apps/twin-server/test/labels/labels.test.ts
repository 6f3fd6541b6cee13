import { keysInMemory, makeOwnKey } from '@twinseal/device';
import mqtt from 'mqtt';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { drawCode } from '../../src/tools/flash/label.ts';
import { online, register } from '../link/support.ts';
import { startTestServer, type TestServer } from '../support/server.ts';

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

const PATH = '/api/fleet/labels';
const claim = (code: string, thingId: string, client = server.admin) =>
  client.post(`${PATH}/claim`, { code, thingId });
const waiting = async () => (await server.admin.get(PATH)).body.items.map(({ handle }) => handle);
const logIn = ({ broker }, password = broker.password) =>
  mqtt
    .connectAsync(broker.url, { ...broker, password, reconnectPeriod: 0 })
    .then((client) => client.endAsync());

async function label(more = {}) {
  const code = drawCode();
  const answers = [];
  const bundle = await makeOwnKey(async (publicKey) => {
    const ask = () => server.admin.post(PATH, { publicKey, code, ...more });
    answers.push(await ask(), await ask());
    return answers[0].body;
  });
  return { code, bundle, answers };
}

test.each(['ascon-aead128', 'aes-128-gcm'])(
  'a device makes its %s key, is claimed, and has no bundle',
  async (suite) => {
    const { code, bundle, answers } = await label({ suite });
    const [thingId, path] = [`own:${suite}`, `/api/fleet/devices/own:${suite}`];
    expect(answers[1].text).toBe(answers[0].text);
    expect(answers[0].text).not.toContain(bundle.key);
    expect(await waiting()).toEqual([bundle.handle]);

    expect((await claim(code.toLowerCase().replaceAll('-', ' '), thingId)).status).toBe(201);
    const device = await online(bundle, { keyStore: keysInMemory() });
    device.report({ tank: { level: 7 } });
    await device.flush();
    expect((await server.admin.get(`/api/2/things/${thingId}/features/tank/properties/level`)).text).toBe(
      '7',
    );
    expect(await waiting()).toEqual([]);

    await server.admin.post(`${path}/rotate`);
    await expect
      .poll(async () => (await server.admin.get(path)).body.key)
      .toMatchObject({ keyVersion: 2, ownKey: true });
    expect((await server.admin.post(`${path}/bundle`, {})).body.error).toBe('devices:bundle.none');
    await server.admin.post(`${path}/reissue`);
    expect((await server.admin.post(`${path}/bundle`, {})).status).toBe(200);
  },
);

test('a label is claimed once, also by two at the same moment, and not again after a deletion', async () => {
  const { code } = await label();
  const ids = ['race:one', 'race:two'];
  const outcomes = await Promise.all(ids.map((id) => claim(code, id)));
  const twins = await Promise.all(ids.map((id) => server.admin.get(`/api/2/things/${id}`)));
  expect(outcomes.map(({ status }) => status).sort()).toEqual([201, 404]);
  expect(twins.map(({ status }) => status)).toEqual(
    outcomes.map(({ status }) => (status === 201 ? 200 : 404)),
  );
  for (const id of ids) await server.admin.delete(`/api/2/things/${id}`);
  expect((await claim(code, 'race:three')).status).toBe(404);
});

test('a refused claim leaves the label as it was, and so does a restart', async () => {
  const { code } = await label();
  await register(server, 'own:taken');
  expect((await claim(code, 'own:taken')).status).toBe(409);
  expect((await claim(code, 'no namespace')).status).toBe(400);
  expect((await claim(code, 'own:viewed', await server.addUser('vera', 'viewer'))).status).toBe(403);
  expect((await claim(drawCode(), 'own:guessed')).body.error).toBe('labels:code.notfound');
  await server.restart();
  expect((await claim(code, 'own:later')).status).toBe(201);
});

test('refuses a public key of low order, and a code that another board has', async () => {
  const { code } = await label();
  const errorFor = async (publicKey, code) => (await server.admin.post(PATH, { publicKey, code })).body.error;
  expect(await errorFor('0'.repeat(64), drawCode())).toBe('labels:key.invalid');
  expect(await errorFor('09'.padEnd(64, '0'), code)).toBe('labels:code.conflict');
});

test('a waiting board may log in to the broker until its label is discarded', async () => {
  const { code, bundle } = await label();
  await logIn(bundle);
  await expect(logIn(bundle, 'wrong')).rejects.toThrow();
  const stranger = await server.addUser('stranger');
  expect((await stranger.get(PATH)).body.items).toEqual([]);
  expect((await stranger.delete(`${PATH}/${bundle.handle}`)).status).toBe(404);
  expect((await server.admin.delete(`${PATH}/${bundle.handle}`)).status).toBe(204);
  await expect(logIn(bundle)).rejects.toThrow();
  expect((await claim(code, 'own:discarded')).status).toBe(404);
});
