import { expectLength } from '../bytes.ts';
import {
  absorb,
  byteAt,
  lane,
  load,
  mixByte,
  mixLane,
  permute,
  state,
  stateByte,
  store,
} from './permutation.ts';

export const TAG_BYTES = 16;
const RATE = 16;

/** Ascon-AEAD128 (NIST SP 800-232, 4.1.1). Returns the ciphertext followed by the tag. */
export function asconSeal(
  key: Uint8Array,
  nonce: Uint8Array,
  data: Uint8Array,
  plaintext: Uint8Array,
): Uint8Array {
  begin(key, nonce, data);
  const { length } = plaintext;
  const sealed = Buffer.allocUnsafe(length + TAG_BYTES);
  let at = 0;
  for (; at + RATE <= length; at += RATE) {
    for (let i = 0; i < 4; i++) {
      mixLane(i, load(plaintext, at + 4 * i));
      store(sealed, at + 4 * i, lane(i));
    }
    permute(8);
  }
  for (let i = at; i < length; i++) {
    mixByte(i - at, byteAt(plaintext, i));
    sealed[i] = stateByte(i - at);
  }
  finish(key, length - at);
  for (let i = 0; i < 4; i++) store(sealed, length + 4 * i, lane(6 + i));
  return sealed;
}

/** The reverse (4.1.2). Returns undefined, and no plaintext, unless the whole tag verifies. */
export function asconOpen(
  key: Uint8Array,
  nonce: Uint8Array,
  data: Uint8Array,
  sealed: Uint8Array,
): Uint8Array | undefined {
  const length = sealed.length - TAG_BYTES;
  if (length < 0) return undefined;
  begin(key, nonce, data);
  const plaintext = Buffer.allocUnsafe(length);
  let at = 0;
  for (; at + RATE <= length; at += RATE) {
    for (let i = 0; i < 4; i++) {
      const ciphertext = load(sealed, at + 4 * i);
      store(plaintext, at + 4 * i, lane(i) ^ ciphertext);
      state[i] = ciphertext;
    }
    permute(8);
  }
  for (let i = at; i < length; i++) {
    const byte = stateByte(i - at) ^ byteAt(sealed, i);
    plaintext[i] = byte;
    mixByte(i - at, byte);
  }
  finish(key, length - at);
  let difference = 0;
  for (let i = 0; i < 4; i++) difference |= lane(6 + i) ^ load(sealed, length + 4 * i);
  if (difference === 0) return plaintext;
  plaintext.fill(0);
  return undefined;
}

/** Ascon-CXOF128 (5.3). */
export function asconCxof(customization: Uint8Array, message: Uint8Array, length: number): Uint8Array {
  if (customization.length > 256) {
    throw new RangeError(`The customization string must be at most 256 bytes, not ${customization.length}.`);
  }
  state.fill(0);
  state[0] = 0x00cc0004;
  state[1] = 0x00000800;
  permute(12);
  mixLane(0, 8 * customization.length);
  permute(12);
  absorb(customization, 8, 12);
  absorb(message, 8, 12);
  const output = new Uint8Array(length);
  for (let i = 0; i < length; i++) {
    if (i > 0 && i % 8 === 0) permute(12);
    output[i] = stateByte(i % 8);
  }
  return output;
}

function begin(key: Uint8Array, nonce: Uint8Array, data: Uint8Array): void {
  expectLength('The key', key, 16);
  expectLength('The nonce', nonce, 16);
  state[0] = 0x808c0001;
  state[1] = 0x00001000;
  for (let i = 0; i < 4; i++) {
    state[2 + i] = load(key, 4 * i);
    state[6 + i] = load(nonce, 4 * i);
  }
  permute(12);
  mixKey(key, 6);
  if (data.length > 0) absorb(data, RATE, 8);
  // The last bit of the state parts associated data from plaintext.
  mixLane(9, 1 << 31);
}

/** Pads the last block, of `used` bytes, and leaves the tag in the last four lanes. */
function finish(key: Uint8Array, used: number): void {
  mixByte(used, 1);
  mixKey(key, 4);
  permute(12);
  mixKey(key, 6);
}

function mixKey(key: Uint8Array, firstLane: number): void {
  for (let i = 0; i < 4; i++) mixLane(firstLane + i, load(key, 4 * i));
}
