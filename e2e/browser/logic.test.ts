import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seriesOf } from '../../apps/web/src/features/history/series.ts';
import { conflictsOf, parseTree, patchBetween, textOf } from '../../apps/web/src/features/twin/edits.ts';
import { indentJson } from '../../apps/web/src/lib/json-text.ts';

test('indenting and the twin editor leave any JSON as it was', () => {
  fc.assert(
    fc.property(fc.json(), (text) => {
      const value = JSON.parse(text);
      expect(indentJson(text)).toBe(JSON.stringify(value, null, 2));
      expect(JSON.parse(textOf(parseTree(indentJson(text))))).toEqual(value);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a patch holds only what changed, and `__proto__` is an ordinary key', () => {
  const patch = patchBetween(
    parseTree('{"a":{"b":1,"c":2},"d":[1]}'),
    parseTree('{"a":{"b":1,"__proto__":3},"d":[1]}'),
  );
  expect(textOf(patch!)).toBe('{"a":{"c":null,"__proto__":3}}');
});

test.for([
  ['{"a":{"x":2},"b":1}', '{"a":{"x":1},"b":2}', []],
  ['{"a":{"x":2},"b":1}', '{"a":{"x":2},"b":1}', []],
  ['{"a":{"x":2},"b":1}', '{"a":{"x":3},"b":1}', ['/a/x']],
  ['{"b":1}', '{"a":{"x":3},"b":1}', ['/a']],
  ['{"a":{"x":2},"b":1}', '{"b":1}', ['/a']],
  ['{"a":{"x":1},"b":1,"c":1}', '{"a":{"x":1},"b":1,"c":2}', ['/c']],
])('yours %s against theirs %s conflicts at %j', ([yours, theirs, paths]) => {
  const conflicts = conflictsOf(parseTree('{"a":{"x":1},"b":1}'), parseTree(yours), parseTree(theirs));
  expect(conflicts.map(({ path }) => path)).toEqual(paths);
});

test('a chart breaks at a silence and at a fault, but not for a value that is held', () => {
  const points = [
    [0, 1],
    [60, 2],
    [120, null],
    [180, 3],
    [900, 4],
    [960, 5],
  ];
  const buckets = points.map(([at, value]) => ({
    at,
    min: value,
    mean: value,
    max: value,
    count: 1,
    faults: 0,
  }));
  const history = { from: 0, to: 1000, step: 10, buckets };
  expect(seriesOf(history, false)[2]).toEqual([1, 2, null, 3, null, 4, 5]);
  expect(seriesOf(history, true)[2]).toEqual([1, 2, null, 3, 4, 5]);
});
