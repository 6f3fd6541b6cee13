import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { serializeAnswer } from '../../src/base/http/long-answer.ts';
import { Shares } from '../../src/core/identity/shares.ts';
import { startTestServer, type TestServer } from '../support/server.ts';
import { failure } from '../things/support.ts';

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer({ userBuffer: 2, userRate: 30, minPasswordLength: 6 });
});
afterAll(() => server.stop());

function send(text: string): Socket {
  const socket = connect(Number(new URL(server.url).port), '127.0.0.1').pause();
  onTestFinished(() => void socket.destroy());
  socket.on('error', () => {}).write(text);
  return socket;
}

const head = (line: string, { headers }, more = '') =>
  `${line} HTTP/1.1\r\nhost: test\r\nauthorization: ${headers.authorization}\r\n${more}\r\n`;
const statusFor = (client) => async () => (await client.get('/api/fleet/me')).status;
const patiently = { interval: 200, timeout: 20_000 };

test('a user who reads no answers is refused until they let go, and nobody else is', async () => {
  const text = 'x'.repeat(99_000);
  const ids = Array.from({ length: 150 }, (_, at) => `large:${at}`);
  await server.parts.enrolment.register(
    server.parts.users.principal('admin'),
    ids.map((thingId) => ({ thingId, attributes: { text } })),
  );
  const viewer = await server.addUser('vera', 'viewer');
  const search = '/api/2/search/things?option=size(200)';
  expect((await viewer.get(search)).body.items.map(({ thingId }) => thingId)).toEqual(ids.toSorted());

  const long = head(`GET ${search}`, viewer);
  const pipelined = head('GET /api/2/things/large:0', viewer).repeat(120);
  for (const requests of [Array(5).fill(long), [pipelined]]) {
    const sockets = requests.map(send);
    await expect.poll(statusFor(viewer), patiently).toBe(429);
    expect(await statusFor(server.admin)()).toBe(200);
    for (const socket of sockets) socket.destroy();
    await expect.poll(statusFor(viewer), patiently).toBe(200);
  }
});

test('uploads that never end count too', async () => {
  const user = await server.addUser('ulf');
  await user.get('/api/fleet/me');
  const start = head('PUT /api/2/things/slow:one', user, 'content-length: 1000000\r\n');
  const sockets = [send(start), send(start), send(start)];
  await expect.poll(statusFor(user), patiently).toBe(429);
  for (const socket of sockets) socket.destroy();
  await expect.poll(statusFor(user), patiently).toBe(200);
});

test('past the rate a user gets 429 and is told when to come back', async () => {
  const user = await server.addUser('rita');
  let answer = await user.get('/api/fleet/me');
  let count = 0;
  for (; answer.status === 200; count += 50)
    answer =
      (await Promise.all(Array.from({ length: 50 }, () => user.get('/api/fleet/me')))).find(
        ({ status }) => status !== 200,
      ) ?? answer;
  expect([failure(answer), answer.headers.get('retry-after')]).toEqual(['429 too.many.requests', '1']);
  expect(count).toBeGreaterThanOrEqual(300);
  expect(await statusFor(server.admin)()).toBe(200);
});

test('costly requests are spaced out only while someone else is at work', () => {
  const now = vi.spyOn(performance, 'now').mockReturnValue(10_000);
  onTestFinished(() => now.mockRestore());
  const shares = new Shares({ userRate: 20_000, userShare: 50 });
  const waits = (subject: string, count: number) => Array.from({ length: count }, () => shares.book(subject));
  shares.begin('heavy');
  shares.charge('heavy', 100);
  expect(waits('heavy', 3)).toEqual([0, 0, 0]);
  expect(waits('light', 3)).toEqual([0, 0, 0]);
  expect(waits('heavy', 4)).toEqual([0, 150, 350, 550]);
  waits('heavy', 50);
  expect([shares.refusedForMs('heavy'), shares.refusedForMs('light')]).toEqual([800, 0]);
  now.mockReturnValue(13_000);
  expect([shares.refusedForMs('heavy'), ...waits('heavy', 2)]).toEqual([0, 0, 0]);
});

test("a flood starts two at a time, and does not hold up another user's request", async () => {
  const shares = new Shares({ userRate: 20_000, userShare: 50 });
  const started: string[] = [];
  for (const subject of ['light', 'heavy', 'heavy', 'heavy', 'heavy', 'heavy', 'light']) {
    shares.book(subject);
    shares.start(subject, () => started.push(subject));
  }
  expect(started).toEqual(['light', 'heavy', 'heavy', 'light']);
  await expect.poll(() => started.length).toBe(7);
});

test.each([0, 3, 40, 3000])('a list of %i comes out as the same JSON, whole or streamed', async (length) => {
  const items = Array.from({ length }, (_, at) =>
    at === 1 ? undefined : { at, text: 'é'.repeat(at % 400) },
  );
  for (const answer of [items, { items }, { total: 1, items, cursor: undefined, next: null }]) {
    const body = serializeAnswer(answer);
    expect(typeof body === 'string').toBe(length < 3000);
    const text = typeof body === 'string' ? body : Buffer.concat(await body.toArray()).toString();
    expect(text).toBe(JSON.stringify(answer));
  }
});

test('a short password is refused, and a weak one is flagged until it is changed', async () => {
  const add = (password: string) => server.admin.post('/api/fleet/users', { name: 'walt', password });
  expect(failure(await add('12345'))).toBe('400 access:password.short');
  expect((await add('summer')).body).toMatchObject({ weakPassword: true });
  const change = (password: string) => server.admin.patch('/api/fleet/users/walt', { password });
  expect(failure(await change('abcde'))).toBe('400 access:password.short');
  expect((await change('plum kettle north violin')).body).not.toHaveProperty('weakPassword');
});

test("an operator's expiring policy does not close another user's stream", async () => {
  const [olga, owen] = [await server.addUser('olga'), await server.addUser('owen')];
  await owen.put('/api/2/things/owen:pump', {});
  const stream = send(head('GET /api/2/things/owen:pump', owen, 'accept: text/event-stream\r\n')).resume();
  await once(stream, 'data');
  const ended = vi.spyOn(server.parts.connections, 'endFor');

  await olga.put('/api/2/things/olga:bait', {});
  const subjects = { 'local:owen': { type: 'user', expiry: '2099-01-01T00:00:00Z' } };
  const resources = { 'thing:/': { grant: ['READ'], revoke: [] } };
  await olga.put('/api/2/policies/olga:bait/entries/visit', { subjects, resources });
  await olga.delete('/api/2/policies/olga:bait/entries/visit');
  await vi.waitFor(() => expect(ended).toHaveResolved());

  let heard = '';
  stream.on('data', (chunk) => {
    heard += chunk;
  });
  await owen.put('/api/2/things/owen:pump/attributes/state', 'running');
  await expect.poll(() => heard).toContain('running');
});

test('only a key holder may give a revoked device a legacy key', async () => {
  const operator = await server.addUser('otto', 'operator');
  await server.admin.post('/api/fleet/devices', { thingId: 'revoked:one' });
  await server.admin.post('/api/fleet/devices/revoked:one/revoke');
  const request = { thingId: 'revoked:one', key: '00112233445566778899aabbccddeeff' };
  expect(failure(await operator.post('/api/fleet/legacy-devices', request))).toBe(
    '403 devices:bundle.forbidden',
  );
  expect((await server.admin.post('/api/fleet/legacy-devices', request)).status).toBe(201);
});
