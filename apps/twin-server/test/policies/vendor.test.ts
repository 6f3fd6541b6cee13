import { afterEach, expect, test, vi } from 'vitest';
import { setTime } from '../support/time.ts';
import { failure, R, revoke, useTwins } from '../things/support.ts';

const world = useTwins();
const features = { pump: { properties: { rpm: 1 } }, till: { properties: { cash: 9 } } };
const HOUR = 3_600_000;

const grant = ({ id }, more = {}, by = world.alice) =>
  by.post(`/api/fleet/things/${id}/vendors`, {
    user: 'bob',
    features: ['pump'],
    until: Date.now() + HOUR,
    ...more,
  });
const grants = async ({ id }) => (await world.alice.get(`/api/fleet/things/${id}/vendors`)).body.items;
const audited = async ({ id }) =>
  (await world.server.admin.get(`/api/fleet/audit?thingId=${id}`)).body.items.map(
    ({ actor, action }) => `${actor} ${action}`,
  );

afterEach(() => vi.restoreAllMocks());

test('a vendor reaches the named features of one thing, even under a shared policy, and every write is logged', async () => {
  const thing = await world.addThing({ attributes: { owner: 'x' }, features });
  await world.alice.put('/api/2/things/test:sibling', { policyId: thing.id, features });
  const granted = await grant(thing, { write: true });
  expect(await grants(thing)).toEqual([granted.body]);

  expect((await world.bob.get(thing.url)).body).toEqual({
    thingId: thing.id,
    features: { pump: features.pump },
  });
  expect((await world.bob.get('/api/2/things/test:sibling')).status).toBe(404);
  expect((await world.bob.put(`${thing.url}/features/pump/properties/rpm`, 2)).status).toBe(204);
  expect((await world.bob.put(`${thing.url}/features/till/properties/cash`, 0)).status).toBe(403);
  expect((await grant(thing, { features: ['till'] }, world.bob)).status).toBe(403);
  expect(await audited(thing)).toEqual([
    'local:bob thing.modify',
    'local:alice vendor.grant',
    'local:alice thing.create',
  ]);
});

test('a grant is read-only unless it says otherwise, and survives a round trip of the policy', async () => {
  const thing = await world.addThing({ features });
  const { body } = await grant(thing);
  await world.alice.put(thing.policyUrl, (await world.alice.get(thing.policyUrl)).body);
  expect(await grants(thing)).toEqual([body]);
  expect((await world.alice.get(`${thing.policyUrl}/entries/vendor:bob:${thing.id}`)).body.things).toEqual([
    thing.id,
  ]);
  expect((await world.bob.put(`${thing.url}/features/pump/desiredProperties/rpm`, 2)).status).toBe(403);
});

test('access ends at the very millisecond, without waiting for any job', async () => {
  const thing = await world.addThing({ features });
  const { until } = (await grant(thing)).body;
  const { things, users } = world.server.parts;
  const read = () =>
    things.answer({ actor: users.principal('bob'), method: 'GET', id: thing.id, path: [], headers: {} });
  setTime(until - 1);
  expect(read().status).toBe(200);
  setTime(until);
  expect(read).toThrow(/does not exist/);
});

test('a grant that runs out across a restart is removed, logged and announced', async () => {
  const thing = await world.addThing({ features });
  const { until } = (await grant(thing, { until: Date.now() + 60_000 })).body;
  await world.server.restart();
  const ended = [];
  world.server.parts.expiries.onEnd((subject) => ended.push(subject));
  setTime(until);
  await expect.poll(() => ended).toEqual(['local:bob']);
  expect(Object.keys((await world.alice.get(thing.policyUrl)).body.entries)).toEqual(['owner', 'guest']);
  expect(await audited(thing)).toContain('server policy.expire');
});

test('a grant can be withdrawn early, which is announced too', async () => {
  const thing = await world.addThing({ features });
  const ended = [];
  world.server.parts.expiries.onEnd((subject) => ended.push(subject));
  await grant(thing);
  await grant(thing, { until: Date.now() + 2 * HOUR });
  expect(ended).toEqual([]);
  expect((await world.alice.delete(`/api/fleet/things/${thing.id}/vendors/bob`)).status).toBe(204);
  expect(ended).toEqual(['local:bob']);
  expect((await world.bob.get(thing.url)).status).toBe(404);
});

test('a bad grant says what is wrong', async () => {
  const thing = await world.addThing({ features });
  await world.server.addUser('vera', 'viewer');
  expect(failure(await grant(thing, { until: 5 }))).toBe('400 policies:subjectexpiry.invalid');
  expect(failure(await grant(thing, { user: 'nobody' }))).toBe('404 access:user.notfound');
  expect(failure(await grant(thing, { features: ['a/b'] }))).toBe('400 json.key.invalid');
  expect(failure(await grant(thing, { user: 'vera', write: true }))).toBe('400 vendor:grant.invalid');
  expect(failure(await grant(thing, {}, world.bob))).toBe('404 things:thing.notfound');
});

test('the access report shows what a user can see and do, to those who may read the policy', async () => {
  const thing = await world.addThing(
    { features },
    { 'thing:/features': R, 'thing:/features/till': revoke('READ') },
  );
  const { until } = (await grant(thing, { write: true })).body;
  const url = `/api/fleet/things/${thing.id}/access`;
  const { body } = await world.alice.get(`${url}?user=bob`);
  expect(body).toMatchObject({ user: 'bob', until, view: (await world.bob.get(thing.url)).body });
  expect(body.resources.map(({ resource, read, write }) => `${resource} ${read} ${write}`)).toEqual([
    'thing:/ some some',
    'thing:/features some some',
    'thing:/features/pump all all',
    'thing:/features/till none none',
    'message:/ some some',
    'message:/features/pump all all',
    'message:/features/till none none',
    'policy:/ none none',
  ]);
  expect((await world.bob.get(url)).text).not.toContain('till');
  expect((await world.bob.get(`${url}?user=alice`)).status).toBe(403);
});
