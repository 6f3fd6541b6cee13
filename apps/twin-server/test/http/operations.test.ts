import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startTestServer, type TestServer } from '../support/server.ts';

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

async function operations() {
  const { paths } = (await server.anonymous.get('/api/docs/openapi.json')).body;
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      path,
      method: method.toUpperCase(),
    })),
  );
}

test('health needs no login, and names what it waits for', async () => {
  expect((await server.anonymous.get('/health')).body).toEqual({ status: 'UP' });
  server.parts.readiness.set('something', () => false);
  expect(await server.anonymous.get('/health')).toMatchObject({
    status: 503,
    body: { waitingFor: ['something'] },
  });
  server.parts.readiness.delete('something');
});

test("metrics need a login, and hold routes' patterns rather than users' data", async () => {
  expect((await server.anonymous.get('/metrics')).status).toBe(401);
  expect((await (await server.addUser('tenant')).get('/metrics')).status).toBe(403);
  await server.admin.delete('/api/fleet/users/someone');
  const { text } = await server.admin.get('/metrics');
  expect(text).toContain('_count{method="DELETE",route="/api/fleet/users/:name",status="404"} 1');
  expect(text).toContain('_bucket{le="+Inf",method="DELETE",route="/api/fleet/users/:name",status="404"} 1');
  expect(text).toContain('# TYPE twinseal_http_request_duration_seconds histogram');
  expect(text).toContain('process_resident_memory_bytes');
  expect(text).not.toContain('someone');
});

test('answers may not be framed, sniffed or cached', async () => {
  for (const client of [server.admin, server.anonymous]) {
    expect(Object.fromEntries((await client.get('/api/fleet/me')).headers)).toMatchObject({
      'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
    });
  }
});

test('the OpenAPI document is made from the routes', async () => {
  const all = await operations();
  const addUser = all.find(({ method, path }) => method === 'POST' && path === '/api/fleet/users');
  expect(addUser.requestBody.content['application/json'].schema.required).toEqual(['name', 'password']);
  expect(addUser.description).toContain('Needs the role admin.');
  expect(all.map(({ path }) => path)).toContain('/api/2/things/{thingId}');
  expect(all.filter(({ summary, tags }) => !summary || !tags).map(({ path }) => path)).toEqual([]);
});

test('all but health and login refuse a stranger', async () => {
  const open = [];
  for (const { method, path } of await operations()) {
    const { status } = await server.anonymous.call(method, path.replace(/\{[^}]+\}/g, 'a:b'));
    if (status !== 401) open.push(`${method} ${path}`);
  }
  expect(open.sort()).toEqual(['GET /api/fleet/login', 'GET /health', 'POST /api/fleet/login']);
});

test.skipIf(process.env.TEST_STORE === 'postgres')('health is down while the disk is full', async () => {
  const cramped = await startTestServer();
  onTestFinished(() => cramped.stop());
  await cramped.parts.data.database.query('PRAGMA max_page_count = 1');
  const attributes = { text: 'x'.repeat(90_000) };
  expect((await cramped.admin.put('/api/2/things/full:disk', { attributes })).status).toBe(507);
  expect(await cramped.anonymous.get('/health')).toMatchObject({
    status: 503,
    body: { waitingFor: ['disk space'] },
  });
  await cramped.parts.data.database.query('PRAGMA max_page_count = 100000');
});
