import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Clock, STEP_SETTLES_MS } from '../../src/base/time/clock.ts';
import { horizonOf, type Run, withRun } from '../../src/base/time/running-time.ts';

const [HOUR, YEAR] = [3_600_000, 365 * 86_400_000];
const START = Date.UTC(2030, 0, 1);

beforeEach(() => void vi.useFakeTimers({ now: START }));
afterEach(() => void vi.useRealTimers());

const step = (ms: number) => vi.setSystemTime(Date.now() + ms);

/** Lets time really pass, with a look at the clock each second as a server takes. */
function pass(clock: Clock, ms: number): void {
  for (let left = ms; left > 0; left -= 1000) {
    clock.now();
    vi.advanceTimersByTime(Math.min(left, 1000));
  }
}

test.each([YEAR, -HOUR])('a short jump by %d ms changes nothing', (ms) => {
  const clock = new Clock();
  step(ms);
  pass(clock, 5000);
  expect(clock.now()).toBe(START + 5000);
  step(-ms);
  pass(clock, 2 * STEP_SETTLES_MS);
  expect(clock.now()).toBe(Date.now());
});

test.each([YEAR, HOUR, -HOUR, -YEAR])(
  'a lasting step by %d ms is followed, and leaves ages and deadlines',
  (ms) => {
    const clock = new Clock();
    const before = clock.now();
    step(ms);
    pass(clock, 90_000);
    const after = clock.now();
    expect(after).toBe(Date.now());
    pass(clock, 10_000);
    expect([clock.since(before), clock.since(after)]).toEqual([100_000, 10_000]);
    expect(clock.until(before + HOUR, before)).toBe(HOUR - 100_000);
  },
);

test.each([YEAR, -YEAR])('a start that was wrong by %d ms is put right as soon as the system is', (ms) => {
  step(ms);
  const clock = new Clock();
  clock.resume(START - 5000);
  const during = clock.now();
  pass(clock, 3000);
  step(-ms);
  pass(clock, 2000);
  expect(clock.now()).toBe(START + 5000);
  expect(clock.since(during)).toBe(5000);
  expect(clock.since(START - 8000)).toBeLessThanOrEqual(13_000);
  expect(clock.since(START - 8000)).toBeGreaterThanOrEqual(8000);
});

test('whatever the clock said, nothing is older than the horizon before it has been kept that long', () => {
  const run = fc.record({
    step: fc.oneof(fc.integer({ min: -3000, max: 3000 }), fc.integer({ min: -YEAR, max: YEAR })),
    length: fc.integer({ min: 0, max: 10 * HOUR }),
  });
  const property = fc.property(
    fc.array(run, { maxLength: 260, size: 'max' }),
    fc.integer({ min: 1, max: 500 * HOUR }),
    (all, age) => {
      let [runs, now, ran]: [Run[], number, number] = [[], START, 0];
      const written = all.flatMap(({ step, length }) => {
        const start = now + step;
        runs = withRun(runs, [start, length]);
        [now, ran] = [start + length, ran + length];
        return [0, length >> 1, length].map((offset) => ({
          time: start + offset,
          at: ran - length + offset,
        }));
      });
      const horizon = horizonOf(runs, age, now);
      expect(written.filter(({ time, at }) => time < horizon && ran - at < age)).toEqual([]);
    },
  );
  fc.assert(property, { seed: 13, numRuns: 60 });
});

test('with a steady clock the horizon is the age', () => {
  const runs = withRun([[START, 5 * HOUR]], [START + 5 * HOUR, HOUR]);
  expect(runs).toHaveLength(1);
  expect([2, 9].map((hours) => horizonOf(runs, hours * HOUR, START + 6 * HOUR))).toEqual([
    START + 4 * HOUR,
    START - 3 * HOUR,
  ]);
});

test("only the clock and the certificates read the system's time", () => {
  const source = join(import.meta.dirname, '../../src');
  const readers = readdirSync(source, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts') && !/^base.(time|tls)/.test(file))
    .filter((file) => /Date\.now\(|new Date\(\)/.test(readFileSync(join(source, file), 'utf8')));
  expect(readers, 'Use base/time/clock.ts, or performance.now() for a timer').toEqual([]);
});

test('a host that boots in 1970 goes on from the last run, until it is told the time', () => {
  vi.setSystemTime(0);
  const clock = new Clock();
  clock.resume(START);
  pass(clock, 2 * STEP_SETTLES_MS);
  expect(clock.now()).toBe(START + 2 * STEP_SETTLES_MS);
  vi.setSystemTime(START + HOUR);
  expect(clock.now()).toBe(START + HOUR);
  expect(clock.since(START)).toBe(2 * STEP_SETTLES_MS);
});
