#include "unit.h"

TEST(runs_a_command_once_and_repeats_its_reply) {
  server_open_session(DEVICE_KEY);
  for (int i = 0; i < 2; i++) {
    server_say("86 01 02 19ffff 'echo' f6 'hi'");
    CHECK(server_heard(TS_REPLY, "02 18c8 'hi'"));
  }
  server_say("86 01 01 19ffff 'echo' f6 'older'");
  CHECK(rig.runs == 1 && rig.sent == 4);
}

TEST(does_not_run_a_command_at_its_deadline) {
  server_open_session(DEVICE_KEY);
  rig.clock += 1000;
  server_say("86 01 01 1903e8 'echo' f6 f6");
  CHECK(rig.runs == 0 && server_heard(TS_REPLY, "01 190198 f6"));
  server_say("86 01 02 1903e9 'echo' f6 f6");
  CHECK(rig.runs == 1);
}

TEST(answers_unknown_commands_and_wayward_handlers) {
  server_open_session(DEVICE_KEY);
  server_say("86 01 01 19ffff 'ech' f6 f6");
  CHECK(server_heard(TS_REPLY, "01 190194 f6"));
  server_say("86 01 02 19ffff 'echo' f6 a1 'status' 190198");
  CHECK(server_heard(TS_REPLY, "02 1901f4 a1 'status' 190198"));
  server_say(
      "86 01 03 19ffff 'echo' f6 'a reply of more than sixty-four bytes, which the device cannot keep'");
  CHECK(server_heard(TS_REPLY, "03 18c8 f6"));
}

TEST(ignores_later_additions_to_the_protocol) {
  server_open_session(DEVICE_KEY);
  server_say("82 1863 'new'");
  server_say("87 01 01 19ffff 'echo' f6 01 'extra'");
  CHECK(server_heard(TS_REPLY, "01 18c8 01") && rig.device.state.refused == 0);
  server_say("85 01 02 19ffff 'echo' f6");
  CHECK(rig.runs == 1 && rig.device.state.refused == 1);
}

TEST(applies_desired_values_in_order) {
  server_open_session(DEVICE_KEY);
  server_say("83 02 02 a1 'config' a1 'interval' 181e");
  CHECK(server_heard(TS_DESIRED_RESULT, "02 a0"));
  server_say("83 02 01 a1 'config' a1 'interval' 0a");
  CHECK(rig.interval == 30);
}

TEST(says_why_it_refuses_a_desired_value) {
  server_open_session(DEVICE_KEY);
  server_say("83 02 01 a2 'config' a1 'interval' 00 'climate' a1 'temperature' 01");
  CHECK(
      server_heard(TS_DESIRED_RESULT,
                   "01 a2 'config' a1 'interval' 'out of range' 'climate' a1 'temperature' 'not writable'"));
  server_say("83 02 02 a1 'config' a1 'interval' f97e00");
  CHECK(server_heard(TS_DESIRED_RESULT, "02 a1 'config' a1 'interval' 'out of range'"));
  server_say("83 02 03 a1 'config' a1 'interval' 'soon'");
  CHECK(server_heard(TS_DESIRED_RESULT, "03 a1 'config' a1 'interval' 'wrong type'"));
  server_say("83 02 04 a1 'config' a1 'interval' 0d");
  CHECK(server_heard(TS_DESIRED_RESULT, "04 a1 'config' a1 'interval' 'unlucky'") && rig.interval == 0);
}

TEST(answers_even_when_the_refusals_do_not_fit) {
  char message[4000] = "83 02 01 a2 'other' b828";
  for (int i = 0; i < 40; i++) sprintf(message + strlen(message), "'a rather long name, number %d' 00", i);
  strcat(message, "'config' a1 'interval' 05");
  rig.port.frame_size = TS_MIN_FRAME_SIZE;
  server_open_session(DEVICE_KEY);
  server_say(message);
  CHECK(server_hear(TS_DESIRED_RESULT).size > 400 && rig.interval == 5);
}

TEST(declares_each_item_when_asked) {
  server_open_session(DEVICE_KEY);
  server_say("81 03");
  rig_advance(0);
  CHECK(rig.sent == 2 + 3);
  CHECK(server_heard(TS_DECLARATION, "02 a2 'command' 'echo' 'parameters' a1 'status' 'number'"));
  uint64_t digest = ts_load(rig.device.digest, TS_DIGEST_SIZE);
  rig.application.property_count--;
  CHECK(rig_boot() && ts_load(rig.device.digest, TS_DIGEST_SIZE) != digest);
}
