/* Ascon-CXOF128 (section 5.3), over whichever permutation this build has. */
#include "sponge.h"

#define RATE 8

static void absorb(uint64_t state[5], const uint8_t *input, size_t size) {
  for (size_t i = 0; i <= size; i++) {
    if (i % RATE == 0) ts_ascon_permute(state);
    BYTE_OF(state, i % RATE) ^= i < size ? input[i] : 1;
  }
}

void ts_ascon_cxof(uint8_t *output, size_t output_size, const uint8_t *customization,
                   size_t customization_size, const uint8_t *input, size_t input_size) {
  uint64_t state[5] = {0x0000080000cc0004};
  ts_ascon_permute(state);
  state[0] ^= customization_size * 8;
  absorb(state, customization, customization_size);
  absorb(state, input, input_size);
  for (size_t i = 0; i < output_size; i++) {
    if (i % RATE == 0) ts_ascon_permute(state);
    output[i] = BYTE_OF(state, i % RATE);
  }
  wipe(state);
}
