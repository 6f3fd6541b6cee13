/* Case 715 of the known-answer files of SP 800-232, whose inputs are runs of consecutive bytes. Its 21 bytes
 * make an aligned block and a short one, which the assembly treats in its two different ways. */
#include "twinseal/ascon.h"

#include <string.h>

#define SIZE 21
#define DIGEST_SIZE 16

static const uint8_t TAG_AND_DIGEST[TS_TAG_SIZE + DIGEST_SIZE] = {
    0x54, 0x88, 0x06, 0xc7, 0x60, 0x0e, 0x63, 0x0e, 0xf0, 0x1e, 0x5a, 0x17, 0xc3, 0xb0, 0x00, 0x42,
    0x13, 0xfe, 0x8b, 0xac, 0x75, 0x25, 0xe4, 0xf3, 0x4e, 0xb9, 0xa1, 0x41, 0x5a, 0xb2, 0x2e, 0xf5};

bool ts_ascon_self_test(void) {
  uint32_t aligned[3][(0x30 + SIZE + 3) / 4];
  uint8_t *run = (uint8_t *)aligned[0], *sealed = (uint8_t *)aligned[1], *opened = (uint8_t *)aligned[2];
  const uint8_t *key = run, *nonce = run + 0x10, *plain = run + 0x20, *associated = run + 0x30;
  for (size_t i = 0; i < sizeof aligned[0]; i++) run[i] = (uint8_t)i;

  ts_ascon_seal(sealed, key, nonce, associated, SIZE, plain, SIZE);
  ts_ascon_cxof(sealed + SIZE + TS_TAG_SIZE, DIGEST_SIZE, run + 0x10, SIZE, run, SIZE);
  if (memcmp(sealed + SIZE, TAG_AND_DIGEST, sizeof TAG_AND_DIGEST) != 0) return false;
  if (!ts_ascon_open(opened, key, nonce, associated, SIZE, sealed, SIZE)) return false;
  if (memcmp(opened, plain, SIZE) != 0) return false;
  sealed[SIZE + TS_TAG_SIZE - 1] ^= 1;
  return !ts_ascon_open(opened, key, nonce, associated, SIZE, sealed, SIZE);
}
