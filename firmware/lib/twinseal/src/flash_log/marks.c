/* A mark, in CBOR: [format, serial, log id, index, since, [handle, run, start, boot, anchor]]. */
#include "log.h"

#define FORMAT 1
#define ANCHOR_EVERY_MS 600000

/* The last moment at which the server's time was known, counted from 1 so that 0 can mean never. */
static uint64_t anchor_of(const ts_state *state) {
  return state->groups.clock_set_to == 0 ? 0 : state->groups.clock_set + 1;
}

void ts_put_mark(ts_writer *writer, const ts_device *device) {
  const ts_state *state = &device->state;
  const ts_log_state *log = &state->log;
  ts_put_head(writer, TS_CBOR_ARRAY, 6);
  ts_put_unsigned(writer, FORMAT);
  ts_put_unsigned(writer, log->head);
  ts_put_bytes(writer, log->id, TS_LOG_ID_SIZE);
  ts_put_unsigned(writer, log->end);
  ts_put_unsigned(writer, log->since);

  ts_put_head(writer, TS_CBOR_ARRAY, 5);
  ts_put_bytes(writer, device->identity.handle, TS_HANDLE_SIZE);
  ts_put_unsigned(writer, log->run);
  ts_put_head(writer, TS_CBOR_UNSIGNED, log->start);
  if (state->has_boot) ts_put_bytes(writer, state->boot, TS_BOOT_SIZE);
  else ts_put_text(writer, NULL);
  if (anchor_of(state) == 0) {
    ts_put_text(writer, NULL);
    return;
  }
  ts_put_head(writer, TS_CBOR_ARRAY, 2);
  ts_put_head(writer, TS_CBOR_UNSIGNED, state->groups.clock_set);
  ts_put_head(writer, TS_CBOR_UNSIGNED, state->groups.clock_set_to);
}

bool ts_read_mark(ts_mark *mark, const ts_flash *flash, uint32_t serial, uint32_t offset) {
  ts_writer content = {mark->bytes, sizeof mark->bytes, 0};
  if (ts_read_log_record(&content, flash, serial, offset).kind != TS_LOG_MARK || !ts_fits(&content))
    return false;
  ts_value items = ts_parse(mark->bytes, content.size);
  ts_take_head(&items, TS_CBOR_ARRAY);
  if (ts_take_unsigned(&items) != FORMAT) return false;
  mark->serial = ts_take_unsigned(&items);
  mark->id = ts_take_bytes(&items, TS_LOG_ID_SIZE);
  mark->index = ts_take_unsigned(&items);
  mark->since = ts_take_unsigned(&items);

  ts_value origin = mark->origin = ts_take(&items);
  ts_take_head(&origin, TS_CBOR_ARRAY);
  mark->handle = ts_take_bytes(&origin, TS_HANDLE_SIZE);
  mark->run = ts_take_unsigned(&origin);
  mark->start = ts_take_head(&origin, TS_CBOR_UNSIGNED);
  return origin.at && mark->serial % flash->sector_count == serial % flash->sector_count;
}

bool ts_is_mark_outdated(const ts_device *device) {
  const ts_state *state = &device->state;
  const ts_log_state *log = &state->log;
  if (!log->has_marked || memcmp(log->marked_boot, state->boot, TS_BOOT_SIZE) != 0) return true;
  return anchor_of(state) - log->marked_anchor >= (log->marked_anchor == 0 ? 1u : ANCHOR_EVERY_MS);
}

void ts_note_mark_written(ts_device *device) {
  ts_state *state = &device->state;
  state->log.has_marked = true;
  state->log.marked_anchor = anchor_of(state);
  memcpy(state->log.marked_boot, state->boot, TS_BOOT_SIZE);
}
