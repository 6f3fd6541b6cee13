import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ApiError } from '../../src/base/errors.ts';
import { Budget } from '../../src/base/rql/budget.ts';
import { compileFilter } from '../../src/base/rql/compile.ts';
import { compileLike } from '../../src/base/rql/like.ts';
import { parseFilter } from '../../src/base/rql/parse.ts';
import { parseTime } from '../../src/base/rql/time.ts';
import { setTime } from '../support/time.ts';
import * as model from './model.ts';

const seed = 3;
const run = (text: string, dialect, thing) => compileFilter(parseFilter(text), dialect)(thing);

describe('against the reference model', () => {
  test('a printed filter parses back to itself', () => {
    fc.assert(
      fc.property(model.filter, (filter) => {
        expect(parseFilter(model.print(filter))).toEqual(filter);
      }),
      { seed, numRuns: 1000 },
    );
  });

  test.each(['search', 'condition'] as const)('%s gives the same answers', (dialect) => {
    const answers = { true: 0, false: 0 };
    fc.assert(
      fc.property(model.filter, fc.array(model.twin, { minLength: 5, maxLength: 5 }), (filter, twins) => {
        const predicate = compileFilter(parseFilter(model.print(filter)), dialect);
        return twins.every((twin) => {
          const expected = model.matches(filter, twin, dialect);
          answers[`${expected}`]++;
          return predicate(twin) === expected;
        });
      }),
      { seed, numRuns: 4000 },
    );
    expect(Math.min(answers.true, answers.false)).toBeGreaterThan(3000);
  });

  test('like agrees with a backtracking matcher', () => {
    const text = fc.string({ unit: fc.constantFrom('a', 'b', 'B', '.', '\n', '😀'), maxLength: 6 });
    fc.assert(
      fc.property(text, model.pattern, fc.boolean(), (subject, pattern, ignoreCase) => {
        const matches = compileLike(pattern, ignoreCase);
        return matches(subject, new Budget()) === model.like(subject, pattern, ignoreCase);
      }),
      { seed, numRuns: 10_000 },
    );
  });

  test('a damaged filter compiles or is refused with a 400', () => {
    fc.assert(
      fc.property(model.filter, fc.nat(), fc.string({ maxLength: 2 }), (filter, place, junk) => {
        const text = model.print(filter);
        const at = place % text.length;
        try {
          return Boolean(compileFilter(parseFilter(text.slice(0, at) + junk + text.slice(at + 1)), 'search'));
        } catch (error) {
          return error instanceof ApiError && error.code === 'rql.expression.invalid';
        }
      }),
      { seed, numRuns: 2000 },
    );
  });
});

test.each([
  ['', 'Expected one of eq('],
  ['eq(attributes/a, 1)', 'at character 17'],
  ['eq(attributes/a,lab)', 'a quoted string'],
  ['eq(attributes/a,01)', "Expected ')'"],
  ['eq(attributes/a,1e3)', "Expected ')'"],
  ['eq(attributes/a,"open)', 'but found the end'],
  ['eq(attributes/a,"\\x")', 'an escape'],
  ['eq(attributes/a,9223372036854775808)', '64 bits'],
  ['eq(attributes/a,time:later)', 'A time looks like'],
  ['eq(attributes/a,1)x', 'Expected the end'],
  ['not(exists(thingId),exists(thingId))', "Expected ')'"],
  ['eq(features/lamp,1)', 'not a field'],
  ['eq(topic:action,"merged")', 'not a field'],
  ['like(attributes/a,1)', 'must be a string'],
  [`like(attributes/a,"${'?'.repeat(1025)}")`, 'at most 1024 characters'],
  ['not('.repeat(10_000), 'nest at most 100'],
  [`or(${'exists(thingId),'.repeat(1000)}exists(thingId))`, 'at most 1000 operators'],
  [`in(attributes/a${',1'.repeat(40_000)})`, 'at most 65536 characters'],
])('refusal %# names its cause', (text, cause) => {
  expect(() => run(text, 'search', {})).toThrow(cause);
});

test('a pattern that makes a backtracking matcher hang is answered', () => {
  const thing = { attributes: { text: 'a'.repeat(100_000) } };
  expect(run(`like(attributes/text,"${'*a'.repeat(400)}*b")`, 'search', thing)).toBe(false);
  expect(run(`ilike(attributes/text,"${'*A?'.repeat(300)}*")`, 'condition', thing)).toBe(true);
});

test.each(['search', 'condition'])('%s stops a large filter on a large twin', (dialect) => {
  const thing = { attributes: { list: new Array(50_000).fill(0) } };
  const terms = Array.from({ length: 900 }, (_, index) => `eq(attributes/list,${index + 1})`);
  expect(run(terms[0], dialect, thing)).toBe(false);
  expect(() => run(`or(${terms})`, dialect, thing)).toThrow('too costly');
});

test.each([
  ['now', '2026-03-12T10:20:30.400Z'],
  ['now-90m', '2026-03-12T08:50:30.400Z'],
  ['now+1d[d]', '2026-03-13T00:00:00.000Z'],
  ['now[w]', '2026-03-09T00:00:00.000Z'],
  ['now[mo]', '2026-03-01T00:00:00.000Z'],
  ['now_epoch_millis[y]', String(Date.UTC(2026, 0))],
])('time:%s', (name, expected) => {
  expect(parseTime(name)!(Date.parse('2026-03-12T10:20:30.400Z'))).toBe(expected);
});

test("a stream's filter reads the clock at each event", () => {
  setTime(Date.parse('2026-01-01T00:00:00Z'));
  const isOverdue = compileFilter(parseFilter('lt(attributes/due,time:now)'), 'event');
  const thing = { attributes: { due: '2026-01-02T00:00:00Z' } };
  expect(isOverdue(thing)).toBe(false);
  setTime(Date.parse('2026-01-03T00:00:00Z'));
  expect(isOverdue(thing)).toBe(true);
});
