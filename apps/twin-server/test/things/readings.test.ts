import { expect, test } from 'vitest';
import { makePrincipal } from '../../src/core/identity/principal.ts';
import { thingEvent } from '../../src/core/twins/events.ts';
import { forEachPoint } from '../../src/core/twins/points.ts';
import { provisionTwin } from '../../src/core/twins/provision.ts';
import { applyReading, touchThing } from '../../src/core/twins/readings.ts';
import { things } from '../../src/core/twins/record.ts';
import { revoke, useTwins } from './support.ts';

const world = useTwins();
const transact = (work) => world.server.parts.data.transact(work);

async function addDevice(id) {
  await transact((transaction) => provisionTwin(transaction, makePrincipal('alice', 'operator'), id));
  const points = [];
  const events = [];
  world.server.parts.data.log.subscribe(things, (committed) => {
    if (committed.key !== id) return;
    forEachPoint(committed.change, (...point) => points.push(point));
    events.push(thingEvent(committed));
  });
  const record = () => world.server.parts.data.readFast((reader) => reader.get(things, id));
  return {
    points,
    events,
    record,
    properties: () => record().thing.features?.climate?.properties,
    send: (sequence, patch, more = {}) =>
      transact((transaction) =>
        applyReading(transaction, id, {
          boot: 'b1',
          sequence,
          floor: 0,
          patch,
          takenAt: 1000 + sequence,
          hasFaults: false,
          ...more,
        }),
      ),
  };
}

test('a reading merges once, raises the revision and is announced as a merge', async () => {
  const device = await addDevice('farm:once');
  expect(await device.send(0, { climate: { temperature: 20, door: 'open' } })).toEqual({
    result: 'applied',
    lost: 0,
    next: 1,
  });
  await device.send(1, { climate: { temperature: 21, door: null } });
  expect(await device.send(0, { climate: { temperature: 20 } })).toEqual({
    result: 'duplicate',
    lost: 0,
    next: 2,
  });

  expect(device.properties()).toEqual({ temperature: 21 });
  expect(device.record().revision).toBe(3);
  expect(device.events.at(-1)).toMatchObject({
    action: 'merged',
    path: ['features'],
    value: { climate: { properties: { temperature: 21, door: null } } },
    cause: { subject: 'device:farm:once' },
  });
});

test('a sensor fault is stored as null and is a gap in history, while its neighbour updates', async () => {
  const device = await addDevice('farm:fault');
  await device.send(
    0,
    { climate: { temperature: Number.NaN, humidity: 41, last: [1, Number.NaN] } },
    { hasFaults: true },
  );
  expect(device.properties()).toEqual({ temperature: null, humidity: 41, last: [1, null] });
  expect(device.points).toContainEqual(['climate', 'temperature', 1000, null]);
  expect(device.points).toContainEqual(['climate', 'humidity', 1000, 41]);
});

test('a late reading enters history at its own time and overwrites nothing newer', async () => {
  const device = await addDevice('farm:late');
  await device.send(1, { climate: { temperature: 21 } });
  expect(await device.send(0, { climate: { temperature: 20, wind: { speed: 3 } } })).toMatchObject({
    next: 2,
  });
  expect(device.properties()).toEqual({ temperature: 21, wind: { speed: 3 } });
  expect(device.points).toEqual([
    ['climate', 'temperature', 1001, 21],
    ['climate', 'wind/speed', 1000, 3],
    ['climate', 'temperature', 1000, 20],
  ]);
});

test('a reading that the policy forbids in part is settled and changes nothing', async () => {
  const device = await addDevice('farm:denied');
  const resource = 'entries/device/resources/thing:/features/climate/properties/limits/max';
  await world.alice.put(`/api/2/policies/farm:denied/${resource}`, revoke('WRITE'));
  expect(await device.send(0, { climate: { temperature: 1, limits: { min: 0 } } })).toMatchObject({
    result: 'applied',
  });
  expect(await device.send(1, { climate: { temperature: 2, limits: { max: 9 } } })).toMatchObject({
    result: 'denied',
    next: 2,
  });
  expect(await device.send(2, { climate: { limits: null } })).toMatchObject({ result: 'denied' });
  expect(await device.send(3, { climate: null })).toMatchObject({ result: 'denied' });
  expect(device.properties()).toEqual({ temperature: 1, limits: { min: 0 } });
  expect(device.record().revision).toBe(2);
});

test.each([
  [{ 'a/b': { x: 1 } }, /key "a\/b"/],
  [{ climate: { '': 1 } }, /empty/],
  [{ climate: 21 }, /needs a map/],
  [{ climate: { count: 2n ** 63n } }, /64 bits/],
])('a reading such as %o is refused with its cause', async (patch, reason) => {
  const device = await addDevice(`farm:${reason.source.replace(/\W/g, '')}`);
  expect(await device.send(0, patch)).toEqual({
    result: 'invalid',
    reason: expect.stringMatching(reason),
    lost: 0,
    next: 1,
  });
  expect(device.record().revision).toBe(1);
});

test('a device cannot grow its twin past the limit, and can still update it', async () => {
  const device = await addDevice('farm:growing');
  const results = [];
  for (let index = 0; index < 30; index++) {
    results.push((await device.send(index, { climate: { [`key${index}`]: 'x'.repeat(3900) } })).result);
  }
  expect(results.lastIndexOf('applied')).toBe(25);
  expect(await device.send(30, { climate: { key0: 'x'.repeat(3900 + 3900) } })).toMatchObject({
    result: 'invalid',
  });
  expect(await device.send(31, { climate: { key0: 1 } })).toMatchObject({ result: 'applied' });
});

test("a device has no rights from another device's policy, however alike the two are", async () => {
  const [moved, other] = [await addDevice('farm:moved'), await addDevice('farm:other')];
  expect(await moved.send(0, { climate: { temperature: 1 } })).toMatchObject({ result: 'applied' });
  await world.alice.put('/api/2/things/farm:moved/policyId', 'farm:other');
  expect(await moved.send(1, { climate: { temperature: 2 } })).toMatchObject({ result: 'denied' });
  expect(await other.send(0, { climate: { temperature: 2 } })).toMatchObject({ result: 'applied' });
  await world.alice.put('/api/2/policies/farm:other/entries/device/subjects/device:farm:moved', {
    type: 'device',
  });
  expect(await moved.send(2, { climate: { temperature: 3 } })).toMatchObject({ result: 'applied' });
});

test('a status moves last-seen and the floor, but not the revision', async () => {
  const device = await addDevice('farm:quiet');
  expect(
    await transact((transaction) => touchThing(transaction, 'farm:quiet', { boot: 'b1', floor: 5 })),
  ).toEqual({ lost: 5, next: 5 });
  expect(device.record()).toMatchObject({ revision: 1, lastSeen: expect.any(Number) });
  expect(device.events).toEqual([undefined]);
  expect(await device.send(4, { climate: { temperature: 1 } })).toMatchObject({ result: 'duplicate' });
});

test("a device cannot be registered onto someone else's thing or leftover policy", async () => {
  const { id, url } = await world.addThing();
  const adopt = () =>
    transact((transaction) => provisionTwin(transaction, makePrincipal('bob', 'operator'), id));
  await expect(adopt()).rejects.toMatchObject({ status: 409 });
  await world.alice.delete(url);
  await expect(adopt()).rejects.toMatchObject({ status: 409 });
});

test('twins, faults, odd keys and ledgers are the same after a restart', async () => {
  const device = await addDevice('farm:durable');
  const odd = JSON.parse('{"__proto__": {"__proto__": 1}}');
  await device.send(
    2,
    { ...odd, climate: { big: 2n ** 63n - 1n, temperature: Number.NaN } },
    { hasFaults: true },
  );
  const [before, text] = [device.record().ledger, (await world.alice.get('/api/2/things/farm:durable')).text];
  expect(text).toContain('"__proto__":{"properties":{"__proto__":1}}');
  expect(text).toContain('{"big":9223372036854775807,"temperature":null}');
  await world.server.restart();
  expect((await device.record()).ledger).toEqual(before);
  expect((await world.alice.get('/api/2/things/farm:durable')).text).toBe(text);
});
