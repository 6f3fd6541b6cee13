#include "puppet.h"

#define SECTOR_SIZE 1024

static ts_snapshot snapshot;

/* The optional parts that the next start adds. */
static bool has_log, has_extras;
static char release_key[2 * TS_RELEASE_KEY_SIZE + 1], boot_name[64];
static int restarts_delivered;

static bool (*exchange)(const ts_port *, uint8_t *, const uint8_t *, const uint8_t *);

/* mbedTLS draws random bytes to blind its sums. Undoing that gives a seed the same story with any curve. */
static bool exchange_quietly(const ts_port *port, uint8_t result[TS_X25519_SIZE],
                             const uint8_t secret[TS_X25519_SIZE], const uint8_t point[TS_X25519_SIZE]) {
  uint64_t seed = rig.seed;
  bool is_done = exchange(port, result, secret, point);
  rig.seed = seed;
  return is_done;
}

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
  exchange = rig.port.x25519;
  if (exchange) rig.port.x25519 = exchange_quietly;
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
  puppet_adjust_ports();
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
    blob frame;
    frame.size = strlen(argument) / 2;
    CHECK(frame.size <= sizeof frame.bytes && ts_from_hex(frame.bytes, argument, frame.size));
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

static const char *answer(bool is_on, bool is_kept) {
  static char line[RIG_OUTBOX * PUPPET_LINE_SIZE];
  ts_device *device = &rig.device;
  bool lost_power = rig.was_cut || slots.is_dark;
  char key[2 * TS_KEY_SIZE + 1], *end = line;
  is_on &= !lost_power;
  ts_to_hex(key, device->identity.newer.bytes, TS_KEY_SIZE);
  end += sprintf(end, "{\"key\":\"%s\",\"olderVersion\":%u,\"runs\":%d,\"commandId\":%d,", key,
                 (unsigned)device->identity.older.version, rig.runs, (int)rig.command_id);
  end += sprintf(end, "\"applied\":%d,\"interval\":%d,\"held\":%u,\"backlog\":%u,\"kept\":%d,",
                 rig.settings_applied, (int)rig.interval, (unsigned)ts_held(device),
                 is_on ? (unsigned)ts_backlog(device) : 0, is_kept);
  end += sprintf(end, "\"online\":%d,\"maySleep\":%d,\"lostPower\":%d,\"restartsDelivered\":%d,",
                 ts_link_state(device) >= TS_LINK_ONLINE, is_on && ts_may_sleep(device), lost_power,
                 restarts_delivered);
  end += sprintf(end, "\"restarts\":%d,\"goodSlot\":%d,\"onTrial\":%u,\"frames\":[", slots.wants_restart,
                 slots.good_slot, (unsigned)image_on_trial());
  CHECK(rig.sent <= RIG_OUTBOX);
  for (size_t i = 0; i < rig.sent && !lost_power; i++) {
    end = stpcpy(end, i > 0 ? ",\"" : "\"");
    ts_to_hex(end, rig.outbox[i].bytes, rig.outbox[i].size);
    end = stpcpy(end + 2 * rig.outbox[i].size, "\"");
  }
  strcpy(end, "]}\n");
  rig.sent = 0;
  rig.was_cut = slots.is_dark = slots.wants_restart = false;
  return line;
}

static const char *serve(const char *verb, const char *argument) {
  if (prepare(verb, argument)) return answer(false, false);
  if (setjmp(rig_flash.on_cut) != 0) {
    rig.was_cut = true;
    return answer(false, false);
  }
  bool is_kept = obey(verb, argument);
  return answer(!is(verb, "sleep"), is_kept);
}

const char *puppet_serve(char *request) {
  rig.clock = (uint32_t)strtoul(strtok(request, " "), NULL, 10);
  const char *verb = strtok(NULL, " "), *argument = strtok(NULL, "\n");
  return serve(verb, argument ? argument : "");
}
