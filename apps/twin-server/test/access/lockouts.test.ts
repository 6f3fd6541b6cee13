import { beforeAll, expect, test } from 'vitest';
import { type Api, useFleet } from '../fleet/support.ts';

const fleet = useFleet();
const FULL = { grant: ['READ', 'WRITE'], revoke: [] };
let olga: Api;
beforeAll(async () => {
  olga = await fleet.server.addUser('olga', 'operator');
});

const policyOf = async (id: string) => JSON.parse((await olga.get(`/api/2/policies/${id}`)).text);
const recover = async (thingId: string, api = fleet.admin) =>
  (await api.post(`/api/fleet/things/${thingId}/recover`)).status;

test('a check tells whom a policy would lock out, and saves nothing', async () => {
  await fleet.register('check:1', {}, olga);
  const policy = await policyOf('check:1');
  const without = async (...labels: string[]) => {
    const entries = Object.entries(policy.entries).filter(([label]) => !labels.includes(label));
    return (
      await olga.post('/api/fleet/things/check:1/policy-check', { entries: Object.fromEntries(entries) })
    ).body;
  };
  const harmless = { locksOutYou: false, locksOutAdmins: false, silencesDevice: false };
  expect(await without('viewers')).toEqual(harmless);
  expect(await without('operators')).toEqual({ ...harmless, locksOutAdmins: true });
  expect(await without('device')).toEqual({ ...harmless, silencesDevice: true });
  expect(await without('operators', 'DEFAULT')).toMatchObject({ status: 403 });
  expect(await policyOf('check:1')).toEqual(policy);
});

test('an admin finds a device that is out of reach, and takes it back on the record', async () => {
  await fleet.register('lost:1', {}, olga);
  await olga.put('/api/2/things/olgas:own', {});
  await olga.delete('/api/2/policies/lost:1/entries/operators');
  expect((await fleet.admin.get('/api/2/things/lost:1')).status).toBe(404);
  expect(await fleet.read('lockouts')).toEqual({
    items: [{ thingId: 'lost:1', hasDevice: true }],
    hasMore: false,
  });

  expect([await recover('lost:1', olga), await recover('no:such')]).toEqual([403, 404]);
  expect([await recover('lost:1'), await recover('lost:1')]).toEqual([204, 204]);
  expect((await fleet.read('devices/lost:1')).may).toMatchObject({ editPolicy: true, downloadBundle: true });
  expect((await fleet.read('audit?action=policy.recover')).items).toMatchObject([
    { actor: 'local:admin', thingId: 'lost:1' },
  ]);
  expect((await fleet.read('lockouts')).items).toEqual([]);
});

test('the way back leads past a revoke, an imported revoke and a deleted policy', async () => {
  const resources = { 'thing:/': FULL, 'policy:/': FULL };
  const owner = { subjects: { 'local:olga': { type: 'user' } }, resources };
  const ban = {
    subjects: { 'role:admin': { type: 'role' } },
    resources: { 'thing:/': { grant: [], revoke: ['READ'] }, 'policy:/': { grant: [], revoke: ['WRITE'] } },
  };
  await olga.put('/api/2/policies/ban:shared', { entries: { owner, ban } });
  await olga.put('/api/2/things/ban:1', { _policy: { entries: { owner, ban } } });
  await olga.put('/api/2/things/ban:2', { _policy: { entries: { owner }, imports: { 'ban:shared': {} } } });
  await olga.put('/api/2/things/ban:3', {});
  await olga.delete('/api/2/policies/ban:3');
  for (const id of ['ban:1', 'ban:2', 'ban:3']) {
    expect(await recover(id)).toBe(204);
    expect((await fleet.admin.get(`/api/2/things/${id}`)).status, id).toBe(200);
    const policy = (await fleet.admin.get(`/api/2/policies/${id}`)).body;
    expect((await fleet.admin.put(`/api/2/policies/${id}`, policy)).status, id).toBe(204);
  }
  expect((await olga.get('/api/2/things/ban:2')).status).toBe(200);
});

test("removing the demo spares a policy that a user's twin or policy relies on", async () => {
  await fleet.admin.post('/api/fleet/demo');
  expect((await olga.put('/api/2/things/mine:1', { policyId: 'demo:roof' })).status).toBe(201);
  await olga.put('/api/2/things/mine:2', {});
  expect((await olga.put('/api/2/policies/mine:2/imports/demo:mains', {})).status).toBe(201);
  await fleet.admin.delete('/api/fleet/demo');
  const statuses = ['things/mine:1', 'things/mine:2', 'things/demo:roof', 'policies/demo:office'].map(
    async (path) => (await fleet.admin.get(`/api/2/${path}`)).status,
  );
  expect(await Promise.all(statuses)).toEqual([200, 200, 404, 404]);
  expect((await fleet.admin.post('/api/fleet/demo')).body).toEqual({ running: true, count: 8 });
});
