#include "unit.h"

#define PATCH_OF_20 "a1 'climate' a1 'temperature' fa41a00000"
#define LISTEN "190bb8"

TEST(groups_fields_by_feature) {
  ts_field fields[] = {ts_boolean("a", "x", true), ts_string("b", "y", "hi"), ts_integer("a", "z", -2),
                       ts_string("b", "gone", NULL), ts_precise("c", "w", 1.1)};
  server_open_session(DEVICE_KEY);
  CHECK(ts_report(DEVICE, fields, TS_COUNT(fields)) == TS_OK);
  rig_advance(7);
  CHECK(server_heard(
      TS_READING,
      "00 00 00 07 a3 'a' a2 'x' f5 'z' 21 'b' a2 'y' 'hi' 'gone' f6 'c' a1 'w' fb3ff199999999999a"));
}

TEST(takes_the_largest_reading_and_refuses_one_byte_more) {
  static char text[4000];
  ts_field field = ts_string("a", "b", text);
  memset(text, 'x', 4000 - 9);
  server_open_session(DEVICE_KEY);
  CHECK(ts_report(DEVICE, &field, 1) == TS_OK);
  rig_advance(0);
  CHECK(server_hear(TS_READING).size == 4 + 4000);
  text[4000 - 9] = 'x';
  CHECK(ts_report(DEVICE, &field, 1) == TS_TOO_LARGE && ts_held(DEVICE) == 1);
  CHECK(ts_report_patch(DEVICE, (const uint8_t *)"\x80", 1) == TS_BAD_ARGUMENT);
}

TEST(sends_again_what_an_ack_leaves_out) {
  server_open_session(DEVICE_KEY);
  for (int i = 0; i < 3; i++) rig_report(20);
  rig_advance(2000);
  CHECK(server_heard(TS_READING, LISTEN "02 02 1907d0" PATCH_OF_20));
  server_ack(2);
  rig_advance(0);
  CHECK(ts_held(DEVICE) == 1 && server_heard(TS_READING, "00 02 00 1907d0" PATCH_OF_20));
  rig_advance(2000);
  CHECK(server_heard(TS_STATUS, LISTEN "02 19ea60 00"));
  server_ack(UINT32_MAX);
  CHECK(ts_held(DEVICE) == 0 && ts_link_state(DEVICE) == TS_LINK_DELIVERED);
}

TEST(says_hello_after_three_requests_without_an_ack) {
  server_open_session(DEVICE_KEY);
  rig_report(20);
  for (int i = 0; i < 3; i++) {
    rig_advance(3000);
    server_hear(TS_READING);
  }
  rig_advance(3000);
  server_open_session(DEVICE_KEY);
  CHECK(ts_held(DEVICE) == 1);
}

TEST(drops_the_oldest_readings_when_the_queue_is_full) {
  rig.port.queue_size = 3 * (8 + 27);
  for (int i = 0; i < 10; i++) CHECK(rig_report(20) == TS_OK);
  server_open_session(DEVICE_KEY);
  rig_advance(0);
  CHECK(ts_held(DEVICE) == 3 && server_heard(TS_READING, "00 09 02 00" PATCH_OF_20));
}

TEST(keeps_a_window_of_readings_in_flight) {
  server_open_session(DEVICE_KEY);
  for (int i = 0; i < 100; i++) rig_report(20);
  size_t before = rig.sent;
  for (uint32_t next = 32; next < 100; next += 32) {
    rig_advance(0);
    CHECK(rig.sent == before + next);
    server_ack(next);
  }
}

TEST(sends_a_status_when_quiet_changed_or_reconnected) {
  server_open_session(DEVICE_KEY);
  size_t before = rig.sent;
  rig_advance(59999);
  CHECK(rig.sent == before);
  rig_advance(1);
  CHECK(server_heard(TS_STATUS, LISTEN "00 19ea60 00"));
  server_ack(0);
  ts_set_heartbeat(DEVICE, 10000);
  rig_advance(0);
  CHECK(server_heard(TS_STATUS, LISTEN "00 192710 00"));
  ts_set_connected(DEVICE, true);
  rig_advance(0);
  CHECK(rig.sent == before + 3);
}

TEST(draws_a_new_boot_before_its_sequence_ends) {
  server_open_session(DEVICE_KEY);
  uint64_t boot = ts_load(rig.device.state.boot, TS_BOOT_SIZE);
  uint32_t late = TS_COUNTER_LIMIT - 9;
  rig.device.state.queue = (ts_queue){late, late, late, late, 0};
  rig_report(20);
  server_open_session(DEVICE_KEY);
  rig_advance(0);
  CHECK(ts_load(rig.device.state.boot, TS_BOOT_SIZE) != boot &&
        server_heard(TS_READING, "00 00 00 00" PATCH_OF_20));
}

static ts_snapshot fall_asleep_holding_a_reading(void) {
  ts_snapshot snapshot;
  rig.application.sleeps = true;
  server_open_session(DEVICE_KEY);
  CHECK(ts_may_sleep(DEVICE));
  rig_report(20);
  CHECK(!ts_may_sleep(DEVICE));
  ts_suspend(DEVICE, &snapshot);
  CHECK(rig_boot());
  return snapshot;
}

TEST(wakes_into_its_session_with_one_frame_each_way) {
  ts_snapshot snapshot = fall_asleep_holding_a_reading();
  size_t before = rig.sent;
  CHECK(ts_resume(DEVICE, &snapshot, 1000));
  ts_set_connected(DEVICE, true);
  rig_advance(0);
  CHECK(server_heard(TS_READING, LISTEN "00 00 1903e8" PATCH_OF_20));
  server_ack(1);
  rig_advance(0);
  CHECK(ts_may_sleep(DEVICE) && rig.sent == before + 1);
  CHECK(rig_boot() && !ts_resume(DEVICE, &snapshot, 1000));
}

TEST(stays_awake_while_the_server_has_more) {
  server_open_session(DEVICE_KEY);
  server_say("84 00 00 00 f5");
  CHECK(!ts_may_sleep(DEVICE));
  rig_advance(3000);
  CHECK(ts_may_sleep(DEVICE));
}

TEST(starts_cold_from_damaged_memory) {
  const ts_snapshot good = fall_asleep_holding_a_reading();
  for (size_t i = 0; i < sizeof good; i++) {
    ts_snapshot snapshot = good;
    ((uint8_t *)&snapshot)[i] ^= 0x10;
    CHECK(!ts_resume(DEVICE, &snapshot, 0));
  }
  ts_snapshot snapshot = good;
  rig.port.queue[9] ^= 1;
  CHECK(!ts_resume(DEVICE, &snapshot, 0) && ts_held(DEVICE) == 0);
}
