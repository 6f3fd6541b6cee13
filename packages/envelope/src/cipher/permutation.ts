/**
 * The Ascon state and permutation (NIST SP 800-232, section 3). JavaScript has no fast 64-bit
 * integers, so word n is the pair `state[2n]` (low half) and `state[2n + 1]` (high half). The standard
 * is little-endian, so byte i of the state is in `state[i >> 2]`.
 *
 * No branch or index depends on a secret, but a JavaScript engine promises nothing about timing.
 */
export const state = new Int32Array(10);

export function permute(rounds: number): void {
  let l0 = lane(0);
  let h0 = lane(1);
  let l1 = lane(2);
  let h1 = lane(3);
  let l2 = lane(4);
  let h2 = lane(5);
  let l3 = lane(6);
  let h3 = lane(7);
  let l4 = lane(8);
  let h4 = lane(9);

  for (let round = 12 - rounds; round < 12; round++) {
    // 3.2: the round constant.
    l2 ^= 0xf0 - 0x0f * round;

    // 3.3: the S-box, on 32 columns at a time.
    l0 ^= l4;
    l4 ^= l3;
    l2 ^= l1;
    let a0 = l0 ^ (~l1 & l2);
    let a1 = l1 ^ (~l2 & l3);
    let a2 = l2 ^ (~l3 & l4);
    let a3 = l3 ^ (~l4 & l0);
    const a4 = l4 ^ (~l0 & l1);
    a1 ^= a0;
    a0 ^= a4;
    a3 ^= a2;
    a2 = ~a2;

    h0 ^= h4;
    h4 ^= h3;
    h2 ^= h1;
    let b0 = h0 ^ (~h1 & h2);
    let b1 = h1 ^ (~h2 & h3);
    let b2 = h2 ^ (~h3 & h4);
    let b3 = h3 ^ (~h4 & h0);
    const b4 = h4 ^ (~h0 & h1);
    b1 ^= b0;
    b0 ^= b4;
    b3 ^= b2;
    b2 = ~b2;

    // 3.4: each word is mixed with two rotations of itself: 19 and 28, 61 and 39, 1 and 6, 10 and 17,
    // 7 and 41. Rotating by 32 or more swaps the halves first.
    l0 = a0 ^ (a0 >>> 19) ^ (b0 << 13) ^ (a0 >>> 28) ^ (b0 << 4);
    h0 = b0 ^ (b0 >>> 19) ^ (a0 << 13) ^ (b0 >>> 28) ^ (a0 << 4);
    l1 = a1 ^ (b1 >>> 29) ^ (a1 << 3) ^ (b1 >>> 7) ^ (a1 << 25);
    h1 = b1 ^ (a1 >>> 29) ^ (b1 << 3) ^ (a1 >>> 7) ^ (b1 << 25);
    l2 = a2 ^ (a2 >>> 1) ^ (b2 << 31) ^ (a2 >>> 6) ^ (b2 << 26);
    h2 = b2 ^ (b2 >>> 1) ^ (a2 << 31) ^ (b2 >>> 6) ^ (a2 << 26);
    l3 = a3 ^ (a3 >>> 10) ^ (b3 << 22) ^ (a3 >>> 17) ^ (b3 << 15);
    h3 = b3 ^ (b3 >>> 10) ^ (a3 << 22) ^ (b3 >>> 17) ^ (a3 << 15);
    l4 = a4 ^ (a4 >>> 7) ^ (b4 << 25) ^ (b4 >>> 9) ^ (a4 << 23);
    h4 = b4 ^ (b4 >>> 7) ^ (a4 << 25) ^ (a4 >>> 9) ^ (b4 << 23);
  }

  state[0] = l0;
  state[1] = h0;
  state[2] = l1;
  state[3] = h1;
  state[4] = l2;
  state[5] = h2;
  state[6] = l3;
  state[7] = h3;
  state[8] = l4;
  state[9] = h4;
}

export function lane(index: number): number {
  return state[index] as number;
}

export function mixLane(index: number, value: number): void {
  state[index] = lane(index) ^ value;
}

export function stateByte(index: number): number {
  return (lane(index >> 2) >>> (8 * (index & 3))) & 0xff;
}

export function mixByte(index: number, value: number): void {
  mixLane(index >> 2, value << (8 * (index & 3)));
}

export function byteAt(bytes: Uint8Array, at: number): number {
  return bytes[at] as number;
}

export function load(bytes: Uint8Array, at: number): number {
  return (
    byteAt(bytes, at) |
    (byteAt(bytes, at + 1) << 8) |
    (byteAt(bytes, at + 2) << 16) |
    (byteAt(bytes, at + 3) << 24)
  );
}

export function store(bytes: Uint8Array, at: number, value: number): void {
  bytes[at] = value;
  bytes[at + 1] = value >>> 8;
  bytes[at + 2] = value >>> 16;
  bytes[at + 3] = value >>> 24;
}

/** Pads `bytes` and takes them in, `rate` bytes before each permutation. */
export function absorb(bytes: Uint8Array, rate: number, rounds: number): void {
  let at = 0;
  for (; at + rate <= bytes.length; at += rate) {
    for (let i = 0; i < rate; i += 4) mixLane(i >> 2, load(bytes, at + i));
    permute(rounds);
  }
  for (let i = at; i < bytes.length; i++) mixByte(i - at, byteAt(bytes, i));
  mixByte(bytes.length - at, 1);
  permute(rounds);
}
