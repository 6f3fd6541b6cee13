import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spreadsheetRows } from '../../src/base/csv/write.ts';
import { decodeChunk, encodeChunk } from '../../src/features/history/chunk.ts';

const finite = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
const source = fc.constantFrom('s', 's', 's', 's', 's1200', 'l', 'ulocal:zoë', '');
const kinds = {
  decimals: fc.integer().map((value) => value / 100),
  doubles: finite,
  integers: fc.maxSafeInteger(),
  anything: fc.oneof(
    fc.string(),
    fc.boolean(),
    fc.bigInt({ min: 2n ** 53n + 1n, max: 2n ** 63n }),
    fc.array(fc.nat()),
  ),
};

test.each(Object.entries(kinds))('a chunk of %s comes back exactly', (_name, value) => {
  const point = fc.tuple(fc.integer({ min: 0, max: 4e12 }), fc.option(value), source);
  const property = fc.property(fc.array(point, { minLength: 1, maxLength: 60 }), (points) => {
    const run = {
      times: points.map(([time]) => time),
      values: points.map(([, item]) => item),
      sources: points.map(([, , from]) => from),
    };
    expect(decodeChunk(encodeChunk(run))).toEqual(run);
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

test('text cannot become a formula, and numbers stay numbers', () => {
  expect(spreadsheetRows([['=1+1', ' @x', -4.5, '-4.5', 'a;=b', null, 'say "hi"', 2n ** 60n]])).toBe(
    `'=1+1,' @x,-4.5,'-4.5,"a;'=b",,"say ""hi""",1152921504606846976\r\n`,
  );
});
