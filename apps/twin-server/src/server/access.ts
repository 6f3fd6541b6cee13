import { LoginCookie } from '../access/cookie.ts';
import { Credentials } from '../access/credentials.ts';
import { addLoginRoutes } from '../access/login-routes.ts';
import { PasswordGate } from '../access/password-gate.ts';
import { announceEndedAccess, requireLogin } from '../access/require-login.ts';
import { addTokenRoutes } from '../access/token-routes.ts';
import { addUserRoutes } from '../access/user-routes.ts';
import { Users } from '../access/users.ts';
import { addAuditRoutes } from '../audit/routes.ts';
import { addApiDocs } from '../http/api-docs.ts';
import { type App, createApp } from '../http/app.ts';
import { addDashboard } from '../http/dashboard.ts';
import { addSecurityHeaders } from '../http/headers.ts';
import { addHealthRoute, type Readiness } from '../http/health.ts';
import { Listener } from '../http/listener.ts';
import { addMetrics } from '../http/metrics.ts';
import { type Certificates, loadCertificates } from '../tls/certificates.ts';
import type { Core } from './core.ts';

export interface Access {
  readonly app: App;
  /** To be started last, so that no request meets a half-started server. */
  readonly listener: Listener;
  readonly readiness: Readiness;
  readonly users: Users;
  /** Set when TLS is on. */
  readonly certificates: Certificates | undefined;
}

/** The HTTP application, and who may use it. */
export async function addAccess(core: Core): Promise<Access> {
  const { settings, vault, log, lifecycle, cluster } = core;
  const users = new Users(vault);
  const credentials = new Credentials(vault);
  const parts = {
    users,
    credentials,
    passwords: new PasswordGate(users, log),
    cookie: new LoginCookie(settings.publicUrl),
  };
  if (settings.adminPassword) await users.createFirstAdmin(settings.adminPassword);
  lifecycle.every(3_600_000, () => cluster.leads && credentials.sweep());

  const certificates = await loadCertificates(settings);
  const app = createApp(core, certificates);
  addSecurityHeaders(app, settings);
  requireLogin(app, core, parts);
  announceEndedAccess(app, core, parts);

  addApiDocs(app, settings);
  addLoginRoutes(app, core, parts);
  addUserRoutes(app, users);
  addTokenRoutes(app, parts);
  addAuditRoutes(app, core);
  addMetrics(app, core);
  addDashboard(app, settings);
  return {
    app,
    listener: new Listener(app, settings),
    readiness: addHealthRoute(app, core),
    users,
    certificates,
  };
}
