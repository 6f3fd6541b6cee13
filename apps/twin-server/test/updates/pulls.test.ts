import { randomBytes } from 'node:crypto';
import { imageIdOf, type Pull } from '@twinseal/envelope';
import { expect, test } from 'vitest';
import { Blobs } from '../../src/core/blobs/blobs.ts';
import { ChunkSender } from '../../src/features/updates/chunks.ts';
import { setUpUpdates } from './support.ts';

const site = setUpUpdates();

test('a pull gets what it names, across parts, and never more than sixteen chunks', async () => {
  const image = randomBytes(200_000);
  await site.publish('2', { image });
  const thingIds = await site.addDevices('pulling', 1);
  await site.start({ version: '2', select: { thingIds } });
  const { grant } = await site.report(thingIds[0]);
  const chunks = [];
  const sender = new ChunkSender(new Blobs(site.server.parts.data.database), () => true, expect.unreachable);
  const peer = { session: {}, profile: { inbox: 1020 }, send: ({ items }) => chunks.push(items[2]) };
  const pull = (more: Partial<Pull>) => () =>
    sender.pull(peer, grant, {
      imageId: imageIdOf(grant.release.sha256),
      offset: 0,
      size: 1000,
      count: 1,
      ...more,
    });

  for (const bad of [{ size: 1001 }, { size: 127 }, { offset: image.length }, { count: 0 }])
    expect(pull(bad)).toThrow();
  expect(pull({ imageId: '0000000000000000' })()).toBe(false);
  pull({ offset: 0 })();
  pull({ offset: 60_000, count: 2 })();
  pull({ offset: 62_000, count: 2 ** 40 })();
  await expect.poll(() => chunks.length).toBe(16);
  pull({ offset: 199_500, count: 5 })();
  await expect.poll(() => chunks.length).toBe(17);
  expect(
    Buffer.concat(chunks).equals(Buffer.concat([image.subarray(60_000, 76_000), image.subarray(199_500)])),
  ).toBe(true);
});
