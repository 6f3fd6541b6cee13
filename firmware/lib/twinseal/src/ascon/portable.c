/* Ascon-AEAD128 in C, for any processor. No branch or address depends on a secret. */
#include "sponge.h"
#include "tuned.h"

#ifdef TS_ASCON_PORTABLE

#define RATE 16

static uint64_t rotate(uint64_t word, unsigned bits) {
  return word >> bits | word << (64 - bits);
}

/* Section 3: the last `rounds` of the twelve rounds. */
static void permute(uint64_t state[5], unsigned rounds) {
  uint64_t x0 = state[0], x1 = state[1], x2 = state[2], x3 = state[3], x4 = state[4];
  for (unsigned constant = 0x3c + 0x0f * rounds; constant != 0x3c; constant -= 0x0f) {
    x0 ^= x4;
    x4 ^= x3;
    x2 ^= x1 ^ constant;
    uint64_t y0 = x0 ^ (~x1 & x2), y1 = x1 ^ (~x2 & x3), y2 = x2 ^ (~x3 & x4);
    uint64_t y3 = x3 ^ (~x4 & x0), y4 = x4 ^ (~x0 & x1);
    y1 ^= y0;
    y0 ^= y4;
    y3 ^= y2;
    y2 = ~y2;
    x0 = y0 ^ rotate(y0, 19) ^ rotate(y0, 28);
    x1 = y1 ^ rotate(y1, 61) ^ rotate(y1, 39);
    x2 = y2 ^ rotate(y2, 1) ^ rotate(y2, 6);
    x3 = y3 ^ rotate(y3, 10) ^ rotate(y3, 17);
    x4 = y4 ^ rotate(y4, 7) ^ rotate(y4, 41);
  }
  state[0] = x0, state[1] = x1, state[2] = x2, state[3] = x3, state[4] = x4;
}

void ts_ascon_permute(uint64_t state[5]) {
  permute(state, 12);
}

static void mix_block(uint64_t words[2], const uint8_t *block) {
  for (unsigned i = 0; i < 16; i++) BYTE_OF(words, i) ^= block[i];
}

/* Runs `input` through the rate and pads the last block, which is left unpermuted. */
static void duplex(uint64_t state[5], int mode, uint8_t *output, const uint8_t *input, size_t size) {
  for (size_t i = 0; i < size; i++) {
    uint8_t given = input[i], masked = given ^ BYTE_OF(state, i % RATE);
    BYTE_OF(state, i % RATE) = mode == MODE_DECRYPT ? given : masked;
    if (mode != MODE_ABSORB) output[i] = masked;
    if (i % RATE == RATE - 1) permute(state, 8);
  }
  BYTE_OF(state, size % RATE) ^= 1;
}

/* Section 4.1. Leaves the tag in the last two words of the state. */
static void run_aead(uint64_t state[5], int mode, uint8_t *output, const uint8_t *key, const uint8_t *nonce,
                     const uint8_t *associated, size_t associated_size, const uint8_t *input, size_t size) {
  state[0] = 0x00001000808c0001;
  mix_block(state + 1, key);
  mix_block(state + 3, nonce);
  const uint64_t key0 = state[1], key1 = state[2];
  permute(state, 12);
  state[3] ^= key0, state[4] ^= key1;
  if (associated_size > 0) {
    duplex(state, MODE_ABSORB, NULL, associated, associated_size);
    permute(state, 8);
  }
  state[4] ^= (uint64_t)1 << 63;
  duplex(state, mode, output, input, size);
  state[2] ^= key0, state[3] ^= key1;
  permute(state, 12);
  state[3] ^= key0, state[4] ^= key1;
}

void ts_ascon_seal(uint8_t *sealed, const uint8_t key[TS_KEY_SIZE], const uint8_t nonce[TS_NONCE_SIZE],
                   const uint8_t *associated, size_t associated_size, const uint8_t *plain, size_t size) {
  uint64_t state[5] = {0};
  run_aead(state, MODE_ENCRYPT, sealed, key, nonce, associated, associated_size, plain, size);
  for (unsigned i = 0; i < TS_TAG_SIZE; i++) sealed[size + i] = BYTE_OF(state + 3, i);
  wipe(state);
}

bool ts_ascon_open(uint8_t *plain, const uint8_t key[TS_KEY_SIZE], const uint8_t nonce[TS_NONCE_SIZE],
                   const uint8_t *associated, size_t associated_size, const uint8_t *sealed, size_t size) {
  uint64_t state[5] = {0};
  run_aead(state, MODE_DECRYPT, plain, key, nonce, associated, associated_size, sealed, size);
  unsigned difference = 0;
  for (unsigned i = 0; i < TS_TAG_SIZE; i++) difference |= sealed[size + i] ^ BYTE_OF(state + 3, i);
  uint8_t keep = (uint8_t)((difference - 1) >> 8); /* 0xff when the tags are equal, else 0 */
  for (size_t i = 0; i < size; i++) plain[i] &= keep;
  wipe(state);
  return keep & 1;
}

#endif
