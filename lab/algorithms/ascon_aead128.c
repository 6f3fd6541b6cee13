/* The firmware's own Ascon-AEAD128, just as a device runs it. */
#include "algorithm.h"
#include "twinseal/ascon.h"

#include <string.h>

static uint8_t key[TS_KEY_SIZE];

static void set_key(const uint8_t *given) {
  memcpy(key, given, sizeof key);
}

static void seal(uint8_t *sealed, const lab_message *m) {
  ts_ascon_seal(sealed, key, m->nonce, m->associated, m->associated_size, m->input, m->size);
}

static bool open(uint8_t *plain, const lab_message *m) {
  return ts_ascon_open(plain, key, m->nonce, m->associated, m->associated_size, m->input, m->size);
}

const lab_algorithm lab_ascon_aead128 = {TS_TAG_SIZE, set_key, seal, open};
