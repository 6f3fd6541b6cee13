import { afterAll, beforeAll, expect, test } from 'vitest';
import { things } from '../../src/core/twins/record.ts';
import { pruneThings } from '../../src/features/history/retention.ts';
import { settle } from '../../src/features/history/settle.ts';
import { startTestServer, type TestServer } from '../support/server.ts';

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

const start = Date.now() - 3_600_000;
const history = (id: string, query = '', client = server.admin) =>
  client.get(`/api/fleet/history/${id}/climate/temperature${query}`);

function report(id: string, points: [number, number | null][]) {
  return server.parts.data.transact((transaction) => {
    for (const [takenAt, temperature] of points) {
      const values = { climate: { temperature } };
      const content = temperature === null ? { patch: { climate: {} }, faults: values } : { patch: values };
      const cursor = { boot: '00', next: 1 };
      transaction.write(things, id, { op: 'reading', at: transaction.now, takenAt, cursor, ...content });
    }
  });
}

async function settleNow(id: string) {
  await server.parts.data.checkpoint();
  await settle(server.parts.data.database, [id]);
}

test('each point is there once, whether in memory, in the trail or settled', async () => {
  await server.admin.put('/api/2/things/past:once', {});
  const all = Array.from({ length: 3000 }, (_, index) => [start + index, index === 7 ? null : index / 10]);
  const stages = [
    () => settleNow('past:once'),
    () => settleNow('past:once'),
    () => server.parts.data.checkpoint(),
    () => server.restart(),
    () =>
      pruneThings(server.parts.data.database, ['past:once'], {
        history: 0,
        revisions: Date.now() + 1,
        logs: 0,
      }),
  ];
  for (const [index, stage] of stages.entries()) {
    await report('past:once', all.slice(index * 600, (index + 1) * 600));
    await stage();
    expect((await history('past:once')).body).toEqual({
      points: all.slice(0, (index + 1) * 600),
      truncated: false,
    });
  }
  expect((await history('past:once', '?limit=2')).body).toEqual({ points: all.slice(-2), truncated: true });
  expect((await history('past:once', `?from=${start + 5}&to=${start + 8}`)).body.points).toEqual(
    all.slice(5, 9),
  );

  await settleNow('past:once');
  await pruneThings(server.parts.data.database, ['past:once'], {
    history: start + 1500,
    revisions: 0,
    logs: 0,
  });
  expect((await history('past:once')).body.points).toEqual(all.slice(1024));
});

test('buckets give min, mean and max, leave gaps out and count faults; a late point takes its place', async () => {
  await server.admin.put('/api/2/things/past:chart', {});
  await report('past:chart', [
    [start, 1],
    [start + 25, null],
    [start + 4, -5],
  ]);
  expect((await history('past:chart', `?from=${start}&to=${start + 29}&buckets=3`)).body.buckets).toEqual([
    { at: start + 2, min: -5, mean: -2, max: 1, count: 2, faults: 0 },
    { at: start + 25, min: null, mean: null, max: null, count: 0, faults: 1 },
  ]);
  const iso = (offset: number) => new Date(start + offset).toISOString();
  expect((await history('past:chart', '?format=csv')).text).toBe(
    `time,climate/temperature\r\n${iso(0)},1\r\n${iso(4)},-5\r\n${iso(25)},\r\n`,
  );
  expect((await history('past:chart', '?from=9&to=1')).status).toBe(400);
});

test('a new thing under an old id has none of its history', async () => {
  await server.admin.put('/api/2/things/past:reused', {});
  await report('past:reused', [[start, 1]]);
  await settleNow('past:reused');
  await server.admin.delete('/api/2/things/past:reused');
  await server.admin.put('/api/2/things/past:reused', { policyId: 'past:reused' });
  await report('past:reused', [[start + 1, 2]]);
  expect((await history('past:reused')).body.points).toEqual([[start + 1, 2]]);
  await settleNow('past:reused');
  expect((await history('past:reused')).body.points).toEqual([[start + 1, 2]]);
});

test('history needs READ on that very property', async () => {
  const bob = await server.addUser('bob');
  await server.admin.put('/api/2/things/past:private', {
    features: { climate: { properties: { temperature: 3 } } },
  });
  expect((await history('past:private', '', bob)).status).toBe(404);
  const entry = '/api/2/policies/past:private/entries/bob';
  const read = { grant: ['READ'], revoke: [] };
  await server.admin.put(entry, {
    subjects: { 'local:bob': { type: 'user' } },
    resources: { 'thing:/': read },
  });
  expect((await history('past:private', '', bob)).body.points).toEqual([[expect.any(Number), 3]]);
  await server.admin.put(`${entry}/resources/thing:/features/climate/properties/temperature`, {
    grant: [],
    revoke: ['READ'],
  });
  expect((await history('past:private', '', bob)).status).toBe(404);
  expect((await bob.get('/api/fleet/history/past:private/climate%2Ftemperature/x')).status).toBe(400);
});
