#include "twinseal/diagnostics.h"
#include "../internal.h"

#define DEVICE_ABILITY (1u << 5)
#define SERVER_ABILITY (1u << 2)
#define LINES_EVERY_MS 1000

enum { RESTART = 12, LOG_LINES };
enum { RESTART_ACK = 11, LOG_SWITCH };

static void put_crash(ts_writer *frame, const ts_crash *crash, size_t register_count) {
  ts_put_head(frame, TS_CBOR_ARRAY, 4);
  ts_put_text(frame, crash->build);
  ts_put_text(frame, crash->cause);
  ts_put_head(frame, TS_CBOR_ARRAY, crash->depth);
  for (size_t i = 0; i < crash->depth; i++) ts_put_unsigned(frame, crash->backtrace[i]);
  ts_put_head(frame, TS_CBOR_MAP, register_count);
  for (size_t i = 0; i < register_count; i++) {
    ts_put_text(frame, crash->registers[i].name);
    ts_put_unsigned(frame, crash->registers[i].value);
  }
}

static bool send_restart(ts_device *device, const ts_restart *restart) {
  ts_writer start = ts_start_message(device, RESTART, 4), frame;
  ts_put_text(&start, restart->reason);
  ts_put_text(&start, restart->version);
  ts_put_text(&start, restart->build);
  size_t register_count = restart->crash ? restart->crash->register_count : 0;
  do {
    frame = start;
    if (restart->crash) put_crash(&frame, restart->crash, register_count);
    else ts_put_text(&frame, NULL);
  } while (!ts_fits(&frame) && register_count-- > 0);
  return ts_send(device, &frame);
}

static void send_lines(ts_device *device, ts_diagnostics *self) {
  ts_writer frame = ts_start_message(device, LOG_LINES, 3);
  ts_put_head(&frame, TS_CBOR_UNSIGNED, device->state.diagnostics.switch_id);
  ts_put_unsigned(&frame, self->dropped);
  ts_put_head(&frame, TS_CBOR_ARRAY, self->line_count);
  ts_put_raw(&frame, self->lines, self->used);
  if (!ts_send(device, &frame)) return;
  self->lines_sent_at = (uint32_t)device->state.now;
  self->used = self->line_count = self->dropped = 0;
  self->owes_an_answer = false;
}

static bool has_restart_to_tell(const ts_diagnostics *self, const ts_device *device) {
  return self->restart && !device->state.diagnostics.has_told_restart;
}

static bool has_news(ts_extension *extension, ts_device *device) {
  const ts_diagnostics *self = (ts_diagnostics *)extension;
  return ts_server_has(device, SERVER_ABILITY) &&
         (has_restart_to_tell(self, device) || self->owes_an_answer || self->line_count > 0);
}

static void poll(ts_extension *extension, ts_device *device) {
  ts_diagnostics *self = (ts_diagnostics *)extension;
  if (!has_news(extension, device)) return;
  bool is_awaited = self->has_sent_restart &&
                    ts_since(device, self->restart_sent_at) < ts_share_of_patience(device, 3, TS_LISTEN_MS);
  if (has_restart_to_tell(self, device) && !is_awaited && send_restart(device, self->restart)) {
    self->has_sent_restart = true;
    self->restart_sent_at = (uint32_t)device->state.now;
  }
  bool are_lines_due = self->line_count > 0 && ts_since(device, self->lines_sent_at) >= LINES_EVERY_MS;
  if (are_lines_due || self->owes_an_answer) send_lines(device, self);
}

static bool on_message(ts_extension *extension, ts_device *device, uint32_t type, ts_value items) {
  ts_diagnostics *self = (ts_diagnostics *)extension;
  ts_diagnostics_state *state = &device->state.diagnostics;
  if (type == RESTART_ACK && has_restart_to_tell(self, device)) {
    state->has_told_restart = true;
    if (self->restart->delivered) self->restart->delivered(device->port->context);
  }
  if (type != LOG_SWITCH) return true;
  uint64_t id = ts_take_head(&items, TS_CBOR_UNSIGNED);
  uint32_t duration = ts_take_unsigned(&items);
  if (items.at == NULL) return false;
  /* A repeated message must not make the time start again. */
  if (id != state->switch_id) state->logs_until = device->state.now + duration;
  state->switch_id = id;
  self->owes_an_answer = true;
  return true;
}

void ts_add_diagnostics(ts_device *device, ts_diagnostics *diagnostics, const ts_restart *restart) {
  *diagnostics = (ts_diagnostics){
      .extension = {.ability = DEVICE_ABILITY, .on_message = on_message, .poll = poll, .is_busy = has_news},
      .restart = restart,
  };
  ts_add_extension(device, &diagnostics->extension);
}

bool ts_is_logging(ts_device *device) {
  return ts_now(device) < device->state.diagnostics.logs_until;
}

void ts_log(ts_device *device, const char *line) {
  ts_extension *extension = device->extensions;
  while (extension && extension->ability != DEVICE_ABILITY) extension = extension->next;
  if (extension == NULL || !ts_is_logging(device)) return;

  ts_diagnostics *self = (ts_diagnostics *)extension;
  size_t size = strlen(line);
  ts_writer lines = {self->lines, sizeof self->lines, self->used};
  ts_put_head(&lines, TS_CBOR_ARRAY, 2);
  ts_put_head(&lines, TS_CBOR_UNSIGNED, device->state.now);
  ts_put_bytes(&lines, (const uint8_t *)line, size < TS_MAX_LOG_LINE ? size : TS_MAX_LOG_LINE);
  if (ts_fits(&lines)) {
    self->used = lines.size;
    self->line_count++;
  } else {
    self->dropped++;
  }
}
