import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { FairQueue, MAX_WAITING_PER_KEY } from '../../src/link/legacy/fair-queue.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('a flooded key is cut off at its limit, and another key waits for one of its jobs only', () => {
  const ran: string[] = [];
  const queue = new FairQueue<string>((job) => ran.push(job));
  const taken = Array.from({ length: 1000 }, () => queue.add('flooded', 'junk')).filter(Boolean);
  queue.add('honest', 'reading');
  vi.runAllTimers();
  expect(taken).toHaveLength(MAX_WAITING_PER_KEY);
  expect(ran.indexOf('reading')).toBe(1);
  expect(ran).toHaveLength(MAX_WAITING_PER_KEY + 1);
});

test('slow jobs get a fifth of the time', () => {
  let busy = 0;
  const queue = new FairQueue<null>(() => {
    busy += 5;
    vi.advanceTimersByTime(5);
  });
  const start = performance.now();
  for (let count = 0; count < 50; count++) queue.add('flooded', null);
  vi.runAllTimers();
  expect(busy / (performance.now() - start)).toBeCloseTo(0.2, 1);
});
