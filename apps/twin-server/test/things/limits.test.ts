import fc from 'fast-check';
import { expect, test } from 'vitest';
import { entryFor, failure, OWNER, R, useTwins } from './support.ts';

const world = useTwins();
const JSON_TEXT = { 'content-type': 'application/json' };
const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, index) => entry(index)));

test('nesting is limited in a body, in a path, and in the two together', async () => {
  const { url } = await world.addThing();
  const nested = (depth) => '{"a":'.repeat(depth) + 1 + '}'.repeat(depth);
  expect(failure(await world.alice.put(`${url}/attributes/a`, '['.repeat(100_000), JSON_TEXT))).toBe(
    '400 json.invalid',
  );
  expect(failure(await world.alice.put(`${url}/attributes${'/a'.repeat(1500)}`, 1))).toBe('400 json.invalid');
  expect(failure(await world.alice.put(`${url}/attributes${'/a'.repeat(40)}`, nested(40), JSON_TEXT))).toBe(
    '400 json.invalid',
  );
  expect((await world.alice.put(`${url}/attributes${'/a'.repeat(30)}`, nested(30), JSON_TEXT)).status).toBe(
    201,
  );
  expect(failure(await world.alice.get(`${url}?fields=${'a('.repeat(1000)}${')'.repeat(1000)}`))).toBe(
    '400 json.fieldselector.invalid',
  );
});

test('a thing cannot outgrow its limit at once, bit by bit or through metadata', async () => {
  const { url } = await world.addThing({ attributes: many(2000, (index) => [`k${index}`, 0]) });
  const tooLarge = '413 things:thing.toolarge';
  expect(failure(await world.alice.put(`${url}/attributes/a`, 'x'.repeat(110_000)))).toBe(tooLarge);
  expect((await world.alice.put(`${url}/attributes/a`, 'x'.repeat(60_000))).status).toBe(201);
  expect(failure(await world.alice.patch(`${url}/attributes`, { b: 'x'.repeat(60_000) }))).toBe(tooLarge);
  const everywhere = { 'put-metadata': JSON.stringify([{ key: '*/note', value: 'x'.repeat(8000) }]) };
  expect(
    failure(
      await world.alice.patch(
        `${url}/attributes`,
        many(2000, (index) => [`k${index}`, 1]),
        everywhere,
      ),
    ),
  ).toBe(tooLarge);
  expect((await world.alice.get(`${url}?fields=_revision`)).body).toEqual({ _revision: 2 });
});

test.each(['9223372036854775808', '-9223372036854775809', `1${'0'.repeat(30)}`, '1e999'])(
  'the number %s is refused, not rounded',
  async (text) => {
    const { url } = await world.addThing();
    expect(failure(await world.alice.put(`${url}/attributes/n`, `[${text}]`, JSON_TEXT))).toBe(
      '400 json.invalid',
    );
    expect(
      (await world.alice.put(`${url}/attributes/n`, `["${text}", 0.${'1'.repeat(30)}]`, JSON_TEXT)).status,
    ).toBe(201);
  },
);

test('a pattern that would backtrack for ever is simply answered', async () => {
  const key = `${'a'.repeat(2000)}!`;
  const { url } = await world.addThing({ attributes: { [key]: 1, aaa: 2 } });
  expect((await world.alice.patch(`${url}/attributes`, { '{{ ~(a+)+~ }}': null })).status).toBe(204);
  expect((await world.alice.get(`${url}/attributes`)).body).toEqual({ [key]: 1 });
});

test.each([
  ['is not valid', { '{{ ~(~ }}': null }],
  ['needs backtracking', { '{{ ~(a)\\1~ }}': null }],
  ['is too long', { [`{{ ~${'a'.repeat(300)}~ }}`]: null }],
  ['repeats too much', { '{{ ~(a{1,1000}){1,1000}~ }}': null }],
  ['takes too many steps', { '{{ ~(.?){500}b~ }}': null }],
  ['is one of too many', many(17, (index) => [`{{ ~${index}~ }}`, null])],
])('a pattern that %s is refused', async (_, patch) => {
  const { url } = await world.addThing({ attributes: { ['a'.repeat(50_000)]: 1 } });
  expect(failure(await world.alice.patch(`${url}/attributes`, patch))).toBe('400 things:merge.invalid');
});

test('references cannot multiply a policy into something huge', async () => {
  const base = entryFor(
    'bob',
    many(800, (index) => [`thing:/attributes/a${index}`, R]),
  );
  const entries = {
    OWNER,
    base,
    ...many(1000, (index) => [`e${index}`, { references: [{ entry: 'base' }] }]),
  };
  expect(failure(await world.alice.put('/api/2/policies/test:huge', { entries }))).toBe(
    '413 policies:policy.toolarge',
  );
  const fewer = { OWNER, base, ...many(200, (index) => [`e${index}`, { references: [{ entry: 'base' }] }]) };
  expect((await world.alice.put('/api/2/policies/test:huge', { entries: fewer })).body.message).toMatch(
    /pull in more than/,
  );
});

test('__proto__ is an ordinary feature, label, metadata key and name of a check', async () => {
  const { id, url, policyUrl } = await world.addThing();
  const metadata = { 'put-metadata': '[{"key":"__proto__/polluted","value":1}]' };
  await world.alice.put(`${url}/features/__proto__`, { properties: { a: 1 } }, metadata);
  await world.alice.put(
    `${policyUrl}/entries/__proto__`,
    entryFor('bob', { 'thing:/features/__proto__': R }),
  );
  expect((await world.bob.get(`${url}?fields=features/__proto__`)).text).toBe(
    '{"features":{"__proto__":{"properties":{"a":1}}}}',
  );
  expect((await world.alice.get(`${url}?fields=_metadata`)).text).toContain(
    '"__proto__":{"__proto__":{"polluted":1}}',
  );
  const check = `{"__proto__":{"resource":"thing:/features/__proto__","entityId":"${id}","hasPermissions":["READ"]}}`;
  expect((await world.bob.post('/api/2/checkPermissions', check, JSON_TEXT)).text).toBe('{"__proto__":true}');
  expect({}).not.toHaveProperty('polluted');
});

test('no mix of paths, bodies and headers is an internal error', async () => {
  const words = fc.constantFrom(
    ...'attributes features properties desiredProperties definition policyId thingId _policy _metadata _copyPolicyFrom'.split(
      ' ',
    ),
    ...'entries imports subjects resources references namespaces importable transitiveImports allowedAdditions'.split(
      ' ',
    ),
    ...[
      'entry',
      'import',
      'grant',
      'revoke',
      'type',
      'expiry',
      'announcement',
      'guest',
      'local:bob',
      'thing:/',
      'a:b',
    ],
    ...['__proto__', 'toString', '*', '', '~0', '%', '{{ ~.*~ }}', '日本'],
  );
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(words, fc.constantFrom(null, 1, true)),
      fc.array(tie('json'), { maxLength: 2 }),
      {
        weight: 3,
        arbitrary: fc.array(fc.tuple(words, tie('json')), { maxLength: 3 }).map(Object.fromEntries),
      },
    ),
  }));
  const headers = fc.dictionary(
    fc.constantFrom(
      ...'if-match if-equal condition put-metadata get-metadata delete-metadata requested-acks merge-thing-patch-conditions at-historical-timestamp'.split(
        ' ',
      ),
    ),
    fc.constantFrom(
      '*',
      '*/a',
      'a//b',
      '[]',
      '[1]',
      '{"a":1}',
      '[{"key":"*/*","value":{}}]',
      'skip',
      'exists(a)',
      'é',
    ),
    { maxKeys: 1 },
  );
  const starts = ['', '/attributes', '/features/f', '/entries/guest', '/imports'];
  const request = fc.tuple(
    fc.constantFrom('GET', 'PUT', 'PUT', 'PATCH', 'DELETE'),
    fc.boolean(),
    fc.constantFrom(...starts),
    fc.array(words, { maxLength: 2 }),
    json,
    headers,
  );
  let thing = await world.addThing();
  for (const [method, onPolicy, start, keys, body, extra] of fc.sample(request, {
    seed: 11,
    numRuns: 1000,
  })) {
    const base = /entries|imports/.test(start) || (start === '' && onPolicy) ? thing.policyUrl : thing.url;
    const path = [base + start, ...keys.map(encodeURIComponent)].join('/');
    const { status } = await world.alice.call(method, path, method.startsWith('P') ? body : undefined, extra);
    expect(status, `${method} ${path} ${JSON.stringify([body, extra])}`).toBeLessThan(500);
    if (method === 'DELETE' && status === 204) thing = await world.addThing();
  }
});
