import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { things } from '../../src/core/twins/record.ts';
import { watchRecords } from '../../src/features/alerts/record.ts';
import { logLedgers } from '../../src/link/backlog/record.ts';
import { MINUTE, useFreezers, warm } from './support.ts';

const fleet = useFreezers();
const watchOf = (thingId: string, ruleId: string) => () =>
  fleet.server.parts.data.read((reader) => reader.get(watchRecords, `${thingId}/`)?.byRule[ruleId]);

test('the present value, sent ahead of a backlog, completes no duration that the backlog cuts short', async () => {
  await fleet.register('b:copy');
  const { id } = await fleet.addRule({ thingId: 'b:copy', condition: { ...warm, forSeconds: 600 } });
  const start = Date.now() - 60 * MINUTE;
  await fleet.server.parts.data.transact((transaction) => {
    const reading = { op: 'reading', at: transaction.now, cursor: { boot: '00000000000000dd', next: 0 } };
    transaction.write(things, 'b:copy', { ...reading, takenAt: start, patch: { freezer: { temp: 5 } } });
    transaction.write(things, 'b:copy', {
      ...reading,
      takenAt: Date.now(),
      patch: { freezer: { temp: -18 } },
      isCopy: true,
    });
  });
  await expect.poll(watchOf('b:copy', id)).toHaveProperty('deferredAt');
  await fleet.handIn('b:copy', -18, start + MINUTE);
  await expect.poll(watchOf('b:copy', id)).toBeUndefined();
  expect(await fleet.history('b:copy')()).toEqual([]);
});

test('half a backlog is not judged as the whole', async () => {
  await fleet.register('b:half');
  const { id } = await fleet.addRule({ thingId: 'b:half', condition: { ...warm, forSeconds: 600 } });
  const arrived = (next: number) =>
    fleet.server.parts.data.transact((transaction) =>
      transaction.write(logLedgers, 'b:half', { next, end: 2 }),
    );
  const start = Date.now() - 60 * MINUTE;
  await fleet.measure('b:half', -18);
  await arrived(1);
  await fleet.handIn('b:half', 5, start);
  await expect.poll(watchOf('b:half', id)).toHaveProperty('lateFrom');
  // As long as a device waits before it repeats a message.
  await sleep(3000);
  await fleet.handIn('b:half', -18, start + MINUTE);
  await arrived(2);
  await expect.poll(watchOf('b:half', id)).toBeUndefined();
  expect(await fleet.history('b:half')()).toEqual([]);
});

test('a twin that the backlog has overtaken does not reopen the alert that it closed', async () => {
  await fleet.register('b:stale');
  await fleet.addRule({ thingId: 'b:stale' });
  await fleet.measure('b:stale', 5, Date.now() - 2 * MINUTE);
  await fleet.handIn('b:stale', -18, Date.now() - MINUTE);
  await expect.poll(fleet.history('b:stale')).toMatchObject([{ reason: 'recovered' }]);
  // A new rule has every thing looked at again.
  const { id } = await fleet.addRule({ thingId: 'b:stale' });
  await expect.poll(fleet.history('b:stale')).toMatchObject([{ ruleId: id }, { reason: 'recovered' }]);
});
