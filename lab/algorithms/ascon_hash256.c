/* Ascon-Hash256: section 5.1 of NIST SP 800-232. */
#include "algorithm.h"
#include "ascon_permutation.h"

#include <string.h>

#define DIGEST_SIZE 32

static void hash(uint8_t *digest, const lab_message *m) {
  /* The initial value, already permuted. */
  uint64_t state[5] = {0x9b1e5494e934d681, 0x4bc3a01e333751d2, 0xae65396c6b34b81a, 0x3c7fd4a4d56a4db3,
                       0x1a5c464906c5976d};
  const uint8_t *input = m->input;
  size_t size = m->size;
  for (; size >= 8; size -= 8, input += 8) {
    state[0] ^= load_le64(input);
    ascon_permute(state, 12);
  }
  uint8_t last[8] = {0};
  memcpy(last, input, size);
  last[size] = 1;
  state[0] ^= load_le64(last);
  for (unsigned at = 0; at < DIGEST_SIZE; at += 8) {
    ascon_permute(state, 12);
    store_le64(digest + at, state[0]);
  }
}

const lab_algorithm lab_ascon_hash256 = {DIGEST_SIZE, NULL, hash, NULL};
