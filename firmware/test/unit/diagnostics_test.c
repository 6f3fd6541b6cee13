#include "unit.h"

#define RESTART ((ts_uplink)12)
#define LOG_LINES ((ts_uplink)13)

static ts_diagnostics diagnostics;
static int deliveries;

static void count_delivery(void *context) {
  (void)context;
  deliveries++;
}

static void open_session(const ts_restart *restart, const char *ack) {
  ts_add_diagnostics(DEVICE, &diagnostics, restart);
  server_open_session(DEVICE_KEY);
  rig_advance(0);
  server_say(ack);
}

TEST(tells_of_a_crash_until_the_server_has_it) {
  static const ts_register REGISTERS[] = {{"pc", 0x42001234}};
  static const ts_crash CRASH = {"ab", "Load access fault", {0x42001234, 7}, 2, REGISTERS, 1};
  static const ts_restart CRASHED = {"crash", "1.2", "cd", &CRASH, count_delivery};
  const char *items = "'crash' '1.2' 'cd' 84 'ab' 'Load access fault' 82 1a42001234 07 a1 'pc' 1a42001234";
  open_session(&CRASHED, "86 00 09 00 f4 f6 04");
  for (int attempt = 0; attempt < 2; attempt++) {
    size_t sent = rig.sent;
    rig_advance(3000);
    CHECK(rig.sent == sent + 1 && server_heard(RESTART, items) && !ts_may_sleep(DEVICE));
  }
  server_say("81 0b");
  server_say("81 0b");
  CHECK(deliveries == 1 && ts_may_sleep(DEVICE));
}

TEST(says_nothing_of_a_restart_to_a_server_that_would_not_answer) {
  static const ts_restart STARTED = {.reason = "power-on"};
  open_session(&STARTED, "84 00 09 00 f4");
  size_t sent = rig.sent;
  rig_advance(3000);
  CHECK(rig.sent == sent && ts_may_sleep(DEVICE));
}

TEST(sends_lines_only_for_the_time_asked_and_counts_those_without_room) {
  char line[200] = {0};
  open_session(NULL, "86 00 09 00 f4 f6 04");
  ts_log(DEVICE, "unasked");
  server_say("83 0c 07 191388");
  rig_advance(0);
  CHECK(server_heard(LOG_LINES, "07 00 80"));
  ts_log(DEVICE, "a");
  rig_advance(1000);
  CHECK(server_heard(LOG_LINES, "07 00 81 82 00 41 61"));

  memset(line, 'x', sizeof line - 1);
  for (int i = 0; i < 10; i++) ts_log(DEVICE, line);
  rig_advance(1000);
  CHECK(is_hex(server_hear(LOG_LINES).bytes, 9, "07 07 83 82 1903e8 58a0"));
  server_say("83 0c 07 191388");
  rig_advance(3000);
  CHECK(!ts_is_logging(DEVICE));
}
