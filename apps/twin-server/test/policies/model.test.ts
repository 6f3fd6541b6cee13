import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergePatch } from '../../src/base/json/merge.ts';
import { getAt } from '../../src/base/json/pointer.ts';
import { enforcerOf } from '../../src/core/policies/enforcer.ts';

const KEYS = ['a', 'b', '__proto__'];
const [PAST, FUTURE] = ['2001-01-01T00:00:00Z', '2999-01-01T00:00:00Z'];
const THING = 'com.acme.west:pump';
const actor = { subject: 'local:bob', subjects: ['local:bob', 'role:operator'] };

const pathsUpTo = (depth) =>
  depth === 0 ? [[]] : [[], ...KEYS.flatMap((key) => pathsUpTo(depth - 1).map((rest) => [key, ...rest]))];
const PATHS = pathsUpTo(3);
const startsWith = (path, prefix) => prefix.every((key, index) => key === path[index]);

const permissions = fc.subarray(['READ', 'WRITE']);
const resource = fc.tuple(
  fc.tuple(
    fc.constantFrom('thing', 'thing', 'message'),
    fc.array(fc.constantFrom(...KEYS), { maxLength: 3 }),
  ),
  fc.record({ grant: permissions, revoke: fc.oneof(fc.constant([]), permissions) }),
);
const entry = fc.record(
  {
    subjects: fc.dictionary(
      fc.constantFrom('local:bob', 'role:operator', 'local:carol'),
      fc.constantFrom(
        { type: 't' },
        { type: 't' },
        { type: 't', expiry: PAST },
        { type: 't', expiry: FUTURE },
      ),
      { minKeys: 1 },
    ),
    resources: fc
      .array(resource, { minLength: 1, maxLength: 5 })
      .map((list) =>
        Object.fromEntries(list.map(([[type, path], effects]) => [`${type}:/${path.join('/')}`, effects])),
      ),
    importable: fc.constantFrom('implicit', 'explicit', 'never'),
    namespaces: fc.constantFrom([], [], ['com.acme.*'], ['com.acme'], ['com.acme.west']),
    things: fc.constantFrom(undefined, undefined, undefined, [THING], ['com.acme.west:other']),
  },
  { noNullPrototype: true },
);
const entries = fc.dictionary(fc.constantFrom('x', 'y', 'z'), entry, { minKeys: 1 });
const worlds = fc.record({ own: entries, imported: entries, listed: fc.subarray(['x', 'y', 'z']) });

function documents(depth = 3) {
  const leaves = fc.constantFrom(1, 2, null);
  if (depth === 0) return leaves;
  const object = fc
    .array(fc.tuple(fc.constantFrom(...KEYS), documents(depth - 1)), { maxLength: 3 })
    .map(Object.fromEntries);
  return depth === 3 ? object : fc.oneof(leaves, object, object);
}

/** The rules, as the manual states them: look at the path, then at each parent, until an entry speaks. */
function modelHolds({ own, imported, listed }, permission, path) {
  const taken = Object.entries(imported)
    .filter(
      ([label, { importable }]) =>
        importable === 'implicit' || (importable === 'explicit' && listed.includes(label)),
    )
    .map(([, taken]) => taken);
  const applying = [...Object.values(own), ...taken].filter(
    ({ subjects, namespaces, things }) =>
      actor.subjects.some((id) => subjects[id] && subjects[id].expiry !== PAST) &&
      namespaces[0] !== 'com.acme' &&
      (things === undefined || things[0] === THING),
  );
  for (let depth = path.length; depth >= 0; depth--) {
    const effects = applying.flatMap(
      ({ resources }) => resources[`thing:/${path.slice(0, depth).join('/')}`] ?? [],
    );
    if (effects.some(({ revoke }) => revoke.includes(permission))) return false;
    if (effects.some(({ grant }) => grant.includes(permission))) return true;
  }
  return false;
}

function rightsIn({ own, imported, listed }, who = actor) {
  const reader = { get: () => ({ policy: { policyId: 'a:base', imports: {}, entries: imported } }) };
  const policy = { policyId: 'a:own', imports: { 'a:base': { entries: listed } }, entries: own };
  return enforcerOf(policy, reader).rights(who, THING);
}

const options = { seed: 3, numRuns: 400 };
const isObject = (value) => value !== null && typeof value === 'object';

test('a permission holds at, everywhere below and somewhere below a path as in the model', () => {
  fc.assert(
    fc.property(worlds, fc.constantFrom('READ', 'WRITE'), (world, permission) => {
      const scope = rightsIn(world).scope(permission, 'thing');
      const holds = PATHS.map((path) => modelHolds(world, permission, path));
      const expected = PATHS.map((path, index) => {
        const below = holds.filter((_, other) => startsWith(PATHS[other], path));
        return [holds[index], below.every(Boolean), below.some(Boolean)];
      });
      expect(PATHS.map((path) => scope.at(path)).map(({ here, all, any }) => [here, all, any])).toEqual(
        expected,
      );
    }),
    options,
  );
});

test('a view has exactly the readable values, and the objects that lead to them', () => {
  fc.assert(
    fc.property(worlds, documents(), (world, document) => {
      const view = rightsIn(world).readThing.view(document);
      const readable = PATHS.filter(
        (path) => getAt(document, path) !== undefined && modelHolds(world, 'READ', path),
      );
      for (const path of PATHS) {
        const shown = getAt(view, path);
        expect(shown !== undefined).toBe(readable.some((other) => startsWith(other, path)));
        if (shown !== undefined && !isObject(shown)) expect(shown).toBe(getAt(document, path));
      }
    }),
    options,
  );
});

test('a patch that is let through changes no value that may not be written', () => {
  let partlyAllowed = 0;
  fc.assert(
    fc.property(worlds, documents(), documents(), (world, document, patch) => {
      const scope = rightsIn(world).writeThing;
      if (!scope.coversPatch(patch, document)) return;
      if (!scope.all && Object.keys(patch).length > 0) partlyAllowed++;
      const after = mergePatch(document, patch);
      for (const path of PATHS.filter((path) => !modelHolds(world, 'WRITE', path))) {
        const [was, is] = [getAt(document, path), getAt(after, path)];
        // An object may appear on the way to something that may be written.
        if (isObject(is)) expect(isObject(was) || (was ?? null) === null).toBe(true);
        else expect(is).toBe(was);
      }
    }),
    { ...options, numRuns: 3000 },
  );
  expect(partlyAllowed).toBeGreaterThan(50);
});

test('a viewer reads as anyone would, and never writes', () => {
  fc.assert(
    fc.property(worlds, (world) => {
      const rights = rightsIn(world, { ...actor, role: 'viewer' });
      expect(rights.readThing).toEqual(rightsIn(world).readThing);
      expect(rights.writeThing.any || rights.scope('WRITE', 'message').any).toBe(false);
    }),
    { ...options, numRuns: 100 },
  );
});
