/* The library on the rig, driven over two pipes so that a test can run it against the real server end in
 * virtual time. A request is `CLOCK VERB ARGUMENT`; the answer is one line of JSON. */
#include "../rig/slots.h"

#define SECTOR_SIZE 1024

static ts_snapshot snapshot;

/* The optional parts that the next start adds. */
static bool has_log, has_extras;
static char release_key[2 * TS_RELEASE_KEY_SIZE + 1], boot_name[64];
static int restarts_delivered;

/* handle ‖ suite ‖ key, then perhaps the key's version(4) and a seed(8). */
static void provision(const char *packed_hex) {
  blob packed = from_hex(packed_hex);
  const uint8_t *key = packed.bytes + TS_HANDLE_SIZE + 1, *rest = key + TS_KEY_SIZE;
  bool has_rest = rest < packed.bytes + packed.size;
  ts_identity identity = {.suite = packed.bytes[TS_HANDLE_SIZE]};
  identity.newer.version = has_rest ? (uint32_t)ts_load(rest, 4) : 1;
  memcpy(identity.handle, packed.bytes, TS_HANDLE_SIZE);
  memcpy(identity.newer.bytes, key, TS_KEY_SIZE);
  rig_reset();
  rig.seed = ts_load(has_rest ? rest + 4 : identity.handle, 8);
  CHECK(strcmp(rig_provision(&identity, "mqtt://hub"), "ok commit") == 0);
}

/* Blanks the log and the slots. No sectors means no log, and no key neither updates nor diagnostics. */
static void erase(const char *sectors_and_key) {
  unsigned sectors;
  has_extras = sscanf(sectors_and_key, "%u,%130s", &sectors, release_key) == 2;
  has_log = sectors > 0;
  rig_erase_flash(SECTOR_SIZE, sectors);
  memset(&slots, 0, sizeof slots);
  slots.release_key = release_key;
}

static void fit(const char *settings) {
  unsigned drift, inbox, queue, heartbeat;
  CHECK(sscanf(settings, "%u,%u,%u,%u,%63s", &drift, &inbox, &queue, &heartbeat, boot_name) == 5);
  rig.port.drift_ppm = drift;
  rig.port.inbox_size = (uint16_t)inbox;
  rig.port.queue_size = queue;
  rig.application.heartbeat_ms = heartbeat;
}

/* How many writes to each kind of storage succeed before the power fails. Negative for all. */
static void plan_cuts(const char *counts) {
  CHECK(sscanf(counts, "%d,%d,%d", &rig.writes_left, &rig_flash.steps_left, &slots.steps_left) == 3);
  rig.cut_lands = rig_random() % 2;
}

static void count_restart(void *context) {
  (void)context;
  restarts_delivered++;
}

static void start(bool is_cold) {
  static const ts_restart restart = {.reason = "power-on", .version = boot_name, .delivered = count_restart};
  static ts_diagnostics diagnostics;
  if (has_extras) slots_boot();
  else CHECK(rig_boot());
  if (has_log) rig_add_flash_log();
  if (has_extras) ts_add_diagnostics(&rig.device, &diagnostics, is_cold ? &restart : NULL);
}

static bool is(const char *verb, const char *wanted) {
  return strcmp(verb, wanted) == 0;
}

/* For a board that is off. False for any other verb. */
static bool prepare(const char *verb, const char *argument) {
  if (is(verb, "provision")) provision(argument);
  else if (is(verb, "erase")) erase(argument);
  else if (is(verb, "fit")) fit(argument);
  else if (is(verb, "cuts")) plan_cuts(argument);
  else return false;
  return true;
}

/* Returns whether the readings were kept. */
static bool obey(const char *verb, const char *argument) {
  long number = strtol(argument, NULL, 10);
  uint32_t refused = rig.device.state.refused;
  bool is_kept = false;
  if (is(verb, "boot")) {
    if (!has_extras && !has_log) rig.writes_left = -1;
    rig.application.sleeps = number != 0;
    start(true);
  } else if (is(verb, "wake")) {
    start(false);
    CHECK(ts_resume(&rig.device, &snapshot, (uint64_t)number));
  } else if (is(verb, "sleep")) {
    ts_suspend(&rig.device, &snapshot);
    return false;
  } else if (is(verb, "connect") || is(verb, "disconnect")) {
    ts_set_connected(&rig.device, is(verb, "connect"));
  } else if (is(verb, "cut")) { /* at write number/2 of the identity, before or after it lands */
    rig.writes_left = (int)number / 2;
    rig.cut_lands = number % 2;
  } else if (is(verb, "report")) {
    CHECK(rig_report((float)number) == TS_OK);
  } else if (is(verb, "patch")) {
    blob patch = from_hex(argument);
    CHECK(ts_report_patch(&rig.device, patch.bytes, patch.size) == TS_OK);
  } else if (is(verb, "keep")) {
    is_kept = ts_keep_readings(&rig.device);
  } else if (is(verb, "say")) {
    ts_log(&rig.device, argument);
  } else if (is(verb, "down")) {
    blob frame = from_hex(argument);
    rig_deliver(&frame, NULL);
    /* A poll might send something that is merely due, which would look like an answer. */
    if (rig.device.state.refused != refused) return false;
  } else {
    CHECK(is(verb, "poll"));
  }
  ts_poll(&rig.device);
  return is_kept;
}

/* The checksum of an image on trial, or 0. */
static uint32_t image_on_trial(void) {
  static uint32_t crc;
  uint8_t slot = slots.port.running_slot;
  if (slot == slots.good_slot) return crc = 0;
  return crc ? crc : (crc = ts_crc32(0, slots.flash[slot], slots.updater.record.manifest.size));
}

static void answer(FILE *output, bool is_on, bool is_kept) {
  static char hex[2 * TS_MAX_FRAME_SIZE + 1];
  ts_device *device = &rig.device;
  bool lost_power = rig.was_cut || slots.is_dark;
  is_on &= !lost_power;
  ts_to_hex(hex, device->identity.newer.bytes, TS_KEY_SIZE);
  fprintf(output, "{\"key\":\"%s\",\"olderVersion\":%u,\"runs\":%d,\"commandId\":%d,", hex,
          (unsigned)device->identity.older.version, rig.runs, (int)rig.command_id);
  fprintf(output, "\"applied\":%d,\"interval\":%d,\"held\":%u,\"backlog\":%u,\"kept\":%d,",
          rig.settings_applied, (int)rig.interval, (unsigned)ts_held(device),
          is_on ? (unsigned)ts_backlog(device) : 0, is_kept);
  fprintf(output, "\"online\":%d,\"maySleep\":%d,\"lostPower\":%d,\"restartsDelivered\":%d,",
          ts_link_state(device) >= TS_LINK_ONLINE, is_on && ts_may_sleep(device), lost_power,
          restarts_delivered);
  fprintf(output, "\"restarts\":%d,\"goodSlot\":%d,\"onTrial\":%u,\"frames\":[", slots.wants_restart,
          slots.good_slot, (unsigned)image_on_trial());
  CHECK(rig.sent <= RIG_OUTBOX);
  for (size_t i = 0; i < rig.sent && !lost_power; i++) {
    ts_to_hex(hex, rig.outbox[i].bytes, rig.outbox[i].size);
    fprintf(output, "%s\"%s\"", i > 0 ? "," : "", hex);
  }
  fputs("]}\n", output);
  fflush(output);
  rig.sent = 0;
  rig.was_cut = slots.is_dark = slots.wants_restart = false;
}

static void serve(FILE *output, const char *verb, const char *argument) {
  if (prepare(verb, argument)) {
    answer(output, false, false);
  } else if (setjmp(rig_flash.on_cut) == 0) {
    bool is_kept = obey(verb, argument);
    answer(output, !is(verb, "sleep"), is_kept);
  } else {
    rig.was_cut = true;
    answer(output, false, false);
  }
}

int main(int count, char **paths) {
  static char line[2 * TS_MAX_FRAME_SIZE + 64];
  CHECK(count == 3);
  FILE *input = fopen(paths[1], "r"), *output = fopen(paths[2], "w");
  CHECK(input && output);
  while (fgets(line, sizeof line, input)) {
    rig.clock = (uint32_t)strtoul(strtok(line, " "), NULL, 10);
    const char *verb = strtok(NULL, " "), *argument = strtok(NULL, "\n");
    serve(output, verb, argument ? argument : "");
  }
  return 0;
}
