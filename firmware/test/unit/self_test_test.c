#include "unit.h"

static enum { SOUND, WRONG_TAG, WRONG_PLAINTEXT, TAKES_FORGERIES, WRONG_DIGEST, FAULTS } fault;

static void faulty_seal(uint8_t *sealed, const uint8_t *key, const uint8_t *nonce, const uint8_t *associated,
                        size_t associated_size, const uint8_t *plain, size_t size) {
  ts_ascon_seal(sealed, key, nonce, associated, associated_size, plain, size);
  sealed[size] ^= fault == WRONG_TAG;
}

static bool faulty_open(uint8_t *plain, const uint8_t *key, const uint8_t *nonce, const uint8_t *associated,
                        size_t associated_size, const uint8_t *sealed, size_t size) {
  bool is_authentic = ts_ascon_open(plain, key, nonce, associated, associated_size, sealed, size);
  plain[0] ^= fault == WRONG_PLAINTEXT;
  return is_authentic || fault == TAKES_FORGERIES;
}

static void faulty_cxof(uint8_t *output, size_t output_size, const uint8_t *customization,
                        size_t customization_size, const uint8_t *input, size_t input_size) {
  ts_ascon_cxof(output, output_size, customization, customization_size, input, input_size);
  output[0] ^= fault == WRONG_DIGEST;
}

#define ts_ascon_seal faulty_seal
#define ts_ascon_open faulty_open
#define ts_ascon_cxof faulty_cxof
#include "../../lib/twinseal/src/ascon/self_test.c"

TEST(refuses_to_run_a_cipher_that_gives_a_wrong_answer) {
  for (fault = WRONG_TAG; fault < FAULTS; fault++)
    CHECK(ts_init(DEVICE, &rig.port, &rig.application, &RIG_IDENTITY) == TS_SELF_TEST_FAILED);
  fault = SOUND;
}
