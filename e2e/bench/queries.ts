import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SeriesTable } from '../../apps/twin-server/src/core/history/schemas.ts';
import { things } from '../../apps/twin-server/src/core/twins/record.ts';
import { appendHarvests } from '../../apps/twin-server/src/features/history/append.ts';
import { Harvest } from '../../apps/twin-server/src/features/history/harvest.ts';
import { openStores } from '../../apps/twin-server/src/main/stores.ts';
import { temporaryFolder } from '../support/processes.ts';
import { type ServerProcess, startServerProcess, twinseal } from '../support/server.ts';
import { type Benchmark, check, note, percentile } from './figures.ts';
import { medianMilliseconds, milliseconds } from './meter.ts';
import { climate } from './swarm.ts';

const SERIES = 50;
const MINUTE_MS = 60_000;
const DAY_MS = 1440 * MINUTE_MS;
const DAYS = 365;
const REPORT_DAYS = 31;
/** The latest readings are still in the trail, as they are on a running server. */
const UNSETTLED = 30;
const COPIED = { history: 'part, first_at, last_at, points', history_summaries: 'week, last_at' };

/** Settles a year of readings a minute for the first thing, and gives the others a copy. */
async function fill(
  { dataDir }: ServerProcess,
  [first = '', ...others]: string[],
  to: number,
): Promise<void> {
  const storage = await openStores({ dataDir, databaseUrl: undefined, acceptDataLoss: false }, console);
  const { data } = storage;
  const reading = (minutesAgo: number) => {
    const takenAt = to - minutesAgo * MINUTE_MS - Math.floor(Math.random() * 200);
    const patch = climate(minutesAgo);
    return { op: 'reading', at: takenAt, takenAt, cursor: { boot: '00', next: 1 }, patch } as const;
  };
  for (let day = DAYS; day > 0; day--) {
    const harvest = new Harvest({ only: 'climate/temperature' });
    harvest.add(Array.from({ length: 1440 }, (_, minute) => reading(day * 1440 - minute + UNSETTLED)));
    await data.database.write(
      await appendHarvests(data.database, new Map([[first, harvest]]), { maxSeries: 9 }),
    );
  }
  for (const [table, columns] of Object.entries(COPIED)) {
    const sql = `INSERT INTO ${table} SELECT ?, series, ${columns}, body FROM ${table} WHERE thing = ?`;
    await data.database.write(others.map((thingId) => ({ sql, params: [thingId, first] })));
  }
  await data.transact((transaction) => {
    for (const thingId of [first, ...others])
      for (let ago = UNSETTLED; ago > 0; ago--) transaction.write(things, thingId, reading(ago));
  });
  await storage.close();
}

/** Downloads a report, and meanwhile times small requests. */
async function report(
  server: ServerProcess,
  to: number,
): Promise<{ file: string; ms: number; waits: number[] }> {
  const file = join(temporaryFolder(), 'report.zip');
  const url = `${server.url}/api/fleet/sites/bench/report?from=${to - REPORT_DAYS * DAY_MS}&to=${to}`;
  const waits: number[] = [];
  let ms: number | undefined;
  const download = milliseconds(async () => {
    const response = await fetch(url, { headers: server.admin.headers });
    writeFileSync(file, Buffer.from(await response.arrayBuffer()));
  }).then((taken) => {
    ms = taken;
  });
  while (ms === undefined) {
    waits.push(await milliseconds(() => server.admin.get('/api/2/things/bench:fridge-0')));
    await Promise.race([download, sleep(20)]);
  }
  return { file, ms, waits };
}

export const queries: Benchmark = async (scale) => {
  const thingIds = Array.from({ length: Math.ceil(SERIES * scale) }, (_, index) => `bench:fridge-${index}`);
  const server = await startServerProcess({ TWINSEAL_HISTORY_DAYS: '400' });
  await server.admin.post('/api/fleet/sites', { id: 'bench', name: 'Bench', timeZone: 'Europe/Oslo' });
  for (const thingId of thingIds) await server.register(thingId, { siteId: 'bench' });
  await server.stop();
  note(`writing a year of readings for ${thingIds.length} devices`);
  const to = Date.now();
  await fill(server, thingIds, to);
  await server.start();

  const query = {
    site: 'bench',
    properties: ['climate/temperature'],
    figures: ['min', 'mean', 'max'],
    limit: 1000,
  };
  const chart = await medianMilliseconds(9, async () => {
    const { text } = await server.admin.post('/api/fleet/history', {
      ...query,
      from: to - DAYS * DAY_MS,
      to,
      step: 'day',
    });
    const { series }: SeriesTable = JSON.parse(text);
    const days = series.flatMap(({ mean = [] }) => mean.filter((value) => value !== null)).length;
    check(days >= DAYS * thingIds.length, `the chart has only ${days} daily means`);
  });
  const { file, ms, waits } = await report(server, to);
  await server.stop();
  const verifying = await milliseconds(async () =>
    check((await twinseal(['report', 'verify', file]).exited) === 0, 'the report does not verify'),
  );
  const readings = (thingIds.length * REPORT_DAYS * 1440).toLocaleString('en');
  return {
    chart: {
      name: `A year's chart of ${thingIds.length} series, by the day`,
      value: chart,
      unit: 'ms',
      atMost: 300,
    },
    report: { name: `A report of ${readings} readings`, value: ms / 1000, unit: 's' },
    meanwhile: { name: '99% of GETs meanwhile', value: percentile(waits, 0.99), unit: 'ms' },
    verify: { name: 'Verifying it', value: verifying / 1000, unit: 's' },
  };
};
