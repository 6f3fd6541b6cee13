import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { asconCxof, asconOpen, asconSeal } from '../src/cipher/ascon.ts';
import { keyPairFrom, sharedSecret } from '../src/cipher/rotation.ts';
import { SUITES } from '../src/cipher/suites.ts';

const run = (first, length) => Buffer.from(Array.from({ length }, (_, i) => first + i));
const upper = (bytes) => Buffer.from(bytes).toString('hex').toUpperCase();
const bytes = (hex) => Buffer.from(hex, 'hex');

/** The inputs of a known-answer file follow a pattern, so the whole file can be written again. */
function digestOfFile(fields) {
  const hash = createHash('sha256');
  for (let index = 0; index < 33 * 33; index++) {
    const entries = Object.entries(fields(Math.floor(index / 33), index % 33));
    hash.update(
      `Count = ${index + 1}\n${entries.map(([name, value]) => `${name} = ${upper(value)}\n`).join('')}\n`,
    );
  }
  return hash.digest('hex');
}

describe('the known-answer files of github.com/ascon/ascon-c at 446347f2', () => {
  test('LWC_AEAD_KAT_128_128.txt', () => {
    const digest = digestOfFile((plaintextLength, dataLength) => {
      const [Key, Nonce, PT, AD] = [
        run(0, 16),
        run(0x10, 16),
        run(0x20, plaintextLength),
        run(0x30, dataLength),
      ];
      const CT = asconSeal(Key, Nonce, AD, PT);
      expect(asconOpen(Key, Nonce, AD, CT)).toEqual(PT);
      return { Key, Nonce, PT, AD, CT };
    });
    expect(digest).toBe('bbbc34692fe05e5fda0a3b025585622ab3e3747495e5e3655b29aae8c2a4bd33');
  });

  test('LWC_CXOF_KAT_128_512.txt', () => {
    const digest = digestOfFile((messageLength, customizationLength) => {
      const [Msg, Z] = [run(0, messageLength), run(0x10, customizationLength)];
      return { Msg, Z, MD: asconCxof(Z, Msg, 64) };
    });
    expect(digest).toBe('abcbb0cc851a7f9cfc5ea2bcaf3eba5b2056e37fcb8ce541ceda1d1b960fc9dc');
  });
});

// The *.acvp.kat files of github.com/itzmeanjan/ascon are not ours to ship.
const acvp =
  process.env.TWINSEAL_ACVP_DIR ?? join(import.meta.dirname, '../../../../shared/vectors/acvp-derived');

describe.runIf(existsSync(acvp))('ACVP-derived vectors, from the folder in TWINSEAL_ACVP_DIR', () => {
  const cases = (name) =>
    readFileSync(join(acvp, name), 'utf8')
      .trim()
      .split(/\n\s*\n/)
      .map((block) =>
        Object.fromEntries(block.split('\n').map((line) => line.split('=').map((part) => part.trim()))),
      );

  test('AEAD', () => {
    const all = cases('ascon_aead128.acvp.kat');
    expect(all.length).toBeGreaterThan(50);
    for (const { Key, Nonce, PT, AD, CT, Tag, TestPassed } of all) {
      // Some tags are truncated. We never accept those, but can still compare their start.
      const sealed = upper(asconSeal(bytes(Key), bytes(Nonce), bytes(AD), bytes(PT)));
      expect(sealed.startsWith(CT + Tag)).toBe(TestPassed === 'True');
      const opened = asconOpen(bytes(Key), bytes(Nonce), bytes(AD), bytes(CT + Tag));
      expect(opened && upper(opened)).toBe(TestPassed === 'True' && Tag.length === 32 ? PT : undefined);
    }
  });

  test('CXOF', () => {
    const all = cases('ascon_cxof128.acvp.kat');
    expect(all.length).toBeGreaterThan(50);
    for (const { Msg, Z, MD } of all) expect(upper(asconCxof(bytes(Z), bytes(Msg), MD.length / 2))).toBe(MD);
  });
});

describe.each(Object.entries(SUITES))('%s', (_name, suite) => {
  const [key, data, plaintext] = [run(1, 16), run(2, 21), run(3, 37)];
  const sealed = suite.seal(key, 7, data, plaintext);

  test('opens what it sealed, and nothing with one bit changed', () => {
    expect(suite.open(key, 7, data, sealed)).toEqual(plaintext);
    expect(suite.open(key, 6, data, sealed)).toBeUndefined();
    for (const input of [key, data, sealed]) {
      for (let bit = 0; bit < input.length * 8; bit++) {
        input[bit >> 3] ^= 1 << (bit & 7);
        expect(suite.open(key, 7, data, sealed)).toBeUndefined();
        input[bit >> 3] ^= 1 << (bit & 7);
      }
    }
  });

  test('opens nothing that is cut short', () => {
    for (let length = 0; length < sealed.length; length++) {
      expect(suite.open(key, 7, data, sealed.subarray(0, length))).toBeUndefined();
    }
  });
});

test('a key or nonce of the wrong length is named', () => {
  expect(() => asconSeal(run(0, 15), run(0, 16), run(0, 0), run(0, 0))).toThrow(
    'The key must be 16 bytes, not 15.',
  );
  expect(() => asconSeal(run(0, 16), run(0, 12), run(0, 0), run(0, 0))).toThrow('The nonce must be 16 bytes');
});

test('X25519 agrees with RFC 7748, and refuses points of low order', () => {
  const alice = keyPairFrom(bytes('77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a'));
  const bobPublic = bytes('de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f');
  expect(alice.publicKey).toEqual(bytes('8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a'));
  expect(sharedSecret(alice, bobPublic)).toEqual(
    bytes('4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742'),
  );
  expect(sharedSecret(alice, Buffer.alloc(32))).toBeUndefined();
  expect(sharedSecret(alice, bytes('01'.padEnd(64, '0')))).toBeUndefined();
});
