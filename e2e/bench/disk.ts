import { randomBytes } from 'node:crypto';
import { clock } from '../../apps/twin-server/src/base/time/clock.ts';
import { things } from '../../apps/twin-server/src/core/twins/record.ts';
import { settle } from '../../apps/twin-server/src/features/history/settle.ts';
import { openFolderStorage } from '../../apps/twin-server/src/storage/open.ts';
import { temporaryFolder } from '../support/processes.ts';
import { type Benchmark, note } from './figures.ts';
import { climate } from './swarm.ts';

const DEVICES = 1000;
const MINUTES = 360;
const MINUTE_MS = 60_000;
/** As a server does by itself at this rate. */
const CHECKPOINT_MINUTES = 5;
const SETTLE_MINUTES = 60;
/** Devices report at their own moments of a minute, and this many share one. */
const AT_ONCE = 100;

/** The growth of the database file while devices report once a minute, on a clock that runs fast. */
export const disk: Benchmark = async (scale) => {
  const minutes = Math.ceil((MINUTES * scale) / SETTLE_MINUTES) * SETTLE_MINUTES;
  const storage = await openFolderStorage(temporaryFolder(), [things], console);
  const { data } = storage;
  const size = async (): Promise<number> => {
    const [row] = await data.database.query<{ bytes: number }>(
      'SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size',
    );
    return row?.bytes ?? Number.NaN;
  };
  const groups = Array.from({ length: DEVICES / AT_ONCE }, (_, group) =>
    Array.from({ length: AT_ONCE }, (_, index) => ({
      thingId: `bench:sensor-${group * AT_ONCE + index}`,
      boot: randomBytes(8).toString('hex'),
    })),
  );
  await data.transact((transaction) => {
    for (const [index, { thingId }] of groups.flat().entries()) {
      const thing = {
        thingId,
        policyId: thingId,
        attributes: { site: `site-${index % 20}`, floor: index % 7 },
      };
      transaction.write(things, thingId, {
        op: 'create',
        at: transaction.now,
        thing,
        cause: { subject: 'local:admin' },
      });
    }
  });

  note(`storing ${minutes} minutes of readings`);
  const [start, { now }] = [Date.now(), clock];
  const sizes: number[] = [];
  for (let minute = 1; minute <= minutes; minute++) {
    for (const [index, group] of groups.entries()) {
      const at = start + Math.floor((minute + index / groups.length) * MINUTE_MS + Math.random() * 500);
      clock.now = () => at;
      await data.transact((transaction) => {
        for (const { thingId, boot } of group) {
          const [takenAt, cursor] = [at - Math.floor(Math.random() * 200), { boot, next: minute }];
          transaction.write(things, thingId, { op: 'reading', at, takenAt, cursor, patch: climate(minute) });
        }
      });
    }
    if (minute % CHECKPOINT_MINUTES === 0) await data.checkpoint();
    for (const group of minute % SETTLE_MINUTES === 0 ? groups : [])
      await settle(
        data.database,
        group.map(({ thingId }) => thingId),
        { maxSeries: 2 },
      );
    sizes[minute] = await size();
  }
  clock.now = now;
  await storage.close();

  const each = (from: number, to: number): number =>
    ((sizes[to] ?? 0) - (sizes[from] ?? 0)) / (to - from) / DEVICES;
  const unit = 'bytes a reading';
  return {
    unsettled: { name: 'Growth before the first settling', value: each(10, SETTLE_MINUTES - 5), unit },
    bytesPerReading: {
      name: 'The whole file, with every revision',
      value: (sizes[minutes] ?? 0) / minutes / DEVICES,
      unit,
      atMost: 80,
    },
    steady: { name: 'Growth after the first hour', value: each(SETTLE_MINUTES, minutes), unit },
  };
};
