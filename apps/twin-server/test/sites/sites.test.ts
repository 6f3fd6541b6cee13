import { beforeAll, expect, test } from 'vitest';
import { type Api, useFleet } from '../fleet/support.ts';

const fleet = useFleet();
let kim: Api;
let lee: Api;

const addSite = (id: string, more: object = {}) =>
  fleet.admin.post('/api/fleet/sites', { id, name: `${id} store`, ...more });
const grant = (id: string, user: string, role: string) =>
  fleet.admin.put(`/api/fleet/sites/${id}/members/${user}`, { role });
const move = async (thingId: string, siteId: string | null, api = fleet.admin) =>
  (await api.put(`/api/fleet/devices/${thingId}/site`, { siteId })).status;
const found = async (query: string, api = fleet.admin) =>
  (await fleet.read(`devices?${query}`, api)).items.map(({ thingId }: { thingId: string }) => thingId);

beforeAll(async () => {
  [kim, lee] = [await fleet.server.addUser('kim'), await fleet.server.addUser('lee')];
  await addSite('norway', { timeZone: 'Europe/Oslo' });
  for (const id of ['oslo', 'bergen']) await addSite(id, { parentId: 'norway' });
  await addSite('lisbon');
  await grant('norway', 'kim', 'operator');
  await grant('oslo', 'lee', 'viewer');
});

test('one grant covers present and future devices below the site, in its role', async () => {
  for (const siteId of ['oslo', 'bergen', 'lisbon']) await fleet.register(`a:${siteId}`, { siteId });
  await addSite('cellar', { parentId: 'oslo' });
  await fleet.register('a:cellar', { siteId: 'cellar' });
  expect(await found('q=a:', kim)).toEqual(['a:bergen', 'a:cellar', 'a:oslo']);
  expect(await found('q=a:', lee)).toEqual(['a:cellar', 'a:oslo']);
  const command = async (api: Api) =>
    (await api.post('/api/fleet/devices/a:oslo/commands', { subject: 'led' })).status;
  expect([await command(kim), await command(lee)]).toEqual([202, 403]);
  expect((await fleet.read('sites', lee)).items).toEqual([
    { id: 'oslo', name: 'oslo store', timeZone: 'Europe/Oslo', parentId: null, mayPlace: false },
    { id: 'cellar', name: 'cellar store', timeZone: 'Europe/Oslo', parentId: 'oslo', mayPlace: false },
  ]);
});

test('moving a device or a site moves the access at once', async () => {
  await addSite('van');
  await fleet.register('b:1', { siteId: 'van' });
  const leeSees = async () => [(await lee.get('/api/2/things/b:1')).status, await found('q=b:', lee)];
  expect(await leeSees()).toEqual([404, []]);
  await fleet.admin.patch('/api/fleet/sites/van', { parentId: 'oslo' });
  expect(await leeSees()).toEqual([200, ['b:1']]);
  expect(await move('b:1', 'bergen', kim)).toBe(204);
  expect(await leeSees()).toEqual([404, []]);
  expect((await fleet.read('audit?action=site.place')).items).toMatchObject([
    { actor: 'local:kim', target: 'bergen', detail: { from: 'van' } },
  ]);
});

test('a member can neither reach past their sites nor keep anything after leaving', async () => {
  await addSite('porto');
  const pat = await fleet.server.addUser('pat');
  await grant('porto', 'pat', 'operator');
  await fleet.register('c:1', { siteId: 'porto' }, pat);
  expect((await pat.post('/api/fleet/devices', { thingId: 'c:2', siteId: 'oslo' })).status).toBe(404);
  expect([await move('c:1', 'oslo', pat), await move('c:1', null, pat)]).toEqual([404, 403]);
  expect((await pat.put('/api/fleet/sites/oslo/members/pat', { role: 'operator' })).status).toBe(403);
  const entry = {
    subjects: { 'local:pat': { type: 'user' } },
    resources: { 'policy:/': { grant: ['WRITE'], revoke: [] } },
  };
  for (const path of ['c:1/entries/own', 'twinseal.site:porto/entries/own'])
    expect((await pat.put(`/api/2/policies/${path}`, entry)).status, path).toBe(403);
  await pat.put('/api/2/policies/c:own', { entries: { entry } });
  expect((await pat.put('/api/2/things/c:1/policyId', 'c:own')).status).toBe(403);
  expect((await pat.put('/api/2/things/twinseal.site:next', {})).status).toBe(403);
  expect((await pat.post('/api/fleet/devices', { thingId: 'twinseal.site:next' })).status).toBe(403);

  await fleet.admin.delete('/api/fleet/sites/porto/members/pat');
  expect(await found('', pat)).toEqual([]);
  await grant('porto', 'pat', 'viewer');
  await fleet.admin.delete('/api/fleet/users/pat');
  const heir = await fleet.server.addUser('pat');
  await grant('porto', 'lee', 'viewer');
  expect([await found('', heir), (await fleet.read('sites', heir)).items]).toEqual([[], []]);
});

test('a file and a job place many, and the lists narrow to a site', async () => {
  const upload = (text: string, query: string) =>
    fleet.admin.post(`/api/fleet/devices/import?${query}`, text, { 'content-type': 'text/csv' });
  await addSite('faro', { name: 'Água Fria' });
  expect((await upload('thingId,Store\nd:1,faro\nd:2,farro\n', 'siteColumn=Store')).body).toMatchObject({
    problems: [{ row: 3, message: expect.stringContaining('no site') }],
  });
  expect(
    (await upload('thingId,Store\nd:1,ÁGUA FRIA\nd:2,\nd:3,\n', 'siteColumn=Store&siteId=lisbon')).status,
  ).toBe(201);
  expect(await found('site=faro')).toEqual(['d:1']);
  await fleet.admin.post('/api/fleet/bulk', {
    select: { thingIds: ['d:2'] },
    action: { type: 'place', siteId: 'faro' },
  });
  for (const thingId of ['d:2', 'd:3'])
    await fleet.report(thingId, { location: { latitude: 37, longitude: -8 } });
  expect(await fleet.read('overview?site=faro')).toMatchObject({ total: 2, counts: { online: 1 } });
  expect((await fleet.read('positions?site=faro')).items).toMatchObject([{ thingId: 'd:2' }]);
  expect([(await fleet.read('jobs?site=faro')).total, (await fleet.read('jobs?site=norway')).total]).toEqual([
    2, 0,
  ]);
  expect(
    (await fleet.admin.post('/api/fleet/bulk', { select: { site: 'faro' }, action: { type: 'revoke' } }))
      .body,
  ).toMatchObject({ succeeded: 2 });
});

test("a placed device's policy can still be saved, and still needs someone who may edit it", async () => {
  await fleet.register('e:1', { siteId: 'oslo' });
  const policy = JSON.parse((await fleet.admin.get('/api/2/policies/e:1')).text);
  expect((await fleet.admin.put('/api/2/policies/e:1', policy)).status).toBe(204);
  expect((await fleet.admin.put('/api/2/policies/e:1', { ...policy, entries: {} })).status).toBe(403);
});

test('a device that a shared policy leaves no right to write needs attention', async () => {
  await fleet.register('f:1');
  await fleet.admin.put('/api/2/things/f:shared', {});
  expect(await fleet.read('things/f:1/policy-check?policyId=f:shared')).toMatchObject({
    silencesDevice: true,
  });
  await fleet.admin.put('/api/2/things/f:1/policyId', 'f:shared');
  expect((await fleet.read('devices?status=attention')).items).toMatchObject([
    { thingId: 'f:1', muted: true },
  ]);
  expect((await fleet.read('overview')).attention).toMatchObject([{ thingId: 'f:1', reason: 'muted' }]);
  expect(await move('f:1', 'oslo')).toBe(409);
});

test('the tree refuses what would break it, and a later site of an id starts empty', async () => {
  const refusals = [
    addSite('oslo'),
    addSite('x', { timeZone: 'Mars/Olympus' }),
    addSite('x', { parentId: 'nowhere' }),
    fleet.admin.patch('/api/fleet/sites/norway', { parentId: 'oslo' }),
    fleet.admin.delete('/api/fleet/sites/norway'),
    grant('oslo', 'nobody', 'viewer'),
  ];
  expect((await Promise.all(refusals)).map(({ status }) => status)).toEqual([409, 400, 404, 400, 409, 404]);

  await addSite('tent');
  await fleet.register('g:1', { siteId: 'tent' });
  expect((await fleet.admin.delete('/api/fleet/sites/tent')).status).toBe(409);
  await fleet.admin.delete('/api/2/things/g:1');
  expect((await fleet.admin.delete('/api/fleet/sites/tent')).status).toBe(204);
  await addSite('tent');
  await fleet.register('g:1');
  expect(await found('site=tent')).toEqual([]);
});

test("an id that is registered again is at no site, and a site's operator can register it again", async () => {
  await fleet.register('again:1', { siteId: 'oslo' }, kim);
  await kim.delete('/api/2/things/again:1');
  await fleet.register('again:1', { siteId: 'bergen' }, kim);
  expect(await found('q=again:&site=bergen', kim)).toEqual(['again:1']);
  await fleet.admin.delete('/api/2/things/again:1');
  await fleet.register('again:1');
  expect(await found('q=again:', kim)).toEqual([]);
});

test('a site whose things stand there through a shared policy is not empty', async () => {
  await addSite('shared');
  await fleet.register('shared:first', { siteId: 'shared' });
  await fleet.admin.put('/api/2/things/shared:second', { policyId: 'shared:first' });
  await fleet.admin.delete('/api/2/things/shared:first');
  expect((await fleet.admin.delete('/api/fleet/sites/shared')).status).toBe(409);
});
