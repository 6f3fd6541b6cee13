#include "log_server.h"

#define MINUTE_MS 60000

static unsigned reported;

static void power_on(void) {
  CHECK(rig_boot());
  rig_add_flash_log();
}

/* With the buffers of an ESP32. */
static void start(uint32_t sector_size, uint32_t sector_count) {
  rig.port.frame_size = 1024;
  rig.port.queue_size = 4096;
  reported = 0;
  log_server_reset();
  rig_erase_flash(sector_size, sector_count);
  power_on();
}

static void spend_offline(unsigned readings) {
  ts_set_connected(DEVICE, false);
  while (readings-- > 0) {
    report_number(reported++);
    rig_advance(MINUTE_MS);
  }
}

static unsigned stored_times(unsigned times) {
  unsigned count = 0;
  for (unsigned number = 0; number < reported; number++) count += log_server.stored[number] == times;
  return count;
}

TEST(writes_nothing_while_the_link_is_good) {
  start(4096, 4);
  log_server_connect();
  while (reported < 200) {
    report_number(reported++);
    log_server_converse();
    rig_advance(2000);
    log_server_converse();
  }
  CHECK(stored_times(1) == 200 && rig_flash.writes == 0 && rig_flash.erases == 0);
}

TEST(keeps_a_reading_at_once_when_the_broker_is_lost) {
  for (int loses_power = 0; loses_power <= 1; loses_power++) {
    start(4096, 4);
    report_number(reported++);
    log_server_connect();
    ts_set_connected(DEVICE, false);
    for (int i = 0; i < 3; i++, rig_advance(10)) report_number(reported++);
    CHECK(ts_backlog(DEVICE) == 3);
    if (loses_power) power_on();
    log_server_connect();
    CHECK(stored_times(1) == 4 && log_server.twin_updates == (loses_power ? 0 : 3));
  }
}

TEST(sends_the_present_before_the_originals_of_a_long_outage) {
  start(4096, 4);
  report_number(reported++);
  log_server_connect();
  ts_set_connected(DEVICE, false);
  report_number(reported++);
  rig_advance(10);
  spend_offline(5);
  ts_set_connected(DEVICE, true);
  size_t sent = rig.sent;
  rig_advance(0);
  /* After the status that a reconnect sends, the copy: sequence 2, with one reading held before it. */
  CHECK(rig.sent == sent + 2 && is_hex(server_hear(TS_READING).bytes, 3, "00 02 01"));
  log_server_connect();
  CHECK(stored_times(1) == reported && log_server.in_twin == reported - 1);
}

TEST(holds_two_weeks_of_four_values_a_minute_and_sends_the_present_first) {
  start(4096, 223);
  spend_offline(14 * 24 * 60);
  CHECK(ts_backlog(DEVICE) == reported);
  log_server_connect();
  CHECK(log_server.twin_updates == 1 && log_server.first_in_twin == reported - 1);
  CHECK(stored_times(1) == reported && log_server.lost == 0 && ts_backlog(DEVICE) == 0);
  CHECK(ts_may_sleep(DEVICE));
}

TEST(brings_a_rare_property_to_the_twin_however_much_came_after_it) {
  ts_field door = ts_boolean("door", "open", true);
  start(4096, 8);
  ts_report(DEVICE, &door, 1);
  spend_offline(300);
  CHECK(ts_get(ts_parse(ts_queue_at(DEVICE, 0).patch, ts_queue_at(DEVICE, 0).size), "door").at);
}

TEST(counts_what_a_full_log_overwrote_and_wears_its_sectors_evenly) {
  start(1024, 4);
  spend_offline(2000);
  log_server_connect();
  CHECK(log_server.lost > 1900 && stored_times(1) + log_server.lost == 2000);
  CHECK(log_server.stored[log_server.lost - 1] == 0 && log_server.stored[log_server.lost] == 1);
  for (int sector = 1; sector < 4; sector++)
    CHECK(abs((int)rig_flash.erases_of[sector] - (int)rig_flash.erases_of[0]) <= 2);
}

TEST(erases_what_was_delivered_and_does_not_send_it_again) {
  start(1024, 8);
  spend_offline(80);
  log_server_connect();
  for (int poll = 0; poll < 8; poll++) rig_advance(0);
  unsigned in_use = 0;
  for (int sector = 0; sector < 8; sector++) in_use += rig_flash.bytes[sector * 1024] != 0xff;
  power_on();
  CHECK(in_use == 1 && ts_backlog(DEVICE) == 0);
}

TEST(takes_a_burst_that_overflows_the_queue) {
  start(4096, 8);
  log_server_connect();
  while (reported < 300) report_number(reported++);
  for (int round = 0; round < 3; round++, rig_advance(2000)) log_server_converse();
  CHECK(stored_times(1) == 300 && log_server.lost == 0 && log_server.in_twin == 299);
}

TEST(steps_over_a_worn_sector) {
  start(1024, 8);
  rig_flash.worn_sector = 1;
  spend_offline(60);
  power_on();
  log_server_connect();
  CHECK(stored_times(1) == 60 && log_server.lost == 0);
}

TEST(gives_a_server_without_the_log_what_the_queue_holds) {
  start(4096, 8);
  log_server.lacks_log = true;
  spend_offline(20);
  log_server_connect();
  CHECK(stored_times(1) == 20 && ts_backlog(DEVICE) == 0);
  unsigned writes = rig_flash.writes;
  spend_offline(100);
  log_server_connect();
  rig_advance(2000);
  log_server_converse();
  CHECK(rig_flash.writes == writes && log_server.lost > 0 && stored_times(1) + log_server.lost == 120);
}

/* Readings below `kept` have been promised to outlive a power cut. */
static unsigned kept;

static void report_and_keep(unsigned readings, bool is_heard) {
  while (readings-- > 0) {
    report_number(reported++);
    if (is_heard) log_server_converse();
    CHECK(ts_keep_readings(DEVICE));
    kept = reported;
    rig_advance(500);
    if (is_heard) log_server_converse();
  }
}

/* Outages with readings whose acks were lost, an orderly restart, and in `length` maybe a full log. */
static void live_through_outages(unsigned length) {
  for (int round = 0; round < 2; round++) {
    log_server_connect();
    log_server.is_mute = true;
    report_and_keep(3, true);
    ts_set_connected(DEVICE, false);
    report_and_keep(length, false);
    if (round == 0) power_on();
  }
  log_server_connect();
}

/* False if the outages were over before the cut. */
static bool survives_a_cut(int step, unsigned length, uint64_t seed) {
  rig_reset();
  rig.seed = seed;
  start(1024, 4);
  kept = 0;
  rig_flash.steps_left = step;
  if (setjmp(rig_flash.on_cut) == 0) {
    live_through_outages(length);
    return false;
  }
  unsigned unpromised = reported > kept ? kept : MAX_NUMBER;
  power_on();
  report_and_keep(5, false);
  log_server_connect();

  unsigned missing = 0;
  for (unsigned number = 0; number < reported; number++) {
    CHECK(log_server.stored[number] <= 1);
    missing += log_server.stored[number] == 0 && number != unpromised;
  }
  CHECK(missing <= log_server.lost && ts_backlog(DEVICE) == 0);
  /* In a log with room nothing kept is lost, and only a torn record is counted. */
  if (length < 40) CHECK(missing == 0 && log_server.lost <= 1);
  return true;
}

TEST(loses_doubles_and_alters_nothing_unreported_wherever_the_power_is_cut) {
  for (unsigned length = 30; length <= 90; length += 60) {
    int step = 0;
    while (survives_a_cut(step, length, (uint64_t)step) && survives_a_cut(step, length, ~(uint64_t)step))
      step++;
    CHECK(step > 2 * (int)length);
  }
}
