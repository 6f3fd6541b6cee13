#include "../algorithm.h"
#include "sha256.h"

static void hash(uint8_t *digest, const lab_message *m) {
  mbedtls_sha256(m->input, m->size, digest, 0);
}

const lab_algorithm lab_sha_256 = {32, NULL, hash, NULL};
