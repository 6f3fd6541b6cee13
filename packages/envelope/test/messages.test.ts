import { encode } from 'cborg';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { concat, fromHex } from '../src/bytes.ts';
import { shortenFloat32 } from '../src/wire/cbor.ts';
import { readDeclaration } from '../src/wire/declarations.ts';
import { decodeDownlink } from '../src/wire/downlinks.ts';
import { decodeUplink, encodePatch, encodeReading } from '../src/wire/uplinks.ts';

const head = { now: 1, listen: 0, sequence: 0, held: 0, age: 0 };
const roundTrip = (patch) => decodeUplink(encodeReading(head, encodePatch(patch))).patch;
/** A reading whose property f/p is this CBOR. */
const withValue = (hex) => decodeUplink(encodeReading(head, concat(fromHex('a16166a16170'), fromHex(hex))));
const nested = (levels) => (levels === 0 ? 1 : { n: nested(levels - 1) });

test('any JSON comes back as it went', () => {
  fc.assert(
    fc.property(fc.json({ maxDepth: 3 }), (text) => {
      const patch = { f: { p: JSON.parse(text) } };
      expect(JSON.stringify(roundTrip(patch))).toBe(JSON.stringify(patch));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('64-bit integers, __proto__ and doubles that a float could hold are kept exactly', () => {
  const numbers = { f: { big: 2n ** 64n - 1n, low: -(2n ** 63n), narrow: Math.fround(0.1) } };
  expect(roundTrip(numbers)).toEqual(numbers);
  const text = '{"__proto__":{"__proto__":1,"constructor":2}}';
  expect(JSON.stringify(roundTrip(JSON.parse(text)))).toBe(text);
});

test('a 32-bit float becomes the shortest decimal that gives it', () => {
  expect(withValue('fa41aa6666').patch.f.p).toBe(21.3);
  expect(withValue('f94d60').patch.f.p).toBe(21.5);
  const digitsOf = (value) => value.toExponential().replace(/e.*|\D/g, '').length;
  fc.assert(
    fc.property(
      fc.oneof(
        fc.float({ noNaN: true, noDefaultInfinity: true }),
        fc.integer().map((n) => Math.fround(n / 1e4)),
      ),
      (value) => {
        const short = shortenFloat32(value);
        expect(Math.fround(short) === value).toBe(true);
        const fewer = digitsOf(short) - 1;
        if (fewer > 0) expect(Math.fround(Number(value.toPrecision(fewer)))).not.toBe(value);
      },
    ),
    { seed: 1, numRuns: 5000 },
  );
});

test.each([
  ['a byte string', '4100'],
  ['a tag', 'c100'],
  ['undefined', 'f7'],
  ['an indefinite length', '9fff'],
  ['a key that is not text', 'a10101'],
  ['broken UTF-8', '61ff'],
  ['a length beyond the frame', '9b00000000ffffffff'],
  ['3,000 levels', `${'81'.repeat(3000)}00`],
  ['nothing', ''],
])('a patch with %s is dropped, and its sequence still counts', (_name, hex) => {
  expect(withValue(hex)).toMatchObject({ sequence: 0, problem: expect.any(String) });
  expect(withValue(hex).patch).toEqual({});
});

/** A reply of status 200 whose payload is this CBOR. */
const replyOf = (hex) => decodeUplink(fromHex(`8503010118c8${hex}`));

test('a byte string outside a reading is read as base64', () => {
  expect(replyOf('4300fbff')).toEqual({ type: 'reply', now: 1, number: 1, status: 200, payload: 'APv/' });
  expect(replyOf('a16161824041ff').payload).toEqual({ a: ['', '/w=='] });
  const { item } = decodeUplink(encode([2, 1, 0, { command: 'led', icon: Buffer.of(1) }]));
  expect(readDeclaration(item)).toEqual({ command: 'led' });
});

test.each([
  ['a key that is not text', 'a10101'],
  ['broken UTF-8', '61ff'],
  ['16 levels', `${'81'.repeat(16)}00`],
])('a reply with %s loses its payload and keeps its status', (_name, hex) => {
  expect(replyOf(hex)).toMatchObject({ status: 200, payload: null, problem: expect.any(String) });
});

test('the device refuses what the server would', () => {
  expect(roundTrip(nested(15))).toEqual(nested(15));
  expect(() => encodePatch(nested(16))).toThrow('nested more than 15 levels');
  expect(() => encodePatch({ temperature: 21 })).toThrow('maps features to properties');
  expect(() => encodePatch({ f: { at: new Date() } })).toThrow('not Date');
  expect(() => encodePatch({ f: { p: undefined } })).toThrow('not Undefined');
  expect(() => encodePatch({ f: { p: 2n ** 64n } })).toThrow('more than 64 bits');
});

test('items and types that a later release adds are passed over', () => {
  expect(decodeUplink(encode([6, 1, 2, 'more']))).toEqual({ type: 'groups-result', now: 1, version: 2 });
  expect(decodeUplink(encode([99]))).toBeUndefined();
  expect(decodeDownlink(encode([99, {}]))).toBeUndefined();
  const group = (name, suite) => [Buffer.alloc(8), name, 1, Buffer.alloc(16), 5, suite, { added: [1, 2] }];
  const { memberships } = decodeDownlink(encode([6, 1, [group('a', 7), group('b', 1)]]));
  expect(memberships).toMatchObject([{ name: 'b', suite: 'aes-128-gcm' }]);
});

test.each([
  [[0, 1, 0, 1, 2, 0, {}], 'out of range'],
  [[1, 1, 0], 'too few items'],
  [[6, -1, 1], 'expected uint'],
  [[7, 1, 1, 1, 0, 100, 0, 0, Buffer.alloc(8)], 'inbox'],
  [[7, 1, 1, 1, 0, 256, 1e6, 0, Buffer.alloc(8)], 'drift'],
  [[7, 1, 1, 1, 0, 256, 0, 65, Buffer.alloc(8)], 'declarations'],
])('%j is malformed', (message, cause) => {
  expect(() => decodeUplink(encode(message))).toThrow(cause);
});

test('a declaration keeps only known fields of the right type', () => {
  expect(readDeclaration({ feature: 'f', property: 'p', min: 'low', colour: 'red' })).toEqual({
    feature: 'f',
    property: 'p',
  });
  for (const item of [{ feature: 'f' }, 'led', { command: 7 }, { command: 'x'.repeat(600) }]) {
    expect(readDeclaration(item)).toBeUndefined();
  }
});
