#include "../algorithm.h"

#include <mbedtls/gcm.h>

#define NONCE_SIZE 12
#define TAG_SIZE 16

static mbedtls_gcm_context gcm;

static void set_key(const uint8_t *key) {
  mbedtls_gcm_free(&gcm);
  mbedtls_gcm_init(&gcm);
  mbedtls_gcm_setkey(&gcm, MBEDTLS_CIPHER_ID_AES, key, 128);
}

static void seal(uint8_t *sealed, const lab_message *m) {
  mbedtls_gcm_crypt_and_tag(&gcm, MBEDTLS_GCM_ENCRYPT, m->size, m->nonce, NONCE_SIZE, m->associated,
                            m->associated_size, m->input, sealed, TAG_SIZE, sealed + m->size);
}

static bool open(uint8_t *plain, const lab_message *m) {
  return mbedtls_gcm_auth_decrypt(&gcm, m->size, m->nonce, NONCE_SIZE, m->associated, m->associated_size,
                                  m->input + m->size, TAG_SIZE, m->input, plain) == 0;
}

const lab_algorithm lab_aes_128_gcm = {TAG_SIZE, set_key, seal, open};
