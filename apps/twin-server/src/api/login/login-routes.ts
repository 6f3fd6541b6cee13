import { ApiError } from '../../base/errors.ts';
import type { App } from '../../base/http/app.ts';
import { VERSION } from '../../base/settings/version.ts';
import { Login, LoginState, Me, PasswordChange } from '../../core/identity/schemas.ts';
import { describeUser, type UserRecord } from '../../core/identity/users.ts';
import type { Foundation } from '../../storage/foundation.ts';
import type { AccessParts } from './visitor.ts';

const tags = ['Login'];

export function addLoginRoutes(
  app: App,
  { settings, vault }: Pick<Foundation, 'settings' | 'vault'>,
  parts: AccessParts,
): void {
  const { users, credentials, passwords, cookie } = parts;
  const server = {
    version: VERSION,
    minPasswordLength: settings.minPasswordLength,
    mapTileUrl: settings.mapTileUrl,
    mapAttribution: settings.mapAttribution,
  };
  const me = (user: UserRecord): Me => ({ ...describeUser(user), server });

  app.get(
    '/api/fleet/login',
    {
      config: { public: true },
      schema: { tags, summary: 'Whom my cookie stands for, if anyone', response: { 200: LoginState } },
    },
    async (request) => {
      await vault.catchUp?.();
      const login = credentials.bySecret('login', cookie.read(request) ?? '');
      const user = login && credentials.holder(login.id);
      return { me: user ? me(user) : null, companyLogin: parts.bearers && true };
    },
  );

  app.post(
    '/api/fleet/login',
    {
      config: { public: true },
      bodyLimit: 4096,
      schema: { tags, summary: 'Log in and get a cookie', body: Login, response: { 200: Me } },
    },
    async (request, reply) => {
      cookie.refuseOtherSites(request);
      await vault.catchUp?.();
      const user = await passwords.check(request.body.name, request.body.password, request.ip);
      cookie.write(reply, await credentials.logIn(user, request.ip));
      return me(user);
    },
  );

  app.post('/api/fleet/logout', { schema: { tags, summary: 'End this login' } }, async (request, reply) => {
    const { credential } = request.visitor;
    if (credential?.kind === 'login') await credentials.end(request.principal.subject, credential);
    cookie.write(reply, '');
    return reply.code(204).send();
  });

  app.get('/api/fleet/me', { schema: { tags, summary: 'Who am I', response: { 200: Me } } }, (request) =>
    me(request.visitor.user),
  );

  app.put(
    '/api/fleet/me/password',
    { schema: { tags, summary: 'Change my password and end my other logins', body: PasswordChange } },
    async (request, reply) => {
      const { name, subject } = request.principal;
      try {
        await passwords.check(name, request.body.current, request.ip);
      } catch (error) {
        // A 401 would tell the client that its login has ended.
        if (!(error instanceof ApiError) || error.status !== 401) throw error;
        throw new ApiError(403, 'access:password.wrong', 'The current password is wrong.');
      }
      const user = await users.change(subject, name, { password: request.body.password });
      if (request.visitor.credential?.kind === 'login') {
        cookie.write(reply, await credentials.logIn(user, request.ip));
      }
      return reply.code(204).send();
    },
  );
}
