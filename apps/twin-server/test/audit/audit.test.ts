import { afterAll, beforeAll, expect, test } from 'vitest';
import { record } from '../../src/core/audit/audit.ts';
import { startTestServer, type TestServer } from '../support/server.ts';

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

const read = async (query: string) => (await server.admin.get(`/api/fleet/audit?${query}`)).body;

test('changes to users are on record, without their passwords, for admins only', async () => {
  const olga = await server.addUser('olga', 'operator');
  expect((await olga.get('/api/fleet/audit')).status).toBe(403);
  await server.admin.patch('/api/fleet/users/olga', { password: 'a new secret' });
  await server.admin.delete('/api/fleet/users/admin');
  await server.restart();

  const { items } = await read('action=user&actor=admin');
  expect(items.map(({ action, target }) => [action, target])).toEqual([
    ['user.change', 'olga'],
    ['user.create', 'olga'],
  ]);
  expect(JSON.stringify(items)).not.toContain('a new secret');
  expect((await read('action=use')).items).toEqual([]);
  expect((await read(`from=${Date.now() + 1}`)).items).toEqual([]);
});

test('pages cover both stores once, newest first, while entries keep coming', async () => {
  const write = (store, targets) =>
    store.transact((transaction) => {
      for (const target of targets)
        record(transaction, { actor: 'test', action: 'try', thingId: 'a:b', target });
    });
  const written: string[] = [];
  for (let round = 0; round < 6; round++) {
    const targets = [0, 1, 2, 3, 4].map((index) => `${round}.${index}`);
    await write(round % 2 ? server.parts.data : server.parts.vault, targets);
    written.push(...targets);
  }

  const seen = [];
  let cursor;
  do {
    const page = await read(`thingId=a:b&limit=4${cursor ? `&cursor=${cursor}` : ''}`);
    seen.push(...page.items);
    cursor = page.cursor;
    await write(server.parts.data, ['late']);
  } while (cursor);

  expect(seen.map(({ target }) => target).sort()).toEqual(written);
  const times = seen.map(({ at }) => at);
  expect(times).toEqual(times.toSorted((one, other) => other - one));
});

test.each(['limit=0', 'limit=1001', 'limit=1.5', 'limit=x', 'cursor=junk', 'from=1&from=2'])(
  '%s is refused by name',
  async (query) => {
    expect(await read(query)).toMatchObject({
      status: 400,
      message: expect.stringContaining(query.split('=')[0]),
    });
  },
);
