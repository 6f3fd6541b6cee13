#include "rig.h"

rig_state rig;
const ts_identity RIG_IDENTITY = {
    {0xa0, 0xa1, 0xa2, 0xa3, 0xa4, 0xa5, 0xa6, 0xa7},
    TS_ASCON_AEAD128,
    {1, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}},
    {0, {0}},
};

static uint8_t frame_buffer[TS_MAX_FRAME_SIZE], queue_buffer[8192], staged_record[TS_NETWORK_RECORD_SIZE];
static ts_console console;

uint32_t rig_random(void) {
  rig.seed = rig.seed * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(rig.seed >> 33);
}

static uint32_t read_clock(void *context) {
  (void)context;
  return rig.clock;
}

static bool draw(void *context, uint8_t *bytes, size_t size) {
  blob *script = &rig.scripted_random;
  (void)context;
  for (size_t i = 0; i < size; i++) {
    bytes[i] = script->size > 0 ? script->bytes[0] : (uint8_t)rig_random();
    if (script->size > 0) memmove(script->bytes, script->bytes + 1, --script->size);
  }
  return !rig.has_no_entropy;
}

static bool publish(void *context, const uint8_t *group, const uint8_t *frame, size_t size) {
  blob *slot = &rig.outbox[rig.sent++ % RIG_OUTBOX];
  (void)context;
  CHECK(size <= rig.port.frame_size);
  if (group) memcpy(rig.last_group, group, TS_GROUP_ID_SIZE);
  memcpy(slot->bytes, frame, slot->size = size);
  return true;
}

static void subscribe(void *context, const uint8_t *group, bool wanted) {
  (void)context, (void)group;
  rig.subscribes += wanted;
  rig.unsubscribes += !wanted;
}

static blob *record_named(const char *name) {
  return strcmp(name, "identity") == 0 ? &rig.identity_record : &rig.network_record;
}

static size_t read_record(void *context, const char *name, uint8_t *bytes, size_t capacity) {
  const blob *record = record_named(name);
  (void)context;
  if (record->size > capacity) return 0;
  memcpy(bytes, record->bytes, record->size);
  return record->size;
}

static bool write_record(void *context, const char *name, const uint8_t *bytes, size_t size) {
  bool is_cut = rig.writes_left == 0;
  (void)context;
  if (!is_cut || rig.cut_lands) memcpy(record_named(name)->bytes, bytes, record_named(name)->size = size);
  if (is_cut) rig.cut_lands = false;
  rig.was_cut |= is_cut;
  if (rig.writes_left > 0) rig.writes_left--;
  return !is_cut;
}

static bool save_identity(void *context, const ts_identity *identity) {
  (void)context;
  return ts_save_identity(&rig.storage, identity, rig.settings.bundle_id);
}

static void print_line(void *context, const char *line) {
  (void)context;
  snprintf(rig.console_line, sizeof rig.console_line, "%s", line + strlen("twinseal/1 "));
}

/* Replies with its payload, and with the status in the payload's "status". */
static int echo(ts_device *device, ts_request *request) {
  double status = 200;
  (void)device;
  rig.runs++;
  if (rig.in_callback) rig.in_callback();
  ts_as_number(&rig.command_id, ts_get(request->payload, "id"));
  ts_as_number(&status, ts_get(request->payload, "status"));
  ts_put_raw(&request->reply, request->payload.at, (size_t)(request->payload.end - request->payload.at));
  return status >= 0 && status < 1000 ? (int)status : 0;
}

static const char *set_interval(ts_device *device, ts_value desired) {
  double seconds = 0;
  (void)device;
  if (rig.in_callback) rig.in_callback();
  ts_as_number(&seconds, desired);
  if (seconds == 13) return "unlucky";
  rig.interval = seconds;
  rig.settings_applied++;
  return NULL;
}

static void count_group_state(ts_device *device, const char *group, const uint8_t *sender, ts_value state) {
  (void)device, (void)group, (void)sender;
  ts_get(state, "weather");
  rig.group_states++;
}

static const ts_property PROPERTIES[] = {
    {.feature = "climate", .name = "temperature", .unit = "°C", .min = -40, .max = 80},
    {.feature = "config", .name = "interval", .min = 1, .max = 3600, .apply = set_interval},
};
static const ts_command COMMANDS[] = {
    {.subject = "echo", .parameters = {{"status", TS_NUMBER}}, .run = echo}};

bool rig_boot(void) {
  static uint8_t record[TS_NETWORK_RECORD_SIZE];
  console =
      (ts_console){.storage = &rig.storage, .record = staged_record, .print = print_line, .state = "online"};
  return ts_load_settings(&rig.settings, record, &rig.storage) &&
         ts_init(&rig.device, &rig.port, &rig.application, &rig.settings.identity) == TS_OK;
}

void rig_reset(void) {
  memset(&rig, 0, offsetof(rig_state, outbox));
  rig.writes_left = -1;
  rig.storage = (ts_storage){NULL, read_record, write_record};
  rig.application = (ts_application){PROPERTIES, TS_COUNT(PROPERTIES), COMMANDS, TS_COUNT(COMMANDS), 60000,
                                     false,      count_group_state};
  rig.port = (ts_port){
      .clock = read_clock,
      .random = draw,
      .publish = publish,
      .subscribe = subscribe,
      .save_identity = save_identity,
      .drift_ppm = 100,
      .inbox_size = TS_MAX_FRAME_SIZE,
      .frame = frame_buffer,
      .frame_size = sizeof frame_buffer,
      .queue = queue_buffer,
      .queue_size = sizeof queue_buffer,
  };
#ifdef TS_WITH_MBEDTLS
  ts_use_mbedtls(&rig.port);
#endif
  CHECK(!rig_boot());
  CHECK(strcmp(rig_provision(&RIG_IDENTITY, "mqtt://hub"), "ok commit") == 0);
  CHECK(rig_boot());
}

void rig_advance(uint32_t milliseconds) {
  rig.clock += milliseconds;
  ts_poll(&rig.device);
}

const blob *rig_last_frame(void) {
  CHECK(rig.sent > 0);
  return &rig.outbox[(rig.sent - 1) % RIG_OUTBOX];
}

void rig_deliver(const blob *frame, const uint8_t *group) {
  uint8_t *copy = rig.being_delivered = malloc(frame->size > 0 ? frame->size : 1);
  memcpy(copy, frame->bytes, frame->size);
  ts_receive(&rig.device, group, copy, frame->size);
  rig.being_delivered = NULL;
  free(copy);
}

ts_status rig_report(float temperature) {
  ts_field field = ts_number("climate", "temperature", temperature);
  return ts_report(&rig.device, &field, 1);
}

const char *rig_console(const char *line) {
  rig.console_line[0] = '\0';
  while (*line != '\0') ts_console_feed(&console, (uint8_t)*line++);
  ts_console_feed(&console, '\n');
  return rig.console_line;
}

static uint32_t send_hex(uint32_t crc, const char *lead, const void *bytes, size_t size) {
  char line[TS_MAX_LINE_SIZE + 1];
  ts_to_hex(line + sprintf(line, "twinseal/1 %s ", lead), bytes, size);
  rig_console(line);
  return ts_crc32(crc, line, strlen(line));
}

const char *rig_provision(const ts_identity *identity, const char *url) {
  uint8_t bytes[TS_PACKED_IDENTITY_SIZE];
  ts_writer packed = {bytes, sizeof bytes, 0};
  ts_put_raw(&packed, identity->handle, TS_HANDLE_SIZE);
  ts_put_u8(&packed, identity->suite);
  ts_put_u32(&packed, identity->newer.version);
  ts_put_raw(&packed, identity->newer.bytes, TS_KEY_SIZE);
  rig_console("twinseal/1 begin");
  uint32_t crc = send_hex(0, "identity", bytes, sizeof bytes);
  crc = send_hex(crc, "set prefix", "twinseal", 8);
  for (size_t left = strlen(url), size; left > 0; left -= size, url += size)
    crc = send_hex(crc, "set url", url, size = left < 64 ? left : 64);
  packed.size = 0;
  ts_put_u32(&packed, crc);
  send_hex(0, "commit", bytes, 4);
  return rig.console_line;
}
