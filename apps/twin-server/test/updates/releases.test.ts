import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { clock } from '../../src/base/time/clock.ts';
import { Blobs } from '../../src/core/blobs/blobs.ts';
import { Releases } from '../../src/features/updates/releases.ts';
import { setTime } from '../support/time.ts';
import { KEYS, makeKey, publish, RELEASES, ROLLOUTS } from './maker.ts';
import { setUpUpdates } from './support.ts';

const site = setUpUpdates();
const blobs = () => new Blobs(site.server.parts.data.database);

async function download(path: string): Promise<Buffer> {
  const response = await fetch(`${site.server.url}${RELEASES}/${path}`, { headers: site.admin.headers });
  return Buffer.from(await response.arrayBuffer());
}

test('a release comes back whole after a restart, with the files for a blank board', async () => {
  const [image, bootloader] = [randomBytes(1_200_001), randomBytes(20_000)];
  expect((await site.publish('whole', { image })).body).toMatchObject({
    size: image.length,
    keyId: site.key.id,
    hasLoader: false,
  });
  await site.admin.put(`${RELEASES}/esp32/whole/bootloader`, bootloader);
  expect((await site.admin.get(`${RELEASES}/esp32/whole/partitions`)).status).toBe(404);
  await site.admin.put(`${RELEASES}/esp32/whole/partitions`, randomBytes(3072));
  await site.server.restart();
  expect((await site.admin.get(RELEASES)).body.items).toMatchObject([{ version: 'whole', hasLoader: true }]);
  expect((await download('esp32/whole/image')).equals(image)).toBe(true);
  expect((await download('esp32/whole/bootloader')).equals(bootloader)).toBe(true);
  expect((await site.admin.delete(`${RELEASES}/esp32/whole`)).status).toBe(204);
  expect(await blobs().names()).toEqual([]);
});

test('a version never comes to mean another image, but the same one may come twice', async () => {
  const image = randomBytes(100);
  const twice = await Promise.all([site.publish('once', { image }), site.publish('once', { image })]);
  expect([...twice, await site.publish('once')].map(({ status }) => status)).toEqual([201, 201, 409]);
  expect(await blobs().names()).toHaveLength(1);
});

test('an upload that is not what was signed, or not by an admin, is refused', async () => {
  const forged = {
    ...site.key,
    sign: (statement) => ({ ...site.key.sign(statement), signed: makeKey().sign(statement).signed }),
  };
  expect((await site.publish('bad', { body: randomBytes(1000) })).body.message).toContain('hash differs');
  expect((await site.publish('bad', { key: forged })).body.message).toContain('signature');
  expect((await site.publish('../bad')).body.message).toContain('neither a manifest');
  const operator = await site.server.addUser('olga', 'operator');
  expect(
    (await publish(operator, { key: site.key, board: 'esp32', version: 'bad', image: randomBytes(9) }))
      .status,
  ).toBe(403);
});

test('a release cannot be deleted under a rollout', async () => {
  await site.publish('used');
  const { path } = await site.start({
    version: 'used',
    select: { thingIds: await site.addDevices('used', 1) },
  });
  expect((await site.admin.delete(`${RELEASES}/esp32/used`)).status).toBe(409);
  await site.admin.post(`${path}/cancel`);
  expect((await site.admin.delete(`${RELEASES}/esp32/used`)).status).toBe(204);
});

test('an image that came by cable is known by its build id', async () => {
  const image = randomBytes(1000);
  image[0] = 0xe9;
  image.writeUInt32LE(0xabcd5432, 0x20);
  await site.publish('cable', { image });
  const [thingId] = await site.addDevices('cable', 1);
  await site.report(thingId, { version: '', build: image.toString('hex', 0xb0, 0xb8) });
  expect((await site.admin.get(`/api/fleet/devices/${thingId}/firmware`)).body.running.version).toBe('cable');
});

test('the parts of an upload that was cut short are removed after an hour', async () => {
  const before = await blobs().names();
  const releases = new Releases(site.server.parts.data, blobs());
  await blobs().write(`${clock.now()}-cut/image`, randomBytes(10));
  await releases.removeAbandonedFiles();
  expect(await blobs().names()).toHaveLength(before.length + 1);
  setTime(clock.now() + 3_700_000);
  await releases.removeAbandonedFiles();
  expect((await blobs().names()).sort()).toEqual(before.sort());
});

test('a replaced key signs nothing more and never returns, and its rollouts wait for a new signature', async () => {
  const [old, next, image] = [makeKey(), makeKey(), randomBytes(100)];
  const thingIds = await site.addDevices('rekeyed', 1);
  await site.publish('resigned', { key: old, image });
  const rollout = await site.start({ version: 'resigned', select: { thingIds } });
  const step = old.sign({ kind: 'key-step', nextKey: next.bytes });
  for (let copy = 0; copy < 2; copy++)
    expect((await site.admin.post(KEYS, step)).body).toEqual({ keyId: old.id, replacedBy: next.id });
  expect(await site.report(thingIds[0], { keyId: old.id })).toEqual({ attempt: 0, signed: step.signed });
  expect((await site.admin.get(KEYS)).body.items).toContainEqual({
    keyId: old.id,
    replacedBy: next.id,
    devices: 1,
  });

  const refused = [
    await site.admin.post(KEYS, next.sign({ kind: 'key-step', nextKey: old.bytes })),
    await site.admin.post(KEYS, old.sign({ kind: 'key-step', nextKey: makeKey().bytes })),
    await site.publish('late', { key: old }),
    await site.admin.post(ROLLOUTS, { version: 'resigned', select: { thingIds } }),
    await site.admin.post(`${rollout.path}/resume`),
  ];
  expect(refused.map(({ status }) => status)).toEqual([409, 409, 409, 409, 409]);
  await site.publish('resigned', { key: next, image });
  expect((await site.admin.post(`${rollout.path}/resume`)).body.state).toBe('running');
});
