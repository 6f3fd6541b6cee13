/* Callbacks that poll the link while they run, as a slow one must. */
#include "unit.h"

#define FIRST_COMMAND "86 01 01 19ffff 'echo' f6 a1 'status' 190190"
#define SECOND_COMMAND "86 01 02 19ffff 'echo' f6 'second'"
#define THIRD_COMMAND "86 01 03 19ffff 'echo' f6 'third'"

static void hear_more_commands(void) {
  size_t before = rig.sent;
  server_say(SECOND_COMMAND);
  server_say(THIRD_COMMAND);
  server_say("83 02 01 a1 'config' a1 'interval' 05");
  CHECK(rig.sent == before && rig.runs == 2 && rig.interval == 0);
}

TEST(sends_no_reply_and_starts_no_callback_while_a_handler_runs) {
  server_open_session(DEVICE_KEY);
  server_say(FIRST_COMMAND);
  rig.in_callback = hear_more_commands;
  server_say(SECOND_COMMAND);
  CHECK(server_heard(TS_REPLY, "02 18c8 'second'") && rig.device.state.refused == 0);
  rig.in_callback = NULL;
  server_say(THIRD_COMMAND);
  CHECK(server_heard(TS_REPLY, "03 18c8 'third'"));
}

static void deliver_a_reading(void) {
  rig_report(20);
  rig_advance(2000);
  server_hear(TS_READING);
  server_ack(1);
  CHECK(ts_held(DEVICE) == 0 && rig.device.is_receiving);
}

TEST(delivers_readings_from_inside_a_handler) {
  server_open_session(DEVICE_KEY);
  rig.in_callback = deliver_a_reading;
  server_say(SECOND_COMMAND);
  CHECK(server_heard(TS_REPLY, "02 18c8 'second'"));
}

TEST(answers_desired_values_whole_after_a_setting_has_polled) {
  server_open_session(DEVICE_KEY);
  rig.in_callback = deliver_a_reading;
  server_say("83 02 01 a2 'other' a1 'x' 01 'config' a1 'interval' 0d");
  CHECK(server_heard(TS_DESIRED_RESULT,
                     "01 a2 'other' a1 'x' 'not writable' 'config' a1 'interval' 'unlucky'"));
}

static size_t sent_by_then;

static void open_another_session(void) {
  ts_start_handshake(DEVICE, 0);
  server_open_session(DEVICE_KEY);
  sent_by_then = rig.sent;
}

TEST(answers_nothing_in_a_session_that_began_under_the_callback) {
  server_open_session(DEVICE_KEY);
  rig.in_callback = open_another_session;
  server_say("83 02 01 a1 'config' a1 'interval' 05");
  CHECK(rig.sent == sent_by_then);
  server_say(FIRST_COMMAND);
  CHECK(rig.sent == sent_by_then);
  rig.in_callback = NULL;
  server_say("86 01 01 19ffff 'echo' f6 'new'");
  CHECK(server_heard(TS_REPLY, "01 18c8 'new'"));
}

static ts_snapshot snapshot;

static void fall_asleep(void) {
  ts_suspend(DEVICE, &snapshot);
}

TEST(has_no_reply_for_a_handler_that_went_to_sleep) {
  server_open_session(DEVICE_KEY);
  server_say(FIRST_COMMAND);
  rig.in_callback = fall_asleep;
  server_say(SECOND_COMMAND);
  CHECK(rig_boot() && ts_resume(DEVICE, &snapshot, 1000));
  size_t before = rig.sent;
  ts_set_connected(DEVICE, true);
  server_say(SECOND_COMMAND);
  CHECK(rig.sent == before && rig.runs == 2);
}
