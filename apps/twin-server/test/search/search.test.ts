import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { First } from '../../src/base/first.ts';
import { isoTime } from '../../src/base/time/iso-time.ts';
import { makePrincipal } from '../../src/core/identity/principal.ts';
import { Search } from '../../src/core/search/search.ts';
import { Walker } from '../../src/core/search/walker.ts';
import { Guard } from '../../src/core/twins/guard.ts';
import { policyWith, startWithAliceAndBob } from '../streams/cast.ts';
import { openEvents } from '../streams/readers.ts';
import { setTime } from '../support/time.ts';

const SEARCH = '/api/2/search/things';
const { server, alice, bob } = await startWithAliceAndBob();
await alice.put(
  '/api/2/policies/search:shared',
  policyWith({ 'thing:/': ['READ'], 'thing:/attributes/secret': null }),
);

async function create(namespace: string, attributes: object[]) {
  const made = attributes.map((given, index) =>
    alice.put(`/api/2/things/${namespace}:${String(index).padStart(3, '0')}`, {
      policyId: 'search:shared',
      attributes: given,
    }),
  );
  for (const { status } of await Promise.all(made)) expect(status).toBe(201);
}

const find = async (user, query) => (await user.get(`${SEARCH}?${new URLSearchParams(query)}`)).body;
const numbers = ({ items }) => items.map(({ thingId }) => Number(thingId.split(':')[1]));

async function allPages(user, query, size: number) {
  let page = await find(user, { ...query, option: `${query.option},size(${size})` });
  const found = numbers(page);
  while (page.cursor) {
    page = await find(user, { option: `size(${size}),cursor(${page.cursor})` });
    found.push(...numbers(page));
  }
  return found;
}

test('First agrees with sorting everything', () => {
  fc.assert(
    fc.property(
      fc.array(fc.integer(), { size: 'medium' }),
      fc.integer({ min: 1, max: 12 }),
      (items, count) => {
        const first = new First(count, (left, right) => left - right);
        for (const item of items) first.offer(item);
        expect(first.sorted()).toEqual(items.toSorted((left, right) => left - right).slice(0, count));
      },
    ),
    { seed: 3 },
  );
});

test('isoTime agrees with toISOString', () => {
  fc.assert(
    fc.property(fc.date({ noInvalidDate: true }), (date) => isoTime(date.getTime()) === date.toISOString()),
    { seed: 3, numRuns: 1000 },
  );
});

test('cursors walk values of every type, each thing once', async () => {
  const ascending = [
    [],
    undefined,
    null,
    -1,
    [9, 1],
    2.5,
    2n ** 53n + 1n,
    2n ** 53n + 3n,
    '',
    'a',
    { a: 1 },
    false,
    true,
  ];
  await create(
    'mixed',
    ascending.map((value) => ({ 'odd,key)': value })),
  );
  const by = (sign: string) => ({
    namespaces: 'mixed',
    option: `sort(${sign}attributes/odd\\u002ckey\\u0029)`,
  });
  expect(await allPages(alice, by('+'), 1)).toEqual([...ascending.keys()]);
  expect(await allPages(alice, by('-'), 2)).toEqual([12, 11, 10, 9, 8, 7, 6, 4, 5, 3, 1, 2, 0]);
});

test('offsets page as in Ditto', async () => {
  await create('offsets', [{}, {}, {}, {}, {}]);
  const page = (option: string) => find(alice, { namespaces: 'offsets', fields: 'thingId', option });
  expect(await page('limit(1,2)')).toEqual({
    items: [{ thingId: 'offsets:001' }, { thingId: 'offsets:002' }],
    nextPageOffset: 3,
  });
  expect(await page('limit(4,2)')).toEqual({ items: [{ thingId: 'offsets:004' }], nextPageOffset: -1 });
});

test('things without ids is a list with a link to its next page', async () => {
  await create('listed', [{}, {}, {}]);
  const first = await alice.get('/api/2/things?namespaces=listed&option=size(2)&fields=thingId');
  expect(first.body).toEqual([{ thingId: 'listed:000' }, { thingId: 'listed:001' }]);
  const last = await alice.get(/<(.*)>; rel=next/.exec(first.headers.get('link'))![1]);
  expect([numbers({ items: last.body }), last.headers.get('link')]).toEqual([[2], null]);
});

test('no answer depends on what the user may not read', async () => {
  await create('hidden', [{ open: 2 }, { open: 1 }, { open: 1 }, { open: 3 }]);
  const secret = 'attributes/secret';
  const filters = [
    `gt(${secret},5)`,
    `not(gt(${secret},5))`,
    `ne(${secret},9)`,
    `empty(${secret})`,
    `exists(${secret}/deep)`,
    `in(${secret},null,9)`,
    `like(${secret},"s*")`,
  ];
  const queries = [
    ...filters.map((filter) => ({ filter })),
    { option: `sort(-${secret}),size(2)` },
    { option: `sort(+attributes/open,-${secret}),size(1)` },
  ].map((query) => new URLSearchParams({ namespaces: 'hidden', ...query }));
  const answers = (user) =>
    Promise.all(
      queries.flatMap((query) =>
        ['', '/count'].map(async (path) => (await user.get(`${SEARCH}${path}?${query}`)).text),
      ),
    );

  const before = { alice: await answers(alice), bob: await answers(bob) };
  for (const [index, value] of [1, 9, 'sesame', { deep: true }].entries()) {
    await alice.put(`/api/2/things/hidden:00${index}/${secret}`, value);
  }
  expect(await answers(bob)).toEqual(before.bob);
  expect(await answers(alice)).not.toEqual(before.alice);
});

test('a repeated search follows every change of access', async () => {
  const readable = policyWith({ 'thing:/': ['READ'] });
  const seen = async () => {
    const first = numbers(await find(bob, { namespaces: 'access' }));
    expect(numbers(await find(bob, { namespaces: 'access' }))).toEqual(first);
    return first;
  };
  await create('access', [{}, {}]);
  await alice.put('/api/2/policies/access:closed', policyWith({}));
  expect(await seen()).toEqual([0, 1]);
  await alice.put('/api/2/things/access:002', { policyId: 'access:closed' });
  expect(await seen()).toEqual([0, 1]);
  await alice.put('/api/2/things/access:000/policyId', 'access:closed');
  expect(await seen()).toEqual([1]);
  await alice.put('/api/2/policies/access:closed', readable);
  expect(await seen()).toEqual([0, 1, 2]);

  const expiry = Date.now() + 3_600_000;
  await alice.put(
    '/api/2/policies/access:closed',
    policyWith({ 'thing:/': ['READ'] }, { expiry: new Date(expiry).toISOString() }),
  );
  const actor = makePrincipal('bob', 'operator', false);
  const count = () => server.parts.search.count({ actor, namespaces: ['access'] });
  expect(await count()).toBe(3);
  // No timer runs in between, so the expired subject is still in its policy.
  const clock = setTime(expiry);
  expect(await count().finally(() => clock.mockRestore())).toBe(1);
});

test("another user's cursor opens nothing", async () => {
  await create('borrowed', [{ secret: 1 }, { secret: 2 }]);
  const { cursor } = await find(alice, {
    namespaces: 'borrowed',
    filter: 'gt(attributes/secret,0)',
    option: 'size(1)',
  });
  expect(numbers(await find(alice, { option: `cursor(${cursor})` }))).toEqual([1]);
  expect(await find(bob, { option: `cursor(${cursor})` })).toEqual({ items: [] });
});

test.each([
  ['size(0)', 'thing-search:search.option.invalid'],
  ['size(201)', 'thing-search:search.option.invalid'],
  ['size(1),size(2)', 'thing-search:search.option.invalid'],
  ['limit(-1,5)', 'thing-search:search.option.invalid'],
  ['limit(0,5),cursor(abc)', 'thing-search:search.option.invalid'],
  ['cursor(abc)', 'thing-search:search.option.invalid'],
  ['sort(+features/lamp)', 'thing-search:search.option.invalid'],
  [`sort(${new Array(16).fill('+attributes/a')})`, 'thing-search:search.option.invalid'],
  ['sort(thingId)', 'rql.expression.invalid'],
  ['shuffle()', 'rql.expression.invalid'],
])('the option %s is refused', async (option, error) => {
  expect(await find(alice, { option })).toMatchObject({ status: 400, error });
});

test('a search as events runs past one page, and resumes after the last id', async () => {
  await create(
    'streamed',
    Array.from({ length: 230 }, (_, n) => ({ n })),
  );
  const url = `${server.url}${SEARCH}?namespaces=streamed&option=sort(-attributes/n)&fields=attributes`;
  const all = await (await openEvents(url, alice.headers)).rest();
  expect(all.map(({ data }) => data.attributes.n)).toEqual([...new Array(230).keys()].reverse());
  const resumed = await openEvents(url, { ...alice.headers, 'last-event-id': all[227].id });
  expect(await resumed.rest()).toEqual(all.slice(228));
});

test('a change to one policy leaves the answers about other things standing, unless they import it', async () => {
  await create('kept', [{}, {}, {}]);
  await alice.put('/api/2/policies/kept:template', policyWith({ 'thing:/': ['READ'] }));
  await alice.put('/api/2/policies/kept:importer', { ...policyWith({}), imports: { 'kept:template': {} } });
  await alice.put('/api/2/things/kept:003', { policyId: 'kept:importer' });
  const { data, changes } = server.parts;
  const search = new Search(data, new Walker(data, changes));
  const actor = makePrincipal('bob', 'operator', false);
  const count = () => search.count({ actor, filter: 'ilike(thingId,"kept:*")' });
  expect(await count()).toBe(4);

  await alice.put('/api/2/things/kept:004', { _policy: policyWith({ 'thing:/': ['READ'] }) });
  const asked = vi.spyOn(Guard.prototype, 'rights');
  expect(await count()).toBe(5);
  const askedAbout = asked.mock.calls.map(([, record]) => record.thing.thingId);
  // On PostgreSQL a search reads its things anew, and keeps no answers.
  if (process.env.TEST_STORE !== 'postgres') expect(askedAbout).toEqual(['kept:004']);
  asked.mockRestore();

  await alice.delete('/api/2/policies/kept:template/entries/guest');
  expect(await count()).toBe(4);
});

test('as in Ditto, the last parenthesis of the options may be missing, and another method is a 405', async () => {
  await create('lenient', [{}, {}]);
  expect(numbers(await find(alice, { namespaces: 'lenient', option: 'size(1' }))).toEqual([0]);
  expect((await alice.delete('/api/2/search/things')).status).toBe(405);
});

test.each([
  ['Gießerei', 'GIESSEREI'],
  ['GROẞ', 'gross'],
  ['Mu\u0308hle', 'MÜHLE'],
  ['Mühle', 'mu\u0308hle'],
  ['οδός', 'ΟΔΌΣ'],
  ['ΟΔΟΣΤΡΩΜΑ', 'οδος'],
  ['İstanbul', 'istanbul'],
  ['ırmak', 'IRMAK'],
  ['Кухня', 'кУХНЯ'],
  ['ﾎﾟﾝﾌﾟ', 'ポンプ'],
  ['한'.normalize('NFD'), '한'],
])('%s is found in any case, as %s', async (name, asked) => {
  await alice.put('/api/2/things/case:000', { policyId: 'search:shared', attributes: { name } });
  const count = async (filter: string) => (await find(alice, { namespaces: 'case', filter })).items.length;
  expect(await count(`ilike(attributes/name,"${asked}*")`)).toBe(1);
  expect(await count(`ilike(attributes/name,"${'?'.repeat(name.length)}")`)).toBe(1);
  expect(await count(`ilike(attributes/name,"${asked}＊")`)).toBe(0);
  expect((await alice.get(`/api/fleet/devices?${new URLSearchParams({ q: asked })}`)).body.total).toBe(1);
});
