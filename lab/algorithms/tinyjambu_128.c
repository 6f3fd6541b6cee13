/* TinyJAMBU-128, version 2: the one of the final round. */
#include "algorithm.h"
#include "words.h"

#include <string.h>

#define NONCE_SIZE 12
#define TAG_SIZE 8
#define SHORT_STEPS 640
#define LONG_STEPS 1024

enum { NONCE_FRAME = 0x10, ASSOCIATED_FRAME = 0x30, MESSAGE_FRAME = 0x50, FINAL_FRAME = 0x70 };

static uint32_t key[4], keyed_state[4];

/* 32 steps of the shift register, whose taps are bits 0, 47, 70, 85 and 91. */
static inline uint32_t feedback(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  return a ^ (b >> 15 | c << 17) ^ ~((c >> 6 | d << 26) & (c >> 21 | d << 11)) ^ (c >> 27 | d << 5);
}

static void permute(uint32_t state[4], uint32_t frame, unsigned steps) {
  uint32_t a = state[0], b = state[1] ^ frame, c = state[2], d = state[3];
  for (; steps > 0; steps -= 128) {
    a = feedback(a, b, c, d) ^ key[0];
    b = feedback(b, c, d, a) ^ key[1];
    c = feedback(c, d, a, b) ^ key[2];
    d = feedback(d, a, b, c) ^ key[3];
  }
  state[0] = a, state[1] = b, state[2] = c, state[3] = d;
}

static void set_key(const uint8_t *given) {
  for (unsigned i = 0; i < 4; i++) key[i] = load_le32(given + 4 * i), keyed_state[i] = 0;
  permute(keyed_state, 0, LONG_STEPS);
}

static uint32_t load_tail(const uint8_t *bytes, size_t size) {
  uint32_t word = 0;
  while (size--) word = word << 8 | bytes[size];
  return word;
}

static void absorb(uint32_t state[4], uint32_t frame, const uint8_t *input, size_t size) {
  for (; size >= 4; size -= 4, input += 4) {
    permute(state, frame, SHORT_STEPS);
    state[3] ^= load_le32(input);
  }
  if (size == 0) return;
  permute(state, frame, SHORT_STEPS);
  state[3] ^= load_tail(input, size), state[1] ^= (uint32_t)size;
}

static void crypt(uint32_t state[4], bool opening, uint8_t *output, const uint8_t *input, size_t size) {
  for (; size >= 4; size -= 4, input += 4, output += 4) {
    permute(state, MESSAGE_FRAME, LONG_STEPS);
    uint32_t given = load_le32(input), masked = given ^ state[2];
    state[3] ^= opening ? masked : given;
    store_le32(output, masked);
  }
  if (size == 0) return;
  permute(state, MESSAGE_FRAME, LONG_STEPS);
  for (size_t i = 0; i < size; i++) output[i] = input[i] ^ (uint8_t)(state[2] >> 8 * i);
  state[3] ^= load_tail(opening ? output : input, size), state[1] ^= (uint32_t)size;
}

static void run(bool opening, uint8_t *output, uint8_t tag[TAG_SIZE], const lab_message *m) {
  uint32_t state[4];
  memcpy(state, keyed_state, sizeof state);
  absorb(state, NONCE_FRAME, m->nonce, NONCE_SIZE);
  absorb(state, ASSOCIATED_FRAME, m->associated, m->associated_size);
  crypt(state, opening, output, m->input, m->size);
  permute(state, FINAL_FRAME, LONG_STEPS);
  store_le32(tag, state[2]);
  permute(state, FINAL_FRAME, SHORT_STEPS);
  store_le32(tag + 4, state[2]);
}

static void seal(uint8_t *sealed, const lab_message *m) {
  run(false, sealed, sealed + m->size, m);
}

static bool open(uint8_t *plain, const lab_message *m) {
  uint8_t tag[TAG_SIZE];
  run(true, plain, tag, m);
  return same_tag(tag, m->input + m->size, TAG_SIZE);
}

const lab_algorithm lab_tinyjambu_128 = {TAG_SIZE, set_key, seal, open};
