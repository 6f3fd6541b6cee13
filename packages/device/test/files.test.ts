import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { keysInFile, lockBundle, readBundle, unlockBundle } from '../src/index.ts';

const folder = mkdtempSync(join(tmpdir(), 'twinseal-device-'));
afterAll(() => rmSync(folder, { recursive: true }));

const bundle = {
  format: 'twinseal-bundle',
  version: 1,
  thingId: 'greenhouse:north',
  handle: 'a0a1a2a3a4a5a6a7',
  suite: 'ascon-aead128',
  keyVersion: 1,
  key: '000102030405060708090a0b0c0d0e0f',
  broker: { url: 'mqtt://127.0.0.1:1883', topicPrefix: 'twinseal' },
};

function saved(name, content) {
  writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  return join(folder, name);
}

describe('a protected bundle', () => {
  test('shows nothing, and opens however the accents were typed', async () => {
    const path = saved('locked.json', await lockBundle(bundle, 'caf\u00e9 au lait'));
    expect(readFileSync(path, 'utf8')).not.toMatch(/greenhouse|0a0b0c/);
    expect(await readBundle(path, async () => 'cafe\u0301 au lait')).toEqual(bundle);
    await expect(readBundle(path)).rejects.toThrow('no passphrase was given');
    await expect(readBundle(path, 'espresso')).rejects.toThrow('The passphrase is wrong');
  });

  test('of version 1 stays readable', async () => {
    expect(await readBundle(join(import.meta.dirname, 'fixtures/locked-v1.json'), 'open sesame')).toEqual(
      bundle,
    );
  });

  test('that is damaged or newer says so', async () => {
    const locked = await lockBundle(bundle, 'open sesame');
    await expect(unlockBundle({ ...locked, sealed: 7 }, 'open sesame')).rejects.toThrow('damaged');
    await expect(unlockBundle({ ...locked, version: 2 }, 'open sesame')).rejects.toThrow('newer Twinseal');
  });
});

test('a file that is no bundle is named', async () => {
  await expect(readBundle(join(folder, 'none.json'))).rejects.toThrow('none.json: there is no such file.');
  await expect(readBundle(folder)).rejects.toThrow('EISDIR');
  await expect(readBundle(saved('large.json', 'x'.repeat(1e6)))).rejects.toThrow('over 64 KiB');
});

describe('the state file', () => {
  const keys = [3, 2].map((version) => ({ version, bytes: Buffer.alloc(16, version) }));

  test('is private, and belongs to one bundle', () => {
    const path = join(folder, 'a.state');
    expect(keysInFile(path, bundle).load()).toEqual([]);
    keysInFile(path, bundle).save(keys);
    expect(statSync(path).mode & 0o777).toBe(0o600);
    expect(keysInFile(path, bundle).load()).toEqual(keys);
    expect(keysInFile(path, { ...bundle, key: 'ff'.repeat(16) }).load()).toEqual([]);
  });

  test('keeps the old keys when a write fails', () => {
    const store = keysInFile(join(folder, 'b.state'), bundle);
    store.save(keys);
    mkdirSync(join(folder, 'b.state.new'));
    expect(() => store.save(keys.slice(1))).toThrow('EISDIR');
    expect(store.load()).toEqual(keys);
  });

  test.each(['{"format":"twinseal-st', 'null', '{"format":"twinseal-state","version":1,"keys":[{}]}'])(
    'is not passed over when damaged: %s',
    (text) =>
      expect(() => keysInFile(saved('c.state', text), bundle).load()).toThrow('download the current bundle'),
  );
});
