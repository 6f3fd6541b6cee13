import { afterAll, beforeAll, expect, test } from 'vitest';
import { applyReading } from '../../src/core/twins/readings.ts';
import { startTestServer, type TestServer } from '../support/server.ts';
import { failure } from '../things/support.ts';

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer({ userQuota: 1 });
});
afterAll(() => server.stop());

const LARGE = { attributes: { text: 'x'.repeat(89_000) } };
let sequence = 0;

/** Puts large things until one is refused, and returns how many fitted. */
async function fill(client, namespace: string): Promise<number> {
  for (let count = 0; count < 15; count++) {
    const answer = await client.put(`/api/2/things/${namespace}:${count}`, LARGE);
    if (answer.status === 201) continue;
    expect(failure(answer)).toBe('409 quota:exceeded');
    return count;
  }
  return Number.POSITIVE_INFINITY;
}

function report(thingId: string, patch) {
  const reading = {
    boot: '01',
    sequence: sequence++,
    floor: sequence - 1,
    patch,
    hasFaults: false,
    takenAt: Date.now(),
  };
  return server.parts.data.transact((transaction) => applyReading(transaction, thingId, reading));
}

test('a user is stopped at the quota however they write, and gets room back by deleting', async () => {
  const ada = await server.addUser('ada');
  await ada.post('/api/fleet/devices', { thingId: 'ada:device' });
  expect(await fill(ada, 'ada')).toBe(11);
  expect((await server.admin.get('/api/2/policies/ada:11')).status).toBe(404);
  await server.restart();

  const policy = (await ada.get('/api/2/policies/ada:0')).body;
  const subjects = { ...Object.values(policy.entries)[0].subjects, 'a:b': { type: LARGE.attributes.text } };
  const entries = { ...policy.entries, large: { subjects, resources: {} } };
  const refusals = [
    await ada.put('/api/2/things/ada:device/attributes', LARGE.attributes),
    await ada.put('/api/2/policies/ada:0', { entries }),
    await ada.put('/api/2/policies/ada:other', { entries }),
    await ada.post('/api/fleet/devices', { thingId: 'ada:second', ...LARGE }),
  ];
  expect(refusals.map(failure)).toEqual(Array(4).fill('409 quota:exceeded'));
  const outcomes = [];
  for (let at = 0; at < 20; at++)
    outcomes.push(await report('ada:device', { f: { [at]: 'x'.repeat(3900) } }));
  expect(outcomes.at(-1)).toMatchObject({
    result: 'invalid',
    reason: expect.stringMatching(/quota of 1 MiB/),
  });
  expect((await ada.put('/api/2/things/ada:1/attributes/text', 'x'.repeat(88_999))).status).toBe(204);

  await ada.delete('/api/2/things/ada:0');
  await ada.delete('/api/2/things/ada:1');
  expect((await ada.put('/api/2/things/ada:again', LARGE)).status).toBe(201);
});

test('others keep their own room, and a new user of an old name starts empty', async () => {
  expect(await fill(await server.addUser('bea'), 'bea')).toBe(11);
  expect(await fill(await server.addUser('olga', 'operator'), 'olga')).toBe(Number.POSITIVE_INFINITY);
  expect(await fill(server.admin, 'admin')).toBe(Number.POSITIVE_INFINITY);
  await server.admin.delete('/api/fleet/users/bea');
  expect(await fill(await server.addUser('bea'), 'new')).toBe(11);
});

test('readings take a wide twin up to its size limit and no further', async () => {
  const properties = Object.fromEntries(Array.from({ length: 9300 }, (_, at) => [`p${at + 1000}`, 1]));
  await server.admin.post('/api/fleet/devices', { thingId: 'wide:one' });
  await server.admin.put('/api/2/things/wide:one/features', { f: { properties } });
  const results = await Promise.all(
    Array.from({ length: 900 }, (_, at) =>
      report('wide:one', { f: { [`p${at + 1000}`]: null, [`température ${at}`]: at } }),
    ),
  );
  expect([results[0].result, results.at(-1).result]).toEqual(['applied', 'invalid']);
  const { text } = await server.admin.get('/api/2/things/wide:one');
  expect(102_400 - Buffer.byteLength(text)).toSatisfy((room) => room >= 0 && room < 20);
  await server.restart();
  expect((await server.admin.get('/api/2/things/wide:one')).body).toEqual(JSON.parse(text));
});
