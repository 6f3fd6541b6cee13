import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { unlockBundle } from '@twinseal/device/locked-bundle';
import { parseBundle } from '@twinseal/envelope';
import { connectAsync } from 'mqtt';
import { describe, expect, test, vi } from 'vitest';
import { startDueRotations } from '../../src/core/devices/upkeep.ts';
import { useFleet } from '../fleet/support.ts';

const fleet = useFleet();
const path = (thingId: string, rest = '') => `/api/fleet/devices/${encodeURIComponent(thingId)}${rest}`;
const logIn = ({ broker: { url, username, password } }: ReturnType<typeof parseBundle>) =>
  connectAsync(url, { username, password, clientId: `${username}-1`, reconnectPeriod: 0 });

describe('registration', () => {
  test('gives a thing, and a bundle that the broker accepts', async () => {
    const answer = await fleet.admin.post('/api/fleet/devices', {
      thingId: 'a:new',
      suite: 'aes-128-gcm',
      attributes: { name: 'N' },
    });
    expect([answer.status, answer.headers.get('cache-control')]).toEqual([201, 'no-store']);
    const bundle = parseBundle(answer.text);
    expect(bundle).toMatchObject({ thingId: 'a:new', suite: 'aes-128-gcm', keyVersion: 1 });
    expect((await fleet.admin.get('/api/2/things/a:new')).body).toMatchObject({ attributes: { name: 'N' } });
    expect((await fleet.admin.get(path('a:new', '/bundle'))).body).toEqual(bundle);
    await (await logIn(bundle)).endAsync();
  });

  test.each([
    [{}, /thingId/],
    [{ thingId: 'no-namespace' }, /not a valid thing id/],
    [{ thingId: 'a:bad', suite: 'rot13' }, /suite/],
    [{ thingId: 'a:bad', brokerUrl: 'http://x' }, /broker address/],
    [{ thingId: 'a:bad', attributes: { 'a/b': 1 } }, /key/],
  ])('refuses %j', async (body, message) => {
    const answer = await fleet.admin.post('/api/fleet/devices', body);
    expect([answer.status, answer.text]).toEqual([400, expect.stringMatching(message)]);
    expect((await fleet.admin.get('/api/2/things/a:bad')).status).toBe(404);
  });

  test('of one id, many times at once, gives one key', async () => {
    const answers = await Promise.all(
      Array.from({ length: 8 }, () => fleet.admin.post('/api/fleet/devices', { thingId: 'a:race' })),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([201, 409, 409, 409, 409, 409, 409, 409]);
    expect((await fleet.admin.get(path('a:race', '/bundle'))).text).toBe(
      answers.find(({ status }) => status === 201)!.text,
    );
  });

  test('leaves no thing behind when the vault takes no writes', async () => {
    vi.spyOn(fleet.server.parts.vault, 'transact').mockRejectedValueOnce(new Error('disk full'));
    const principal = fleet.server.parts.users.principal('admin')!;
    await expect(fleet.server.parts.enrolment.register(principal, [{ thingId: 'a:full' }])).rejects.toThrow(
      'disk full',
    );
    expect((await fleet.admin.get('/api/2/things/a:full')).status).toBe(404);
    expect((await fleet.admin.get('/api/2/policies/a:full')).status).toBe(404);
  });

  test('adopts a thing only for someone who may write its policy', async () => {
    const [alice, bob] = [await fleet.server.addUser('alice'), await fleet.server.addUser('bob')];
    await alice.put('/api/2/things/a:own', { attributes: { kept: true } });
    expect((await bob.post('/api/fleet/devices', { thingId: 'a:own' })).status).toBe(409);
    await fleet.register('a:own', {}, alice);
    expect((await fleet.report('a:own', { climate: { temperature: 1 } })).result).toBe('applied');
    expect((await alice.get('/api/2/things/a:own/attributes')).body).toEqual({ kept: true });
  });
});

describe('bundles', () => {
  test('need a permission of their own, and each download is audited', async () => {
    const operator = await fleet.server.addUser('olga', 'operator');
    const viewer = await fleet.server.addUser('vera', 'viewer');
    const stranger = await fleet.server.addUser('sam');
    const { key } = await fleet.register('a:held');
    const statuses = (rest: string, method: string) =>
      Promise.all(
        [operator, viewer, stranger].map(
          async (api) => (await api.call(method, path('a:held', rest))).status,
        ),
      );
    expect(await statuses('/bundle', 'GET')).toEqual([403, 403, 404]);
    expect(await statuses('/reissue', 'POST')).toEqual([403, 403, 404]);
    expect(await statuses('/rotate', 'POST')).toEqual([200, 403, 404]);
    expect((await operator.patch(path('a:held'), { keyHolders: ['local:olga'] })).status).toBe(403);

    await fleet.admin.patch(path('a:held'), { keyHolders: ['local:olga', 'local:vera', 'local:sam'] });
    expect(await statuses('/bundle', 'GET')).toEqual([200, 403, 404]);
    const audit = await fleet.read('audit?thingId=a:held&action=bundle.download');
    expect(audit.items).toMatchObject([{ actor: 'local:olga' }]);
    expect(JSON.stringify(await fleet.read('audit'))).not.toContain(key);
  });

  test('can be locked with a passphrase', async () => {
    const bundle = await fleet.register('a:locked');
    const { text } = await fleet.admin.post(path('a:locked', '/bundle'), { passphrase: 'correct horse' });
    expect(text).not.toContain(bundle.key);
    expect(await unlockBundle(JSON.parse(text), 'correct horse')).toEqual(bundle);
    expect((await fleet.admin.post(path('a:locked', '/bundle'), { passphrase: 'short' })).status).toBe(400);
  });

  test('keep the broker address that the user chose, until it is cleared', async () => {
    const url = async () => (await fleet.read('devices/a:lan/bundle')).broker.url;
    await fleet.register('a:lan', { brokerUrl: 'mqtt://twins.example:1883' });
    expect(await url()).toBe('mqtt://twins.example:1883');
    await fleet.admin.patch(path('a:lan'), { brokerUrl: null });
    expect(await url()).toBe((await fleet.read('broker-address')).url);
  });
});

describe('the end of a key', () => {
  test.each([
    ['revoking', (id: string) => fleet.admin.post(path(id, '/revoke'))],
    ['re-issuing', (id: string) => fleet.admin.post(path(id, '/reissue'))],
    ['deleting', (id: string) => fleet.admin.delete(`/api/2/things/${id}`)],
  ])('%s closes the connection and refuses the login', async (name, act) => {
    const bundle = await fleet.register(`a:${name}`);
    const client = await logIn(bundle);
    await act(bundle.thingId);
    await expect(logIn(bundle)).rejects.toThrow(/refused/);
    await expect.poll(() => client.connected).toBe(false);
    expect((await fleet.read(`events?thingId=${bundle.thingId}`)).items).toMatchObject([{ kind: 'revoked' }]);
  });

  test('a revoked device comes back by re-issue alone, and a deleted one by registering', async () => {
    await fleet.register('a:back');
    await fleet.admin.post(path('a:back', '/revoke'));
    expect((await fleet.admin.get(path('a:back', '/bundle'))).status).toBe(409);
    expect((await fleet.admin.post('/api/fleet/devices', { thingId: 'a:back' })).status).toBe(409);
    await (await logIn(parseBundle((await fleet.admin.post(path('a:back', '/reissue'))).text))).endAsync();

    await fleet.admin.delete('/api/2/things/a:back');
    await (await logIn(await fleet.register('a:back'))).endAsync();
  });
});

describe('rotation', () => {
  test('promotes only the pending key, from the key that it was made from', async () => {
    const { registry } = fleet.server.parts;
    await fleet.register('a:turn');
    await fleet.admin.post(path('a:turn', '/rotate'));
    const device = (await registry.find('a:turn'))!;
    const next = { version: 2, bytes: new Uint8Array(16).fill(7) };
    expect(device.wantsRotation).toBe(true);
    expect(await registry.promote(device, 2)).toBe(false);
    expect(await registry.storePendingKey(device, next, 1)).toBe(true);
    expect((await fleet.read('devices/a:turn/bundle')).keyVersion).toBe(1);
    expect(await registry.promote(device, 2)).toBe(true);
    expect(await registry.storePendingKey(device, { ...next, version: 3 }, 1)).toBe(false);
    const { key, pendingKey, wantsRotation } = (await registry.find('a:turn'))!;
    expect([key.version, [...key.bytes], pendingKey, wantsRotation]).toEqual([
      2,
      [...next.bytes],
      undefined,
      false,
    ]);
  });

  test('never gives one version two keys, as a former owner that wakes from a pause would', async () => {
    const { registry } = fleet.server.parts;
    await fleet.register('a:contested');
    const device = (await registry.find('a:contested'))!;
    const [agreed, stale] = [1, 2].map((fill) => ({ version: 2, bytes: new Uint8Array(16).fill(fill) }));
    await registry.storePendingKey(device, agreed!, 1);
    expect(
      await Promise.all([registry.storePendingKey(device, stale!, 1), registry.promote(device, 2)]),
    ).toEqual([false, true]);
    const { key } = (await registry.find('a:contested'))!;
    expect([key.version, [...key.bytes]]).toEqual([2, [...agreed!.bytes]]);
  });

  test('starts by itself when the schedule says so', async () => {
    await fleet.register('a:weekly', { rotateEveryDays: 7 });
    const keyOf = async () => (await fleet.read('devices/a:weekly')).key;
    const { nextRotationAt } = await keyOf();
    await startDueRotations(fleet.server.parts, nextRotationAt - 1);
    expect((await keyOf()).state).toBe('active');
    await startDueRotations(fleet.server.parts, nextRotationAt);
    expect((await keyOf()).state).toBe('rotation-wished');
  });
});

test.skipIf(process.env.TEST_STORE === 'postgres')(
  'old twin data put back keeps later keys and revocations, and later devices get their thing back',
  async () => {
    const { server } = fleet;
    const folder = server.settings.dataDir;
    const twinFiles = (from: string) => readdirSync(from).filter((name) => name.startsWith('data.sqlite'));
    await fleet.register('a:early');
    await server.parts.stop();
    cpSync(folder, `${folder}-copy`, { recursive: true });
    await server.restart();
    const { key } = await fleet.register('a:late');
    await fleet.admin.post('/api/fleet/legacy-devices', { thingId: 'a:old', key });
    await fleet.admin.post(path('a:early', '/revoke'));

    await server.parts.stop();
    expect(twinFiles(folder)).not.toEqual([]);
    for (const name of twinFiles(folder)) rmSync(join(folder, name));
    for (const name of twinFiles(`${folder}-copy`)) cpSync(join(`${folder}-copy`, name), join(folder, name));
    rmSync(`${folder}-copy`, { recursive: true });
    await server.restart();

    expect((await fleet.read('devices/a:early')).status).toBe('revoked');
    expect((await fleet.read('devices/a:late/bundle')).key).toBe(key);
    expect((await fleet.read('devices/a:old')).status).toBe('never-seen');
    expect((await fleet.report('a:old', { climate: { temperature: 1 } })).result).toBe('applied');
    expect((await fleet.report('a:late', { climate: { temperature: 1 } })).result).toBe('applied');
  },
);
