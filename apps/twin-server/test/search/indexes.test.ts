import fc from 'fast-check';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { stringifyJson } from '../../src/base/json/text.ts';
import { makePrincipal } from '../../src/core/identity/principal.ts';
import { findPage } from '../../src/core/search/page.ts';
import { Search } from '../../src/core/search/search.ts';
import { Walker } from '../../src/core/search/walker.ts';
import { things } from '../../src/core/twins/record.ts';
import { useFleet } from '../fleet/support.ts';

const fleet = useFleet();
const [admin, guest] = [makePrincipal('admin', 'admin'), makePrincipal('guest', 'viewer', false)];
const COUNT = 400;
const idOf = (n: number) => `${n % 2 ? 'odd' : 'even'}:${String(n).padStart(3, '0')}`;
let indexed: Search;
let plain: Search;

const LONG = 'x'.repeat(300);
const scalar = fc.constantFrom(
  null,
  true,
  false,
  0,
  -1,
  -2.5,
  3,
  2n ** 60n + 1n,
  2n ** 60n,
  '',
  '3',
  'ab',
  'abc',
  'é',
  `${LONG}a`,
  `${LONG}b`,
);
const value = fc.oneof(
  scalar,
  fc.array(scalar),
  fc.record({ b: scalar, 0: scalar }),
  fc.array(fc.record({ b: scalar })),
);

beforeAll(async () => {
  const { data, changes } = fleet.server.parts;
  indexed = new Search(data, new Walker(data, changes, false));
  plain = new Search(data, new Walker(data, changes, true));
  const all = { grant: ['READ', 'WRITE'], revoke: [] };
  const entry = (subject: string) => ({
    subjects: { [subject]: { type: 'test' } },
    resources: { 'thing:/': all, 'policy:/': all },
  });
  const put = async (path: string, body: object) =>
    expect((await fleet.admin.put(`/api/2/${path}`, body)).status).toBe(201);
  const owner = entry('role:admin');
  await put('policies/p:closed', { entries: { owner } });
  await put('policies/p:template', { entries: { owner, guest: entry('local:guest') } });
  await put('policies/p:middle', { entries: { owner }, imports: { 'p:template': {} } });
  await put('policies/p:far', {
    entries: { owner },
    imports: { 'p:middle': { transitiveImports: ['p:template'] } },
  });
  const values = fc.sample(value, { seed: 7, numRuns: COUNT });
  for (const [n, a] of values.entries()) {
    const thing = {
      policyId: { 1: 'p:middle', 2: 'p:far' }[n % 50] ?? 'p:closed',
      attributes: { a, n, third: n % 3 },
    };
    const change = {
      op: 'create',
      at: Date.now(),
      thing: { thingId: idOf(n), ...thing },
      cause: { subject: admin.subject },
    };
    void data.transact((transaction) => transaction.write(things, idOf(n), change));
  }
  await put('things/own:policy', { _policy: { entries: { owner, guest: entry('local:guest') } } });
  await fleet.admin.delete(`/api/2/things/${idOf(4)}`);
});

async function allPages(search: Search, query, size = 70) {
  const ids = [];
  for (let page = { cursor: undefined }; ids.length === 0 || page.cursor; ) {
    page = await findPage(search, query, { size, cursor: page.cursor });
    ids.push(page.items.map(({ thingId }) => thingId));
  }
  return ids.flat();
}

const field = fc.constantFrom('a', 'a/b', 'a/0', 'a/0/b', 'third', 'n').map((path) => `attributes/${path}`);
const term = fc.oneof(
  fc
    .tuple(fc.constantFrom('eq', 'eq', 'ne', 'gt', 'ge', 'lt', 'le'), field, scalar)
    .map(([op, at, operand]) => `${op}(${at},${stringifyJson(operand)})`),
  fc
    .tuple(field, scalar, scalar)
    .map(([at, ...operands]) => `in(${at},${operands.map((each) => stringifyJson(each))})`),
  fc
    .tuple(field, fc.constantFrom('a*', 'a?c', '*c', `${LONG}a`))
    .map(([at, pattern]) => `like(${at},"${pattern}")`),
  fc.constantFrom(
    'like(thingId,"odd:1*")',
    'like(thingId,"even:*")',
    'in(thingId,"odd:001",5,"no:such")',
    'eq(namespace,"odd")',
    'eq(policyId,"p:far")',
    'eq(policyId,"own:policy")',
  ),
);
const filter = fc.oneof(
  term,
  term.map((inner) => `not(${inner})`),
  fc.tuple(fc.constantFrom('and', 'or'), term, term).map(([op, ...terms]) => `${op}(${terms})`),
);

test.each(['without', 'with'])(
  'the indexes hide no match, %s a thing of too many attributes',
  async (wide) => {
    const many = Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`k${n}`, n]));
    if (wide === 'with') await fleet.admin.patch(`/api/2/things/${idOf(3)}/attributes`, { ...many, a: 3 });
    const queries = fc.record({
      filter,
      actor: fc.constantFrom(admin, admin, guest),
      namespaces: fc.constantFrom(undefined, ['odd']),
    });
    await fc.assert(
      fc.asyncProperty(queries, async (query) => {
        const expected = await allPages(plain, query);
        expect(await allPages(indexed, query)).toEqual(expected);
        expect(await indexed.count(query)).toBe(expected.length);
      }),
      { seed: 11, numRuns: 120 },
    );
  },
);

test.each([
  [admin, 'eq(attributes/n,399)', 1],
  [admin, 'and(eq(attributes/third,0),gt(attributes/n,390))', 3],
  [admin, 'like(thingId,"odd:39*")', 5],
  [guest, undefined, 17],
])('%# reads few things besides its matches', async (actor, filter, matches) => {
  const { data } = fleet.server.parts;
  const scan = data.scan.bind(data);
  let read = 0;
  const spy = vi.spyOn(data, 'scan').mockImplementation(async function* (...args) {
    for await (const page of scan(...args)) {
      read += page.length;
      yield page;
    }
  });
  onTestFinished(() => spy.mockRestore());
  expect(await indexed.count({ actor, filter })).toBe(matches);
  expect(read).toBeLessThan(COUNT / 3);
});
