import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seriesOf, summaryOf } from '../../apps/web/src/features/history/series.ts';
import { conflictsOf, parseTree, patchBetween, textOf } from '../../apps/web/src/features/twin/edits.ts';
import { fileNameOf } from '../../apps/web/src/lib/download.ts';
import { formatDuration, formatNumber } from '../../apps/web/src/lib/format.ts';
import { indentJson } from '../../apps/web/src/lib/json-text.ts';
import { withLabels } from '../../apps/web/src/lib/properties.ts';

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

function historyOf(points: [at: number, value: number | null][], more = {}) {
  const buckets = points.map(([at, value]) => ({
    at,
    min: value,
    mean: value,
    max: value,
    last: value,
    count: 1,
    faults: 0,
  }));
  return { from: 0, to: 1000, step: 10, buckets, ...more };
}

test('a chart breaks at a silence and at a fault, but not for a value that is held', () => {
  const history = historyOf([
    [5, 1],
    [60, 2],
    [120, null],
    [180, 3],
    [900, 4],
    [960, 5],
  ]);
  expect(seriesOf(history, 'measurement', 990)[2]).toEqual([1, 2, null, 3, null, 4, 5]);
  const [times, , values] = seriesOf({ ...history, before: [-50, 7] }, 'setting', 990);
  expect(values).toEqual([7, 1, 2, null, 3, 4, 5, 5]);
  expect([times[0], times.at(-1)]).toEqual([0, 990]);
});

test('a line stays whole when the device changes to a longer interval', () => {
  const times = [0, 10, 20, 30, 40, 50, 60, 70, 270, 470, 670];
  expect(seriesOf(historyOf(times.map((at) => [at, 1])), 'measurement', 1000)[2]).not.toContain(null);
});

test('a summary has the digits that tell its values apart', () => {
  const words = (...values: number[]) =>
    summaryOf(historyOf(values.map((value, at) => [at, value])), 'measurement');
  expect(words(1012.95, 1013.45)).toBe('min 1,012.95 · mean 1,013.2 · max 1,013.45');
  expect(words(50.0011, 50.0015)).toBe('min 50.0011 · mean 50.0013 · max 50.0015');
  expect([0, -0, 0.000_123_4, 3.3014, 21.456].map((value) => formatNumber(value)).join(' ')).toBe(
    '0 0 0.000123 3.301 21.46',
  );
});

test.for([
  [500, '0.5 s'],
  [90_000, '1 min 30 s'],
  [5_400_000, '1 h 30 min'],
  [86_400_000, '24 h'],
  [216_000_000, '2 days 12 h'],
])('%i ms read as %s', ([milliseconds, words]) => expect(formatDuration(milliseconds)).toBe(words));

test('no two things share a file name, even where capitals do not count', () => {
  const ids = [
    'dom:кухня',
    'dom:спальня',
    'a:b-c',
    'a-b:c',
    'a.b:c',
    'a:B-c',
    'a:b c',
    ':-',
    ':+',
    `a:${'x'.repeat(200)}1`,
    `a:${'x'.repeat(200)}2`,
  ];
  const names = ids.map(fileNameOf);
  expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(ids.length);
  for (const name of names) expect(name).toMatch(/^[\p{L}\d_][\p{L}\d_.-]{0,100}$/u);
  expect(fileNameOf('greenhouse:north')).toBe('greenhouse-north');
});

test('properties of one name are told apart by their feature', () => {
  const ids = ['indoor/temperature', 'outdoor/temperature', 'outdoor/windSpeed'].map((id) => id.split('/'));
  const labels = withLabels(ids.map(([feature, property]) => ({ feature, property }))).map(
    ({ label }) => label,
  );
  expect(labels).toEqual(['Indoor · Temperature', 'Outdoor · Temperature', 'Wind speed']);
});
