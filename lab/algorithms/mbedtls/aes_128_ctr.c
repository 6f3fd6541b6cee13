#include "../algorithm.h"

#include <mbedtls/aes.h>
#include <string.h>

static mbedtls_aes_context aes;

static void set_key(const uint8_t *key) {
  mbedtls_aes_init(&aes);
  mbedtls_aes_setkey_enc(&aes, key, 128);
}

static void seal(uint8_t *sealed, const lab_message *m) {
  uint8_t counter[16], stream[16];
  size_t used = 0;
  memcpy(counter, m->nonce, sizeof counter);
  mbedtls_aes_crypt_ctr(&aes, m->size, &used, counter, stream, m->input, sealed);
}

static bool open(uint8_t *plain, const lab_message *m) {
  seal(plain, m);
  return true;
}

const lab_algorithm lab_aes_128_ctr = {0, set_key, seal, open};
