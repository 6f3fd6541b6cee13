/* Case 715 of the known-answer files of SP 800-232, whose inputs are runs of consecutive bytes. Its 21
 * bytes cover a full block and a partial one. */
#include "twinseal/ascon.h"

#include <string.h>

#define SIZE 21

static const uint8_t TAG[TS_TAG_SIZE] = {0x54, 0x88, 0x06, 0xc7, 0x60, 0x0e, 0x63, 0x0e,
                                         0xf0, 0x1e, 0x5a, 0x17, 0xc3, 0xb0, 0x00, 0x42};
static const uint8_t DIGEST[16] = {0x13, 0xfe, 0x8b, 0xac, 0x75, 0x25, 0xe4, 0xf3,
                                   0x4e, 0xb9, 0xa1, 0x41, 0x5a, 0xb2, 0x2e, 0xf5};

bool ts_ascon_self_test(void) {
  uint8_t run[0x30 + SIZE], sealed[SIZE + TS_TAG_SIZE], result[SIZE];
  const uint8_t *key = run, *nonce = run + 0x10, *plain = run + 0x20, *associated = run + 0x30;
  for (size_t i = 0; i < sizeof run; i++) run[i] = (uint8_t)i;

  ts_ascon_cxof(result, sizeof DIGEST, run + 0x10, SIZE, run, SIZE);
  if (memcmp(result, DIGEST, sizeof DIGEST) != 0) return false;
  ts_ascon_seal(sealed, key, nonce, associated, SIZE, plain, SIZE);
  if (memcmp(sealed + SIZE, TAG, sizeof TAG) != 0) return false;
  if (!ts_ascon_open(result, key, nonce, associated, SIZE, sealed, SIZE)) return false;
  if (memcmp(result, plain, SIZE) != 0) return false;
  sealed[sizeof sealed - 1] ^= 1;
  return !ts_ascon_open(result, key, nonce, associated, SIZE, sealed, SIZE);
}
