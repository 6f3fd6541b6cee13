import fc from 'fast-check';
import { expect, test } from 'vitest';
import { admit, settle, withCursor } from '../src/index.ts';
import { merged } from './support/model-server.ts';

function play(entries, start = undefined) {
  let [ledger, twin, applied, lost] = [start, {}, 0, 0];
  for (const entry of entries) {
    const admission = admit(ledger, { boot: 'a', floor: 0, patch: {}, ...entry });
    if (admission === undefined) continue;
    ledger = JSON.parse(JSON.stringify(withCursor(ledger, admission.cursor)));
    twin = merged(twin, admission.current);
    applied++;
    lost += admission.lost;
  }
  return { ledger, twin, applied, lost };
}

test('in any order and with any repeats, the twin ends as it would in order', () => {
  const properties = fc.dictionary(fc.constantFrom('a', 'a/b', 'a~1b', 'ab'), fc.option(fc.nat(9)), {
    minKeys: 1,
  });
  const patches = fc.array(fc.dictionary(fc.constantFrom('f', 'g'), properties), {
    minLength: 1,
    maxLength: 12,
  });
  const deliveries = patches.chain((list) => {
    const twice = [...list, ...list].map((patch, index) => ({ patch, sequence: index % list.length }));
    return fc.tuple(fc.constant(list), fc.shuffledSubarray(twice, { minLength: twice.length }));
  });
  fc.assert(
    fc.property(deliveries, ([list, shuffled]) => {
      expect(play(shuffled)).toEqual({
        ledger: [{ boot: 'a', next: list.length }],
        twin: list.reduce(merged, {}),
        applied: list.length,
        lost: 0,
      });
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a late reading is split into what is current and what is only history', () => {
  const { ledger } = play([{ sequence: 1, patch: { f: { a: 2, deep: { x: 2 } }, g: null } }]);
  const patch = { f: { a: 1, b: 1, deep: 1 }, g: { c: 1 } };
  expect(admit(ledger, { boot: 'a', sequence: 0, floor: 0, patch })).toMatchObject({
    current: { f: { b: 1 } },
    late: { f: { a: 1, deep: 1 }, g: { c: 1 } },
  });
});

test('only what never came counts as lost', () => {
  const { ledger } = play([{ sequence: 0 }, { sequence: 3 }, { sequence: 4 }, { sequence: 7 }]);
  expect(settle(ledger, 'a', 4)).toMatchObject({ lost: 2, cursor: { next: 5, ahead: [[7, 7]] } });
  expect(settle(ledger, 'a', 9)).toEqual({ lost: 5, cursor: { boot: 'a', next: 9 } });
  expect(settle(ledger, 'a', 1).lost).toBe(0);
});

test('it stays small, whatever a device sends', () => {
  const wide = { f: Object.fromEntries(Array.from({ length: 300 }, (_, index) => [index, 1])) };
  const { ledger } = play([{ sequence: 2, patch: wide }, { sequence: 5000 }]);
  expect(ledger).toEqual([{ boot: 'a', next: 0, ahead: [[2, 2]], touched: { '/': 2 } }]);
  expect(play([{ sequence: 1, patch: { f: { 7: 0 } } }], ledger).twin).toEqual({});
  const boots = play([...'abcdef'].map((boot) => ({ boot, sequence: 0 }))).ledger;
  expect(boots.map(({ boot }) => boot)).toEqual([...'fedc']);
});

test('__proto__ is a property like any other', () => {
  const patch = JSON.parse('{"f":{"__proto__":{"x":1}}}');
  const { current } = admit(undefined, { boot: 'a', sequence: 1, floor: 0, patch });
  expect(JSON.stringify(current)).toBe(JSON.stringify(patch));
});
