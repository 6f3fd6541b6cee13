import { scrypt } from 'node:crypto';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { basic, startTestServer, type TestServer } from '../support/server.ts';

vi.mock('node:crypto', async (original) => {
  const crypto = await original<typeof import('node:crypto')>();
  return { ...crypto, scrypt: vi.fn(crypto.scrypt) };
});

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer({ trustProxy: 'loopback' });
  // The clock stands still, so that no allowance refills unless a test says so.
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
});

afterAll(() => {
  vi.useRealTimers();
  return server.stop();
});

function attempt(name, password, address) {
  return server.anonymous.get('/api/fleet/me', {
    authorization: basic(name, password),
    'x-forwarded-for': address,
  });
}

async function statusesOf(count, request) {
  const answers = await Promise.all(Array.from({ length: count }, (_, index) => request(index)));
  return answers.map(({ status }) => status).sort();
}

test('a hundred requests with one password cost one hash', async () => {
  const busy = await server.addUser('busy');
  vi.mocked(scrypt).mockClear();
  for (let round = 0; round < 2; round++) {
    expect(await statusesOf(50, () => busy.get('/api/fleet/me'))).toEqual(Array(50).fill(200));
  }
  expect(scrypt).toHaveBeenCalledTimes(1);
});

test('guesses in parallel get ten hashes, and lock out nobody else', async () => {
  await server.addUser('target');
  expect((await attempt('target', 'target-password', '192.0.2.1')).status).toBe(200);
  vi.mocked(scrypt).mockClear();

  const statuses = await statusesOf(40, (index) => attempt('target', `guess${index}`, '192.0.2.66'));
  expect(statuses).toEqual([...Array(10).fill(401), ...Array(30).fill(429)]);
  expect(scrypt).toHaveBeenCalledTimes(10);

  const luckyGuess = await attempt('target', 'target-password', '192.0.2.66');
  expect([luckyGuess.status, luckyGuess.headers.get('retry-after')]).toEqual([429, '6']);
  expect((await attempt('target', 'target-password', '192.0.2.1')).status).toBe(200);
  expect((await attempt('target', 'target-password', '192.0.2.2')).status).toBe(200);

  vi.advanceTimersByTime(6000);
  expect((await attempt('target', 'target-password', '192.0.2.66')).status).toBe(200);
});

test("guesses from a client's own address do not lock it out, until they are past counting", async () => {
  await server.addUser('shared');
  await attempt('shared', 'shared-password', '192.0.2.3');
  expect(await statusesOf(12, (index) => attempt('shared', `guess${index}`, '192.0.2.3'))).toContain(429);
  expect((await attempt('shared', 'shared-password', '192.0.2.3')).status).toBe(200);

  const headers = { authorization: basic('shared', 'guess'), 'x-forwarded-for': '192.0.2.3' };
  for (let guess = 0; guess < 5000; guess++) await server.parts.app.inject({ url: '/api/fleet/me', headers });
  expect((await attempt('shared', 'shared-password', '192.0.2.3')).status).toBe(429);
});
