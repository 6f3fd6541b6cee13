import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergePatch, minimisePatch, sameJson } from '../../src/base/json/merge.ts';
import { compilePurges, expandPurges } from '../../src/base/json/purge.ts';

// The model works on Maps, in which no key is special, and changes them in place.
const isObject = (value) => value !== null && typeof value === 'object' && !Array.isArray(value);
const toMaps = (value) =>
  isObject(value) ? new Map(Object.entries(value).map(([key, child]) => [key, toMaps(child)])) : value;

/** RFC 7396, section 2, after removing the keys that a pattern matches. */
function modelMerge(target, patch) {
  if (!(patch instanceof Map)) return patch;
  const result = target instanceof Map ? target : new Map();
  for (const [key, value] of patch) {
    const pattern = value === null && /^\{\{ ~(.*)~ \}\}$/.exec(key)?.[1];
    if (pattern)
      for (const name of result.keys()) if (new RegExp(`^(?:${pattern})$`).test(name)) result.delete(name);
  }
  for (const [key, value] of patch) {
    if (value === null) result.delete(key);
    else result.set(key, modelMerge(result.get(key), value));
  }
  return result;
}

const names = fc.constantFrom('a', 'ab', 'b', '0', '__proto__', 'constructor');
const patterns = fc.constantFrom('{{ ~a.*~ }}', '{{ ~b|0~ }}', '{{ ~__.*~ }}');
const leaves = fc.constantFrom(null, null, 0, 1, 'x', true, 2n ** 62n, [], [null, { a: null }]);

function values(purging: boolean, depth = 3) {
  if (depth === 0) return leaves;
  const plain = fc.tuple(names, values(purging, depth - 1));
  const entry = purging ? fc.oneof(plain, plain, fc.tuple(patterns, fc.constant(null))) : plain;
  return fc.oneof(leaves, {
    weight: 4,
    arbitrary: fc.array(entry, { maxLength: 4 }).map(Object.fromEntries),
  });
}

const options = { seed: 7396, numRuns: 2000 };

test('a merge patch does what the model does, and changes neither of its inputs', () => {
  fc.assert(
    fc.property(values(false), values(false), (target, patch) => {
      const inputs = [toMaps(target), toMaps(patch)];
      expect(toMaps(mergePatch(target, patch))).toEqual(modelMerge(toMaps(target), toMaps(patch)));
      expect([toMaps(target), toMaps(patch)]).toEqual(inputs);
    }),
    options,
  );
});

test('a patch with patterns expands to a plain patch with the same effect', async () => {
  await fc.assert(
    fc.asyncProperty(values(false), values(true), async (target, patch) => {
      const plain = expandPurges(target, patch, await compilePurges(patch));
      expect(toMaps(mergePatch(target, plain))).toEqual(modelMerge(toMaps(target), toMaps(patch)));
    }),
    { ...options, numRuns: 1000 },
  );
});

test('a minimised patch has the same effect, and is absent exactly when there is none', () => {
  fc.assert(
    fc.property(values(false), values(false), (inner, change) => {
      const [target, patch] = [{ inner }, { inner: change }];
      const minimal = minimisePatch(target, patch);
      const merged = mergePatch(target, patch);
      expect(minimal === undefined).toBe(sameJson(merged, target));
      expect(toMaps(mergePatch(target, minimal ?? {}))).toEqual(toMaps(merged));
    }),
    options,
  );
});
