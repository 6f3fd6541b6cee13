import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { notes, openPlace, openStore, storeContract } from './contract.ts';

const root = mkdtempSync(join(tmpdir(), 'twinseal-store-'));
const newPlace = async () => ({ dataDir: mkdtempSync(join(root, 'data-')) });
afterAll(() => rmSync(root, { recursive: true }));

storeContract(newPlace);

test('a second server on the folder is refused', async () => {
  const place = await newPlace();
  await openStore(place);
  await expect(openStore(place)).rejects.toThrow('Another Twinseal is already using');
});

test('a file that is no database is named', async () => {
  const place = await newPlace();
  writeFileSync(join(place.dataDir, 'data.sqlite'), 'not a database'.repeat(100));
  await expect(openStore(place)).rejects.toThrow(/Cannot open .*data\.sqlite/);
});

test('a full database refuses clearly, shows nothing of the write, and recovers', async () => {
  const store = await openStore(await newPlace());
  const write = () => store.transact((transaction) => transaction.write(notes, 'a', 'x'.repeat(100_000)));
  await store.database.query('PRAGMA max_page_count = 1');
  await expect(write()).rejects.toMatchObject({ status: 507, code: 'storage:full' });
  expect(store.get(notes, 'a')).toBeUndefined();
  await store.database.query('PRAGMA max_page_count = 100000');
  await write();
  expect(store.get(notes, 'a')).toHaveLength(100_000);
});

test('a replaced record leaves no trace in the files of the vault after a checkpoint', async () => {
  const { dataDir } = await newPlace();
  const { vault } = await openPlace({ dataDir });
  const files = () => Buffer.concat(readdirSync(dataDir).map((file) => readFileSync(join(dataDir, file))));
  for (const key of ['the old key, which is longer', 'the new key']) {
    await vault.transact((transaction) => transaction.write(notes, 'a', key));
    await vault.checkpoint();
    expect(files().includes(key)).toBe(true);
  }
  expect(files().includes('the old key')).toBe(false);
});
