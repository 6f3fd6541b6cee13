import { expect, onTestFinished, test, vi } from 'vitest';
import { things } from '../../src/core/twins/record.ts';
import { Sweep } from '../../src/features/history/sweep.ts';
import { HistoryUpkeep } from '../../src/features/history/upkeep.ts';
import { partitionOfKey } from '../../src/storage/contract/partitions.ts';
import { useFleet } from '../fleet/support.ts';
import { openEvents } from '../streams/readers.ts';

const fleet = useFleet();
const parts = () => fleet.server.parts;

async function finish(round: AsyncIterable<void>) {
  for await (const _page of round);
}

async function rows(table: string, column: string, prefix: string): Promise<number> {
  return (await parts().data.database.query(`SELECT 1 FROM ${table} WHERE ${column} LIKE '${prefix}%'`))
    .length;
}

function upkeepWith({ horizon = 0, partitions = parts().cluster.partitions } = {}) {
  const retention = { horizon: () => horizon, removed: vi.fn() };
  return Object.assign(
    new HistoryUpkeep({ ...parts(), cluster: { partitions, leads: true }, retention }),
    retention,
  );
}

const revision = async (id: string, number: number) =>
  (await fleet.admin.get(`/api/2/things/${id}/features?at-historical-revision=${number}`)).body;

test('a round settles every thing of its partitions, and later leaves nothing of an old or deleted one', async () => {
  const ids = Array.from({ length: 300 }, (_, index) => `swept:${index}`);
  await fleet.admin.post('/api/fleet/devices/batch', { devices: ids.map((thingId) => ({ thingId })) });
  await Promise.all(ids.map((id) => fleet.report(id, { climate: { temperature: 1 } })));
  await parts().data.checkpoint();

  const half = new Set(Array(128).keys());
  await finish(upkeepWith({ partitions: half }).settleRound());
  expect(await rows('history', 'thing', 'swept:')).toBe(
    ids.filter((id) => half.has(partitionOfKey(id))).length,
  );
  await Promise.all([finish(upkeepWith().settleRound()), finish(upkeepWith().settleRound())]);
  await finish(upkeepWith().settleRound());
  expect(await rows('history', 'points = 1 AND thing', 'swept:')).toBe(300);

  await fleet.admin.delete('/api/2/things/swept:0');
  await parts().data.checkpoint();
  const later = upkeepWith({ horizon: Date.now() + 1000 });
  await finish(later.settleRound());
  expect(await rows('history', 'thing', 'swept:')).toBe(299);
  await finish(later.expireRound());
  for (const [table, column] of [
    ['history', 'thing'],
    ['history_marks', 'thing'],
    ['trails', 'key'],
  ])
    expect(await rows(table, column, 'swept:'), table).toBe(0);
  expect(later.removed).toHaveBeenCalledWith('history points', 299, expect.any(Number));
});

test('a steady thing is settled by the dozen checkpoints, into one row that still has every revision', async () => {
  const upkeep = upkeepWith();
  await finish(upkeep.settleRound());
  await fleet.register('steady:1');
  const trailRows = () => rows('trails', "collection = 'things' AND key", 'steady:');
  let reader;
  for (let count = 1; count <= 12; count++) {
    await fleet.report('steady:1', { meter: { count } });
    await parts().data.checkpoint();
    if (count === 12) {
      reader = [false, true].map((newestFirst) => parts().data.trail(things, 'steady:1', { newestFirst }));
      for (const each of reader) await each.next();
    }
    await finish(upkeep.settleRound());
    expect(await trailRows()).toBe(count < 12 ? count : 1);
  }
  for (let count = 1; count <= 12; count++)
    expect(await revision('steady:1', count + 1)).toEqual({ meter: { properties: { count } } });

  // Readers that began before the rows were bundled go on where they were.
  const rest = [[], []];
  for (const side of [0, 1]) for await (const { after } of reader[side]) rest[side].push(after.revision);
  const revisions = Array.from({ length: 13 }, (_, index) => index + 1);
  expect(rest).toEqual([revisions.slice(1), revisions.toReversed().slice(1)]);
});

test('a past revision, and a stream of the last few, replay only the changes near them', async () => {
  await fleet.register('long:1');
  for (let count = 0; count < 3000; count += 500) {
    await Promise.all(
      Array.from({ length: 500 }, (_, n) => fleet.report('long:1', { meter: { count: count + n } })),
    );
    if (count < 2000) await parts().data.checkpoint();
    if (count === 500) await finish(upkeepWith().settleRound());
  }
  // On PostgreSQL a segment ends with a commit, so it may hold a whole burst more.
  const segment = 128 + (process.env.TEST_STORE === 'postgres' ? 500 : 0);
  const applied = vi.spyOn(things, 'apply');
  onTestFinished(() => applied.mockRestore());
  for (const number of [2, 128, 129, 501, 502, 1002, 1700, 2001, 2002, 2600, 3000]) {
    applied.mockClear();
    expect(await revision('long:1', number)).toEqual({ meter: { properties: { count: number - 2 } } });
    expect(applied.mock.calls.length).toBeLessThanOrEqual(segment + 1);
  }
  applied.mockClear();
  const url = `${fleet.server.url}/api/2/things/long:1?from-historical-revision=-10&fields=_revision`;
  const events = await (await openEvents(url, fleet.admin.headers)).rest();
  expect(events.map(({ data }) => data._revision)).toEqual(Array.from({ length: 11 }, (_, n) => 2991 + n));
  expect(applied.mock.calls.length).toBeLessThanOrEqual(segment + 11);
});

test('a sweep keeps to its budget, rests by how long it worked, and starts afresh after a failure', async () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const pages: number[] = [];
  async function* round() {
    for (const page of [1, 2, 3]) {
      now += 100;
      if (pages.push(page) === 4) throw new Error('No database');
      yield;
    }
  }
  const sweep = new Sweep(round, { firstAfterMs: 50, leastRestMs: 1000, longestPeriodMs: 60_000 });
  const stepAt = async (time: number) => {
    now = time;
    await sweep.step(150);
    return pages.join('');
  };
  expect([await stepAt(0), await stepAt(50), await stepAt(1000), await stepAt(7000)]).toEqual([
    '',
    '12',
    '123',
    '123',
  ]);
  await expect(stepAt(7100)).rejects.toThrow('No database');
  expect(await stepAt(10_000)).toBe('123112');
});
