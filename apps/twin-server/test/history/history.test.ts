import { Readable } from 'node:stream';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { things } from '../../src/core/twins/record.ts';
import { pruneHistory, pruneTrails } from '../../src/features/history/retention.ts';
import { MAX_POINTS_BYTES } from '../../src/features/history/schemas.ts';
import { settle } from '../../src/features/history/settle.ts';
import { inTimeOrder } from '../../src/features/history/time-order.ts';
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
  await settle(server.parts.data.database, [id], { maxSeries: 20 });
}

test('each point is there once, whether in memory, in the trail or settled', async () => {
  await server.admin.put('/api/2/things/past:once', {});
  const all = Array.from({ length: 3000 }, (_, index) => [start + index, index === 7 ? null : index / 10]);
  const stages = [
    () => settleNow('past:once'),
    () => settleNow('past:once'),
    () => server.parts.data.checkpoint(),
    () => server.restart(),
    () => pruneTrails(server.parts.data.database, things.name, ['past:once'], Date.now() + 1),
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
  await pruneHistory(server.parts.data.database, ['past:once'], start + 1500);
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

test('a backlog of days-old readings takes its place in points, CSV and the latest few', async () => {
  await server.admin.put('/api/2/things/past:backlog', {});
  const day = 86_400_000;
  const stretch = (from: number, step: number) =>
    Array.from({ length: 1500 }, (_, index): [number, number] => [from + index * step, index]);
  const arrivals = [
    stretch(start, 10),
    stretch(start - 9 * day, 500_000),
    stretch(start + 5, 10),
    stretch(start - day, 1),
  ];
  for (const [index, points] of arrivals.entries()) {
    await report('past:backlog', points);
    if (index < 3) await settleNow('past:backlog');
  }
  const all = arrivals.flat().sort(([one], [other]) => one - other);
  expect((await history('past:backlog')).body.points).toEqual(all);
  expect((await history('past:backlog', '?limit=7')).body.points).toEqual(all.slice(-7));
  const { text } = await history('past:backlog', '?format=csv');
  expect(Array.from(text.matchAll(/^\d.*Z/gm), ([time]) => Date.parse(time))).toEqual(
    all.map(([time]) => time),
  );
});

test('pieces that overlap in any way come out in the order of time, and then of arrival', async () => {
  const pieces = fc.array(fc.array(fc.nat(30), { minLength: 1 }));
  await fc.assert(
    fc.asyncProperty(pieces, fc.boolean(), async (lists, newestFirst) => {
      let count = 0;
      const runs = lists.map((times) => ({
        times: [...times],
        values: times.map(() => count++),
        sources: times.map(() => 's'),
      }));
      const expected = lists
        .flat()
        .map((time, value) => [time, value])
        .filter(([time]) => time >= 5 && time <= 25)
        .sort(([one], [other]) => one - other);
      const sorted = runs
        .map((run, arrival) => ({ run, arrival, edge: (newestFirst ? Math.max : Math.min)(...run.times) }))
        .sort((one, other) => (newestFirst ? -1 : 1) * (one.edge - other.edge));
      const source = Readable.from(
        sorted.map((piece, index) => ({ ...piece, next: sorted[index + 1]?.edge })),
      );
      const found = [];
      for await (const { times, values } of inTimeOrder(source, { from: 5, to: 25 }, newestFirst))
        found[newestFirst ? 'unshift' : 'push'](...times.map((time, index) => [time, values[index]]));
      expect(found).toEqual(expected);
    }),
    { seed: 5, numRuns: 300 },
  );
});

test('a held value counts for as long as it held, also from before the range and in CSV', async () => {
  await server.admin.put('/api/2/things/past:door', {});
  await report('past:door', [
    [start - 18 * 3_600_000, 1],
    [start + 18, 0],
    [start + 32, null],
  ]);
  const query = `?from=${start}&to=${start + 39}&buckets=4&held=true`;
  expect((await history('past:door', query)).body).toMatchObject({
    before: [start - 18 * 3_600_000, 1],
    mean: 18 / 32,
    buckets: [
      { min: 0, mean: 0.8, max: 1, last: 0, count: 1 },
      { min: 0, mean: 0, max: 0, last: null, faults: 1 },
    ],
  });
  const rows = async (asked: string) =>
    (await history('past:door', `${asked}&format=csv`)).text.trim().split('\r\n');
  const iso = (offset: number) => new Date(start + offset).toISOString();
  expect(await rows(query)).toEqual([
    'time,min,mean,max',
    `${iso(0)},1,1,1`,
    `${iso(10)},0,0.8,1`,
    `${iso(20)},0,0,0`,
    `${iso(30)},0,0,0`,
  ]);
  expect(await rows(query.replace('true', 'false'))).toEqual([
    'time,min,mean,max',
    `${iso(10)},0,0,0`,
    `${iso(30)},,,`,
  ]);
  expect(
    (await history('past:door', `?from=${start}&to=${start + 9}&buckets=4&held=true`)).body,
  ).toMatchObject({
    mean: 1,
    buckets: [],
  });
});

test('an answer is limited in bytes, and a control character in the path is refused', async () => {
  await server.admin.put('/api/2/things/past:wordy', {});
  const points = Array.from({ length: 5000 }, (_, index) => [start + index, `${index}`.padEnd(1000, 'x')]);
  await report('past:wordy', points);
  await settleNow('past:wordy');
  const { text, body } = await history('past:wordy');
  expect(text.length).toBeLessThan(MAX_POINTS_BYTES + 100);
  expect(body).toEqual({ points: points.slice(-4116), truncated: true });
  for (const path of ['past:wordy/climate/a%00', 'past:wordy/a%00/b'])
    expect((await server.admin.get(`/api/fleet/history/${path}`)).status).toBe(400);
  expect((await history('past:wordy%00')).status).toBe(404);
});

test('names that come and go push out each other, and no lasting series', async () => {
  const { data } = server.parts;
  await server.admin.put('/api/2/things/past:churn', {});
  for (const round of [0, 100, 200]) {
    await data.transact((transaction) => {
      for (let step = round; step < round + 100; step++) {
        const patch = { climate: { temperature: step, [`n${step}`]: 1, [`n${step - 1}`]: null } };
        const cursor = { boot: '00', next: 1 };
        transaction.write(things, 'past:churn', {
          op: 'reading',
          at: transaction.now,
          takenAt: start + step,
          cursor,
          patch,
        });
      }
    });
    await settleNow('past:churn');
  }
  const kept = await data.database.query("SELECT DISTINCT series FROM history WHERE thing = 'past:churn'");
  expect(kept).toHaveLength(20);
  expect(kept).toContainEqual({ series: 'climate/n299' });
  expect((await history('past:churn')).body.points).toHaveLength(300);
});

test('a point tells where it came from and whether its time is an estimate, also once it is settled', async () => {
  const id = 'past:origins';
  await server.admin.put(`/api/2/things/${id}`, {});
  await report(id, [[start + 2, 2]]);
  await server.parts.data.transact((transaction) => {
    const logged = { takenAt: start + 1, uncertaintyMs: 89_123, late: { climate: { temperature: 1 } } };
    transaction.write(things, id, { op: 'logged', at: transaction.now, ...logged });
  });
  await server.admin.put(`/api/2/things/${id}/features/climate/properties/temperature`, 3);

  for (const stage of [async () => {}, () => settleNow(id)]) {
    await stage();
    expect((await history(id, '?origins=true')).body.origins).toEqual([
      { kind: 'sealed', uncertaintyMs: 90_000 },
      { kind: 'sealed' },
      { kind: 'user', subject: 'local:admin' },
    ]);
  }
  const { origins } = (await history(id, '?origins=true&buckets=1')).body;
  expect(origins).toEqual({
    sealed: 2,
    legacy: 0,
    user: 1,
    connection: 0,
    unknown: 0,
    estimated: 1,
    uncertaintyMs: 90_000,
  });
  const rows = (await history(id, '?origins=true&format=csv')).text.trim().split('\r\n').slice(1);
  expect(rows.map((row) => row.slice(25))).toEqual(['1,sealed,,90', '2,sealed,,', '3,user,local:admin,']);
});
