/* Portable Ascon. Section numbers are those of NIST SP 800-232. No branch or address depends on a secret. */
#include "twinseal/ascon.h"

#define AEAD_RATE 16
#define XOF_RATE 8

typedef enum { ABSORB, ENCRYPT, DECRYPT } duplex_mode;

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

static uint64_t load(const uint8_t bytes[8]) {
  uint64_t word = 0;
  for (unsigned i = 8; i-- > 0;) word = word << 8 | bytes[i];
  return word;
}

static uint8_t state_byte(const uint64_t *words, size_t index) {
  return (uint8_t)(words[index / 8] >> 8 * (index % 8));
}

static void mix_byte(uint64_t *words, size_t index, uint8_t byte) {
  words[index / 8] ^= (uint64_t)byte << 8 * (index % 8);
}

static void mix_key(uint64_t words[2], const uint8_t *key) {
  words[0] ^= load(key);
  words[1] ^= load(key + 8);
}

static void wipe(volatile uint64_t *state) {
  for (unsigned i = 0; i < 5; i++) state[i] = 0;
}

/* Runs `input` through the rate and pads the last block, which is left unpermuted. */
static void duplex(uint64_t state[5], size_t rate, duplex_mode mode, uint8_t *output, const uint8_t *input,
                   size_t size) {
  size_t used = 0;
  for (size_t i = 0; i < size; i++) {
    uint8_t given = input[i], masked = given ^ state_byte(state, used);
    mix_byte(state, used, mode == DECRYPT ? masked : given);
    if (mode != ABSORB) output[i] = masked;
    if (++used < rate) continue;
    permute(state, rate == AEAD_RATE ? 8 : 12);
    used = 0;
  }
  mix_byte(state, used, 1);
}

/* Section 4.1. Leaves the tag in the last two words of the state. */
static void run_aead(uint64_t state[5], duplex_mode mode, uint8_t *output, const uint8_t *key,
                     const uint8_t *nonce, const uint8_t *associated, size_t associated_size,
                     const uint8_t *input, size_t size) {
  state[0] = 0x00001000808c0001;
  mix_key(state + 1, key);
  mix_key(state + 3, nonce);
  permute(state, 12);
  mix_key(state + 3, key);
  if (associated_size > 0) {
    duplex(state, AEAD_RATE, ABSORB, NULL, associated, associated_size);
    permute(state, 8);
  }
  state[4] ^= (uint64_t)1 << 63;
  duplex(state, AEAD_RATE, mode, output, input, size);
  mix_key(state + 2, key);
  permute(state, 12);
  mix_key(state + 3, key);
}

void ts_ascon_seal(uint8_t *sealed, const uint8_t key[TS_KEY_SIZE], const uint8_t nonce[TS_NONCE_SIZE],
                   const uint8_t *associated, size_t associated_size, const uint8_t *plain, size_t size) {
  uint64_t state[5] = {0};
  run_aead(state, ENCRYPT, sealed, key, nonce, associated, associated_size, plain, size);
  for (size_t i = 0; i < TS_TAG_SIZE; i++) sealed[size + i] = state_byte(state + 3, i);
  wipe(state);
}

bool ts_ascon_open(uint8_t *plain, const uint8_t key[TS_KEY_SIZE], const uint8_t nonce[TS_NONCE_SIZE],
                   const uint8_t *associated, size_t associated_size, const uint8_t *sealed, size_t size) {
  uint64_t state[5] = {0};
  unsigned difference = 0;
  run_aead(state, DECRYPT, plain, key, nonce, associated, associated_size, sealed, size);
  for (size_t i = 0; i < TS_TAG_SIZE; i++) difference |= sealed[size + i] ^ state_byte(state + 3, i);
  uint8_t keep = (uint8_t)((difference - 1) >> 8); /* 0xff when the tags are equal, else 0 */
  for (size_t i = 0; i < size; i++) plain[i] &= keep;
  wipe(state);
  return keep & 1;
}

/* Section 5.3. */
void ts_ascon_cxof(uint8_t *output, size_t output_size, const uint8_t *customization,
                   size_t customization_size, const uint8_t *input, size_t input_size) {
  uint64_t state[5] = {0x0000080000cc0004};
  permute(state, 12);
  state[0] ^= customization_size * 8;
  permute(state, 12);
  duplex(state, XOF_RATE, ABSORB, NULL, customization, customization_size);
  permute(state, 12);
  duplex(state, XOF_RATE, ABSORB, NULL, input, input_size);
  for (size_t i = 0; i < output_size; i++) {
    if (i % XOF_RATE == 0) permute(state, 12);
    output[i] = state_byte(state, i % XOF_RATE);
  }
  wipe(state);
}
