import { afterAll, beforeAll, expect, test } from 'vitest';
import { collections, IdempotencyKeys } from '../../src/api/idempotency/keys.ts';
import { clock } from '../../src/base/time/clock.ts';
import { collect } from '../../src/storage/contract/scan.ts';
import { startTestServer, type TestServer } from '../support/server.ts';
import { setTime } from '../support/time.ts';

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

const TOKENS = '/api/fleet/tokens';
const keyed = (key: string) => ({ 'idempotency-key': key });
const tokensCalled = async (label: string) =>
  (await server.admin.get(TOKENS)).body.items.filter((token) => token.label === label);

test('a request runs once, whether it is repeated at the same time, later or after a restart', async () => {
  const issue = () => server.admin.post(TOKENS, { label: 'once' }, keyed('first'));
  const answers = await Promise.all([issue(), issue(), issue()]);
  await server.restart();
  answers.push(await issue());
  expect(new Set(answers.map(({ status, text }) => `${status} ${text}`)).size).toBe(1);
  expect(answers.filter(({ headers }) => headers.has('idempotent-replayed'))).toHaveLength(3);
  expect(await tokensCalled('once')).toHaveLength(1);
});

test('the master key alone does not open a kept answer', async () => {
  await server.admin.post(TOKENS, { label: 'secret' }, keyed('sealed'));
  const { data, secrets } = server.parts;
  const stored = await collect(data, collections[0], {});
  expect(stored.length).toBeGreaterThan(0);
  for (const { key, value } of stored) {
    expect(String(secrets.unwrap(`idempotency/${key}`, value.sealed))).not.toContain('"answer"');
  }
});

test("Ditto's routes take a key too, and an empty answer is repeated", async () => {
  const create = () => server.admin.post('/api/2/things', {}, keyed('create'));
  const [first, second] = [await create(), await create()];
  expect(second.body).toEqual(first.body);
  expect(second.headers.get('location')).toBe(first.headers.get('location'));
  const remove = () => server.admin.delete(`/api/2/things/${first.body.thingId}`, keyed('remove'));
  expect([(await remove()).status, (await remove()).status]).toEqual([204, 204]);
});

test('a key belongs to one request of one account, and a refusal frees it', async () => {
  const issue = (client, label: string) => client.post(TOKENS, { label }, keyed('shared'));
  const first = await issue(await server.addUser('ann'), 'hers');
  expect((await issue(server.admin, 'hers')).body.user).toBe('admin');
  expect((await issue(server.admin, 'other')).body.error).toBe('idempotency:key.reused');
  await server.admin.delete('/api/fleet/users/ann');
  expect((await issue(await server.addUser('ann'), 'hers')).body.token).not.toBe(first.body.token);

  const write = () => server.admin.put('/api/2/things/keyed:late/attributes/a', 1, keyed('late'));
  expect((await write()).status).toBe(404);
  await server.admin.put('/api/2/things/keyed:late', {});
  expect((await write()).status).toBe(201);
  expect((await server.admin.post(TOKENS, { label: 'x' }, keyed('k'.repeat(256)))).body.error).toBe(
    'idempotency:key.invalid',
  );
});

test('a request whose answer is too large to keep is still not run again', async () => {
  const create = () =>
    server.admin.post('/api/2/things', { attributes: { a: 'x'.repeat(9000) } }, keyed('big'));
  expect((await create()).status).toBe(201);
  expect((await create()).body).toMatchObject({ status: 409, error: 'idempotency:answer.toolarge' });
});

test('a request that never ended is not run again, and only the latest keys are kept, for a time', async () => {
  const keys = new IdempotencyKeys(server.parts.data, server.parts.secrets, 2);
  const claim = (key: string) => keys.claim({ account: 'ring', key, fingerprint: 'f' });
  const start = clock.now();
  for (const key of ['a', 'b', 'c']) expect(await claim(key)).toBeUndefined();
  setTime(start + 60_000);
  expect([await claim('b'), await claim('c')]).toEqual([{ fingerprint: 'f' }, { fingerprint: 'f' }]);
  expect(await claim('a')).toBeUndefined();

  await keys.forgetBefore(start + 30_000);
  setTime(start + 120_000);
  expect([await claim('a'), await claim('c')]).toEqual([{ fingerprint: 'f' }, undefined]);
});
