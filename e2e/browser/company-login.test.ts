import { once } from 'node:events';
import { createServer } from 'node:http';
import { UnsecuredJWT } from 'jose';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { needsBrowser } from '../support/browser.ts';
import { CLIENT, startLoginProvider } from '../support/login-provider.ts';
import { button, expectAccessible, link, sees, setUpDashboard } from './dashboard.ts';

describe.runIf(needsBrowser())('the company login', () => {
  const dashboard = setUpDashboard();
  const webApp = createServer((_request, response) =>
    response.setHeader('content-type', 'text/html').end('<link rel="icon" href="data:,">'),
  );
  let provider: Awaited<ReturnType<typeof startLoginProvider>>;
  let settings: Record<string, string>;

  async function restart(changes = {}) {
    await dashboard.server.stop();
    await dashboard.server.start({ ...settings, ...changes });
  }

  beforeAll(async () => {
    provider = await startLoginProvider(dashboard.server.url);
    await once(webApp.listen(0, '127.0.0.1'), 'listening');
    settings = {
      TWINSEAL_OIDC_ISSUER: provider.issuer,
      TWINSEAL_OIDC_CLIENT_ID: CLIENT.id,
      TWINSEAL_OIDC_CLIENT_SECRET: CLIENT.secret,
      TWINSEAL_OIDC_ROLES: 'it=admin, field=operator, guests=none',
      TWINSEAL_CORS_ORIGINS: `http://127.0.0.1:${webApp.address().port}`,
    };
    await restart();
    await dashboard.server.register('plant:pump');
  });
  afterAll(async () => {
    webApp.close().closeAllConnections();
    await provider.stop();
  });

  const withJwt = (jwt: string, path = '/api/2/whoami') =>
    dashboard.server.admin.get(path, { authorization: `Bearer ${jwt}` });

  async function logIn(name: string, path = '/') {
    dashboard.allowError(new RegExp(`^Asked ${provider.issuer}/`));
    const page = await dashboard.open(path, null);
    await link(page, 'Log in with your company').click();
    await page.getByLabel('Company name').fill(name);
    await button(page, 'Sign in').click();
    return page;
  }

  test('groups decide the role at each login, and a name gives nothing', async () => {
    provider.groups.set('admin', ['field', 'canteen']);
    const page = await logIn('admin', '/account');
    await sees(page, 'oidc:admin, oidc-group:canteen, oidc-group:field');
    await sees(page, 'admin@company');
    await sees(page, /^Operator$/);
    expect(await button(page, 'Change password').count()).toBe(0);
    const { admin } = dashboard.server;
    expect(
      (await admin.call('PATCH', '/api/fleet/users/admin@company', { password: 'a password' })).status,
    ).toBe(409);
    expect((await admin.post('/api/fleet/tokens', { label: 'x', user: 'admin@company' })).status).toBe(409);

    provider.groups.set('admin', ['it']);
    await sees(await logIn('admin', '/account'), /^Admin$/);
    expect((await admin.delete('/api/fleet/users/admin')).body.error).toBe('access:user.lastadmin');

    provider.groups.set('admin', ['canteen']);
    const refused = await logIn('admin');
    await sees(refused, 'You are in no group that may use this server.');
    await expectAccessible(refused);
    expect(await (await page.request.get('/api/fleet/me')).json()).toMatchObject({
      role: 'viewer',
      wholeFleet: false,
    });
  });

  test('a cancelled login, a way back that no browser began, and a foreign next page lead nowhere', async () => {
    await sees(await logIn(''), 'It was cancelled or refused.');
    const stray = await dashboard.open('/api/fleet/login/company/callback?code=a&state=b', null);
    await sees(stray, 'began in another browser');

    provider.groups.set('bob', ['field']);
    await stray.goto(`/api/fleet/login/company?next=${provider.issuer.replace('http:', '')}`);
    await stray.getByLabel('Company name').fill('bob');
    await button(stray, 'Sign in').click();
    await stray.waitForURL('/');
    await sees(stray, 'bob@company');
  });

  test("a JWT has its own subjects in policies, and one that is not the provider's for us is refused", async () => {
    const claims = { sub: 'robot-7', groups: ['guests'] };
    const jwt = await provider.sign(claims);
    const answers = await Promise.all([withJwt(jwt), withJwt(jwt), withJwt(jwt)]);
    for (const { body } of answers)
      expect(body.subjects).toEqual(['local:robot-7@company', 'oidc:robot-7', 'oidc-group:guests']);
    expect((await withJwt(jwt, '/api/2/things/plant:pump')).status).toBe(404);
    await dashboard.server.admin.put('/api/2/policies/plant:pump/entries/robot', {
      subjects: { 'oidc:robot-7': { type: 'service' } },
      resources: { 'thing:/': { grant: ['READ'], revoke: [] } },
    });
    expect((await withJwt(jwt, '/api/2/things/plant:pump')).status).toBe(200);

    const [header, , signature] = jwt.split('.');
    const promoted = (await provider.sign({ ...claims, groups: ['it'] })).split('.')[1];
    const bad = [
      await provider.sign({ ...claims, aud: 'another-app' }),
      await provider.sign({ ...claims, iss: 'https://elsewhere.example' }),
      await provider.sign({ ...claims, exp: Date.now() / 1000 - 60 }),
      await provider.sign({ ...claims, exp: undefined }),
      new UnsecuredJWT({ ...claims, iss: provider.issuer, aud: CLIENT.id }).setExpirationTime('1h').encode(),
      [header, promoted, signature].join('.'),
      'a.b.c',
    ];
    for (const token of bad) expect((await withJwt(token)).status, token).toBe(401);
    expect((await withJwt(bad[0])).body.message).toContain('"aud"');
    expect((await withJwt(await provider.sign({ sub: 'robot-7' }))).status).toBe(403);
  });

  test("a group that is a site's member reaches its devices, and no others", async () => {
    const { server } = dashboard;
    await server.admin.post('/api/fleet/sites', { id: 'oslo', name: 'Oslo', timeZone: 'Europe/Oslo' });
    await server.register('oslo:freezer', { siteId: 'oslo' });
    await server.admin.put('/api/fleet/sites/oslo/members/oidc-group:oslo-staff', { role: 'viewer' });
    const reach = async (groups: string[]) => {
      const { body } = await withJwt(await provider.sign({ sub: 'kim', groups }), '/api/fleet/devices');
      return body.items.map(({ thingId }) => thingId);
    };
    expect([await reach(['guests', 'oslo-staff']), await reach(['guests'])]).toEqual([['oslo:freezer'], []]);
  });

  test('a newer JWT lowers the stored role, and an older one does not raise it again', async () => {
    const present = async (groups: string[], iat: number) => {
      await withJwt(await provider.sign({ sub: 'carol', groups, iat }));
      const { items } = (await dashboard.server.admin.get('/api/fleet/users')).body;
      return items.find(({ name }) => name === 'carol@company').role;
    };
    expect([await present(['it'], 10), await present(['field'], 30), await present(['it'], 20)]).toEqual([
      'admin',
      'operator',
      'operator',
    ]);
  });

  test('a WebSocket ends with its JWT, unless it sends a newer one of the same user', async () => {
    const claims = { sub: 'robot-7', groups: ['guests'] };
    const [newer, foreign] = [
      await provider.sign(claims),
      await provider.sign({ ...claims, sub: 'robot-8' }),
    ];
    // Checked once beforehand, so that little is left to do while the brief one lasts.
    for (const jwt of [newer, foreign]) await withJwt(jwt);
    const brief = await provider.sign({ ...claims, exp: Date.now() / 1000 + 5 });
    const url = `${dashboard.server.url.replace('http', 'ws')}/ws/2`;
    const renewed = new WebSocket(url, { headers: { authorization: `Bearer ${brief}` } });
    const lapsing = new WebSocket(`${url}?access_token=${brief}`);
    const closed = once(lapsing, 'close');
    await Promise.all([once(renewed, 'open'), once(lapsing, 'open')]);
    renewed.send(`JWT-TOKEN?jwtToken=${newer}`);
    lapsing.send(`JWT-TOKEN?jwtToken=${foreign}`);
    expect(JSON.parse((await once(lapsing, 'message'))[0]).status).toBe(401);
    expect((await closed)[0]).toBe(1008);
    renewed.send('START-SEND-EVENTS');
    expect(String((await once(renewed, 'message'))[0])).toBe('START-SEND-EVENTS:ACK');
    renewed.close();
  });

  test('a web app on an allowed origin calls the API with a JWT, and one elsewhere cannot', async () => {
    dashboard.allowError(/^Asked http:\/\/(127.0.0.1|localhost)|CORS|ERR_FAILED/);
    const jwt = await provider.sign({ sub: 'app-user', groups: ['field'] });
    const page = await dashboard.open(settings.TWINSEAL_CORS_ORIGINS, 'admin');
    const write = (init: RequestInit) =>
      page.evaluate(
        ([url, more]) =>
          fetch(url, { method: 'PUT', body: '1', ...more }).then(
            ({ status, headers }) => [status, headers.has('etag')],
            () => 'blocked',
          ),
        [`${dashboard.server.url}/api/2/things/plant:pump/attributes/speed`, init],
      );
    const headers = { authorization: `Bearer ${jwt}`, 'content-type': 'application/json' };
    expect(await write({ credentials: 'include' })).toBe('blocked');
    expect(await write({ headers })).toEqual([201, true]);
    await page.goto(settings.TWINSEAL_CORS_ORIGINS.replace('127.0.0.1', 'localhost'));
    expect(await write({ headers })).toBe('blocked');
  });

  test('a new signing key is taken up without a restart, and the old one dropped', async () => {
    const claims = { sub: 'robot-7', groups: ['guests'] };
    const old = await provider.sign({ ...claims, jti: 'unused' });
    provider.rollKeyOver();
    const fresh = await provider.sign(claims);
    await expect.poll(async () => (await withJwt(fresh)).status).toBe(200);
    expect((await withJwt(old)).status).toBe(401);
    await sees(await logIn('bob'), 'bob@company');
  });

  test('the server starts while the provider is down, says so, and recovers', async () => {
    const jwt = await provider.sign({ sub: 'newcomer' });
    await provider.stop();
    await restart({ TWINSEAL_OIDC_ROLES: undefined });
    expect((await withJwt(jwt)).body).toMatchObject({ status: 503, error: 'access:provider.unavailable' });
    const page = await dashboard.open('/', null);
    await link(page, 'Log in with your company').click();
    await sees(page, "Your company's login is out of reach.");
    expect((await dashboard.server.admin.get('/api/fleet/me')).status).toBe(200);

    await provider.start();
    await expect
      .poll(async () => (await withJwt(jwt, '/api/fleet/me')).body)
      .toMatchObject({ role: 'operator', wholeFleet: false });
  });
});
