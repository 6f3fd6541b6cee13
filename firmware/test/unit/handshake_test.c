#include "unit.h"

static uint32_t wait_for_frame(void) {
  uint32_t waited = 0;
  for (size_t before = rig.sent; rig.sent == before; waited += 10) rig_advance(10);
  return waited;
}

TEST(seals_nothing_without_entropy) {
  rig.has_no_entropy = true;
  ts_set_connected(DEVICE, true);
  rig_advance(5000);
  CHECK(rig.sent == 0);
  rig.has_no_entropy = false;
  server_open_session(DEVICE_KEY);
}

TEST(backs_off_between_hellos_until_it_reconnects) {
  static const uint32_t WAITS[] = {2000, 4000, 8000, 16000, 30000, 30000};
  ts_set_connected(DEVICE, true);
  rig_advance(0);
  for (size_t i = 0; i < TS_COUNT(WAITS); i++) {
    uint32_t waited = wait_for_frame();
    CHECK(waited >= WAITS[i] * 3 / 4 && waited <= WAITS[i]);
  }
  ts_set_connected(DEVICE, true);
  CHECK(wait_for_frame() == 10 && wait_for_frame() <= 2000);
}

TEST(takes_one_welcome_and_only_for_a_recent_challenge) {
  ts_set_connected(DEVICE, true);
  rig_advance(0);
  blob stale = server_welcome(rig_last_frame(), DEVICE_KEY);
  wait_for_frame();
  blob welcome = server_welcome(rig_last_frame(), DEVICE_KEY);
  for (int i = 1; i < TS_OPEN_HELLOS; i++) wait_for_frame();
  blob latest = server_welcome(rig_last_frame(), DEVICE_KEY);
  rig_deliver(&stale, NULL);
  CHECK(rig.sent == 5);
  rig_deliver(&welcome, NULL);
  rig_deliver(&welcome, NULL);
  rig_deliver(&latest, NULL);
  CHECK(rig.sent == 6 && rig.device.state.refused == 3);
}

TEST(keeps_a_session_that_is_confirmed_after_the_next_hello) {
  ts_set_connected(DEVICE, true);
  rig_advance(0);
  blob first = server_welcome(rig_last_frame(), DEVICE_KEY);
  rig_deliver(&first, NULL);
  while (rig_last_frame()->bytes[0] == TS_CONFIRM) wait_for_frame();
  blob hello = *rig_last_frame();
  server_say("84 00 00 00 f4");
  blob second = server_welcome(&hello, DEVICE_KEY);
  rig_deliver(&second, NULL);
  CHECK(ts_link_state(DEVICE) == TS_LINK_ONLINE);
}

TEST(follows_a_hint_for_an_open_request_however_many_frames_came_after) {
  server_open_session(DEVICE_KEY);
  rig_report(20);
  rig_advance(2000);
  blob hint = server_hint(rig_last_frame());
  for (int i = 0; i < 10; i++) rig_report(20);
  rig_advance(0);
  rig_deliver(&hint, NULL);
  CHECK(ts_link_state(DEVICE) == TS_LINK_HANDSHAKE);
}

TEST(goes_back_to_its_session_at_a_late_ack_unless_a_hint_came) {
  for (int has_hint = 0; has_hint < 2; has_hint++) {
    rig_reset();
    server_open_session(DEVICE_KEY);
    rig_report(20);
    for (int i = 0; i < 3; i++) rig_advance(3000);
    blob hint = server_hint(rig_last_frame());
    rig_advance(3000);
    if (has_hint) rig_deliver(&hint, NULL);
    CHECK(ts_link_state(DEVICE) == TS_LINK_HANDSHAKE);
    server_say("84 00 01 01 f4");
    CHECK(ts_link_state(DEVICE) == (has_hint ? TS_LINK_HANDSHAKE : TS_LINK_DELIVERED));
    CHECK(ts_patience(DEVICE) == 18000);
  }
}

TEST(confirms_three_times_and_sends_no_data_meanwhile) {
  rig_report(20);
  ts_set_connected(DEVICE, true);
  rig_advance(0);
  blob welcome = server_welcome(rig_last_frame(), DEVICE_KEY);
  rig_deliver(&welcome, NULL);
  for (uint32_t counter = 0; counter < 3; counter++) {
    CHECK(rig_last_frame()->bytes[0] == TS_CONFIRM && ts_load(rig_last_frame()->bytes + 8, 4) == counter);
    wait_for_frame();
  }
  CHECK(rig_last_frame()->bytes[0] == TS_HELLO);
}

TEST(follows_a_hint_only_for_a_recent_frame) {
  server_open_session(DEVICE_KEY);
  rig_report(20);
  rig_advance(0);
  blob old = server_hint(rig_last_frame());
  for (int i = 0; i < 4; i++) rig_report(20);
  rig_advance(0);
  rig_deliver(&old, NULL);
  CHECK(ts_link_state(DEVICE) == TS_LINK_ONLINE);

  blob hint = server_hint(rig_last_frame());
  rig_deliver(&hint, NULL);
  CHECK(wait_for_frame() <= 1000);
  rig_deliver(&hint, NULL); /* a copy must not cancel the challenge */
  server_open_session(DEVICE_KEY);
}

TEST(refuses_every_altered_cut_or_reflected_frame) {
  server_open_session(DEVICE_KEY);
  rig_report(20);
  rig_advance(0);
  blob command = from_hex("86 01 01 19ffff 'echo' f6 f6");
  blob frames[] = {server_seal(&command), server_hint(rig_last_frame())};
  uint32_t refused = 1;
  rig_deliver(rig_last_frame(), NULL);
  for (size_t kind = 0; kind < TS_COUNT(frames); kind++) {
    for (size_t i = 0; i < frames[kind].size; i++, refused += 2) {
      blob altered = frames[kind], cut = frames[kind];
      altered.bytes[i] ^= 1;
      cut.size = i;
      rig_deliver(&altered, NULL);
      rig_deliver(&cut, NULL);
    }
  }
  CHECK(rig.runs == 0 && rig.device.state.refused == refused && ts_link_state(DEVICE) == TS_LINK_ONLINE);
  rig_deliver(&frames[0], NULL);
  rig_deliver(&frames[0], NULL);
  CHECK(rig.runs == 1 && rig.device.state.refused == refused + 1);
}

TEST(opens_a_new_session_when_its_counter_ends) {
  server_open_session(DEVICE_KEY);
  rig.device.state.session.up_counter = TS_COUNTER_LIMIT - 2;
  for (int i = 0; i < 5; i++) rig_report(20);
  rig_advance(0);
  CHECK(ts_load(rig_last_frame()->bytes + 8, 4) == TS_COUNTER_LIMIT - 1);
  server_open_session(DEVICE_KEY);
  size_t before = rig.sent;
  rig_advance(0);
  CHECK(rig.sent == before + 5);
}

TEST(counts_across_a_clock_wrap_and_drops_the_session_when_time_goes_back) {
  rig.clock = UINT32_MAX - 500;
  CHECK(rig_boot());
  server_open_session(DEVICE_KEY);
  rig_advance(1000);
  CHECK(ts_now(DEVICE) == 1000 && ts_link_state(DEVICE) == TS_LINK_ONLINE);
  rig.clock -= 200;
  server_say("86 01 01 19ffff 'echo' f6 f6");
  CHECK(ts_now(DEVICE) == 1000 && ts_link_state(DEVICE) == TS_LINK_HANDSHAKE && rig.runs == 0);
}

TEST(refuses_to_start_on_a_bad_port_or_application) {
  ts_identity identity = RIG_IDENTITY;
  char label[513] = "";
  memset(label, 'x', sizeof label - 1);
  ts_property wordy = {.feature = "a", .name = "b", .label = label}, nameless = {.feature = "a"};
  ts_application application = {.properties = &wordy, .property_count = 1};
  CHECK(ts_init(DEVICE, &rig.port, &application, &identity) == TS_TOO_LARGE);
  application.properties = &nameless;
  CHECK(ts_init(DEVICE, &rig.port, &application, &identity) == TS_BAD_ARGUMENT);
  identity.suite = TS_AES_128_GCM;
  rig.port.gcm_open = NULL;
  CHECK(ts_init(DEVICE, &rig.port, &rig.application, &identity) == TS_NO_SUITE);
  rig.port.frame_size = TS_MIN_FRAME_SIZE - 1;
  CHECK(ts_init(DEVICE, &rig.port, &rig.application, &RIG_IDENTITY) == TS_BAD_ARGUMENT);
}
