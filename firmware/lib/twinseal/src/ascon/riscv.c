/* What arch/riscv.S leaves to C: a key, nonce or tag that is not aligned, and the check of a tag. */
#include "tuned.h"
#include "twinseal/ascon.h"

#ifdef TS_ASCON_RISCV

#include <string.h>

/* `key`, `nonce` and `tag` are aligned to four bytes. */
typedef void ts_ascon_pass(uint8_t *output, const void *key, const void *nonce, const uint8_t *associated,
                           size_t associated_size, const uint8_t *input, size_t size, uint32_t tag[4]);

ts_ascon_pass ts_ascon_encrypt, ts_ascon_decrypt;

/* ts_ascon_seal goes on here. */
void ts_ascon_seal_unaligned(uint8_t *sealed, const uint8_t *key, const uint8_t *nonce,
                             const uint8_t *associated, size_t associated_size, const uint8_t *plain,
                             size_t size);

typedef uint32_t __attribute__((may_alias)) any_word;

static const any_word *aligned(uint32_t copy[4], const uint8_t *block) {
  return (uintptr_t)block % 4 == 0 ? (const void *)block : memcpy(copy, block, 16);
}

static inline void wipe_block(volatile uint32_t *block) {
  block[0] = 0, block[1] = 0, block[2] = 0, block[3] = 0;
}

void ts_ascon_seal_unaligned(uint8_t *sealed, const uint8_t *key, const uint8_t *nonce,
                             const uint8_t *associated, size_t associated_size, const uint8_t *plain,
                             size_t size) {
  uint32_t key_copy[4], tag[4];
  ts_ascon_encrypt(sealed, aligned(key_copy, key), aligned(tag, nonce), associated, associated_size, plain,
                   size, tag);
  wipe_block(key_copy);
  memcpy(sealed + size, tag, sizeof tag);
}

bool ts_ascon_open(uint8_t *plain, const uint8_t key[TS_KEY_SIZE], const uint8_t nonce[TS_NONCE_SIZE],
                   const uint8_t *associated, size_t associated_size, const uint8_t *sealed, size_t size) {
  uint32_t copy[4], tag[4], difference = 0;
  ts_ascon_decrypt(plain, aligned(copy, key), aligned(tag, nonce), associated, associated_size, sealed, size,
                   tag);
  wipe_block(copy);
  const any_word *given = aligned(copy, sealed + size);
  for (unsigned i = 0; i < 4; i++) difference |= given[i] ^ tag[i];
  wipe_block(tag); /* The right tag of a forged message is a secret too. */
  if (difference != 0 && size > 0) memset(plain, 0, size);
  return difference == 0;
}

#endif
