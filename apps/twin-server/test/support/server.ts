import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { parseJson, stringifyJson } from '../../src/json/text.ts';
import { startServer } from '../../src/server/server.ts';
import { readSettings, type Settings } from '../../src/settings/settings.ts';

export const ADMIN_PASSWORD = 'admin-test-password';

export function basic(name: string, password: string) {
  return `Basic ${Buffer.from(`${name}:${password}`).toString('base64')}`;
}

/** Calls the API over a real socket. A body is sent as JSON, unless it is bytes or a string with a content-type. */
export function apiClient(url: () => string, headers: Record<string, string> = {}) {
  async function call(method: string, path: string, body?: unknown, extra: Record<string, string> = {}) {
    const asIs = body instanceof Uint8Array || (typeof body === 'string' && 'content-type' in extra);
    const json = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const response = await fetch(url() + path, {
      method,
      headers: { ...(body === undefined ? {} : { 'content-type': json }), ...headers, ...extra },
      body: body === undefined || asIs ? body : stringifyJson(body),
    });
    const text = await response.text();
    const isJson = text !== '' && /json(;|$)/.test(response.headers.get('content-type') ?? '');
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: isJson ? parseJson(text) : undefined,
    };
  }
  const withBody = (method: string) => (path: string, body?: unknown, extra?: Record<string, string>) =>
    call(method, path, body, extra);
  return {
    headers,
    call,
    get: (path: string, extra?: Record<string, string>) => call('GET', path, undefined, extra),
    delete: (path: string, extra?: Record<string, string>) => call('DELETE', path, undefined, extra),
    put: withBody('PUT'),
    post: withBody('POST'),
    patch: withBody('PATCH'),
  };
}

/** The real server in this process, on loopback and a temporary folder. `TEST_LOG=debug` shows its log. */
export async function startTestServer(overrides: Partial<Settings> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'twinseal-test-'));
  const settings: Settings = {
    ...readSettings({ dataDir: folder, httpPort: 0, mqttHost: '127.0.0.1', mqttPort: 0 }),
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
    async restart(changes: Partial<Settings> = {}) {
      await parts.stop();
      parts = await startServer({ ...settings, ...changes }, log);
    },
    async stop() {
      await parts.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export type TestServer = Awaited<ReturnType<typeof startTestServer>>;
