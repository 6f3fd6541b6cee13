/* Ascon-128 and Ascon-128a as submitted to NIST (v1.2). They are big-endian, unlike the standard. */
#include "algorithm.h"
#include "ascon_permutation.h"

#define TAG_SIZE 16

typedef struct {
  uint8_t rate_words, rounds;
} variant;

typedef enum { ABSORB, ENCRYPT, DECRYPT } direction;

static uint64_t key[2];

static void set_key(const uint8_t *given) {
  key[0] = load_be64(given), key[1] = load_be64(given + 8);
}

/* The last, padded word of up to seven bytes. */
static void duplex_tail(uint64_t *word, direction way, uint8_t *output, const uint8_t *input, size_t size) {
  uint8_t stream[8], plain[8] = {0};
  store_be64(stream, *word);
  for (size_t i = 0; i < size; i++) {
    plain[i] = way == DECRYPT ? input[i] ^ stream[i] : input[i];
    if (way != ABSORB) output[i] = input[i] ^ stream[i];
  }
  plain[size] = 0x80;
  *word ^= load_be64(plain);
}

static void duplex(uint64_t state[5], variant v, direction way, uint8_t *output, const uint8_t *input,
                   size_t size) {
  unsigned word = 0;
  for (; size >= 8; size -= 8, input += 8) {
    uint64_t given = load_be64(input), masked = given ^ state[word];
    state[word] = way == DECRYPT ? given : masked;
    if (way != ABSORB) store_be64(output, masked), output += 8;
    if (++word < v.rate_words) continue;
    ascon_permute(state, v.rounds);
    word = 0;
  }
  duplex_tail(&state[word], way, output, input, size);
}

static void run(variant v, direction way, uint8_t *output, uint8_t tag[TAG_SIZE], const lab_message *m) {
  uint32_t parameters = 0x80000c00 | (uint32_t)v.rate_words << 22 | v.rounds;
  uint64_t state[5] = {(uint64_t)parameters << 32, key[0], key[1], load_be64(m->nonce),
                       load_be64(m->nonce + 8)};
  ascon_permute(state, 12);
  state[3] ^= key[0], state[4] ^= key[1];
  if (m->associated_size > 0) {
    duplex(state, v, ABSORB, NULL, m->associated, m->associated_size);
    ascon_permute(state, v.rounds);
  }
  state[4] ^= 1;
  duplex(state, v, way, output, m->input, m->size);
  state[v.rate_words] ^= key[0], state[v.rate_words + 1] ^= key[1];
  ascon_permute(state, 12);
  store_be64(tag, state[3] ^ key[0]);
  store_be64(tag + 8, state[4] ^ key[1]);
}

static bool open(variant v, uint8_t *plain, const lab_message *m) {
  uint8_t tag[TAG_SIZE];
  run(v, DECRYPT, plain, tag, m);
  return same_tag(tag, m->input + m->size, TAG_SIZE);
}

#define ASCON_128 ((variant){1, 6})
#define ASCON_128A ((variant){2, 8})

static void seal_128(uint8_t *sealed, const lab_message *m) {
  run(ASCON_128, ENCRYPT, sealed, sealed + m->size, m);
}

static void seal_128a(uint8_t *sealed, const lab_message *m) {
  run(ASCON_128A, ENCRYPT, sealed, sealed + m->size, m);
}

static bool open_128(uint8_t *plain, const lab_message *m) {
  return open(ASCON_128, plain, m);
}

static bool open_128a(uint8_t *plain, const lab_message *m) {
  return open(ASCON_128A, plain, m);
}

const lab_algorithm lab_ascon_128 = {TAG_SIZE, set_key, seal_128, open_128};
const lab_algorithm lab_ascon_128a = {TAG_SIZE, set_key, seal_128a, open_128a};
