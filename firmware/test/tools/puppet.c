/* The library on the rig, driven over two pipes so that a test can run it against the real server end in
 * virtual time. A request is `CLOCK VERB ARGUMENT`; the answer is one line of JSON. */
#include "../rig/rig.h"

static ts_snapshot snapshot;

static void provision(const char *packed_hex) {
  blob packed = from_hex(packed_hex);
  ts_identity identity = {.suite = packed.bytes[TS_HANDLE_SIZE], .newer.version = 1};
  memcpy(identity.handle, packed.bytes, TS_HANDLE_SIZE);
  memcpy(identity.newer.bytes, packed.bytes + TS_HANDLE_SIZE + 1, TS_KEY_SIZE);
  rig_reset();
  rig.seed = ts_load(identity.handle, TS_HANDLE_SIZE);
  CHECK(strcmp(rig_provision(&identity, "mqtt://hub"), "ok commit") == 0);
}

static void obey(const char *verb, const char *argument) {
  long number = strtol(argument, NULL, 10);
  if (strcmp(verb, "provision") == 0) {
    provision(argument);
  } else if (strcmp(verb, "boot") == 0) {
    rig.writes_left = -1;
    rig.application.sleeps = number != 0;
    CHECK(rig_boot());
  } else if (strcmp(verb, "wake") == 0) {
    CHECK(rig_boot() && ts_resume(&rig.device, &snapshot, (uint64_t)number));
  } else if (strcmp(verb, "sleep") == 0) {
    ts_suspend(&rig.device, &snapshot);
  } else if (strcmp(verb, "connect") == 0) {
    ts_set_connected(&rig.device, true);
  } else if (strcmp(verb, "cut") == 0) { /* at write number/2, before or after it lands */
    rig.writes_left = (int)number / 2;
    rig.cut_lands = number % 2;
  } else if (strcmp(verb, "report") == 0) {
    CHECK(rig_report((float)number) == TS_OK);
  } else if (strcmp(verb, "down") == 0) {
    blob frame = from_hex(argument);
    rig_deliver(&frame, NULL);
  } else {
    CHECK(strcmp(verb, "poll") == 0);
  }
  if (strcmp(verb, "provision") != 0) ts_poll(&rig.device);
}

static void answer(FILE *output) {
  static char hex[2 * TS_MAX_FRAME_SIZE + 1];
  const ts_identity *identity = &rig.device.identity;
  ts_to_hex(hex, identity->newer.bytes, TS_KEY_SIZE);
  fprintf(output,
          "{\"runs\":%d,\"interval\":%g,\"held\":%u,\"maySleep\":%d,\"lostPower\":%d,\"key\":\"%s\","
          "\"olderVersion\":%u,\"frames\":[",
          rig.runs, rig.interval, (unsigned)ts_held(&rig.device), ts_may_sleep(&rig.device), rig.was_cut, hex,
          (unsigned)identity->older.version);
  CHECK(rig.sent <= RIG_OUTBOX);
  for (size_t i = 0; i < rig.sent && !rig.was_cut; i++) {
    ts_to_hex(hex, rig.outbox[i].bytes, rig.outbox[i].size);
    fprintf(output, "%s\"%s\"", i > 0 ? "," : "", hex);
  }
  fputs("]}\n", output);
  fflush(output);
  rig.sent = 0;
  rig.was_cut = false;
}

int main(int count, char **paths) {
  static char line[2 * TS_MAX_FRAME_SIZE + 64];
  CHECK(count == 3);
  FILE *input = fopen(paths[1], "r"), *output = fopen(paths[2], "w");
  CHECK(input && output);
  while (fgets(line, sizeof line, input)) {
    rig.clock = (uint32_t)strtoul(strtok(line, " "), NULL, 10);
    const char *verb = strtok(NULL, " ");
    obey(verb, strtok(NULL, "\n"));
    answer(output);
  }
  return 0;
}
