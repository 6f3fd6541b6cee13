import { statSync } from 'node:fs';
import { join } from 'node:path';
import { things } from '../../apps/twin-server/src/core/twins/record.ts';
import { pruneTrails } from '../../apps/twin-server/src/features/history/retention.ts';
import { settle } from '../../apps/twin-server/src/features/history/settle.ts';
import { openFolderStorage } from '../../apps/twin-server/src/storage/open.ts';
import { startServerProcess } from '../support/server.ts';
import { type Benchmark, check, note } from './figures.ts';
import { medianMilliseconds } from './meter.ts';
import { climate } from './swarm.ts';

const THING_ID = 'bench:recorder';
const READINGS = 1_000_000;
const PROPERTIES = 2;
const SPAN_MS = 60 * 24 * 3_600_000;
const BATCH = 2000;
const SETTLING = { maxSeries: PROPERTIES };

/** Writes two months of readings straight to the store, and lets them settle as they would in that time. */
async function fill(dataDir: string, count: number, from: number): Promise<void> {
  const storage = await openFolderStorage(dataDir, [things], console);
  const { data } = storage;
  for (let start = 0; start < count; start += BATCH) {
    await data.transact((transaction) => {
      for (let step = start; step < Math.min(count, start + BATCH); step++) {
        const takenAt = from + Math.floor((step * SPAN_MS) / count + Math.random() * 200);
        const cursor = { boot: '0011223344556677', next: step + 1 };
        transaction.write(things, THING_ID, {
          op: 'reading',
          at: transaction.now,
          takenAt,
          cursor,
          patch: climate(step),
        });
      }
    });
    await data.maintain();
    await settle(data.database, [THING_ID], SETTLING);
  }
  await data.checkpoint();
  await settle(data.database, [THING_ID], SETTLING);
  await pruneTrails(data.database, things.name, [THING_ID], Date.now() + 1);
  // A running server reuses the freed pages instead.
  await data.database.query('VACUUM');
  await storage.close();
}

export const history: Benchmark = async (scale) => {
  const count = Math.round(READINGS * scale);
  const from = Date.now() - SPAN_MS - 1000;
  const server = await startServerProcess();
  await server.admin.put(`/api/2/things/${THING_ID}`, {});
  await server.stop();
  note(`writing ${count.toLocaleString('en')} readings`);
  await fill(server.dataDir, count, from);
  const { size } = statSync(join(server.dataDir, 'data.sqlite'));

  await server.start();
  const chart = await medianMilliseconds(5, async () => {
    const { text } = await server.admin.get(
      `/api/fleet/history/${THING_ID}/climate/temperature?from=${from}&buckets=1000`,
    );
    const drawn = JSON.parse(text).buckets.reduce(
      (sum: number, bucket: { count: number }) => sum + bucket.count,
      0,
    );
    check(drawn === count, `the chart covers ${drawn} of ${count} points`);
  });
  await server.stop();
  return {
    points: { name: 'Points stored', value: count * PROPERTIES, unit: '' },
    bytesPerPoint: {
      name: 'Database file, once settled',
      value: size / count / PROPERTIES,
      unit: 'bytes a point',
      atMost: 10,
    },
    chart: {
      name: `A chart over ${count.toLocaleString('en')} points`,
      value: chart,
      unit: 'ms',
      atMost: 200 * scale,
    },
  };
};
