import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { record as audit } from '../../src/core/audit/audit.ts';
import { AUDIT_READ, FORGOTTEN } from '../../src/core/identity/removals.ts';
import { type Api, useFleet } from '../fleet/support.ts';
import { apiClient, basic } from '../support/client.ts';

const fleet = useFleet();

const visibleTo = async (api: Api) =>
  (await fleet.read('devices', api)).items.map(({ thingId }: { thingId: string }) => thingId);

test('a user whom version 1 removed leaves nothing to a new user of the name', async () => {
  await fleet.register('early:1');
  await fleet.setPolicyEntry('early:1', 'gone', { 'thing:/': { grant: ['READ'] } });
  await fleet.setPolicyEntry('early:1', 'awaited', { 'thing:/': { grant: ['READ'] } });
  const { vault } = fleet.server.parts;
  await vault.transact((transaction) =>
    audit(transaction, { actor: 'local:admin', action: 'user.remove', target: 'gone' }),
  );
  // The first admin was made through this version, which has read the audit log already.
  await vault.transact((transaction) => transaction.write(FORGOTTEN.vault, AUDIT_READ, null));
  expect(await visibleTo(await fleet.server.addUser('gone'))).toEqual([]);
  expect(await visibleTo(await fleet.server.addUser('awaited'))).toEqual(['early:1']);
});

test('a new account inherits no device, key, group, rule or job', async () => {
  const ops = await fleet.server.addUser('ops', 'operator');
  await fleet.register('plant:1', {}, ops);
  await ops.put('/api/2/things/plant:notes', {});
  expect((await ops.post('/api/fleet/groups', { name: 'pumps', members: ['plant:1'] })).status).toBe(201);
  expect(
    (await ops.post('/api/fleet/alert-rules', { name: 'Hers', condition: { type: 'security' } })).status,
  ).toBe(201);
  await ops.post('/api/fleet/bulk', { select: { q: 'plant:1' }, action: { type: 'rotate' } });
  expect((await fleet.admin.delete('/api/fleet/users/ops')).status).toBe(204);

  const heir = await fleet.server.addUser('ops');
  for (const list of ['devices', 'groups', 'alert-rules', 'jobs'])
    expect((await fleet.read(list, heir)).items, list).toEqual([]);
  await fleet.admin.patch('/api/fleet/users/ops', { wholeFleet: true });
  expect((await heir.get('/api/fleet/devices/plant:1/bundle')).status).toBe(403);
  expect((await heir.delete('/api/fleet/groups/pumps')).status).toBe(403);
  expect((await fleet.read('jobs')).items).toMatchObject([{ by: 'ops (removed)' }]);
  expect((await fleet.read('lockouts')).items).toEqual([{ thingId: 'plant:notes', hasDevice: false }]);
});

// It copies SQLite's files back by hand.
test.skipIf(process.env.TEST_STORE === 'postgres')(
  "older twin data does not bring a removed user's grants back",
  async () => {
    const { dataDir } = fleet.server.settings;
    const twinFiles = (folder: string) =>
      readdirSync(folder).filter((name) => name.startsWith('data.sqlite'));
    await (await fleet.server.addUser('tom')).put('/api/2/things/toms:diary', {});
    const copy = join(dataDir, 'copy');
    await fleet.server.restart();
    for (const name of twinFiles(dataDir)) cpSync(join(dataDir, name), join(copy, name));
    await fleet.admin.delete('/api/fleet/users/tom');
    const heir = await fleet.server.addUser('tom');

    await fleet.server.restart({}, () => {
      for (const name of twinFiles(dataDir)) rmSync(join(dataDir, name));
      cpSync(copy, dataDir, { recursive: true });
    });
    expect(await visibleTo(heir)).toEqual([]);
    expect((await fleet.read('lockouts')).items).toContainEqual({ thingId: 'toms:diary', hasDevice: false });
  },
);

test('a vendor writes what a grant opens, and nothing before, beside or after it', async () => {
  await fleet.register('boiler:1');
  await fleet.report('boiler:1', { burner: { level: 1 }, billing: { sum: 2 } });
  const account = { name: 'acme', password: 'acme-password', vendor: true };
  expect((await fleet.admin.post('/api/fleet/users', { ...account, role: 'admin' })).status).toBe(400);
  expect((await fleet.admin.post('/api/fleet/users', account)).body).toMatchObject({
    role: 'viewer',
    wholeFleet: false,
  });
  const vendor = apiClient(() => fleet.server.url, { authorization: basic('acme', 'acme-password') });
  const attempts = async () => [
    (await vendor.put('/api/2/things/boiler:1/features/burner/desiredProperties', { level: 3 })).status < 300,
    (await vendor.post('/api/fleet/devices/boiler:1/commands', { subject: 'ignite', feature: 'burner' }))
      .status < 300,
    (await vendor.put('/api/2/things/boiler:1/features/billing/properties/sum', 0)).status < 300,
    (await vendor.post('/api/fleet/devices', { thingId: 'acme:1' })).status < 300,
    (await vendor.put('/api/2/things/acme:2', {})).status < 300,
  ];
  const grant = { user: 'acme', features: ['burner'], until: Date.now() + 600_000, write: true };
  expect((await fleet.admin.post('/api/fleet/things/boiler:1/vendors', grant)).status).toBe(201);
  expect(await attempts()).toEqual([true, true, false, false, false]);
  await fleet.admin.delete('/api/fleet/things/boiler:1/vendors/acme');
  expect(await attempts()).toEqual([false, false, false, false, false]);

  const promoted = await fleet.admin.patch('/api/fleet/users/acme', { role: 'operator' });
  expect(promoted.body).toMatchObject({ role: 'operator', vendor: false });
});
