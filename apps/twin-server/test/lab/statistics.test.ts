import { expect, test } from 'vitest';
import { summarise, welch } from '../../src/tools/lab/model/statistics.ts';
import cases from './fixtures/scipy.json' with { type: 'json' };

test.each(cases)("agree with SciPy's to eight digits, case %#", ({ a, b, ...expected }) => {
  const { mean, standardError, interval95: [low, high] = [] } = summarise(a);
  const found = { mean, standardError, low, high, ...welch(summarise(a), summarise(b)) };
  for (const [name, value] of Object.entries({ ...expected.summary, ...expected.welch })) {
    expect(found[name] / value, name).toBeCloseTo(1, 8);
  }
});

test('an exact count has no interval and no test', () => {
  expect(summarise([4146])).toEqual({ mean: 4146 });
  expect(welch(summarise([4146]), summarise([1, 2]))).toBeUndefined();
  expect(welch(summarise([5, 5]), summarise([7, 7]))).toBeUndefined();
});
