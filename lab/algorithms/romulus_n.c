/* Romulus-N v1.3. */
#include "algorithm.h"
#include "skinny.h"

#include <string.h>

#define BLOCK 16

/* The bits of the domain byte. */
enum { MESSAGE_PADDED = 1, ASSOCIATED_PADDED = 2, MESSAGE = 4, ASSOCIATED = 8, LAST = 16 };

typedef struct {
  uint32_t state[4];
  uint64_t counter;
} romulus;

static skinny_half schedule[SKINNY_ROUNDS];

static void set_key(const uint8_t *key) {
  skinny_expand(schedule, key);
}

/* The counter is a 56-bit LFSR. */
static void advance(romulus *r) {
  r->counter = (r->counter << 1 & 0xffffffffffffff) ^ (r->counter >> 55 ? 0x95 : 0);
}

static void encrypt(romulus *r, const uint8_t tweak[BLOCK], uint32_t domain) {
  skinny_half counter = {(uint32_t)r->counter, (uint32_t)(r->counter >> 32) | domain << 24};
  skinny_encrypt(r->state, schedule, counter, tweak);
}

static const uint8_t *padded(uint8_t spare[BLOCK], const uint8_t *input, size_t size) {
  if (size >= BLOCK) return input;
  memset(spare, 0, BLOCK);
  memcpy(spare, input, size);
  spare[BLOCK - 1] = (uint8_t)size;
  return spare;
}

static void absorb(romulus *r, const uint8_t *input, size_t size) {
  uint8_t spare[BLOCK];
  input = padded(spare, input, size);
  for (unsigned i = 0; i < 4; i++) r->state[i] ^= load_le32(input + 4 * i);
  advance(r);
}

/* The matrix G of the specification. */
static void squeeze(uint8_t stream[BLOCK], const romulus *r) {
  for (unsigned i = 0; i < 4; i++) {
    uint32_t word = r->state[i];
    store_le32(stream + 4 * i, (word >> 1 & 0x7f7f7f7f) | ((word ^ word << 7) & 0x80808080));
  }
}

/* Blocks come in pairs: the first goes into the state, and the second is the tweak. */
static void absorb_associated(romulus *r, const lab_message *m) {
  size_t size = m->associated_size;
  for (size_t at = 0; at == 0 || at < size; at += 2 * BLOCK) {
    absorb(r, m->associated + at, size - at);
    if (size - at <= BLOCK) break;
    uint8_t spare[BLOCK];
    encrypt(r, padded(spare, m->associated + at + BLOCK, size - at - BLOCK), ASSOCIATED);
    advance(r);
  }
  encrypt(r, m->nonce, ASSOCIATED | LAST | (size == 0 || size % BLOCK ? ASSOCIATED_PADDED : 0));
}

static void run(bool opening, uint8_t *output, uint8_t tag[BLOCK], const lab_message *m) {
  romulus r = {{0}, 1};
  absorb_associated(&r, m);
  r.counter = 1;
  for (size_t at = 0; at == 0 || at < m->size; at += BLOCK) {
    size_t left = m->size - at;
    uint8_t stream[BLOCK];
    squeeze(stream, &r);
    for (size_t i = 0; i < at_most(left, BLOCK); i++) output[at + i] = m->input[at + i] ^ stream[i];
    absorb(&r, (opening ? output : m->input) + at, left);
    encrypt(&r, m->nonce, MESSAGE | (left <= BLOCK ? LAST : 0) | (left < BLOCK ? MESSAGE_PADDED : 0));
  }
  squeeze(tag, &r);
}

static void seal(uint8_t *sealed, const lab_message *m) {
  run(false, sealed, sealed + m->size, m);
}

static bool open(uint8_t *plain, const lab_message *m) {
  uint8_t tag[BLOCK];
  run(true, plain, tag, m);
  return same_tag(tag, m->input + m->size, BLOCK);
}

const lab_algorithm lab_romulus_n = {BLOCK, set_key, seal, open};
