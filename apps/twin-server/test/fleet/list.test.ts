import { beforeAll, expect, test } from 'vitest';
import { setTime } from '../support/time.ts';
import { type Api, useFleet } from './support.ts';

const fleet = useFleet();
let vendor: Api;

const ids = async (query: Record<string, string>, api?: Api) =>
  (await fleet.read(`devices?${new URLSearchParams(query)}`, api)).items.map(({ thingId }: never) => thingId);

beforeAll(async () => {
  await fleet.register('f:a', { attributes: { name: 'North (roof)', site: 'Oslo' } });
  await fleet.register('f:b', { attributes: { name: 'east', site: 'Bergen' }, simulated: true });
  await fleet.register('f:c', { attributes: { site: 'Oslo' } });
  await fleet.register('f:d');
  await fleet.admin.put('/api/2/things/f:plain', {});
  await fleet.admin.post('/api/fleet/devices/f:d/revoke');
  await fleet.report('f:a', {
    climate: { temperature: 30, humidity: 40 },
    location: { latitude: 59.9, longitude: 10.7 },
  });
  await fleet.report('f:b', {
    climate: { temperature: Number.NaN, humidity: 41 },
    location: { latitude: 0, longitude: -179 },
  });
  vendor = await fleet.server.addUser('vendor');
  for (const id of ['f:a', 'f:b']) {
    await fleet.setPolicyEntry(id, 'vendor', {
      'thing:/features/climate/properties/humidity': { grant: ['READ'] },
    });
  }
});

test.each<[Record<string, string>, string[]]>([
  [{}, ['f:a', 'f:b', 'f:c', 'f:d', 'f:plain']],
  [{ offset: '1', limit: '2', sort: '-thingId' }, ['f:d', 'f:c']],
  [{ q: 'OSLO (roof' }, ['f:a']],
  [{ q: '.*' }, []],
  [{ filter: 'gt(features/climate/properties/humidity,40)' }, ['f:b']],
  [{ status: 'online', sort: 'name' }, ['f:b', 'f:a']],
  [{ status: 'never-seen' }, ['f:c']],
  [{ status: 'fault' }, ['f:b']],
  [{ status: 'simulated' }, ['f:b']],
  [{ sort: '-attributes/site', limit: '3' }, ['f:a', 'f:c', 'f:b']],
  [{ sort: 'status' }, ['f:c', 'f:d', 'f:a', 'f:b', 'f:plain']],
])('the list for %j', async (query, expected) => {
  expect(await ids(query)).toEqual(expected);
});

test.each(['filter=eq(', 'sort=constructor', 'limit=501', 'status=happy'])('%s is refused', async (query) => {
  expect((await fleet.admin.get(`/api/fleet/devices?${query}`)).status).toBe(400);
});

test('a hidden field sways no search, filter, order, count or map', async () => {
  expect(await ids({ q: 'Oslo' }, vendor)).toEqual([]);
  expect(await ids({ filter: 'gt(features/climate/properties/temperature,0)' }, vendor)).toEqual([]);
  expect(await ids({ sort: 'attributes/site' }, vendor)).toEqual(['f:a', 'f:b']);
  expect(await ids({ sort: 'name' }, vendor)).toEqual(['f:a', 'f:b']);
  expect(await ids({ status: 'fault' }, vendor)).toEqual([]);
  expect(await fleet.read('positions', vendor)).toEqual({ items: [], total: 0 });
  expect(await fleet.read('overview', vendor)).toMatchObject({
    total: 2,
    attention: [],
    readingsPerSecond: null,
  });
  const detail = await vendor.get('/api/fleet/devices/f:a');
  expect(detail.text).not.toMatch(/temperature|Oslo|North|latitude|handle/);
  expect(detail.body).toMatchObject({
    values: [{ value: 40 }],
    may: { edit: false, command: false, manageKeys: false },
  });
  expect((await vendor.get('/api/fleet/devices/f:c')).status).toBe(404);
});

test('the overview counts the fleet, and puts the most urgent first', async () => {
  fleet.server.parts.events.report('replay', { thingId: 'f:c' }, '');
  await fleet.server.parts.events.flush();
  expect(await fleet.read('overview')).toMatchObject({
    total: 5,
    counts: { online: 2, 'never-seen': 1, revoked: 1, 'no-device': 1, fault: 1, attention: 2, simulated: 1 },
    openEvents: 1,
    attention: [
      { thingId: 'f:c', reason: 'security' },
      { thingId: 'f:b', reason: 'fault' },
    ],
  });
  expect(await ids({ status: 'attention' })).toEqual(['f:b', 'f:c']);
  await expect
    .poll(async () => (await fleet.read('overview')).rate.some(([, rate]: number[]) => rate! > 0))
    .toBe(true);
});

test('positions keep to their bounds, also across the date line, and to their limit', async () => {
  expect((await fleet.read('positions?bounds=5,55,15,65')).items).toMatchObject([
    { thingId: 'f:a', latitude: 59.9 },
  ]);
  expect((await fleet.read('positions?bounds=170,-90,190,90')).items).toMatchObject([{ thingId: 'f:b' }]);
  expect(await fleet.read('positions?limit=1')).toMatchObject({ items: [{}], total: 2 });
  expect((await fleet.admin.get('/api/fleet/positions?bounds=1,2,,4')).status).toBe(400);
});

test('a list follows each way in which access or a twin can change', async () => {
  const user = await fleet.server.addUser('uma');
  const entryUntil = (expiry?: string) => ({
    subjects: { 'local:uma': { type: 'test', expiry } },
    resources: { 'thing:/': { grant: ['READ'], revoke: [] } },
  });
  await Promise.all([fleet.register('g:1'), fleet.register('g:2')]);
  expect(await ids({}, user)).toEqual([]);
  await fleet.admin.put('/api/2/policies/g:1/entries/uma', entryUntil());
  expect(await ids({ q: 'g:' }, user)).toEqual(['g:1']);
  await fleet.admin.put('/api/2/things/g:1/attributes/name', 'Renamed');
  expect(await ids({ q: 'renamed' }, user)).toEqual(['g:1']);

  await fleet.admin.put('/api/2/things/g:2/policyId', 'g:1');
  expect((await fleet.read('overview', user)).total).toBe(2);
  await fleet.admin.delete('/api/2/things/g:2');
  await fleet.admin.put('/api/2/things/g:3', { policyId: 'f:c' });
  expect((await fleet.read('overview', user)).total).toBe(1);

  const inAnHour = Date.now() + 3_600_000;
  await fleet.admin.put('/api/2/policies/g:1/entries/uma', entryUntil(new Date(inAnHour).toISOString()));
  const total = async () => (await fleet.read('overview', user)).total;
  expect(await total()).toBe(1);
  const clock = setTime(inAnHour + 2 * 3_600_000);
  expect(await total().finally(() => clock.mockRestore())).toBe(0);
});
