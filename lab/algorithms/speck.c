/* SPECK with 128-bit blocks, in counter mode. The nonce is the first block, in little-endian order. */
#include "algorithm.h"
#include "words.h"

#define BLOCK 16

static uint64_t round_keys[34];
static unsigned rounds;

static inline void mix(uint64_t *x, uint64_t *y, uint64_t key) {
  *x = (rotate_right64(*x, 8) + *y) ^ key;
  *y = rotate_right64(*y, 61) ^ *x;
}

/* The key schedule is the round function, keyed with the round's number. */
static void expand(const uint8_t *key, unsigned words) {
  uint64_t current = load_le64(key), others[3];
  for (unsigned i = 1; i < words; i++) others[i - 1] = load_le64(key + 8 * i);
  rounds = 30 + words;
  for (unsigned round = 0, other = 0; round < rounds; round++) {
    round_keys[round] = current;
    mix(&others[other], &current, round);
    if (++other == words - 1) other = 0;
  }
}

static void set_key_128(const uint8_t *key) {
  expand(key, 2);
}

static void set_key_192(const uint8_t *key) {
  expand(key, 3);
}

static void set_key_256(const uint8_t *key) {
  expand(key, 4);
}

static void seal(uint8_t *sealed, const lab_message *m) {
  uint64_t counter = load_le64(m->nonce), prefix = load_le64(m->nonce + 8);
  for (size_t at = 0; at < m->size; at += BLOCK) {
    uint64_t x = prefix, y = counter++;
    for (unsigned round = 0; round < rounds; round++) mix(&x, &y, round_keys[round]);
    uint8_t stream[BLOCK];
    store_le64(stream, y), store_le64(stream + 8, x);
    for (size_t i = 0, size = at_most(m->size - at, BLOCK); i < size; i++)
      sealed[at + i] = m->input[at + i] ^ stream[i];
  }
}

static bool open(uint8_t *plain, const lab_message *m) {
  seal(plain, m);
  return true;
}

const lab_algorithm lab_speck_128_128 = {0, set_key_128, seal, open};
const lab_algorithm lab_speck_128_192 = {0, set_key_192, seal, open};
const lab_algorithm lab_speck_128_256 = {0, set_key_256, seal, open};
