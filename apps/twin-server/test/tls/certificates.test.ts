import { X509Certificate } from 'node:crypto';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connectAsync } from 'mqtt';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { Client } from '../../src/base/cli/client.ts';
import { readSettings } from '../../src/base/settings/settings.ts';
import { loadCertificates } from '../../src/base/tls/certificates.ts';
import { issueAuthority, issueForServer } from '../../src/base/tls/issue.ts';
import { ADMIN_PASSWORD, startTestServer } from '../support/server.ts';

const folder = mkdtempSync(join(tmpdir(), 'twinseal-tls-'));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.useRealTimers());

function file(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

async function registerOverHttps(server, caFile) {
  const client = new Client({ url: server.url, password: ADMIN_PASSWORD, caFile }, {});
  return client.call('POST', '/api/fleet/devices', { thingId: 'tls:device' });
}

test('one setting serves HTTPS and MQTTS, under a CA that the bundle pins', async ({ onTestFinished }) => {
  const server = await startTestServer({ tls: true });
  onTestFinished(() => server.stop());
  await expect(registerOverHttps(server, undefined)).rejects.toThrow('certificate');
  const bundle = await registerOverHttps(server, join(server.settings.dataDir, 'tls/ca.pem'));

  const { url, username, password, ca } = bundle.broker;
  expect(url).toMatch(/^mqtts:/);
  const options = { username, password, clientId: username, reconnectPeriod: 0 };
  await expect(connectAsync(url, options)).rejects.toThrow('certificate');
  await (await connectAsync(url, { ...options, ca })).endAsync();
  expect(JSON.stringify(bundle)).not.toContain('PRIVATE KEY');
  expect(statSync(join(server.settings.dataDir, 'tls/ca-private.pem')).mode & 0o777).toBe(0o600);
});

test("the CA stays, while the server's certificate follows its names and its age", async () => {
  const load = (more = {}) => loadCertificates(readSettings({ dataDir: folder, tls: true, ...more }));
  const first = await load();
  expect(await load()).toEqual(first);

  const renamed = await load({ tlsNames: 'twins.example', deviceBrokerUrl: 'mqtts://192.0.2.7:1883' });
  const certificate = new X509Certificate(renamed.cert);
  expect(certificate.checkHost('twins.example')).toBe('twins.example');
  expect(certificate.checkIP('192.0.2.7')).toBe('192.0.2.7');

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 31 * 86_400_000 });
  const renewed = await load();
  expect(renewed.cert).not.toBe(renamed.cert);
  expect([renamed.authority, renewed.authority]).toEqual([first.authority, first.authority]);
});

test('own certificates are served, and a wrong file is named', async ({ onTestFinished }) => {
  const [authority, stranger] = [await issueAuthority(), await issueAuthority()];
  const own = await issueForServer(authority, ['127.0.0.1']);
  const files = {
    tlsCertFile: file('cert.pem', own.cert),
    tlsKeyFile: file('key.pem', own.key),
    tlsCaFile: file('ca.pem', authority.key + authority.cert),
  };
  const server = await startTestServer({ tls: true, ...files });
  onTestFinished(() => server.stop());
  expect((await registerOverHttps(server, files.tlsCaFile)).broker.ca).toBe(authority.cert);

  const load = (changes) => loadCertificates(readSettings({ ...files, ...changes }));
  await expect(load({ tlsCertFile: file('junk', 'junk') })).rejects.toThrow(/--tls-cert-file.*no PEM/);
  await expect(load({ tlsKeyFile: join(folder, 'absent') })).rejects.toThrow(/--tls-key-file.*ENOENT/);
  await expect(load({ tlsKeyFile: file('other.key', stranger.key) })).rejects.toThrow('does not belong');
  await expect(load({ tlsCaFile: file('other.pem', stranger.cert) })).rejects.toThrow('did not issue');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 900 * 86_400_000 });
  await expect(load({})).rejects.toThrow('expired');
});
