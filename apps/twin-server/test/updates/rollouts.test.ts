import { beforeAll, expect, test } from 'vitest';
import { clock } from '../../src/base/time/clock.ts';
import { noteCrash } from '../../src/features/updates/progress.ts';
import { removeOldRollouts } from '../../src/features/updates/upkeep.ts';
import { setTime } from '../support/time.ts';
import { ROLLOUTS } from './maker.ts';
import { setUpUpdates } from './support.ts';

const site = setUpUpdates();
const inNamespace = (name: string) => ({ filter: `like(thingId,"${name}:*")` });
const install = ({ thingId, attempt }) => site.report(thingId, { attempt, state: 'installed', version: '2' });

beforeAll(async () => {
  for (const version of ['2', '3']) await site.publish(version);
});

test('a stage begins only after the one before is installed and has been watched, also across a restart', async () => {
  const things = await site.addDevices('staged', 10);
  const rollout = await site.start({ version: '2', select: inNamespace('staged'), stages: [10, 50] });
  const first = await site.offered(things);
  expect([first.length, (await rollout.now()).stageSizes]).toEqual([1, [1, 4, 5]]);

  await site.report(first[0].thingId, { attempt: first[0].attempt, state: 'loading', offset: 500 });
  expect(await rollout.devices('?state=loading')).toMatchObject([{ thingId: first[0].thingId, percent: 50 }]);
  await install(first[0]);
  const { nextStageAt } = await rollout.now();
  await site.server.restart();
  expect([(await rollout.now()).stage, await site.offered(things)]).toEqual([1, []]);

  const time = setTime(nextStageAt);
  expect((await rollout.now()).stage).toBe(2);
  await Promise.all((await site.offered(things)).map(install));
  time.mockReturnValue((await rollout.now()).nextStageAt);
  expect((await rollout.now()).counts).toMatchObject({ installed: 5, waiting: 5 });
  await Promise.all((await site.offered(things)).map(install));
  expect(await rollout.now()).toMatchObject({ state: 'finished', counts: { installed: 10 } });
});

test('a stage does not wait for ever for absent devices, but does until one has installed', async () => {
  const things = await site.addDevices('absent', 4);
  const rollout = await site.start({
    version: '2',
    select: inNamespace('absent'),
    stages: [50],
    watchSeconds: 0,
  });
  const [present, absent] = await site.offered(things);
  setTime(clock.now() + 3_700_000);
  expect((await rollout.now()).stage).toBe(1);
  await install(present);
  expect((await rollout.now()).stage).toBe(2);
  expect(await site.offered([absent.thingId])).toEqual([absent]);
});

test.each(['rolled-back', 'bad-signature', 'wrong-hash'] as const)(
  '%s halts it once there is one too many',
  async (state) => {
    const thingIds = await site.addDevices(state, 3);
    const rollout = await site.start({ version: '2', select: { thingIds }, maxFailures: 1 });
    const [a, b] = await site.offered(thingIds);
    for (let copy = 0; copy < 2; copy++) await site.report(a.thingId, { attempt: a.attempt, state });
    expect((await rollout.now()).state).toBe('running');
    await site.report(b.thingId, { attempt: b.attempt, state });
    expect(await rollout.now()).toMatchObject({
      state: 'halted',
      haltReason: expect.stringContaining('2 devices failed'),
    });
    expect(await site.offered(thingIds)).toEqual([]);
    expect(await rollout.devices('?state=failed')).toMatchObject([{ reason: state }, { reason: state }]);

    await site.admin.post(`${rollout.path}/resume`);
    expect(await site.offered(thingIds)).toHaveLength(1);
    await site.admin.post(`${rollout.path}/halt`);
    await site.admin.post(`${rollout.path}/retry`);
    const again = await site.offered(thingIds);
    expect([again.length, again[0].attempt === a.attempt]).toEqual([3, false]);
  },
);

test('a crash of the new version halts it, and one of the old does not', async () => {
  const things = await site.addDevices('crash', 2);
  const rollout = await site.start({ version: '2', select: inNamespace('crash') });
  const [{ thingId, attempt }] = await site.offered(things);
  const crash = (version: string) =>
    site.server.parts.data.transact((transaction) => noteCrash(transaction, { thingId, version }));
  await install({ thingId, attempt });
  await crash('1');
  expect((await rollout.now()).state).toBe('running');
  await crash('2');
  await install({ thingId, attempt });
  expect(await rollout.now()).toMatchObject({ state: 'halted', counts: { failed: 1, waiting: 1 } });
});

test('a device that never returns from its trial halts it, and is put right if it does', async () => {
  const thingIds = await site.addDevices('silent', 1);
  const rollout = await site.start({ version: '2', select: { thingIds } });
  const [device] = await site.offered(thingIds);
  await site.report(device.thingId, { attempt: device.attempt, state: 'on-trial' });
  expect((await rollout.now()).state).toBe('running');
  setTime(clock.now() + 16 * 60_000);
  expect([(await rollout.now()).state, (await rollout.devices())[0].reason]).toEqual(['halted', 'silent']);
  await install(device);
  expect((await rollout.now()).counts).toMatchObject({ failed: 0, installed: 1 });
});

test('devices that cannot or need not update take no place in a stage, and say why', async () => {
  const [other, current, revoked] = await site.addDevices('mixed', 4);
  await site.report(other, { board: 'esp32c3' });
  await site.report(current, { version: '2' });
  await site.admin.post(`/api/fleet/devices/${revoked}/revoke`);
  const rollout = await site.start({ version: '2', select: inNamespace('mixed') });
  const outcomes = (await rollout.devices()).map(
    ({ thingId, state, reason }) => `${thingId} ${reason ?? state}`,
  );
  expect(outcomes.sort()).toEqual([
    'mixed:0 wrong-board',
    'mixed:1 installed',
    'mixed:2 no-device',
    'mixed:3 waiting',
  ]);
  expect((await rollout.now()).stageSizes).toEqual([1]);
});

test('a later rollout takes a device over, and a deleted thing leaves nothing behind', async () => {
  const thingIds = await site.addDevices('taken', 2);
  const earlier = await site.start({ version: '2', select: { thingIds } });
  await site.start({ version: '3', select: { thingIds: [thingIds[0]] } });
  expect((await site.report(thingIds[0])).grant?.release.version).toBe('3');
  await site.admin.delete(`/api/2/things/${thingIds[1]}`);
  expect(await earlier.devices()).toMatchObject([{ thingId: thingIds[0], reason: 'superseded' }]);
  expect((await earlier.now()).state).toBe('finished');
  await site.admin.post('/api/fleet/devices', { thingId: thingIds[1] });
  expect((await site.admin.get(`/api/fleet/devices/${thingIds[1]}/firmware`)).body).toEqual({
    running: null,
    updates: [],
  });
});

test('the devices come in pages, each once', async () => {
  const thingIds = await site.addDevices('paged', 5);
  const { path } = await site.start({ version: '2', select: { thingIds } });
  const first = (await site.admin.get(`${path}/devices?limit=3`)).body;
  const second = (await site.admin.get(`${path}/devices?limit=3&cursor=${first.cursor}`)).body;
  expect([[...first.items, ...second.items].map(({ thingId }) => thingId), second.cursor]).toEqual([
    thingIds,
    undefined,
  ]);
});

test('the fleet shows and filters by version', async () => {
  const [updated] = await site.addDevices('shown', 2);
  await site.report(updated, { version: '2.5' });
  const { items } = (await site.admin.get('/api/fleet/devices?firmware=2.5')).body;
  expect(items).toMatchObject([{ thingId: updated, firmware: '2.5' }]);
  const rollout = await site.start({ version: '3', select: { firmware: '2.5' } });
  expect(await rollout.devices()).toMatchObject([{ thingId: updated }]);
});

test('a rollout to a site reaches its devices alone', async () => {
  await site.admin.post('/api/fleet/sites', { id: 'oslo', name: 'Oslo', timeZone: 'Europe/Oslo' });
  await site.admin.post('/api/fleet/devices', { thingId: 'oslo:door', siteId: 'oslo' });
  const rollout = await site.start({ version: '2', select: { site: 'oslo' } });
  expect(await rollout.devices()).toMatchObject([{ thingId: 'oslo:door', state: 'waiting' }]);
});

test('a user reaches only the things that they may change, and only their own rollouts', async () => {
  const thingIds = await site.addDevices('guarded', 2);
  const [operator, viewer] = [
    await site.server.addUser('olga', 'operator'),
    await site.server.addUser('vic', 'viewer'),
  ];
  const owner = {
    subjects: { 'local:admin': { type: 'user' } },
    resources: {
      'thing:/': { grant: ['READ', 'WRITE'], revoke: [] },
      'policy:/': { grant: ['READ', 'WRITE'], revoke: [] },
    },
  };
  expect((await site.admin.put(`/api/2/policies/${thingIds[0]}`, { entries: { owner } })).status).toBe(204);
  expect((await viewer.post(ROLLOUTS, { version: '2', select: { thingIds } })).status).toBe(403);
  expect((await operator.post(ROLLOUTS, { version: '2', select: { thingIds } })).status).toBe(404);
  expect((await operator.get(`/api/fleet/devices/${thingIds[0]}/firmware`)).status).toBe(404);

  const own = await site.start({ version: '2', select: inNamespace('guarded') }, operator);
  expect(await own.devices()).toMatchObject([{ thingId: thingIds[1] }]);
  const others = await site.start({ version: '3', select: { thingIds: [thingIds[0]] } });
  expect((await operator.post(`${others.path}/cancel`)).status).toBe(404);
  expect((await operator.get(ROLLOUTS)).body.items).toHaveLength(1);

  await site.admin.delete('/api/fleet/users/olga');
  expect((await (await site.server.addUser('olga', 'operator')).get(ROLLOUTS)).body.items).toEqual([]);
  expect((await own.now()).state).toBe('halted');
  expect((await site.admin.post(`${own.path}/resume`)).body.by).toBe('admin');
  expect(await site.offered([thingIds[1]])).toHaveLength(1);
});

test('a device that the author has lost since the start is skipped', async () => {
  const thingIds = await site.addDevices('lost', 2);
  const operator = await site.server.addUser('oscar', 'operator');
  await site.start({ version: '2', select: { thingIds } }, operator);
  const rights = { grant: ['READ', 'WRITE'], revoke: [] };
  const owner = {
    subjects: { 'local:admin': { type: 'user' } },
    resources: { 'thing:/': rights, 'policy:/': rights },
  };
  await site.admin.put(`/api/2/policies/${thingIds[0]}`, { entries: { owner } });
  expect(await site.offered(thingIds)).toMatchObject([{ thingId: thingIds[1] }]);
  const { updates } = (await site.admin.get(`/api/fleet/devices/${thingIds[0]}/firmware`)).body;
  expect(updates).toMatchObject([{ state: 'skipped', reason: 'not-allowed' }]);
});

test.each([
  [{ version: '9', select: {}, all: true }, 'no release 9'],
  [{ version: '2', select: { q: ' ' } }, 'selection is empty'],
  [{ version: '2', select: { q: 'nothing-like-it' } }, 'no thing'],
  [{ version: '2', select: {}, all: true, stages: [50, 10] }, 'larger percentage'],
])('%j is refused', async (request, cause) => {
  expect((await site.admin.post(ROLLOUTS, request)).body.message).toContain(cause);
});

test('only the latest thirty ended rollouts are kept', async () => {
  const thingIds = await site.addDevices('often', 1);
  for (let count = 0; count < 33; count++) {
    const { path } = await site.start({ version: '2', select: { thingIds } });
    await site.admin.post(`${path}/cancel`);
  }
  await removeOldRollouts(site.server.parts.data);
  expect((await site.admin.get(`/api/fleet/devices/${thingIds[0]}/firmware`)).body.updates).toHaveLength(30);
});
