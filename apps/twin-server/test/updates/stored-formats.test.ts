import { createPublicKey } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectDevice } from '@twinseal/device';
import { expect, onTestFinished, test } from 'vitest';
import {
  firmwareRecords,
  keySteps,
  releaseRecords,
  rolloutRecords,
  updateRecords,
} from '../../src/features/updates/record.ts';
import { setUpUpdates } from './support.ts';

const site = setUpUpdates();
const fixture = (name: string) => join(import.meta.dirname, 'fixtures', name);
/** What stands before the point in the DER of a P-256 public key. */
const KEY_PREFIX = '3059301306072a8648ce3d020106082a8648ce3d030107034200';

test('a rollout stored in version 1 of the records reaches a device with version 1 of its state', async () => {
  const { data } = site.server.parts;
  const stored = JSON.parse(readFileSync(fixture('records-v1.json'), 'utf8'));
  const bundle = (await site.admin.post('/api/fleet/devices', { thingId: 'stored:one' })).body;
  const params = ['1798500000000-a/image', 0, Buffer.from('hello')];
  await data.database.write([{ sql: 'INSERT INTO blobs (name, part, body) VALUES (?, ?, ?)', params }]);
  await data.transact((transaction) => {
    for (const collection of [releaseRecords, keySteps, rolloutRecords, firmwareRecords, updateRecords])
      for (const [key, value] of Object.entries(stored[collection.name]))
        transaction.write(collection, key, value);
  });

  const folder = join(site.server.settings.dataDir, 'device');
  const stateFile = `${folder}.update`;
  copyFileSync(fixture('device-state-v1.json'), stateFile);
  const der = Buffer.from(KEY_PREFIX + stored['firmware-releases']['node/1.2.0'].releaseKey, 'hex');
  const releaseKey = String(
    createPublicKey({ key: der, format: 'der', type: 'spki' }).export({ type: 'spki', format: 'pem' }),
  );
  const device = await connectDevice(bundle, { updates: { releaseKey, folder, stateFile } });
  onTestFinished(() => device.close());
  const [{ path }] = await once(device, 'update');
  await device.finishUpdate();
  expect(readFileSync(path, 'utf8')).toBe('hello');
  expect((await site.admin.get('/api/fleet/devices/stored:one/firmware')).body).toMatchObject({
    running: { version: '1.2.0', securityVersion: 3 },
    updates: [{ state: 'installed' }],
  });
});
