import { afterAll, expect, test } from 'vitest';
import { purgeDeleted } from '../../src/core/devices/purge.ts';
import { deviceRecords } from '../../src/core/devices/record.ts';
import { policies } from '../../src/core/policies/record.ts';
import { things } from '../../src/core/twins/record.ts';
import { collect } from '../../src/storage/contract/scan.ts';
import { startTestServer } from '../support/server.ts';

const server = await startTestServer();
afterAll(() => server.stop());

const stored = () =>
  Promise.all(
    [things, policies, deviceRecords].map(async (collection) => {
      const { data, vault } = server.parts;
      return (await collect(collection.inVault ? vault : data, collection, {})).map(({ key }) => key);
    }),
  );

test('a deleted device leaves no record once its revisions have expired, and takes nothing that is in use', async () => {
  const { admin } = server;
  for (const thingId of ['a:back', 'a:gone', 'a:lent']) await admin.post('/api/fleet/devices', { thingId });
  await admin.put('/api/2/things/b:borrower', { policyId: 'a:lent' });
  for (const thingId of ['b:plain', 'b:whole']) await admin.put(`/api/2/things/${thingId}`, {});
  for (const thingId of ['a:back', 'a:gone', 'a:lent', 'b:plain', 'b:whole'])
    await admin.delete(`/api/2/things/${thingId}`);
  await admin.delete('/api/2/policies/b:whole');
  await admin.post('/api/fleet/devices', { thingId: 'a:back' });

  const all = await stored();
  await purgeDeleted(server.parts);
  expect(await stored()).toEqual(all);

  await purgeDeleted({ ...server.parts, retention: { horizon: () => Date.now() + 1000, removed() {} } });
  await server.restart();
  expect(await stored()).toEqual([['a:back', 'b:borrower'], ['a:back', 'a:lent', 'b:plain'], ['a:back']]);
  expect((await admin.post('/api/fleet/devices', { thingId: 'a:gone' })).status).toBe(201);
});
