import { expect, test } from 'vitest';
import { watchRecords } from '../../src/features/alerts/record.ts';
import { useFleet } from '../fleet/support.ts';

const fleet = useFleet();
const windy = {
  type: 'threshold',
  feature: 'wind',
  property: 'speed',
  direction: 'above',
  limit: 10,
  hysteresis: 2,
};
const blow = (thingId: string, speed: number) => fleet.report(thingId, { wind: { speed } });
const alertsOf =
  (thingId: string, api = fleet.admin) =>
  async () =>
    (await fleet.read(`alerts?thingId=${thingId}`, api)).items;

async function addRule(rule: object, api = fleet.admin) {
  const answer = await api.post('/api/fleet/alert-rules', { name: 'Rule', ...rule });
  if (answer.status !== 201) throw new Error(answer.text);
  return JSON.parse(answer.text);
}

test('a spike between two commits fires, and only for things that match the filter', async () => {
  await fleet.register('w:field', { attributes: { use: 'flying' } });
  await fleet.register('w:roof');
  const { id } = await addRule({ condition: windy, filter: 'eq(attributes/use,"flying")' });
  await Promise.all([blow('w:roof', 20), ...[5, 20, 5].map((speed) => blow('w:field', speed))]);
  await expect.poll(alertsOf('w:field')).toMatchObject([{ state: 'resolved', value: 20, timesFired: 1 }]);
  expect(await alertsOf('w:roof')()).toEqual([]);

  await blow('w:field', 12);
  await expect
    .poll(() => fleet.read('overview'))
    .toMatchObject({ firingAlerts: 1, attention: [{ reason: 'alert' }] });
  await fleet.admin.delete(`/api/fleet/alert-rules/${id}`);
  expect((await fleet.read('alerts')).total).toBe(0);
});

test('a duration runs on through a restart, and a firing alert does not fire again', async () => {
  await fleet.register('w:slow');
  await blow('w:slow', 20);
  const rule = { name: 'Slow', thingId: 'w:slow', condition: { ...windy, forSeconds: 1 } };
  const { id } = await addRule(rule);
  await expect
    .poll(() => fleet.server.parts.data.read((reader) => reader.get(watchRecords, 'w:slow/')))
    .toBeDefined();
  await fleet.server.restart();
  await expect.poll(alertsOf('w:slow')).toMatchObject([{ state: 'firing' }]);
  await fleet.admin.post('/api/fleet/alerts/acknowledge', { ids: [`${id}/w:slow`] });
  await fleet.server.restart();
  expect(await alertsOf('w:slow')()).toMatchObject([{ state: 'firing', acknowledged: { by: 'admin' } }]);

  await fleet.admin.put(`/api/fleet/alert-rules/${id}`, { ...rule, enabled: false });
  await expect.poll(alertsOf('w:slow')).toMatchObject([{ state: 'resolved', timesFired: 1 }]);
});

test('silence fires for a device that has spoken, and resolves when it speaks again', async () => {
  await Promise.all([fleet.register('quiet:1'), fleet.register('quiet:new')]);
  await blow('quiet:1', 1);
  await addRule({ condition: { type: 'silence', forSeconds: 1 }, filter: 'like(thingId,"quiet:*")' });
  await expect.poll(alertsOf('quiet:1')).toMatchObject([{ state: 'firing' }]);
  expect(await alertsOf('quiet:new')()).toEqual([]);
  await expect
    .poll(() => blow('quiet:1', 1).then(alertsOf('quiet:1')))
    .toMatchObject([{ state: 'resolved' }]);
});

test('a security rule fires while an event of its kinds is open', async () => {
  const device = await fleet.register('s:1');
  await addRule({ condition: { type: 'security', kinds: ['clone'] } });
  fleet.server.parts.events.report('replay', device, '');
  fleet.server.parts.events.report('clone', device, '');
  await expect.poll(alertsOf('s:1')).toMatchObject([{ state: 'firing', message: 'Cloned device' }]);
  await fleet.admin.post('/api/fleet/events/acknowledge', { ids: ['clone/s:1'] });
  await expect.poll(alertsOf('s:1')).toMatchObject([{ state: 'resolved' }]);
});

test('a rule sees no more than its author, and an alert shows no more than its reader may read', async () => {
  const [stranger, viewer] = [
    await fleet.server.addUser('sam'),
    await fleet.server.addUser('vera', 'viewer'),
  ];
  await fleet.register('p:1');
  await addRule({ name: 'Prying', condition: windy }, stranger);
  await addRule({ name: 'Shared', condition: windy, thingId: 'p:1' });
  await blow('p:1', 20);
  await expect.poll(alertsOf('p:1', viewer)).toMatchObject([{ ruleName: 'Shared', mayAcknowledge: false }]);
  expect(await alertsOf('p:1')()).toHaveLength(1);
  expect((await fleet.read('alert-rules', stranger)).items).toMatchObject([{ name: 'Prying' }]);

  await fleet.setPolicyEntry('p:1', 'vera', {
    'thing:/features/wind/properties/speed': { revoke: ['READ'] },
  });
  expect(await alertsOf('p:1', viewer)()).toEqual([]);
  expect((await fleet.read('devices/p:1', viewer)).firingAlerts).toBe(0);
  expect((await viewer.post('/api/fleet/alert-rules', { name: 'x', condition: windy })).status).toBe(403);
});

test.each([
  [{ condition: { ...windy, hysteresis: -1 } }, /hysteresis/],
  [{ condition: { type: 'silence' } }, /forSeconds/],
  [{ condition: windy, filter: 'eq(' }, /rql/],
  [{ condition: windy, webhookId: 'none' }, /no webhook/],
  [{ condition: { type: 'security', kinds: ['duplicate'] } }, /ordinary/],
])('the rule %j is refused', async (rule, cause) => {
  await expect(addRule(rule)).rejects.toThrow(cause);
});

test('no user can take all the rules, even with many requests at once', async () => {
  const rule = { name: 'Many', condition: windy, enabled: false };
  const made = async (api, count: number) => {
    const answers = await Promise.all(
      Array.from({ length: count }, () => api.post('/api/fleet/alert-rules', rule)),
    );
    return answers.filter(({ status }) => status === 201).length;
  };
  const before = (await fleet.read('alert-rules')).items.length;
  const counts = [];
  for (const name of ['one', 'two', 'three']) counts.push(await made(await fleet.server.addUser(name), 55));
  expect(counts).toEqual([50, 50, 50 - before]);
  expect(await made(fleet.admin, 55)).toBe(50);
});
