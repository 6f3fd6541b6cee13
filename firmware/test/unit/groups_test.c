#include "unit.h"

static const uint8_t GROUP[TS_GROUP_ID_SIZE] = {1, 1, 1, 1, 1, 1, 1, 1};

static void deal(unsigned version, unsigned epoch) {
  char message[200];
  sprintf(message,
          "83 06 %02x 81 86 48 0101010101010101 'yard' %02x 50 02020202020202020202020202020202 1b%016llx 00",
          version, epoch, (unsigned long long)RIG_UNIX_TIME + 3600000);
  server_say(message);
}

static void join(void) {
  server_open_session(DEVICE_KEY);
  deal(1, 1);
  CHECK(server_heard(TS_GROUPS_RESULT, "01") && rig.subscribes == 1);
}

static bool takes(uint8_t salt, uint32_t counter, long long sent_at) {
  char hex[80];
  int before = rig.group_states;
  sprintf(hex, "83 1b%016llx 48 b0b1b2b3b4b5b6b7 a0", (unsigned long long)(RIG_UNIX_TIME + sent_at));
  blob message = from_hex(hex), frame = member_frame(salt, counter, &message);
  rig_deliver(&frame, GROUP);
  return rig.group_states > before;
}

TEST(takes_each_group_frame_once_and_only_while_fresh) {
  join();
  CHECK(takes(1, 5, 0) && !takes(1, 5, 0) && !takes(1, 4, 0) && takes(1, 6, 0) && takes(2, 0, 0));
  CHECK(!takes(3, 0, 60001) && !takes(3, 0, -60001) && takes(3, 0, -60000));
  deal(2, 1);
  CHECK(!takes(1, 6, 0) && takes(1, 7, 0));
}

TEST(does_not_let_a_forgotten_sender_be_replayed) {
  join();
  for (uint8_t salt = 1; salt <= TS_MAX_SENDERS + 1; salt++) CHECK(takes(salt, 0, salt));
  CHECK(!takes(1, 0, 1) && takes(1, 1, 100));
}

TEST(stops_at_a_new_epoch_an_expiry_or_a_leave) {
  ts_field field = ts_number("weather", "wind", 3);
  join();
  rig.clock += 3600000;
  CHECK(!takes(1, 0, 3600000) && ts_publish_to_group(DEVICE, "yard", &field, 1) == TS_NOT_A_MEMBER);
  rig_reset();
  join();
  deal(2, 2);
  CHECK(!takes(1, 0, 0) && rig.unsubscribes == 0);
  server_say("83 06 03 80");
  CHECK(rig.unsubscribes == 1 && ts_publish_to_group(DEVICE, "yard", &field, 1) == TS_NOT_A_MEMBER);
}

TEST(publishes_under_a_fresh_salt_per_seed_and_ignores_its_echo) {
  ts_field field = ts_number("weather", "wind", 3);
  join();
  CHECK(ts_publish_to_group(DEVICE, "yard", &field, 1) == TS_OK);
  blob first = *rig_last_frame();
  rig_deliver(&first, GROUP);
  CHECK(memcmp(rig.last_group, GROUP, sizeof GROUP) == 0 && rig.group_states == 0 &&
        rig.device.state.refused == 0);
  deal(2, 1);
  CHECK(ts_publish_to_group(DEVICE, "yard", &field, 1) == TS_OK);
  CHECK(memcmp(rig_last_frame()->bytes + 5, first.bytes + 5, TS_SALT_SIZE) != 0);
}

static ts_status publish(void) {
  ts_field field = ts_number("weather", "wind", 3);
  return ts_publish_to_group(DEVICE, "yard", &field, 1);
}

static void wake_and_ask(void) {
  ts_snapshot snapshot;
  ts_suspend(DEVICE, &snapshot);
  CHECK(rig_boot() && ts_resume(DEVICE, &snapshot, 600000));
  ts_set_connected(DEVICE, true);
  rig_advance(0);
}

TEST(publishes_after_a_sleep_only_once_the_seed_is_known_to_be_current) {
  join();
  wake_and_ask();
  CHECK(publish() == TS_NOT_NOW);
  server_ack(0);
  CHECK(publish() == TS_OK);

  wake_and_ask();
  server_say("84 00 1864 00 f5"); /* the new seed was lost on its way */
  size_t before = rig.sent;
  rig_advance(3000);
  CHECK(publish() == TS_NOT_NOW && rig.sent == before + 1 && !ts_may_sleep(DEVICE));
  deal(2, 2);
  CHECK(publish() == TS_OK && ts_load(rig_last_frame()->bytes + 1, 4) == 2);
}

TEST(publishes_after_a_sleep_when_the_server_stays_silent) {
  join();
  wake_and_ask();
  rig_advance(8999);
  CHECK(publish() == TS_NOT_NOW);
  rig_advance(1);
  CHECK(publish() == TS_OK);
}

static void ack_at(long long server_time) {
  char message[80];
  sprintf(message, "85 00 1a%08x 00 f4 1b%016llx", (unsigned)ts_load(rig_last_frame()->bytes + 8, 4),
          (unsigned long long)(RIG_UNIX_TIME + server_time));
  server_say(message);
}

TEST(takes_the_time_from_an_ack_but_not_its_delay) {
  join();
  rig_advance(1000000);
  ack_at(900000);
  CHECK(takes(1, 0, 840000) && !takes(2, 0, 960001));

  rig_advance(100000);
  rig.clock += 1000000; /* the broker holds the ack */
  ack_at(1000000);
  CHECK(!takes(3, 0, 1000000) && takes(3, 0, 2000000));
}

TEST(allows_for_the_slack_that_a_sender_states) {
  char hex[80];
  join();
  for (unsigned slack = 39999; slack <= 40000; slack++) {
    sprintf(hex, "84 1b%016llx 48 b0b1b2b3b4b5b6b7 a0 19%04x", (unsigned long long)RIG_UNIX_TIME + 100000,
            slack);
    blob message = from_hex(hex), frame = member_frame(1, 0, &message);
    rig_deliver(&frame, GROUP);
    CHECK(rig.group_states == (slack == 40000));
  }
}
