import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { openLegacy, sealLegacy } from '../../src/link/legacy/cipher.ts';

/** SHA-256 of each variant's LWC_AEAD_KAT_128_128.txt in ascon-c v1.2.8. */
const PUBLISHED = [
  ['ascon-128', '6d616b2ab817f391030ab3ba15dff37fad20433f7a7ac925aadcba550b12e3b0'],
  ['ascon-128a', 'd453a54fd663316a6223734013dcd2d732e2b1dee0c85391cf6f818000322fd9'],
] as const;

const counting = (length: number) => Buffer.from(Array.from({ length }, (_, index) => index));
const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex').toUpperCase();

test.each(PUBLISHED)('%s reproduces and opens all 1,089 known answers of Ascon v1.2', (variant, digest) => {
  const file = createHash('sha256');
  const [key, nonce] = [counting(16), counting(16)];
  for (let count = 0; count < 33 * 33; count++) {
    const [plaintext, associatedData] = [counting(Math.floor(count / 33)), counting(count % 33)];
    const sealed = sealLegacy({ variant, key, associatedData }, nonce, plaintext);
    const fields = Object.entries({ Key: key, Nonce: nonce, PT: plaintext, AD: associatedData, CT: sealed });
    file.update(
      `Count = ${count + 1}\n${fields.map(([name, bytes]) => `${name} = ${hex(bytes)}\n`).join('')}\n`,
    );
    expect(hex(openLegacy({ variant, key, associatedData }, nonce, sealed)!)).toBe(hex(plaintext));
  }
  expect(file.digest('hex')).toBe(digest);
});

test.each(PUBLISHED)('%s opens nothing with a byte changed or missing', (variant) => {
  const key = { variant, key: counting(16), associatedData: counting(5) };
  const sealed = sealLegacy(key, counting(16), counting(20));
  for (const [index, byte] of sealed.entries()) {
    expect(openLegacy(key, counting(16), sealed.with(index, byte ^ 0x80))).toBeUndefined();
    expect(openLegacy(key, counting(16), sealed.subarray(0, index))).toBeUndefined();
  }
});
