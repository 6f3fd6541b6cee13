import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { apiClient, startTestServer, type TestServer } from '../support/server.ts';
import { setTime } from '../support/time.ts';

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

async function tokenOf(owner, wanted = {}) {
  const { body } = await owner.post('/api/fleet/tokens', { label: 'script', ...wanted });
  return { ...body, client: apiClient(() => server.url, { authorization: `Bearer ${body.token}` }) };
}

describe('users', () => {
  test('only a user with a stated role reaches the whole fleet', async () => {
    await server.addUser('plain');
    await server.addUser('staff', 'operator');
    const { users } = server.parts;
    expect(users.principal('plain')).toMatchObject({ role: 'operator', subjects: ['local:plain'] });
    expect(users.principal('staff')?.subjects).toEqual(['local:staff', 'role:operator']);
  });

  test('only admins manage users, and a new role counts at once', async () => {
    const olga = await server.addUser('olga', 'operator');
    expect((await olga.get('/api/fleet/users')).body).toMatchObject({ error: 'access:role.insufficient' });
    expect((await olga.patch('/api/fleet/users/olga', { role: 'admin' })).status).toBe(403);
    await server.admin.patch('/api/fleet/users/olga', { role: 'admin' });
    const list = await olga.get('/api/fleet/users');
    expect(list.body.items).toContainEqual(expect.objectContaining({ name: 'olga', role: 'admin' }));
    expect(list.text).not.toMatch(/salt|hash/);
    await server.admin.delete('/api/fleet/users/olga');
    expect((await olga.get('/api/fleet/me')).status).toBe(401);
  });

  test('the last admin stays, even when two leave at once', async () => {
    expect((await server.admin.delete('/api/fleet/users/admin')).status).toBe(409);
    expect((await server.admin.patch('/api/fleet/users/admin', { role: 'viewer' })).status).toBe(409);
    await server.addUser('second', 'admin');
    const leaving = ['second', 'admin'].map((name) => server.parts.users.remove('test', name));
    expect((await Promise.allSettled(leaving)).map(({ status }) => status)).toEqual([
      'fulfilled',
      'rejected',
    ]);
  });

  test.each([
    [{ name: 'admin', password: 'long enough' }, 409, 'already'],
    [{ name: 'a:b', password: 'long enough' }, 400, '"name"'],
    [{ name: 'short', password: 'x' }, 400, '"password"'],
    [{ name: 'nopassword' }, 400, 'password'],
    [{ name: 'king', password: 'long enough', role: 'king' }, 400, 'one of viewer, operator, admin'],
    [{ name: 'typo', password: 'long enough', rol: 'viewer' }, 400, 'unknown field, "rol"'],
  ])('%o is refused', async (user, status, cause) => {
    const { body } = await server.admin.post('/api/fleet/users', user);
    expect(body).toMatchObject({ status, message: expect.stringContaining(cause) });
  });

  test('__proto__ is a name like any other', async () => {
    const user = await server.addUser('__proto__');
    await server.restart();
    expect((await user.get('/api/fleet/me')).body).toMatchObject({ name: '__proto__' });
  });
});

describe('tokens', () => {
  test('a token acts as its user until it is revoked', async () => {
    const [tina, other] = [await server.addUser('tina'), await server.addUser('other')];
    const { id, token, client } = await tokenOf(tina);
    expect((await client.get('/api/fleet/me')).body).toMatchObject({ name: 'tina' });
    expect((await client.post('/api/fleet/tokens', { label: 'heir' })).status).toBe(403);
    expect((await tina.get('/api/fleet/tokens')).text).not.toContain(token);

    expect((await other.get('/api/fleet/tokens')).body).toEqual({ items: [] });
    expect((await other.delete(`/api/fleet/tokens/${id}`)).status).toBe(404);
    expect((await other.post('/api/fleet/tokens', { label: 'x', user: 'tina' })).status).toBe(403);

    expect((await tina.delete(`/api/fleet/tokens/${id}`)).status).toBe(204);
    expect((await client.get('/api/fleet/me')).status).toBe(401);
  });

  test("a token's id is not enough", async () => {
    const { id } = await tokenOf(server.admin);
    const authorization = `Bearer tws1_${id}_${'0'.repeat(48)}`;
    expect((await server.anonymous.get('/api/fleet/me', { authorization })).status).toBe(401);
  });

  test('a token expires at its very moment', async () => {
    const expiresAt = Date.now() + 60_000;
    const { client } = await tokenOf(server.admin, { expiresAt });
    setTime(expiresAt - 1);
    expect((await client.get('/api/fleet/me')).status).toBe(200);
    setTime(expiresAt);
    expect((await client.get('/api/fleet/me')).status).toBe(401);
  });

  test('a token does not pass to a new user of the same name', async () => {
    const { client } = await tokenOf(await server.addUser('reborn'));
    await server.admin.delete('/api/fleet/users/reborn');
    await server.addUser('reborn');
    expect((await client.get('/api/fleet/me')).status).toBe(401);
  });

  test.each([
    ['its token is revoked', (_name, id) => server.admin.delete(`/api/fleet/tokens/${id}`)],
    ['its user is removed', (name) => server.admin.delete(`/api/fleet/users/${name}`)],
    ['its token expires', () => setTime(Date.now() + 3_600_000)],
  ])('a stream ends when %s', async (title, end) => {
    const name = title.replaceAll(' ', '-');
    const { id, client } = await tokenOf(await server.addUser(name), { expiresAt: Date.now() + 600_000 });
    const headers = { ...client.headers, accept: 'text/event-stream' };
    const stream = await fetch(`${server.url}/api/2/things`, { headers });
    expect(stream.headers.get('content-type')).toContain('text/event-stream');
    await end(name, id);
    await expect(stream.text()).resolves.toBeTypeOf('string');
  });

  test.skipIf(process.env.TEST_STORE === 'postgres')('no password or token reaches the disk', async () => {
    const { token } = await tokenOf(await server.addUser('careful'));
    await server.restart();
    const files = readdirSync(server.settings.dataDir, { withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const stored = files
      .map(({ name }) => readFileSync(join(server.settings.dataDir, name), 'latin1'))
      .join('');
    expect(stored).toContain('careful');
    expect(stored).not.toContain('careful-password');
    expect(stored).not.toContain(token.slice(-48));
  });
});
