import { once } from 'node:events';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { ADMIN_PASSWORD, apiClient, basic, startTestServer, type TestServer } from '../support/server.ts';
import { setTime } from '../support/time.ts';

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer({ publicUrl: 'https://twins.example' });
});
afterAll(() => server.stop());

const cookieOf = (answer) => answer.headers.get('set-cookie').split(';')[0];

async function logIn(name = 'admin', password = ADMIN_PASSWORD) {
  const answer = await server.anonymous.post('/api/fleet/login', { name, password });
  expect(answer.status).toBe(200);
  return apiClient(() => server.url, { cookie: cookieOf(answer) });
}

test('the cookie is hidden from scripts and other sites, and is Secure for an HTTPS page', async () => {
  const login = { name: 'admin', password: ADMIN_PASSWORD };
  const plain = await server.anonymous.post('/api/fleet/login', login);
  expect(plain.body).toMatchObject({ name: 'admin', role: 'admin', subject: 'local:admin' });
  expect(plain.headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Strict$/);
  const proxied = await server.anonymous.post('/api/fleet/login', login, { origin: 'https://twins.example' });
  expect(proxied.headers.get('set-cookie')).toMatch(/; Secure(;|$)/);
});

test('a login survives a restart, and ends at logout', async () => {
  const browser = await logIn();
  await server.restart();
  expect((await browser.get('/api/fleet/me')).status).toBe(200);
  expect((await browser.get('/api/fleet/login')).body).toMatchObject({ me: { name: 'admin' } });
  expect((await browser.post('/api/fleet/logout')).status).toBe(204);
  expect((await browser.get('/api/fleet/login')).body).toEqual({ me: null });
  expect((await browser.get('/api/fleet/me')).status).toBe(401);
});

test('a login ends after 14 days', async () => {
  const browser = await logIn();
  setTime(Date.now() + 14 * 86_400_000);
  expect((await browser.get('/api/fleet/me')).status).toBe(401);
});

test('a wrong password and an unknown user get the same answer', async () => {
  const wrong = await server.anonymous.post('/api/fleet/login', { name: 'admin', password: 'guess' });
  const unknown = await server.anonymous.post('/api/fleet/login', { name: '__proto__', password: 'guess' });
  expect(wrong.body).toMatchObject({ status: 401, error: 'gateway:authentication.failed' });
  expect(unknown.body).toEqual(wrong.body);
});

test.each(['Basic', 'Basic !!!', 'Bearer', 'Bearer tws1_0_0', 'Digest x'])(
  '"%s" is a 401',
  async (authorization) => {
    expect((await server.anonymous.get('/api/fleet/me', { authorization })).status).toBe(401);
  },
);

test("a login's secret is no API token", async () => {
  const secret = (await logIn()).headers.cookie.split('=')[1];
  expect((await server.anonymous.get('/api/fleet/me', { authorization: `Bearer ${secret}` })).status).toBe(
    401,
  );
});

test('changing my password keeps this browser in, and ends other logins and the old password', async () => {
  const byOldPassword = await server.addUser('dora');
  const [here, there] = [await logIn('dora', 'dora-password'), await logIn('dora', 'dora-password')];
  const change = (current) => here.put('/api/fleet/me/password', { current, password: 'naïve: pass' });
  expect((await change('guess')).body).toMatchObject({ status: 403, error: 'access:password.wrong' });
  const cookie = cookieOf(await change('dora-password'));

  expect((await here.get('/api/fleet/me', { cookie })).status).toBe(200);
  expect((await there.get('/api/fleet/me')).status).toBe(401);
  expect((await byOldPassword.get('/api/fleet/me')).status).toBe(401);
  const authorization = basic('dora', 'naïve: pass');
  expect((await server.anonymous.get('/api/fleet/me', { authorization })).status).toBe(200);
});

test.each([
  [{ origin: 'https://evil.example' }, 403],
  [{ origin: 'http://127.0.0.1:1' }, 403],
  [{ origin: 'null' }, 403],
  [{ 'sec-fetch-site': 'same-site' }, 403],
  [{ 'sec-fetch-site': 'cross-site' }, 403],
  [{ origin: 'https://twins.example' }, 201],
  [{ origin: 'https://behind-a-proxy.example', 'sec-fetch-site': 'same-origin' }, 201],
])('a write by cookie with %o gets %i', async (headers, status) => {
  const browser = await logIn();
  expect((await browser.post('/api/fleet/tokens', { label: 'x' }, headers)).status).toBe(status);
});

test('another site cannot log the browser in', async () => {
  const login = { name: 'admin', password: ADMIN_PASSWORD };
  expect(
    (await server.anonymous.post('/api/fleet/login', login, { origin: 'https://evil.example' })).status,
  ).toBe(403);
});

test("the cookie opens a WebSocket from the server's own pages only", async () => {
  const { headers } = await logIn();
  const open = (origin) => new WebSocket(`${server.url.replace('http', 'ws')}/ws/2`, { headers, origin });
  await expect(once(open('https://evil.example'), 'open')).rejects.toThrow('403');
  const ours = open(server.url);
  await once(ours, 'open');
  ours.terminate();
});
