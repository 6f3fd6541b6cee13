import { expect, test } from 'vitest';
import { useFleet } from '../fleet/support.ts';
import { online } from '../link/support.ts';

const fleet = useFleet();
const TYPES = '/api/fleet/types';

const setpoint = {
  feature: 'freezer',
  property: 'setpoint',
  type: 'number',
  min: -30,
  max: -10,
  writable: true,
};
const door = { feature: 'door', property: 'open', type: 'boolean', words: { true: 'Open', false: 'Closed' } };
const freezer = (value) => ({ name: 'Freezer', properties: [{ ...setpoint, default: value }, door] });

const desiredPath = (thingId) => `/api/2/things/${thingId}/features/freezer/desiredProperties/setpoint`;
/** The desired setpoint, and where it came from. */
const settingOf = (thingId) => async () => {
  const { thing, link } = await fleet.read(`devices/${thingId}`);
  const [source] = link.settingSources;
  return [thing.features?.freezer?.desiredProperties?.setpoint, source?.name ?? source?.from];
};

async function add(id, content) {
  const answer = await fleet.admin.post(TYPES, { id, ...content });
  expect(answer.status, answer.text).toBe(201);
  return answer.body;
}

test('settings flow from type to site to device, and back as each is cleared', async () => {
  const { admin } = fleet;
  await add('flow', freezer(-18));
  await admin.post('/api/fleet/sites', { id: 'north', name: 'North' });
  await admin.post('/api/fleet/sites', { id: 'oslo', name: 'Oslo', parentId: 'north' });
  await fleet.register('flow:1', { typeId: 'flow', siteId: 'oslo' });
  const setting = settingOf('flow:1');
  await expect.poll(setting).toEqual([-18, 'Freezer']);

  await admin.put(`${TYPES}/flow/sites/north`, { 'freezer/setpoint': -20 });
  await expect.poll(setting).toEqual([-20, 'North']);
  // The same value, chosen for the device, no longer follows the site.
  await admin.put(desiredPath('flow:1'), -20);
  await expect.poll(setting).toEqual([-20, 'device']);
  await admin.put(`${TYPES}/flow/sites/oslo`, { 'freezer/setpoint': -22 });
  await expect.poll(async () => (await fleet.read('types/flow')).isSpreading).toBe(false);
  expect(await setting()).toEqual([-20, 'device']);

  await admin.delete(desiredPath('flow:1'));
  await expect.poll(setting).toEqual([-22, 'Oslo']);
  await admin.put('/api/fleet/devices/flow:1/site', { siteId: null });
  await expect.poll(setting).toEqual([-18, 'Freezer']);
  expect((await admin.delete(`${TYPES}/flow`)).status).toBe(409);
  await admin.put('/api/fleet/devices/flow:1/type', { typeId: null });
  await expect.poll(setting).toEqual([undefined, undefined]);
  expect((await admin.delete(`${TYPES}/flow`)).status).toBe(204);
});

test('a new default outlives a restart, and reaches a device that was away', async () => {
  await add('away', freezer(-18));
  const bundle = await fleet.register('away:1');
  await fleet.register('away:untyped');
  const action = { type: 'type', typeId: 'away' };
  await fleet.admin.post('/api/fleet/bulk', { select: { thingIds: ['away:1'] }, action });
  await fleet.admin.put(`${TYPES}/away`, freezer(-25));
  await fleet.server.restart();
  await expect.poll(settingOf('away:1')).toEqual([-25, 'Freezer']);
  expect((await fleet.read('devices?type=away')).items).toMatchObject([
    { thingId: 'away:1', type: { id: 'away' } },
  ]);

  const heard = [];
  const current = JSON.parse((await fleet.admin.get(`/api/fleet/devices/${bundle.thingId}/bundle`)).text);
  await online(current, { onDesired: (properties) => void heard.push(properties) });
  expect(heard).toContainEqual({ freezer: { setpoint: -25 } });
});

test('a setting outside its range is refused wherever it is given, with the range', async () => {
  await add('range', freezer(-18));
  await fleet.admin.post('/api/fleet/sites', { id: 'range', name: 'Range' });
  await fleet.register('range:1', { typeId: 'range' });
  await expect.poll(settingOf('range:1')).toEqual([-18, 'Freezer']);
  for (const answer of [
    await fleet.admin.put(desiredPath('range:1'), 5),
    await fleet.admin.put(desiredPath('range:1'), '"cold"'),
    await fleet.admin.put(`${TYPES}/range`, freezer(5)),
    await fleet.admin.put(`${TYPES}/range/sites/range`, { 'freezer/setpoint': 5 }),
  ])
    expect([answer.status, answer.body.message]).toEqual([
      400,
      'freezer/setpoint takes a number from -30 up to -10.',
    ]);
  expect((await fleet.admin.put(`${TYPES}/range/sites/range`, { 'frezer/setpoint': -20 })).status).toBe(400);
  expect((await fleet.admin.post('/api/fleet/devices', { thingId: 'range:2', typeId: 'nope' })).status).toBe(
    404,
  );
  expect((await fleet.admin.get('/api/2/things/range:2')).status).toBe(404);
});

test('only admins change a type, and only its operators set or see the settings of a site', async () => {
  await add('guarded', freezer(-18));
  const manager = await fleet.server.addUser('manager');
  for (const id of ['mine', 'theirs']) await fleet.admin.post('/api/fleet/sites', { id, name: id });
  await fleet.admin.put('/api/fleet/sites/mine/members/manager', { role: 'operator' });
  await fleet.admin.put(`${TYPES}/guarded/sites/theirs`, { 'freezer/setpoint': -11 });

  expect((await manager.put(`${TYPES}/guarded`, freezer(-12))).status).toBe(403);
  expect((await manager.put(`${TYPES}/guarded/sites/theirs`, {})).status).toBe(404);
  const fleetWide = await fleet.server.addUser('anywhere', 'operator');
  expect((await fleetWide.put(`${TYPES}/guarded/sites/theirs`, {})).status).toBe(403);
  const { body } = await manager.put(`${TYPES}/guarded/sites/mine`, { 'freezer/setpoint': -12 });
  expect(body.siteSettings).toEqual({ mine: { 'freezer/setpoint': -12 } });
});

test('a type is made from what a device declared, and forms are offered what the user may read', async () => {
  const declarations = [
    { feature: 'tank', property: 'level', unit: '%', min: 0, max: 100 },
    { command: 'drain', parameters: { litres: 'number' } },
  ];
  const device = await online(await fleet.register('tank:1'), { declarations });
  await device.report({ secret: { code: 7 } });
  await expect.poll(async () => (await fleet.read('devices/tank:1/link')).commands).toHaveLength(1);
  expect(await add('tank', { thingId: 'tank:1' })).toMatchObject({
    properties: [declarations[0]],
    commands: [declarations[1]],
  });

  const guest = await fleet.server.addUser('guest');
  await fleet.setPolicyEntry('tank:1', 'guest', { 'thing:/features/tank': { grant: ['READ'] } });
  const features = async (api) => (await fleet.read('known', api)).properties.map(({ feature }) => feature);
  await expect.poll(() => features(fleet.admin)).toContain('secret');
  expect(await features(guest)).not.toContain('secret');
});

test('a Thing Model is imported, and what cannot be used is named', async () => {
  const model = {
    '@type': 'tm:ThingModel',
    title: 'Cold room',
    links: [{ rel: 'tm:extends', href: 'https://example.org/base.tm.jsonld' }],
    properties: {
      cabinet: {
        type: 'object',
        properties: {
          temperature: { type: 'number', title: 'Inside', unit: '°C', multipleOf: 0.1, readOnly: true },
          setpoint: { type: 'integer', minimum: -30, maximum: -10, default: -18 },
        },
      },
      door: {
        type: 'boolean',
        readOnly: true,
        oneOf: [
          { const: true, title: 'Open' },
          { const: false, title: 'Closed' },
        ],
      },
      samples: { type: 'array' },
    },
    actions: {
      defrost: { title: 'Defrost', input: { type: 'object', properties: { minutes: { type: 'integer' } } } },
    },
    events: { overheated: {} },
  };
  const type = await add('cold-room', { model });
  expect(type).toMatchObject({
    name: 'Cold room',
    properties: [
      { feature: 'cabinet', property: 'temperature', label: 'Inside', precision: 1, writable: false },
      {
        feature: 'cabinet',
        property: 'setpoint',
        min: -30,
        max: -10,
        default: -18,
        precision: 0,
        writable: true,
      },
      { feature: 'state', property: 'door', words: door.words },
    ],
    commands: [{ command: 'defrost', label: 'Defrost', parameters: { minutes: 'number' } }],
  });
  expect(type.leftOut.join()).toMatch(/samples.*overheated.*base\.tm/);
  expect((await fleet.admin.post(TYPES, { id: 'no', model: { title: 'Nothing' } })).status).toBe(400);
});

test('a rule on a property that nothing has is saved with a warning, as is an action out of range', async () => {
  await add('ruled', freezer(-18));
  const save = async (feature, value) => {
    const condition = { type: 'threshold', feature, property: 'setpoint', direction: 'above', limit: 0 };
    const actions = [{ type: 'desired', feature: 'freezer', property: 'setpoint', value }];
    return (await fleet.admin.post('/api/fleet/alert-rules', { name: 'Warm', condition, actions })).body;
  };
  expect(await save('freezer', -20)).not.toHaveProperty('warnings');
  expect((await save('frezer', 5)).warnings).toEqual([
    'No type has frezer/setpoint, nor does any device.',
    'freezer/setpoint takes a number from -30 up to -10.',
  ]);
});

test('a setting that a cancelled job had changed is inherited again', async () => {
  await add('undone', freezer(-18));
  await fleet.register('undone:1', { typeId: 'undone' });
  await expect.poll(settingOf('undone:1')).toEqual([-18, 'Freezer']);
  const action = { type: 'desired', feature: 'freezer', property: 'setpoint', value: -22 };
  const { jobId } = (await fleet.admin.post('/api/fleet/bulk', { select: { type: 'undone' }, action })).body;
  await expect.poll(settingOf('undone:1')).toEqual([-22, 'device']);
  await fleet.admin.post(`/api/fleet/jobs/${jobId}/cancel`);
  await expect.poll(settingOf('undone:1')).toEqual([-18, 'Freezer']);
});
