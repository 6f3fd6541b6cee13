import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { clock } from '../../src/base/time/clock.ts';
import { Retention } from '../../src/core/retention/retention.ts';
import { noteIncident } from '../../src/core/twins/incidents.ts';
import { logLedgers } from '../../src/link/backlog/record.ts';
import { useFleet } from '../fleet/support.ts';
import { online, register } from '../link/support.ts';
import { DAY, expireAll, HOUR, log, MINUTE, type Point, settleAll, steady } from './support.ts';

const fleet = useFleet({ historyDays: 3650 });
const properties = ['climate/temperature'];
const figures = ['min', 'mean', 'max', 'last', 'increase'];
/** A midnight of UTC, not long ago. */
const start = Math.floor(Date.now() / DAY) * DAY - 40 * DAY;

async function ask(query: object, api = fleet.admin) {
  const answer = await api.post('/api/fleet/history', { properties, ...query });
  expect(answer.status, answer.text).toBe(200);
  return answer.body;
}

const seriesOf = async (thingId: string, query: object) =>
  (await ask({ thingIds: [thingId], figures, ...query })).series[0];

async function add(thingId: string, points: Point[], more = {}) {
  await fleet.register(thingId, more);
  await log(fleet.server, thingId, points);
}

/** Lets ages count from the clock, as on a server that has run all along. */
function haveRunAllAlong() {
  const horizon = vi
    .spyOn(Retention.prototype, 'horizon')
    .mockImplementation((age) => Math.max(0, clock.now() - age));
  onTestFinished(() => horizon.mockRestore());
}

describe('figures', () => {
  test('a mean is weighted by time, and an increase passes over a reset', async () => {
    const at = (hours: number) => start + hours * HOUR;
    await add('q:counter', [
      [at(-6), 5],
      [at(6), 10],
      [at(24), 40],
      [at(36), 4],
    ]);
    for (const stage of [async () => {}, () => settleAll(fleet.server)]) {
      await stage();
      expect(
        await seriesOf('q:counter', { from: start - 2 * DAY, to: start + 2 * DAY - 1, step: 'day' }),
      ).toMatchObject({
        min: [null, 5, 5, 4],
        mean: [null, 5, 8.75, 22],
        max: [null, 5, 10, 40],
        last: [null, 5, 10, 4],
        increase: [null, 0, 5, 34],
      });
    }
  });

  test('a meter that corrects itself a little has not been reset', async () => {
    await add(
      'q:meter',
      steady(start, MINUTE, 4, (n) => [52_000.1, 52_000.4, 52_000.3, 52_000.6][n]),
    );
    await settleAll(fleet.server);
    expect((await seriesOf('q:meter', { from: start, to: start + HOUR, step: 'day' })).increase).toEqual([
      0.5,
    ]);
  });

  test('a day on which the clocks change has 23 or 25 hours', async () => {
    await add('q:oslo', steady(Date.parse('2025-03-28T00:00Z'), 20 * MINUTE, 400));
    await log(fleet.server, 'q:oslo', steady(Date.parse('2025-10-24T00:00Z'), 20 * MINUTE, 400));
    await settleAll(fleet.server);
    for (const [from, increase] of [
      ['2025-03-29T00:00+01:00', [72, 69, 72]],
      ['2025-10-25T00:00+02:00', [72, 75, 72]],
    ] as const) {
      const to = Date.parse(from) + (increase[1] / 3 + 48) * HOUR - 1;
      const query = { from: Date.parse(from), to, step: 'day', timeZone: 'Europe/Oslo' };
      expect((await seriesOf('q:oslo', query)).increase).toEqual(increase);
    }
  });

  test('summaries give what the points give, in whatever order those arrived', async () => {
    const value = fc.oneof({ weight: 9, arbitrary: fc.integer({ min: -500, max: 500 }) }, fc.constant(null));
    const batches = fc.array(fc.array(fc.tuple(fc.nat(239), value), { minLength: 20, maxLength: 60 }), {
      minLength: 2,
      maxLength: 3,
    });
    let count = 0;
    // Around a Thursday's start, where one stored week ends.
    const from = Math.floor(start / (7 * DAY)) * 7 * DAY - 2 * HOUR;
    await fc.assert(
      fc.asyncProperty(
        batches,
        fc.constantFrom(10, 3),
        fc.constantFrom('UTC', 'Asia/Kathmandu'),
        async (all, divisor, timeZone) => {
          const thingId = `q:random-${count++}`;
          const arrivals = all.map((batch) =>
            batch.map(([minute, n]): Point => [from + minute * MINUTE, n === null ? n : n / divisor]),
          );
          await fleet.admin.put(`/api/2/things/${thingId}`, {});
          for (const [index, points] of arrivals.entries()) {
            await log(fleet.server, thingId, points);
            if (index < 2) await settleAll(fleet.server);
          }
          const points = arrivals.flat().sort(([one], [other]) => one - other);
          const end = points.at(-1)[0];
          const { times, series } = await ask({
            thingIds: [thingId],
            figures,
            from: from + 7 * MINUTE,
            to: end - 1,
            step: 'hour',
            timeZone,
          });
          for (const [index, time] of times.entries()) {
            const [first, last] = [Math.max(time, from + 7 * MINUTE), Math.min(time + HOUR, end)];
            const eachMinute = steady(first, MINUTE, (last - first) / MINUTE).map(
              ([at]) => points.findLast(([taken]) => taken <= at)?.[1],
            );
            const held = eachMinute.filter((each) => typeof each === 'number');
            const taken = points.flatMap(([at, each]) =>
              at >= first && at < last && each !== null ? each : [],
            );
            if (held.length === 0) continue;
            expect(series[0].mean[index]).toBeCloseTo(
              held.reduce((sum, each) => sum + each) / held.length,
              6,
            );
            expect([series[0].min[index], series[0].max[index]]).toEqual([
              Math.min(...held, ...taken),
              Math.max(...held, ...taken),
            ]);
          }
        },
      ),
      { seed: 19, numRuns: 8 },
    );
  });
});

describe('choosing series', () => {
  const range = { from: start, to: start + 2 * HOUR - 1, step: 'hour' };
  const idsOf = async (query: object, api = fleet.admin) =>
    (await ask({ ...range, ...query }, api)).series.map(({ thingId }) => thingId);

  test('by site, type or filter, and only what the asker may read', async () => {
    await fleet.admin.post('/api/fleet/sites', { id: 'pune', name: 'Pune', timeZone: 'Asia/Kolkata' });
    const type = {
      name: 'Fridge',
      properties: [{ feature: 'climate', property: 'temperature', type: 'number', unit: '°C' }],
    };
    await fleet.admin.post('/api/fleet/types', { id: 'fridge', ...type });
    await add('pick:b', steady(start, 30 * MINUTE, 4), { siteId: 'pune', typeId: 'fridge' });
    await add('pick:a', [[start, -1]], { siteId: 'pune', typeId: 'fridge' });
    await add('pick:c', [[start, 7]], { typeId: 'fridge' });
    await fleet.register('pick:door', { siteId: 'pune' });
    expect(await idsOf({ site: 'pune' })).toEqual(['pick:a', 'pick:b']);
    expect(await idsOf({ type: 'fridge', filter: 'ne(thingId,"pick:a")' })).toEqual(['pick:b', 'pick:c']);
    expect(await ask({ ...range, site: 'pune', limit: 1 })).toMatchObject({
      timeZone: 'Asia/Kolkata',
      times: [start - 30 * MINUTE, start + 30 * MINUTE, start + 90 * MINUTE],
      series: [{ thingId: 'pick:a', unit: '°C' }],
      truncated: true,
    });

    const mia = await fleet.server.addUser('mia');
    expect(await idsOf({ thingIds: ['pick:a'] }, mia)).toEqual([]);
    expect((await mia.post('/api/fleet/history', { properties, site: 'pune' })).status).toBe(404);
    await fleet.admin.put('/api/fleet/sites/pune/members/mia', { role: 'viewer' });
    await fleet.setPolicyEntry('pick:a', 'mia', {
      'thing:/features/climate/properties/temperature': { revoke: ['READ'] },
    });
    expect(await idsOf({ type: 'fridge' }, mia)).toEqual(['pick:b']);
  });

  test('CSV has a column for each series, and times with their offset', async () => {
    const url = `/api/fleet/history?site=pune&properties=${properties}&from=${start}&to=${start + 90 * MINUTE - 1}&step=hour&format=csv`;
    const day = new Date(start).toISOString().slice(0, 10);
    expect((await fleet.admin.get(url)).text.trim().split('\r\n')).toEqual([
      'time,pick:a climate/temperature mean,pick:b climate/temperature mean',
      `${day}T05:00:00+05:30,-1,0`,
      `${day}T06:00:00+05:30,-1,1.5`,
    ]);
    expect((await fleet.admin.get(`${url}&limit=1`)).body.message).toBe('More than 1 series match.');
  });

  test('a long CSV is the same table, read a part at a time', async () => {
    await add('q:long', steady(start, 7 * MINUTE, 2400));
    await settleAll(fleet.server);
    const query = {
      thingIds: ['q:long'],
      properties,
      figures: ['increase'],
      from: start,
      to: start + 11 * DAY - 1,
      step: 'minute',
    };
    const { text } = await fleet.admin.post('/api/fleet/history', { ...query, format: 'csv' });
    const cells = text
      .trim()
      .split('\r\n')
      .slice(1)
      .map((row) => Number(row.split(',')[1]));
    expect(cells).toEqual((await ask(query)).series[0].increase);
  });

  test.each([
    [{ timeZone: 'Mars/Olympus' }, 'is not a time zone'],
    [{ from: 9, to: 1 }, 'later than'],
    [{ from: 0, step: 'minute' }, 'at most 20,000 steps'],
    [{ from: 0, step: 'minute', format: 'csv' }, 'at most 1,000,000 rows'],
    [
      {
        from: start,
        step: 'minute',
        format: 'csv',
        thingIds: ['q:long', 'q:oslo'],
        figures,
        properties: steady(0, 1, 20).map(([n]) => `a/${n}`),
      },
      '10,000,000 figures',
    ],
    [{ properties: ['temperature'] }, 'right form'],
  ])('%j is refused', async (query, words) => {
    const answer = await fleet.admin.post('/api/fleet/history', { properties, ...query });
    expect([answer.status, answer.body.message]).toEqual([400, expect.stringContaining(words)]);
  });
});

describe('gaps', () => {
  const gapsOf = async (thingId: string, query = '', series = 'climate/temperature') =>
    (await fleet.admin.get(`/api/fleet/history/${thingId}/${series}?gaps=true${query}`)).body.gaps;
  const note = (thingId: string, incident: Parameters<typeof noteIncident>[2]) =>
    fleet.server.parts.data.transact((transaction) => noteIncident(transaction, thingId, incident));
  const at = (minutes: number) => start + minutes * MINUTE;

  test('each has its cause, ends the holding, and goes when a backlog fills it', async () => {
    const isMissing = (n: number) =>
      (n > 60 && n < 300) || (n > 330 && n < 340) || (n > 400 && n < 420) || n === 450;
    const all = steady(start, MINUTE, 500, (n) => (n >= 360 && n < 363 ? null : 4));
    await add(
      'gap:all',
      all.filter((_, n) => !isMissing(n)),
    );
    await note('gap:all', { cause: 'power-off', from: at(60) + 9000, to: at(300) - 2000 });
    await note('gap:all', { cause: 'lost', from: at(300), to: at(300), readings: 1 });
    await note('gap:all', { cause: 'lost', from: at(340), to: at(340), readings: 9 });
    await note('gap:all', { cause: 'refused', from: at(450), to: at(450), readings: 1 });
    await note('gap:all', { cause: 'power-off', from: at(470) + 1000, to: at(470) + 4000 });
    const expected = [
      { from: at(61), to: at(300), cause: 'power-off', readings: 1 },
      { from: at(331), to: at(340), cause: 'lost', readings: 9 },
      { from: at(360), to: at(363), cause: 'fault', readings: 3 },
      { from: at(401), to: at(420), cause: 'silent' },
      { from: at(450), to: at(451), cause: 'refused', readings: 1 },
      { from: at(470) + 1000, to: at(470) + 4000, cause: 'power-off' },
      { from: at(500), to: at(600) + 1, cause: 'silent' },
    ];
    const range = { from: start, to: at(600), step: 'hour', gaps: true };
    for (const stage of [async () => {}, () => settleAll(fleet.server)]) {
      await stage();
      expect(await gapsOf('gap:all', `&to=${at(600)}`)).toEqual(expected);
      const mean = [4, 4, null, null, null, 4, 4, 4, 4, null, null];
      expect(await seriesOf('gap:all', range)).toMatchObject({ mean, gaps: expected });
    }
    const { text } = await fleet.admin.get(
      `/api/fleet/history/gap:all/climate/temperature?gaps=true&format=csv&from=${at(330)}&to=${at(340)}`,
    );
    const [last, from, to] = [330, 331, 340].map((minutes) => new Date(at(minutes)).toISOString());
    expect(text.trim().split('\r\n').slice(1)).toEqual([
      `${last},4,,,`,
      `${from},,lost,${to},9`,
      `${to},4,,,`,
    ]);

    const ledger = { id: '00', next: 5, end: 19, boots: [], latest: { run: 1, takenAt: at(400) } };
    await fleet.server.parts.data.transact((transaction) => transaction.write(logLedgers, 'gap:all', ledger));
    const hole = `&from=${at(390)}&to=${at(430)}`;
    expect(await gapsOf('gap:all', hole)).toEqual([
      { from: at(401), to: at(420), cause: 'undelivered', readings: 14 },
    ]);
    await log(fleet.server, 'gap:all', all.slice(401, 420));
    expect(await gapsOf('gap:all', hole)).toEqual([]);
  });

  test('outages in a row are each a gap, also once only summaries are left, and a slower pace is none', async () => {
    haveRunAllAlong();
    await fleet.admin.post('/api/fleet/sites', { id: 'flaky', name: 'Flaky' });
    const bursts = [0, 185, 370, 555].flatMap((minute) =>
      steady(at(minute), MINUTE, 6, (n) => (minute > 500 && n === 3 ? null : 1)),
    );
    await add('gap:often', [...bursts, ...steady(at(590), MINUTE, 6), ...steady(at(615), 20 * MINUTE, 12)], {
      siteId: 'flaky',
    });
    const query = { from: start, to: at(835), step: 'day', gaps: true };
    const { gaps } = await seriesOf('gap:often', query);
    expect(
      gaps.slice(0, 5).map(({ from, to, cause }) => [(from - start) / MINUTE, (to - start) / MINUTE, cause]),
    ).toEqual([
      [6, 185, 'silent'],
      [191, 370, 'silent'],
      [376, 555, 'silent'],
      [558, 559, 'fault'],
      [561, 590, 'silent'],
    ]);
    expect(gaps.at(-1).to).toBeLessThanOrEqual(at(655));
    await settleAll(fleet.server);
    await fleet.admin.put('/api/fleet/retention/site/flaky', { days: 7 });
    await expireAll(fleet.server);
    expect((await seriesOf('gap:often', query)).gaps.slice(0, 5)).toEqual(gaps.slice(0, 5));
  });

  test('a switch that rests has none, but for the time that its device was off', async () => {
    await fleet.admin.put('/api/2/things/gap:door', { features: { door: { properties: { open: false } } } });
    await log(
      fleet.server,
      'gap:door',
      [...steady(start, MINUTE, 9, (n) => n % 2 === 0), [at(900), false]],
      'door/open',
    );
    await note('gap:door', { cause: 'power-off', from: at(120), to: at(240) });
    expect(await gapsOf('gap:door', '', 'door/open')).toEqual([
      { from: at(120), to: at(240), cause: 'power-off' },
    ]);
    const query = { properties: ['door/open'], from: at(60), to: at(300) - 1, step: 'hour' };
    expect((await seriesOf('gap:door', query)).mean).toEqual([1, null, null, 1]);
    const chart = `/api/fleet/history/gap:door/door/open?from=${at(60)}&to=${at(1080) - 1}&buckets=9&held=true&gaps=true`;
    expect((await fleet.admin.get(chart)).body.mean).toBe(0.8);
  });

  test('the link notes a restart and a refused reading', async () => {
    const bundle = await register(fleet.server, 'gap:real');
    const first = await online(bundle);
    await first.report({ climate: { temperature: 1 } });
    await first.flush();
    await first.close();
    const second = await online(bundle);
    for (const patch of [{ temperature: 2 }, { temperature: 3, 'a\u0001': 1 }, { temperature: 4 }]) {
      await second.report({ climate: patch });
      await second.flush();
    }
    expect(await gapsOf('gap:real')).toMatchObject([
      { cause: 'power-off' },
      { cause: 'refused', readings: 1 },
    ]);
  });
});

describe('retention', () => {
  const countOf = async (thingId: string) =>
    (await fleet.admin.get(`/api/fleet/history/${thingId}/climate/temperature`)).body.points.length;
  const rowsOf = (table: string, thingId: string) =>
    fleet.server.parts.data.database.query(`SELECT 1 FROM ${table} WHERE thing = ?`, [thingId]);

  test('a site or a type sets it, the longer wins, and summaries outlive the points', async () => {
    haveRunAllAlong();
    await fleet.admin.post('/api/fleet/sites', { id: 'india', name: 'India', timeZone: 'Asia/Kolkata' });
    await fleet.admin.post('/api/fleet/sites', { id: 'goa', name: 'Goa', parentId: 'india' });
    await fleet.admin.post('/api/fleet/types', { id: 'vaccine', name: 'Vaccine fridge' });
    const points = steady(start, 10 * MINUTE, 500, (n) => (n * 37) % 101);
    await add('keep:short', points, { siteId: 'goa' });
    await add('keep:long', points, { siteId: 'goa', typeId: 'vaccine' });
    await add('keep:released', points, { siteId: 'goa' });
    await settleAll(fleet.server);
    await fleet.server.parts.data.database.query(
      "DELETE FROM history_summaries WHERE thing = 'keep:released'",
    );
    const query = {
      from: start - 330 * MINUTE,
      to: start + 4 * DAY,
      step: 'day',
      timeZone: 'Asia/Kolkata',
      origins: true,
    };
    const { thingId: _id, ...before } = await seriesOf('keep:long', query);
    expect(await seriesOf('keep:released', query)).toMatchObject(before);

    expect((await fleet.admin.put('/api/fleet/retention/site/india', { days: 7 })).status).toBe(200);
    await fleet.admin.put('/api/fleet/retention/type/vaccine', { days: 60 });
    await expireAll(fleet.server);
    expect([await countOf('keep:short'), await countOf('keep:long')]).toEqual([0, 500]);
    expect(await rowsOf('history', 'keep:released')).toEqual([]);
    for (const thingId of ['keep:short', 'keep:released'])
      expect(await seriesOf(thingId, query)).toEqual({ ...before, thingId });
    expect(await seriesOf('keep:short', { ...query, timeZone: 'Asia/Kathmandu' })).toMatchObject({
      approximate: true,
    });
    const chart = await fleet.admin.get(
      `/api/fleet/history/keep:short/climate/temperature?from=${start}&buckets=1`,
    );
    expect(chart.body.buckets).toMatchObject([{ min: 0, max: 100, count: 500 }]);

    await log(fleet.server, 'keep:short', [[start + 5 * MINUTE, 900]]);
    await settleAll(fleet.server);
    expect((await seriesOf('keep:short', query)).max).toEqual([900, ...before.max.slice(1)]);

    await fleet.admin.put('/api/fleet/retention/site/goa', { days: 7, summaryDays: 14 });
    await expireAll(fleet.server);
    expect(await rowsOf('history_summaries', 'keep:short')).toEqual([]);
  });

  test('only an admin sets it, and a rule goes with its site', async () => {
    const otto = await fleet.server.addUser('otto', 'operator');
    await fleet.admin.post('/api/fleet/sites', { id: 'brief', name: 'Brief' });
    const path = '/api/fleet/retention/site/brief';
    expect((await otto.put(path, { days: 1 })).status).toBe(403);
    expect((await fleet.admin.put(path, { days: 9, summaryDays: 8 })).status).toBe(400);
    expect((await fleet.admin.put('/api/fleet/retention/type/none', { days: 9 })).status).toBe(404);
    await fleet.admin.put(path, { days: 1 });
    const ids = async () => (await fleet.read('retention')).items.map(({ id }) => id);
    expect(await ids()).toContain('brief');
    await fleet.admin.delete('/api/fleet/sites/brief');
    await fleet.admin.post('/api/fleet/sites', { id: 'brief', name: 'Another' });
    expect(await ids()).not.toContain('brief');
  });
});
