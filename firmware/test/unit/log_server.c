#include "log_server.h"

log_server_state log_server;

static size_t put_patch(uint8_t bytes[200], unsigned number) {
  ts_writer patch = {bytes, 200, 0};
  ts_field fields[] = {
      ts_integer("counter", "number", number),
      ts_number("freezer", "temperature", -18 + (float)(number * 7919 % 1000) / 310),
      ts_number("compressor", "current", (float)(number * 104729 % 1000) / 170),
      ts_number("supply", "voltage", 230 + (float)(number * 31 % 100) / 13),
  };
  ts_put_fields(&patch, fields, TS_COUNT(fields));
  return patch.size;
}

void report_number(unsigned number) {
  uint8_t patch[200];
  CHECK(ts_report_patch(DEVICE, patch, put_patch(patch, number)) == TS_OK);
}

/* Fails unless the patch is, byte for byte, one that was reported. */
static unsigned number_of(ts_value patch) {
  uint8_t expected[200];
  double number = -1;
  CHECK(ts_as_number(&number, ts_get(ts_get(patch, "counter"), "number")) && number < MAX_NUMBER);
  size_t size = put_patch(expected, (unsigned)number);
  CHECK(size == (size_t)(patch.end - patch.at) && memcmp(expected, patch.at, size) == 0);
  return (unsigned)number;
}

static uint32_t *next_of_boot(const uint8_t *id) {
  for (size_t i = 0; i < log_server.boot_count; i++)
    if (memcmp(log_server.boots[i].id, id, TS_BOOT_SIZE) == 0) return &log_server.boots[i].next;
  CHECK(log_server.boot_count < TS_COUNT(log_server.boots));
  memcpy(log_server.boots[log_server.boot_count].id, id, TS_BOOT_SIZE);
  return &log_server.boots[log_server.boot_count++].next;
}

static void skip_to(uint32_t *next, uint32_t number) {
  if (number <= *next) return;
  log_server.lost += number - *next;
  *next = number;
}

static void acknowledge(const blob *frame) {
  char message[60];
  sprintf(message, "86 00 1a%08x 1a%08x f4 f6 %02x", (unsigned)ts_load(frame->bytes + 8, 4),
          (unsigned)*next_of_boot(DEVICE->state.boot), log_server.lacks_log ? 0 : 2);
  if (!log_server.is_mute) server_say(message);
}

static void take_reading(ts_value items, bool is_copy) {
  uint32_t *next = next_of_boot(DEVICE->state.boot), sequence = ts_take_unsigned(&items);
  skip_to(next, sequence - ts_take_unsigned(&items));
  ts_take(&items);
  if (sequence != *next) return;
  ++*next;
  log_server.in_twin = number_of(ts_take(&items));
  if (log_server.twin_updates++ == 0) log_server.first_in_twin = log_server.in_twin;
  if (!is_copy || log_server.lacks_log) log_server.stored[log_server.in_twin]++;
}

static void take_records(ts_value items, uint32_t index) {
  ts_value origin = ts_take(&items);
  ts_take_head(&origin, TS_CBOR_ARRAY);
  for (int skipped = 0; skipped < 3; skipped++) ts_take(&origin);
  const uint8_t *boot = ts_take_bytes(&origin, TS_BOOT_SIZE);

  for (uint64_t left = ts_take_head(&items, TS_CBOR_ARRAY); left > 0; left--, index++) {
    ts_value record = ts_take(&items);
    ts_take_head(&record, TS_CBOR_ARRAY);
    ts_take(&record);
    ts_value sent_as = ts_take(&record);
    uint32_t sequence = ts_take_unsigned(&sent_as);
    ts_take_head(&record, TS_CBOR_BYTES);
    unsigned number = number_of(record);
    if (index < log_server.log_next) continue;
    log_server.log_next++;
    if (sent_as.at == NULL || sequence >= *next_of_boot(boot)) log_server.stored[number]++;
  }
}

static void take_backlog(ts_value items, bool has_records) {
  char answer[20];
  CHECK(!log_server.lacks_log);
  if (log_server.is_mute) return;
  for (int skipped = 0; skipped < 5; skipped++) ts_take(&items);
  uint32_t index = ts_take_unsigned(&items);
  skip_to(&log_server.log_next, index);
  if (has_records) take_records(items, index);
  sprintf(answer, "82 0a 1a%08x", (unsigned)log_server.log_next);
  server_say(answer);
}

static void hear(const blob *frame) {
  if (frame->bytes[0] != TS_DATA) return;
  ts_value items = server_message_of(frame);
  uint64_t length = ts_take_head(&items, TS_CBOR_ARRAY);
  uint32_t type = ts_take_unsigned(&items);
  ts_take(&items);
  if (type > TS_STATUS) {
    take_backlog(items, length == 10);
    return;
  }
  bool asks = ts_take_unsigned(&items) > 0;
  if (type == TS_READING) take_reading(items, length == 8);
  else skip_to(next_of_boot(DEVICE->state.boot), ts_take_unsigned(&items));
  if (asks) acknowledge(frame);
}

void log_server_converse(void) {
  for (int quiet = 0; quiet < 3; quiet++) {
    rig_advance(0);
    for (; log_server.heard < rig.sent; quiet = 0) hear(&rig.outbox[log_server.heard++ % RIG_OUTBOX]);
  }
}

void log_server_connect(void) {
  ts_end_session(DEVICE);
  ts_set_connected(DEVICE, true);
  rig_advance(0);
  blob welcome = server_welcome(rig_last_frame(), DEVICE_KEY);
  rig_deliver(&welcome, NULL);
  log_server.heard = rig.sent;
  log_server.is_mute = false;
  log_server.twin_updates = 0;
  acknowledge(rig_last_frame());
  log_server_converse();
  rig_advance(2000);
  log_server_converse();
}

void log_server_reset(void) {
  memset(&log_server, 0, sizeof log_server);
}
