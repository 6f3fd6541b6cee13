/* The sectors as a ring: written at the head, read at the tail, and erased behind it. Readings are numbered
 * in order, so the server counts a number that never comes as a lost reading. */
#include "log.h"

#define MAX_FAULTS_IN_A_ROW 3 /* each costs a sector, so broken flash must not be tried for long */

static const ts_span NOTHING = {NULL, 0};

/* The head sector tells where the last run stopped, and whether all was delivered by then. */
static void scan_head(ts_device *device) {
  const ts_flash *flash = &device->log->flash;
  ts_log_state *log = &device->state.log;
  ts_log_place place = {log->head, 0, 0, 0};
  uint64_t run_start = 0;
  bool is_ours = false;
  ts_mark mark;
  for (;;) {
    uint8_t first_items[10];
    ts_writer content = {first_items, sizeof first_items, 0};
    ts_log_record record = ts_read_log_record(&content, flash, place.serial, place.offset);
    if (record.kind == TS_NO_RECORD) break;
    if (record.kind == TS_LOG_MARK && ts_read_mark(&mark, flash, place.serial, place.offset)) {
      place.mark = place.offset;
      place.index = mark.index;
      log->run = mark.run + 1;
      log->since = mark.since;
      log->start = run_start = mark.start;
      is_ours = memcmp(mark.handle, device->identity.handle, TS_HANDLE_SIZE) == 0;
    } else if (record.kind == TS_LOG_READING) {
      ts_value uptime = {first_items + 1,
                         first_items + (ts_fits(&content) ? content.size : content.capacity)};
      if (content.size > 1) log->start = run_start + ts_take_head(&uptime, TS_CBOR_UNSIGNED) + 1;
      place.index++;
    }
    place.offset = record.end;
    if (record.kind == TS_LOG_DELIVERED) log->tail = place;
  }
  /* Nothing may follow a torn record. If it was a reading, its number is used up, and so counted as lost. */
  unsigned torn = ts_first_written(flash, place.serial, place.offset);
  log->used = torn == 0xff ? place.offset : flash->sector_size;
  log->end = place.index + (torn != 0xff && torn != TS_LOG_DELIVERED);
  if (!is_ours) log->since = log->end;
}

static void mount(ts_device *device) {
  const ts_flash *flash = &device->log->flash;
  ts_log_state *log = &device->state.log;
  ts_mark mark;
  log->is_mounted = true;
  for (uint32_t sector = 0; sector < flash->sector_count; sector++) {
    if (!ts_read_mark(&mark, flash, sector, 0)) continue;
    if (!log->has_id || mark.serial < log->oldest) log->oldest = mark.serial;
    if (!log->has_id || mark.serial > log->head) {
      log->head = mark.serial;
      memcpy(log->id, mark.id, TS_LOG_ID_SIZE);
    }
    log->has_id = true;
  }
  if (!log->has_id) return;
  if (log->head - log->oldest >= flash->sector_count) log->oldest = log->head - flash->sector_count + 1;
  log->tail.serial = log->oldest;
  scan_head(device);
  ts_seek_reading(device, &log->tail);
}

ts_log_state *ts_mounted_log(ts_device *device) {
  if (!device->state.log.is_mounted) mount(device);
  return &device->state.log;
}

bool ts_seek_reading(const ts_device *device, ts_log_place *place) {
  const ts_flash *flash = &device->log->flash;
  const ts_log_state *log = &device->state.log;
  while (log->has_id) {
    ts_mark mark;
    ts_log_record record = ts_read_log_record(NULL, flash, place->serial, place->offset);
    if (record.kind == TS_LOG_MARK || place->offset == 0) {
      if (ts_read_mark(&mark, flash, place->serial, place->offset) && mark.serial == place->serial &&
          memcmp(mark.id, log->id, TS_LOG_ID_SIZE) == 0) {
        place->mark = place->offset;
        place->index = mark.index;
      } else {
        record.kind = TS_NO_RECORD;
      }
    }
    /* A number past the end could never be acknowledged, and would block the rest. */
    if (record.kind == TS_LOG_READING && place->index < log->end) return true;
    if (record.kind != TS_NO_RECORD) place->offset = record.end;
    else if (place->serial == log->head) break;
    else *place = (ts_log_place){place->serial + 1, 0, 0, place->index};
  }
  place->index = log->end;
  return false;
}

/* False if the sector is full or has failed. Nothing more goes into it then. */
static bool write_at_head(ts_device *device, ts_log_kind kind, ts_span head, ts_span rest) {
  ts_log_state *log = &device->state.log;
  uint32_t sector_size = device->log->flash.sector_size;
  uint32_t end = ts_write_log_record(device, log->head, log->used, kind, head, rest);
  bool is_written = end > 0 && end <= sector_size;
  if (end == 0) log->faults++;
  log->used = is_written ? end : sector_size;
  return is_written;
}

static bool write_mark(ts_device *device) {
  uint8_t bytes[TS_MAX_MARK_SIZE];
  ts_writer mark = {bytes, sizeof bytes, 0};
  ts_put_mark(&mark, device);
  if (!write_at_head(device, TS_LOG_MARK, (ts_span){bytes, mark.size}, NOTHING)) return false;
  ts_note_mark_written(device);
  return true;
}

/* In a full ring this erases the oldest readings. It always erases, since a torn erase may look blank. */
static void open_next_sector(ts_device *device) {
  const ts_flash *flash = &device->log->flash;
  ts_log_state *log = &device->state.log;
  log->head += log->has_id;
  log->has_id = true;
  log->has_marked = false;
  if (log->head - log->oldest >= flash->sector_count) log->oldest++;
  if (log->tail.serial < log->oldest) log->tail = (ts_log_place){log->oldest, 0, 0, log->tail.index};
  bool is_erased = flash->erase(flash->context, log->head % flash->sector_count);
  if (!is_erased) log->faults++;
  log->used = is_erased ? 0 : flash->sector_size;
}

bool ts_append_to_log(ts_device *device, ts_log_kind kind, ts_span head, ts_span rest) {
  ts_log_state *log = &device->state.log;
  if (!log->has_id && !device->port->random(device->port->context, log->id, TS_LOG_ID_SIZE)) return false;
  while (log->faults < MAX_FAULTS_IN_A_ROW) {
    if (!log->has_id || log->used == device->log->flash.sector_size) {
      open_next_sector(device);
      continue;
    }
    bool needs_mark = log->used == 0 || (kind == TS_LOG_READING && ts_is_mark_outdated(device));
    if ((needs_mark && !write_mark(device)) || !write_at_head(device, kind, head, rest)) continue;
    log->faults = 0;
    log->end += kind == TS_LOG_READING;
    ts_seek_reading(device, &log->tail);
    return true;
  }
  return false;
}

void ts_release_log_below(ts_device *device, uint32_t index) {
  ts_log_state *log = &device->state.log;
  ts_log_place *tail = &log->tail;
  if (tail->index >= log->end) return;
  while (ts_seek_reading(device, tail) && tail->index < index) {
    tail->offset = ts_read_log_record(NULL, &device->log->flash, tail->serial, tail->offset).end;
    tail->index++;
  }
  /* Without this record the next run would send the head sector again. */
  if (tail->index == log->end) ts_append_to_log(device, TS_LOG_DELIVERED, NOTHING, NOTHING);
}

void ts_erase_a_delivered_sector(ts_device *device) {
  const ts_flash *flash = &device->log->flash;
  ts_log_state *log = &device->state.log;
  /* Until the head has a mark, only an older sector knows the log's id. */
  if (log->oldest < log->tail.serial && log->faults == 0)
    flash->erase(flash->context, log->oldest++ % flash->sector_count);
}
