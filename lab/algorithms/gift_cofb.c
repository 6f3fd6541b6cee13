/* GIFT-COFB v1.1, with GIFT-128 bit-sliced as its specification lays it out. */
#include "algorithm.h"
#include "words.h"

#include <string.h>

#define BLOCK 16
#define ROUNDS 40

typedef enum { ABSORB, ENCRYPT, DECRYPT } direction;

static uint32_t round_keys[ROUNDS][2];

static void set_key(const uint8_t *key) {
  uint32_t a = load_be32(key), b = load_be32(key + 4), c = load_be32(key + 8), d = load_be32(key + 12);
  for (unsigned round = 0; round < ROUNDS; round++) {
    round_keys[round][0] = d, round_keys[round][1] = b;
    /* Its upper half turns right by 2 bits, and its lower half by 12. */
    uint32_t turned = (d >> 2 & 0x3fff0000) | (d << 14 & 0xc0000000) | (d >> 12 & 0xf) | (d << 4 & 0xfff0);
    d = c, c = b, b = a, a = turned;
  }
}

static inline uint32_t swap_bits(uint32_t word, uint32_t mask, unsigned distance) {
  uint32_t differing = (word ^ word >> distance) & mask;
  return word ^ differing ^ differing << distance;
}

/* PermBits for the last slice: bit 4b + j moves to 8(3 - j) + b. The others differ by a rotation. */
static inline uint32_t gather(uint32_t slice) {
  slice = swap_bits(swap_bits(slice, 0x0a0a0a0a, 3), 0x00cc00cc, 6);
  return swap_bits(swap_bits(slice, 0x0000f0f0, 12), 0x000000ff, 24);
}

static void gift128(uint32_t block[4]) {
  uint32_t s0 = block[0], s1 = block[1], s2 = block[2], s3 = block[3];
  unsigned constant = 0;
  for (unsigned round = 0; round < ROUNDS; round++) {
    s1 ^= s0 & s2, s0 ^= s1 & s3, s2 ^= s0 | s1, s3 ^= s2, s1 ^= s3, s2 ^= s0 & s1;
    uint32_t first = ~s3;
    constant = (constant << 1 & 0x3f) | ((constant >> 5 ^ constant >> 4 ^ 1) & 1);
    s3 = gather(s0) ^ 0x80000000 ^ constant;
    s0 = rotate_left32(gather(first), 8);
    s1 = rotate_left32(gather(s1), 16) ^ round_keys[round][0];
    s2 = rotate_left32(gather(s2), 24) ^ round_keys[round][1];
  }
  block[0] = s0, block[1] = s1, block[2] = s2, block[3] = s3;
}

static uint64_t doubled(uint64_t mask) {
  return mask << 1 ^ (-(mask >> 63) & 0x1b);
}

static uint64_t tripled(uint64_t mask) {
  return mask ^ doubled(mask);
}

/* One block of combined feedback. A short block is padded. */
static void feed(uint32_t y[4], uint64_t mask, direction way, uint8_t *output, const uint8_t *input,
                 size_t size) {
  uint8_t plain[BLOCK] = {0};
  memcpy(plain, input, size);
  if (way != ABSORB) {
    uint8_t stream[BLOCK];
    for (unsigned i = 0; i < 4; i++) store_be32(stream + 4 * i, y[i]);
    for (size_t i = 0; i < size; i++) output[i] = input[i] ^ stream[i];
    if (way == DECRYPT) memcpy(plain, output, size);
  }
  if (size < BLOCK) plain[size] = 0x80;
  uint32_t high = y[0], low = y[1];
  y[0] = y[2] ^ (uint32_t)(mask >> 32), y[1] = y[3] ^ (uint32_t)mask;
  y[2] = high << 1 | low >> 31, y[3] = low << 1 | high >> 31;
  for (unsigned i = 0; i < 4; i++) y[i] ^= load_be32(plain + 4 * i);
  gift128(y);
}

/* Feeds a whole input and returns the mask. The last block's mask tells how the input ended. */
static uint64_t feed_all(uint32_t y[4], uint64_t mask, direction way, uint8_t *output, const lab_message *m) {
  const uint8_t *input = way == ABSORB ? m->associated : m->input;
  size_t size = way == ABSORB ? m->associated_size : m->size;
  for (; size > BLOCK; size -= BLOCK, input += BLOCK) {
    mask = doubled(mask);
    feed(y, mask, way, output, input, BLOCK);
    if (way != ABSORB) output += BLOCK;
  }
  mask = tripled(mask);
  if (size < BLOCK) mask = tripled(mask);
  if (m->size == 0) mask = tripled(tripled(mask));
  feed(y, mask, way, output, input, size);
  return mask;
}

static void run(direction way, uint8_t *output, uint8_t tag[BLOCK], const lab_message *m) {
  uint32_t y[4];
  for (unsigned i = 0; i < 4; i++) y[i] = load_be32(m->nonce + 4 * i);
  gift128(y);
  uint64_t mask = feed_all(y, (uint64_t)y[0] << 32 | y[1], ABSORB, NULL, m);
  if (m->size > 0) feed_all(y, mask, way, output, m);
  for (unsigned i = 0; i < 4; i++) store_be32(tag + 4 * i, y[i]);
}

static void seal(uint8_t *sealed, const lab_message *m) {
  run(ENCRYPT, sealed, sealed + m->size, m);
}

static bool open(uint8_t *plain, const lab_message *m) {
  uint8_t tag[BLOCK];
  run(DECRYPT, plain, tag, m);
  return same_tag(tag, m->input + m->size, BLOCK);
}

const lab_algorithm lab_gift_cofb = {BLOCK, set_key, seal, open};
