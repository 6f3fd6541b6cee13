import { expect, test } from 'vitest';
import { findThing } from '../../src/core/twins/record.ts';
import { useFreezers, warm } from './support.ts';

const fleet = useFreezers();
const RULES = '/api/fleet/alert-rules';
let count = 0;

/** A freezer whose alert is firing, and was announced. */
async function firing(more: object = {}) {
  const thingId = `c:${count++}`;
  const hook = await fleet.addWebhook();
  await fleet.register(thingId, { attributes: { use: 'food' } });
  const rule = { name: 'Warm', condition: warm, thingId, webhookId: hook.id, ...more };
  const { id } = await fleet.addRule(rule);
  await fleet.measure(thingId, 4);
  await expect.poll(hook.types).toEqual(['alert.firing']);
  const edit = (changes: object) => fleet.admin.put(`${RULES}/${id}`, { ...rule, ...changes });
  const type = (temp: number) =>
    fleet.admin.put(`/api/2/things/${thingId}/features/freezer/properties/temp`, temp);
  return { id, thingId, hook, edit, type, history: fleet.history(thingId) };
}

test.each<[string, (alert: Awaited<ReturnType<typeof firing>>) => unknown]>([
  ['rule-deleted', ({ id }) => fleet.admin.delete(`${RULES}/${id}`)],
  ['rule-paused', ({ edit }) => edit({ enabled: false, webhookId: undefined })],
  ['rule-changed', ({ edit }) => edit({ condition: { ...warm, limit: 5 } })],
  ['rule-changed', ({ edit }) => edit({ condition: { ...warm, property: 'door' } })],
  ['out-of-scope', ({ thingId }) => fleet.admin.put(`/api/2/things/${thingId}/attributes/use`, 'none')],
  ['thing-deleted', ({ thingId }) => fleet.admin.delete(`/api/2/things/${thingId}`)],
])('one closing message says %s', async (reason, cause) => {
  const alert = await firing({ filter: 'eq(attributes/use,"food")' });
  await cause(alert);
  await expect
    .poll(() => alert.hook.bodies()[1])
    .toMatchObject({ type: 'alert.resolved', alert: { reason } });
  await fleet.measure(alert.thingId, -18);
  await fleet.settle();
  expect(alert.hook.requests).toHaveLength(2);
});

test('an edit under which the condition still holds neither closes nor fires again', async () => {
  const { edit, hook, history, thingId } = await firing();
  await edit({ name: 'Thawing', condition: { ...warm, limit: 0, forSeconds: 60 } });
  await fleet.measure(thingId, 7);
  await fleet.settle();
  expect(await history()).toMatchObject([{ state: 'firing', peak: 7 }]);
  await fleet.measure(thingId, -1);
  await expect
    .poll(hook.bodies)
    .toMatchObject([{ type: 'alert.firing' }, { alert: { reason: 'recovered' } }]);
});

test('every firing is kept, with who acknowledged it and their note', async () => {
  const { id, thingId, history } = await firing();
  await fleet.admin.post('/api/fleet/alerts/acknowledge', { ids: [`${id}/${thingId}`], note: 'Door open' });
  for (const temp of [-18, 9]) await fleet.measure(thingId, temp);
  await expect.poll(history).toMatchObject([
    { state: 'firing', value: 9, acknowledged: null },
    { state: 'resolved', value: 4, acknowledged: { by: 'admin', note: 'Door open' } },
  ]);
  expect((await fleet.read(`alerts?ruleId=${id}`)).items).toMatchObject([{ value: 9, timesFired: 2 }]);
});

test("a typed value is marked and audited, and only the device's resolves its alert", async () => {
  const { thingId, type, history, edit } = await firing();
  await type(-18);
  await expect.poll(history).toMatchObject([{ state: 'firing', typed: { by: 'local:admin' } }]);
  await edit({ condition: { ...warm, limit: -9 } });
  await fleet.settle();
  expect(await history()).toMatchObject([{ state: 'firing' }]);
  expect((await fleet.read(`audit?thingId=${thingId}&action=alert.value-typed`)).items).toHaveLength(1);
  await fleet.measure(thingId, -18);
  await expect.poll(history).toMatchObject([{ reason: 'recovered' }]);

  await type(3);
  await type(-18);
  await expect
    .poll(history)
    .toMatchObject([{ value: 3, reason: 'recovered', typed: { by: 'local:admin' } }, {}]);
});

test('a thing with no device is judged by what the API writes, and a later one inherits nothing', async () => {
  const path = '/api/2/things/api:1';
  await fleet.addRule({ filter: 'like(thingId,"api:*")' });
  await fleet.admin.put(path, { features: { freezer: { properties: { temp: 4 } } } });
  await expect.poll(fleet.history('api:1')).toMatchObject([{ state: 'firing', typed: null }]);
  await fleet.admin.delete(`${path}/features/freezer`);
  await expect.poll(fleet.history('api:1')).toMatchObject([{ reason: 'recovered' }]);
  await fleet.admin.delete(path);
  await fleet.admin.put(path, { policyId: 'api:1' });
  expect(await fleet.history('api:1')()).toEqual([]);
});

test('whoever may read the fields sees the alert, though not the rule', async () => {
  const manager = await fleet.server.addUser('manager');
  const { thingId } = await firing();
  expect(await fleet.history(thingId, manager)()).toEqual([]);
  await fleet.setPolicyEntry(thingId, 'manager', { 'thing:/features/freezer': { grant: ['READ'] } });
  expect((await fleet.read('alerts?state=firing', manager)).items).toMatchObject([{ thingId }]);
  expect((await fleet.read('alert-rules', manager)).items).toEqual([]);
});

test("a drill's device raises no alert", async () => {
  const thingId = 'twinseal.drill:0a';
  const { data } = fleet.server.parts;
  await fleet.addRule({ filter: 'exists(attributes/drilled)' });
  for (const id of [thingId, 'real:0a']) {
    await fleet.admin.put(`/api/2/things/${id}`, {
      attributes: { drilled: true },
      features: { freezer: { properties: { temp: 4 } } },
    });
  }
  await expect.poll(fleet.history('real:0a')).toHaveLength(1);
  expect(await data.read((reader) => findThing(reader, thingId)?.thing.features)).toBeDefined();
  expect(await fleet.history(thingId)()).toEqual([]);
});
