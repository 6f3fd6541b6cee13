import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergePatch, overlay } from '../../src/base/json/merge.ts';
import { stringifyJson } from '../../src/base/json/text.ts';

const wide = (count: number) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`k${at}`, at]));
const names = fc.oneof(
  fc.nat(170).map((at) => `k${at}`),
  fc.constantFrom('__proto__', 'constructor', 'toJSON'),
);
const patches = fc.array(fc.tuple(names, fc.constantFrom(null, null, 0, '', false, [1])), { maxLength: 4 });

test('a wide object reads like a plain one after any changes, and earlier versions stay', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(patches, fc.boolean()), { maxLength: 30, size: 'max' }), (steps) => {
      let object = wide(150);
      const model = new Map(Object.entries(object));
      const versions = steps.map(([entries, keepsNulls]) => {
        const patch = Object.fromEntries(entries);
        object = (keepsNulls ? overlay : mergePatch)(object, patch);
        for (const [key, value] of Object.entries(patch)) {
          if (value === null && !keepsNulls) model.delete(key);
          else model.set(key, value);
          expect(Object.hasOwn(object, key)).toBe(model.has(key));
        }
        return [object, new Map(model)] as const;
      });
      for (const [version, expected] of versions) {
        expect(new Map(Object.entries(version))).toEqual(expected);
        expect(new Map(Object.entries(JSON.parse(stringifyJson(version))))).toEqual(expected);
      }
    }),
    { seed: 4, numRuns: 15 },
  );
});

test('a change to one value of a wide object reads none of the others', () => {
  let reads = 0;
  let object = Object.defineProperty(wide(10_000), 'watched', { enumerable: true, get: () => ++reads });
  for (let value = 0; value < 1000; value++) object = mergePatch(object, { k1: value });
  expect([object.k1, object.k2, reads]).toEqual([999, 2, 0]);
});
