import { once } from 'node:events';
import { get } from 'node:http';
import { connectDevice } from '@twinseal/device';
import { expect, onTestFinished, test } from 'vitest';
import { policyWith, startWithAliceAndBob } from './cast.ts';
import { openEvents } from './readers.ts';

const THINGS = '/api/2/things';
const lamp = { attributes: { room: 'lab' }, features: { lamp: { properties: { on: true, secret: 1 } } } };
const { server, alice, bob } = await startWithAliceAndBob();

async function follow(user, path: string, headers = {}) {
  const reader = await openEvents(server.url + path, { ...user.headers, ...headers });
  onTestFinished(reader.close);
  return reader;
}

async function create(id: string, forBob = {}, subject = {}) {
  const created = await alice.put(`${THINGS}/${id}`, { ...lamp, _policy: policyWith(forBob, subject) });
  expect(created.status).toBe(201);
  return `${THINGS}/${id}`;
}

async function metric(name: string) {
  return Number(new RegExp(`^${name} (\\d+)`, 'm').exec(await server.parts.metrics.metrics())![1]);
}

test("a device's reading arrives, with a sensor fault as null", async () => {
  const { body: bundle } = await server.admin.post('/api/fleet/devices', { thingId: 'sse:device' });
  const reader = await follow(server.admin, `${THINGS}?ids=sse:device`);
  const device = await connectDevice(bundle);
  onTestFinished(() => device.close());
  await device.report({ climate: { temperature: Number.NaN, humidity: 41 } });
  expect(await reader.nextData()).toEqual({
    thingId: 'sse:device',
    features: { climate: { properties: { temperature: null, humidity: 41 } } },
  });
});

test('only a reader who asks is told when a value was taken, and by whom', async () => {
  const { body: bundle } = await server.admin.post('/api/fleet/devices', { thingId: 'sse:timed' });
  const path = `${THINGS}?ids=sse:timed`;
  const [plain, asking] = [
    await follow(server.admin, path),
    await follow(server.admin, `${path}&extraFields=_provenance`),
  ];
  const device = await connectDevice(bundle);
  onTestFinished(() => device.close());
  const before = Date.now();
  await device.report({ climate: { humidity: 41 } });
  const sealed = (await asking.nextData())._provenance;
  await server.admin.put(`${THINGS}/sse:timed/features/climate/properties/humidity`, 42);
  const typed = (await asking.nextData())._provenance;
  expect(sealed).toEqual({ takenAt: expect.any(String), timing: 'device', origin: { kind: 'sealed' } });
  expect(Math.abs(Date.parse(sealed.takenAt) - before)).toBeLessThan(30_000);
  expect(typed).toMatchObject({ timing: 'arrival', origin: { kind: 'user', subject: 'local:admin' } });
  expect(Object.keys(await plain.nextData())).toEqual(['thingId', 'features']);
});

test('readers of one query each get their own view, and a revoke bites at once', async () => {
  const thing = await create('sse:revoked', { 'thing:/': ['READ'] });
  const [ofBob, ofAlice] = [await follow(bob, thing), await follow(alice, thing)];
  const properties = async (reader) => (await reader.nextData()).features.lamp.properties;

  await alice.patch(`${thing}/features/lamp/properties`, { on: false, secret: 2 });
  expect(await properties(ofBob)).toEqual({ on: false, secret: 2 });
  await alice.put(
    '/api/2/policies/sse:revoked',
    policyWith({ 'thing:/': ['READ'], 'thing:/features/lamp/properties/secret': null }),
  );
  await alice.patch(`${thing}/features/lamp/properties`, { on: true, secret: 3 });
  expect(await properties(ofBob)).toEqual({ on: true });
  expect([await properties(ofAlice), await properties(ofAlice)].map(({ secret }) => secret)).toEqual([2, 3]);
});

test('filters, extra fields and _context reveal nothing unreadable', async () => {
  const thing = await create('sse:probed', { 'thing:/features/lamp/properties/on': ['READ'] });
  const probes = await Promise.all([
    follow(bob, `${thing}?filter=eq(features/lamp/properties/secret,7)`),
    follow(bob, `${thing}?filter=eq(attributes/room,"lab")&extraFields=attributes`),
    follow(bob, `${thing}?filter=like(resource:path,"*secret")`),
    follow(bob, `${thing}?fields=_context`),
    follow(bob, `${thing}/features/lamp/properties/secret`),
  ]);
  const enriched = await follow(bob, `${thing}?extraFields=attributes,features,policyId`);
  const ofAlice = await follow(
    alice,
    `${thing}?filter=and(like(resource:path,"*secret"),eq(topic:action,"modified"))`,
  );
  await alice.put(`${thing}/features/lamp/properties/secret`, 7);

  expect(await ofAlice.nextData()).toMatchObject({ features: { lamp: { properties: { secret: 7 } } } });
  expect(await enriched.nextData()).toEqual({
    thingId: 'sse:probed',
    features: { lamp: { properties: { on: true } } },
  });
  expect(await Promise.all(probes.map((probe) => probe.rest()))).toEqual([[], [], [], [], []]);
});

test('big integers and __proto__ are ordinary data', async () => {
  const thing = await create('sse:odd');
  const reader = await follow(alice, `${thing}?filter=eq(attributes/__proto__,9007199254740993)`);
  await alice.put(`${thing}/attributes/__proto__`, 9007199254740992n);
  await alice.put(`${thing}/attributes/__proto__`, 9007199254740993n);
  expect(Object.entries((await reader.nextData()).attributes)).toEqual([['__proto__', 9007199254740993n]]);
});

test.each([
  ['?filter=eq(', 400, 'rql.expression.invalid'],
  ['?filter=eq(nothing,1)', 400, 'rql.expression.invalid'],
  ['?fields=a(b', 400, 'json.fieldselector.invalid'],
  ['?ids=no-namespace', 400, 'things:id.invalid'],
  ['?from-historical-revision=1', 400, 'request.invalid'],
  ['/sse:none?from-historical-revision=1', 404, 'things:thing.notfound'],
])('%s is refused before the stream starts', async (query, status, error) => {
  expect((await follow(alice, THINGS + query)).refusal).toMatchObject({ status, error });
});

test('a stream needs a login', async () => {
  expect((await follow(server.anonymous, THINGS)).refusal.status).toBe(401);
});

test('past events leave out an earlier thing of the same id', async () => {
  const thing = await create('sse:reborn');
  await alice.delete(thing);
  await alice.delete('/api/2/policies/sse:reborn');
  await bob.put(thing, { attributes: { n: 0 } });
  for (const n of [1, 2]) await bob.put(`${thing}/attributes/n`, n);

  const revisions = async (query: string) =>
    (await (await follow(bob, `${thing}?fields=_revision&${query}`)).rest()).map(
      ({ data }) => data._revision,
    );
  expect(await revisions('from-historical-revision=1')).toEqual([3, 4, 5]);
  expect(await revisions('from-historical-revision=-1')).toEqual([4, 5]);
  expect(await revisions('from-historical-timestamp=2020-01-01T00:00:00Z&to-historical-revision=4')).toEqual([
    3, 4,
  ]);
});

test('a filter that is too costly ends its own stream and no other', async () => {
  const thing = await create('sse:costly');
  const terms = Array.from({ length: 100 }, (_, index) => `eq(attributes/list,${index + 1})`);
  const [costly, plain] = [await follow(alice, `${thing}?filter=or(${terms})`), await follow(alice, thing)];
  await alice.put(`${thing}/attributes/list`, new Array(20_000).fill(0));
  expect(await costly.next()).toMatchObject({ event: 'error', data: { error: 'rql.expression.invalid' } });
  expect(await costly.next()).toBeUndefined();
  expect((await plain.nextData()).attributes.list).toHaveLength(20_000);
});

test('a reader that stops reading is cut off, and the others miss nothing', async () => {
  const thing = await create('sse:flood');
  const stalled = get(server.url + thing, {
    agent: false,
    headers: { ...alice.headers, accept: 'text/event-stream' },
  });
  const [response] = await once(stalled, 'response');
  const healthy = await follow(alice, thing);

  for (let sent = 0; (await metric('twinseal_streams_cut_off_total')) === 0; sent++) {
    expect(sent).toBeLessThan(500);
    await alice.put(`${thing}/attributes/blob`, { sent, filler: 'x'.repeat(90_000) });
    expect((await healthy.nextData()).attributes.blob.sent).toBe(sent);
  }
  await expect(once(response.resume(), 'end')).rejects.toThrow('aborted');
  healthy.close();
  await expect.poll(() => metric('twinseal_streams_open')).toBe(0);
});

test('a stream ends with time-limited access', async () => {
  const expiry = new Date(Date.now() + 2000).toISOString();
  const reader = await follow(bob, await create('sse:visit', { 'thing:/': ['READ'] }, { expiry }));
  expect(await reader.next()).toBeUndefined();
  expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(expiry));
});

test('a stream ends when its user is removed, and when the server stops', async () => {
  const [ofCarol, ofAlice] = [
    await follow(await server.addUser('carol'), THINGS),
    await follow(alice, THINGS),
  ];
  await server.admin.delete('/api/fleet/users/carol');
  expect(await ofCarol.next()).toBeUndefined();
  expect(ofAlice.response.closed).toBe(false);
  await server.restart();
  expect(await ofAlice.next()).toBeUndefined();
  expect([ofCarol.response.complete, ofAlice.response.complete]).toEqual([true, true]);
});

test("a policy of one's own cannot close the streams of an admin", async () => {
  const stream = await openEvents(`${server.url}/api/2/things/lease:watched`, server.admin.headers);
  const lease = { type: 'user', expiry: '2099-01-01T00:00:00Z' };
  const { entries } = policyWith({});
  entries.guest.subjects = { 'local:admin': lease, 'role:admin': lease };
  expect((await alice.put('/api/2/policies/lease:bait', { entries })).status).toBe(201);
  await alice.delete('/api/2/policies/lease:bait');
  await server.admin.put('/api/2/things/lease:watched', {});
  expect(await stream.nextData()).toMatchObject({ thingId: 'lease:watched' });
  stream.close();
});
