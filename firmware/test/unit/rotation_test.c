/* The guards on the device. e2e/firmware/schedules.test.ts rotates against the real server end. */
#include "unit.h"

#define OFFER "83 04 02 5820 0101010101010101010101010101010101010101010101010101010101010101"
#define ZERO_OFFER "83 04 02 5820 0000000000000000000000000000000000000000000000000000000000000000"

/* Not X25519, but it too maps the zero point to zero. */
static bool multiply(const ts_port *port, uint8_t result[32], const uint8_t secret[32],
                     const uint8_t point[32]) {
  (void)port;
  for (size_t i = 0; i < 32; i++) result[i] = (uint8_t)((secret[i] | 1) * point[i]);
  return true;
}

static void start_rotation(void) {
  rig.port.x25519 = multiply;
  server_open_session(DEVICE_KEY);
  server_say(OFFER);
}

TEST(answers_a_repeated_offer_alike_and_refuses_a_zero_secret) {
  start_rotation();
  blob first = server_hear(TS_ROTATION_ANSWER);
  server_say(OFFER);
  blob second = server_hear(TS_ROTATION_ANSWER);
  CHECK(rig.sent == 4 && memcmp(first.bytes, second.bytes, first.size) == 0);
  server_say(ZERO_OFFER);
  server_say("82 05 02");
  CHECK(rig.sent == 4 && rig.device.identity.newer.version == 1);
}

TEST(uses_a_new_key_only_once_it_is_stored) {
  start_rotation();
  server_say("82 05 03");
  rig.writes_left = 0;
  server_say("82 05 02");
  CHECK(rig.device.identity.newer.version == 1 && ts_link_state(DEVICE) == TS_LINK_ONLINE);
  rig.writes_left = -1;
  server_say("82 05 02");
  CHECK(rig_boot() && rig.device.identity.newer.version == 2 && rig.device.identity.older.version == 1);
  server_open_session(rig.device.identity.newer.bytes);
  CHECK(rig_boot() && rig.device.identity.older.version == 0);
}

TEST(falls_back_to_the_older_key_every_fourth_hello_and_keeps_both) {
  start_rotation();
  server_say("82 05 02");
  for (int hello = 1; hello <= 4; hello++) {
    rig_advance(30000);
    CHECK(is_hex(rig_last_frame()->bytes, 6, hello < 4 ? "11 00000002 00" : "11 00000001 01"));
  }
  server_open_session(DEVICE_KEY);
  CHECK(rig_boot() && rig.device.identity.newer.version == 2 && rig.device.identity.older.version == 1);
}
