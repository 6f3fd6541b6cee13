/* Run under Valgrind. Keys are marked undefined, so any branch or address that depends on one is reported.
 * With an argument, it leaks on purpose, to show that the check can fail. */
#include "../rig/rig.h"

#include <valgrind/memcheck.h>

#define SECRET(object) (void)VALGRIND_MAKE_MEM_UNDEFINED(&(object), sizeof(object))
#define PUBLIC(object) (void)VALGRIND_MAKE_MEM_DEFINED(&(object), sizeof(object))

static void use_cipher(size_t size, uint8_t forgery) {
  uint8_t key[TS_KEY_SIZE] = {1}, nonce[TS_NONCE_SIZE] = {2}, text[40 + TS_TAG_SIZE] = {3},
          derived[TS_KEY_SIZE];
  SECRET(key);
  SECRET(text);
  ts_derive(derived, "hello", key, text, size);
  ts_ascon_seal(text, derived, nonce, nonce, size % TS_NONCE_SIZE, text, size);
  text[size] ^= forgery;
  bool is_authentic = ts_ascon_open(text, derived, nonce, nonce, size % TS_NONCE_SIZE, text, size);
  PUBLIC(is_authentic);
  CHECK(is_authentic == (forgery == 0));
}

static void use_library(void) {
  rig_reset();
  server_open_session(RIG_IDENTITY.newer.bytes);
  SECRET(rig.device.state.session.up_key);
  SECRET(rig.device.identity.newer.bytes);
  rig_report(20);
  rig_advance(0);
  ts_end_session(&rig.device);
  rig_advance(0);
  CHECK(rig.sent == 4 && rig.port.save_identity(NULL, &rig.device.identity));
}

int main(int count, char **arguments) {
  (void)arguments;
  for (size_t size = 0; size <= 40; size++) use_cipher(size, size % 2);
  use_library();
  if (count > 1 && rig.device.identity.newer.bytes[0] == 7) puts("leaked");
  return 0;
}
