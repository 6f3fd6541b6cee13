/* Ascon's state: five words of eight bytes, lowest first. Section numbers are those of NIST SP 800-232. */
#ifndef TWINSEAL_ASCON_SPONGE_H
#define TWINSEAL_ASCON_SPONGE_H

#include "twinseal/ascon.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define BYTE_OF(words, index) ((uint8_t *)(words))[(index) ^ 7]
#else
#define BYTE_OF(words, index) ((uint8_t *)(words))[index]
#endif

/* All twelve rounds. Words other than the first may be kept in another order of bits. */
void ts_ascon_permute(uint64_t state[5]);

static inline void wipe(volatile uint64_t *state) {
  for (unsigned i = 0; i < 5; i++) state[i] = 0;
}

#endif
