import { addAuditRoutes } from '../api/audit/routes.ts';
import { LoginCookie } from '../api/login/cookie.ts';
import { addLoginRoutes } from '../api/login/login-routes.ts';
import { PasswordGate } from '../api/login/password-gate.ts';
import { announceEndedAccess, requireLogin } from '../api/login/require-login.ts';
import { addTokenRoutes } from '../api/login/token-routes.ts';
import { addUserRoutes } from '../api/login/user-routes.ts';
import { addApiDocs } from '../api/operations/api-docs.ts';
import { addDashboard } from '../api/operations/dashboard.ts';
import { addSecurityHeaders } from '../api/operations/headers.ts';
import { addHealthRoute, type Readiness } from '../api/operations/health.ts';
import { addMetrics } from '../api/operations/metrics.ts';
import { type App, createApp } from '../base/http/app.ts';
import { Listener } from '../base/http/listener.ts';
import { type Certificates, loadCertificates } from '../base/tls/certificates.ts';
import { Credentials } from '../core/identity/credentials.ts';
import { Users } from '../core/identity/users.ts';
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
