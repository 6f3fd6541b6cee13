import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { Bundle } from '@twinseal/envelope';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { Keyring } from '../../src/core/keys/keyring.ts';
import { masterKeySource } from '../../src/core/keys/master-key.ts';
import { startTestServer, type TestServer } from '../support/server.ts';

const OTHER_KEY = 'b'.repeat(64);

let server: TestServer;
let keyFile: string;
let bundle: Bundle;

const currentKey = async () =>
  Buffer.from((await server.parts.registry.find('a:1'))!.key.bytes).toString('hex');

beforeEach(async () => {
  server = await startTestServer({ databaseUrl: undefined });
  keyFile = join(server.settings.dataDir, 'master.key');
  [bundle] = (await server.parts.enrolment.register(server.parts.users.principal('admin')!, [
    { thingId: 'a:1' },
  ])) as [Bundle];
});
afterEach(() => server.stop());

test('the key file is private, and no other file holds a secret in the clear', () => {
  expect(statSync(keyFile).mode & 0o777).toBe(0o600);
  const key = Buffer.from(bundle.key, 'hex');
  const secrets = [
    key,
    bundle.key,
    key.toString('base64url'),
    bundle.broker.password!,
    readFileSync(keyFile, 'utf8').trim(),
  ];
  const files = readdirSync(server.settings.dataDir, { withFileTypes: true }).filter((file) => file.isFile());
  const stored = Buffer.concat(
    files
      .filter(({ name }) => name !== 'master.key')
      .map(({ name }) => readFileSync(join(server.settings.dataDir, name))),
  );
  expect(stored.includes('a:1')).toBe(true);
  expect(secrets.filter((secret) => stored.includes(secret))).toEqual([]);
});

test('a wrong, short or missing master key is named, and harms nothing', async () => {
  await expect(server.restart({ masterKey: OTHER_KEY })).rejects.toThrow(
    /master key in TWINSEAL_MASTER_KEY is wrong/,
  );
  await expect(server.restart({ masterKey: 'hunter2' })).rejects.toThrow(/master key .* too short/);
  renameSync(keyFile, `${keyFile}.away`);
  await expect(server.restart()).rejects.toThrow(/master key is missing/);
  expect(existsSync(keyFile)).toBe(false);

  await server.restart({ masterKey: readFileSync(`${keyFile}.away`, 'utf8') });
  expect(await currentKey()).toBe(bundle.key);
});

test('a secret opens only for the purpose that it was wrapped for', () => {
  const { secrets } = server.parts;
  const wrapped = secrets.wrap('seed/1', Buffer.from('secret'));
  expect(secrets.unwrap('seed/1', wrapped).toString()).toBe('secret');
  expect(() => secrets.unwrap('seed/2', wrapped)).toThrow(/damaged/);
});

test('after a change only the new master key opens the vault', async () => {
  const oldKey = readFileSync(keyFile, 'utf8');
  const operator = await server.addUser('olga', 'operator');
  expect((await operator.post('/api/fleet/master-key/change')).status).toBe(403);
  expect((await server.admin.post('/api/fleet/master-key/change')).status).toBe(200);
  expect(await currentKey()).toBe(bundle.key);

  await expect(server.restart({ masterKey: oldKey })).rejects.toThrow(/is wrong/);
  await server.restart();
  expect(await currentKey()).toBe(bundle.key);
});

test('the old master key and an old copy of the vault open nothing made after a change', async () => {
  await server.parts.stop();
  const copy = `${server.settings.dataDir}-copy`;
  cpSync(server.settings.dataDir, copy, { recursive: true });
  await server.restart();
  const earlier = server.parts.secrets.wrap('seed', Buffer.from('earlier'));
  await server.admin.post('/api/fleet/master-key/change');
  const later = server.parts.secrets.wrap('seed', Buffer.from('later'));

  await server.restart({ dataDir: copy });
  expect(server.parts.secrets.unwrap('seed', earlier).toString()).toBe('earlier');
  expect(() => server.parts.secrets.unwrap('seed', later)).toThrow();
  expect(() => server.parts.secrets.unwrap('seed', later.replace(/^1/, '0'))).toThrow();
  await server.parts.stop();
  rmSync(copy, { recursive: true });
});

test.each(['prepareNext', 'adoptNext'] as const)(
  'a change that is cut off at %s loses nothing',
  async (step) => {
    const source = masterKeySource(server.settings);
    const failing = {
      ...source,
      async [step]() {
        if (step === 'prepareNext') await source.prepareNext();
        throw new Error('power cut');
      },
    };
    const keyring = await Keyring.open(server.parts.vault, failing);
    await expect(keyring.changeMasterKey('test')).rejects.toThrow('power cut');
    writeFileSync(`${keyFile}.next.tmp`, 'half wri');

    await server.restart();
    expect(await currentKey()).toBe(bundle.key);
    expect((await server.admin.post('/api/fleet/master-key/change')).status).toBe(200);
    await server.restart({ masterKey: readFileSync(keyFile, 'utf8') });
    expect(await currentKey()).toBe(bundle.key);
  },
);

test('a key from the variable changes through TWINSEAL_NEXT_MASTER_KEY', async () => {
  const masterKey = readFileSync(keyFile, 'utf8');
  await server.restart({ masterKey });
  expect((await server.admin.post('/api/fleet/master-key/change')).text).toMatch(/TWINSEAL_NEXT_MASTER_KEY/);

  await server.restart({ masterKey, nextMasterKey: OTHER_KEY });
  expect((await server.admin.post('/api/fleet/master-key/change')).body).toMatchObject({ canChange: false });
  await server.restart({ masterKey, nextMasterKey: OTHER_KEY });
  await server.restart({ masterKey: OTHER_KEY });
  expect(await currentKey()).toBe(bundle.key);
});

test('a key from a file is not changed on a shared database, where other servers would not get it', async () => {
  const { vault } = server.parts;
  const shared = {
    get: vault.get.bind(vault),
    transact: vault.transact.bind(vault),
    catchUp: async () => {},
  };
  const keyring = await Keyring.open(shared, masterKeySource(server.settings));
  const before = readFileSync(keyFile, 'utf8');
  expect(keyring.status.canChange).toBe(false);
  await expect(keyring.changeMasterKey('test')).rejects.toThrow('other servers');
  expect(readFileSync(keyFile, 'utf8')).toBe(before);
});

test('a replaced key is in no file once the server has stopped', async () => {
  const { vault, registry } = server.parts;
  const { wrapped } = (await registry.find('a:1'))!.record.key;
  const holders = () =>
    readdirSync(server.settings.dataDir).filter((name) =>
      readFileSync(join(server.settings.dataDir, name)).includes(wrapped),
    );
  await vault.checkpoint();
  expect(holders()).not.toEqual([]);
  await server.admin.post('/api/fleet/devices/a:1/reissue');
  await server.parts.stop();
  expect(holders()).toEqual([]);
});
