import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import type { ServerProcess } from '../support/server.ts';

export interface Count {
  readonly thingId: string;
  readonly count: number;
}

/** Writes 1, 2, 3 and so on to each thing, until it is stopped. It gives the last count that was confirmed. */
export function countUp(server: () => ServerProcess, thingIds: string[]) {
  const last = Object.fromEntries(thingIds.map((thingId) => [thingId, 0]));
  let isStopped = false;
  const writers = thingIds.map(async (thingId) => {
    for (let count = 1; !isStopped; await sleep(15)) {
      const answer = await server()
        .admin.put(`/api/2/things/${thingId}`, { features: { meter: { properties: { count } } } })
        .catch(() => undefined);
      if (answer && answer.status < 300) last[thingId] = count++;
    }
  });
  const least = (): number => Math.min(...Object.values(last));
  return {
    /** Resolves when every thing has come this much further. */
    async advance(steps: number): Promise<void> {
      const goal = least() + steps;
      await expect.poll(least, { timeout: 60_000 }).toBeGreaterThanOrEqual(goal);
    },
    async stop(): Promise<Record<string, number>> {
      isStopped = true;
      await Promise.all(writers);
      return last;
    },
  };
}

export function countIn(plainJson: string): Count {
  const { thingId, values } = JSON.parse(plainJson);
  return { thingId, count: values.meter.count };
}

/** Every count arrives, the last one last. After a failure a thing may start again further back, but it never skips. */
export async function expectAllInOrder(received: () => Count[], last: Record<string, number>): Promise<void> {
  const countsOf = (id: string): number[] =>
    received().flatMap(({ thingId, count }) => (thingId === id ? count : []));
  for (const [thingId, final] of Object.entries(last)) {
    await expect.poll(() => countsOf(thingId).at(-1), { timeout: 60_000 }).toBeGreaterThanOrEqual(final);
    let highest = 0;
    for (const count of countsOf(thingId)) {
      expect(count, `${thingId} after ${highest}`).toBeLessThanOrEqual(highest + 1);
      highest = Math.max(highest, count);
    }
  }
}
