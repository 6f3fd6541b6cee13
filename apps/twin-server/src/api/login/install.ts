import { Credentials } from '../../core/identity/credentials.ts';
import type { Needs } from '../../features/feature.ts';
import { LoginCookie } from './cookie.ts';
import { addLoginRoutes } from './login-routes.ts';
import { allowOrigins } from './origins.ts';
import { PasswordGate } from './password-gate.ts';
import { announceEndedAccess, requireLogin } from './require-login.ts';
import { addTokenRoutes } from './token-routes.ts';
import { addUserRoutes } from './user-routes.ts';

const SWEEP_MS = 3_600_000;

/** Who may use the API: users, their logins and their tokens. */
export async function install(
  needs: Needs<
    'app' | 'settings' | 'log' | 'lifecycle' | 'cluster' | 'data' | 'vault' | 'changes' | 'users' | 'secrets'
  >,
): Promise<void> {
  const { app, settings, log, lifecycle, cluster, vault, users } = needs;
  const credentials = new Credentials(vault);
  const local = {
    users,
    credentials,
    passwords: new PasswordGate(users, log),
    cookie: new LoginCookie(settings.publicUrl),
  };
  const { oidcIssuer: issuer, oidcClientId: id, oidcClientSecret: secret, corsOrigins } = settings;
  // Before the login is asked for, since a browser sends none with its preflight request.
  if (corsOrigins) await allowOrigins(app, corsOrigins);
  const bearers =
    issuer && id
      ? (await import('./company/open.ts')).openCompanyLogin(needs, { issuer, id, secret }, local)
      : undefined;
  const parts = { ...local, bearers };
  if (settings.adminPassword) await users.createFirstAdmin(settings.adminPassword);
  lifecycle.every(SWEEP_MS, () => cluster.leads && credentials.sweep());

  requireLogin(app, needs, parts);
  announceEndedAccess(app, needs, parts);
  addLoginRoutes(app, needs, parts);
  addUserRoutes(app, users);
  addTokenRoutes(app, parts);
}
