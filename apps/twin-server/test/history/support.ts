import { things } from '../../src/core/twins/record.ts';
import { HistoryUpkeep } from '../../src/features/history/upkeep.ts';
import type { TestServer } from '../support/server.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export type Point = [time: number, value: number | boolean | string | null];

/** Points from `from` on, `step` apart. */
export function steady(
  from: number,
  step: number,
  count: number,
  value = (n: number): Point[1] => n,
): Point[] {
  return Array.from({ length: count }, (_, n) => [from + n * step, value(n)]);
}

/** Commits points as if they came from a device's log. */
export function log(server: TestServer, thingId: string, points: Point[], series = 'climate/temperature') {
  const [feature = '', property = ''] = series.split('/');
  return server.parts.data.transact((transaction) => {
    for (const [takenAt, value] of points) {
      const late = { [feature]: { [property]: value } };
      transaction.write(things, thingId, { op: 'logged', at: transaction.now, takenAt, late });
    }
  });
}

export async function settleAll({ parts }: TestServer) {
  await parts.data.checkpoint();
  for await (const _page of new HistoryUpkeep(parts).settleRound());
}

export async function expireAll({ parts }: TestServer) {
  for await (const _page of new HistoryUpkeep(parts).expireRound());
}
