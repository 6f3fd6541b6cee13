import { expect, test } from 'vitest';
import { pack, unpack } from '../../src/storage/trail/packing.ts';

test.each([3, 40_000])('a row of segments with %i values each reads back whole', async (count) => {
  const texts = [1, 2, 3].map((step) =>
    JSON.stringify(
      Array.from({ length: count }, (_, index) => `å\u2028😀${(index * step * 7919) % 100_003}`),
    ),
  );
  const body = pack(texts);
  expect(await unpack({ seq: 7, body })).toEqual(texts.map((text) => ({ seq: 7, text })));
  await expect(unpack({ seq: 7, body: body.subarray(0, -9) })).rejects.toThrow('unexpected end');
});
