import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { readSettings, type Settings } from '../../src/base/settings/settings.ts';
import { startServer } from '../../src/main/server.ts';
import { ADMIN_PASSWORD, apiClient, basic } from './client.ts';

export { ADMIN_PASSWORD, apiClient, basic };

async function createDatabase(): Promise<string | undefined> {
  const url = process.env.TEST_POSTGRES_URL;
  if (url === undefined) return undefined;
  const { query } = await import('../../../../e2e/support/postgres.ts');
  const name = `test${randomBytes(6).toString('hex')}`;
  await query(url, `CREATE DATABASE ${name}`);
  return new URL(name, url).href;
}

/** The real server in this process, on loopback and a temporary folder. `TEST_LOG=debug` shows its log. */
export async function startTestServer(overrides: Partial<Settings> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'twinseal-test-'));
  const settings: Settings = {
    ...readSettings({ dataDir: folder, httpPort: 0, mqttHost: '127.0.0.1', mqttPort: 0 }),
    databaseUrl: await createDatabase(),
    adminPassword: ADMIN_PASSWORD,
    ...overrides,
  };
  const log = pino({ level: process.env.TEST_LOG ?? 'error' });
  let parts = await startServer(settings, log);
  const url = () => parts.listener.url;
  const admin = apiClient(url, { authorization: basic('admin', ADMIN_PASSWORD) });

  return {
    settings,
    admin,
    anonymous: apiClient(url),
    get url() {
      return url();
    },
    /** What `startServer` assembled: the stores, the registry and so on. */
    get parts() {
      return parts;
    },
    /** Makes a user, whose password is `NAME-password`, and returns a client that acts as them. */
    async addUser(name: string, role?: 'admin' | 'operator' | 'viewer') {
      const password = `${name}-password`;
      const created = await admin.post('/api/fleet/users', { name, password, role });
      if (created.status !== 201) throw new Error(created.text);
      return apiClient(url, { authorization: basic(name, password) });
    },
    /** Starts again on the same folder. Ports are picked anew unless given; clients follow. */
    async restart(changes: Partial<Settings> = {}, meanwhile?: () => unknown) {
      await parts.stop();
      await meanwhile?.();
      parts = await startServer({ ...settings, ...changes }, log);
    },
    async stop() {
      await parts.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export type TestServer = Awaited<ReturnType<typeof startTestServer>>;
