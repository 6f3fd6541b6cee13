import { expect, test } from 'vitest';
import { watchRecords } from '../../src/features/alerts/record.ts';
import { prune } from '../../src/features/alerts/upkeep.ts';
import { MINUTE, useFreezers } from './support.ts';

const DAY = 1440 * MINUTE;
const fleet = useFreezers({ alertDays: 2, maxAlertsPerRule: 1 });

test('resolved alerts go when they are too old or too many, and a watch goes with its last', async () => {
  await Promise.all([fleet.register('u:old'), fleet.register('u:busy')]);
  await fleet.addRule({});
  await fleet.measure('u:old', 4, Date.now() - 4 * DAY);
  await fleet.measure('u:old', -18, Date.now() - 3 * DAY);
  await expect.poll(fleet.history('u:old')).toMatchObject([{ state: 'resolved' }]);
  for (let turn = 1; turn <= 55; turn++) {
    await fleet.measure('u:busy', turn, Date.now() - (60 - turn) * MINUTE);
    await fleet.measure('u:busy', -18, Date.now() - (60 - turn) * MINUTE);
  }
  await expect.poll(async () => (await fleet.read('alerts?history=true&state=resolved')).total).toBe(56);

  const { parts } = fleet.server;
  await prune(parts);
  const kept = await fleet.history('u:busy')();
  expect([kept.length, kept[0].value, kept.at(-1).value]).toEqual([50, 55, 6]);
  expect(await fleet.history('u:old')()).toEqual([]);
  expect(await parts.data.read((reader) => reader.get(watchRecords, 'u:old/'))).toBeUndefined();
});
