/* What the flash log's files share. docs/flash-log.md has the stored format. */
#ifndef TWINSEAL_LOG_H
#define TWINSEAL_LOG_H

#include "../internal.h"
#include "twinseal/flash_log.h"

#define TS_MAX_MARK_SIZE 112

/* No half-written READING can look like a DELIVERED, which has zeros where that has ones. */
typedef enum { TS_NO_RECORD, TS_LOG_READING = 0x0f, TS_LOG_MARK = 0x33, TS_LOG_DELIVERED = 0xf0 } ts_log_kind;

/* packing.c: a record's bytes, as literals and as references into the start of its sector. */
#define TS_DICTIONARY_SIZE 256

typedef struct {
  const uint8_t *bytes;
  size_t size;
} ts_span;

void ts_pack(ts_writer *packed, ts_span dictionary, ts_span text);
/* Like any ts_put, it goes on counting when `text` is full. False if the flash or the bytes are bad. */
bool ts_unpack(ts_writer *text, const ts_flash *flash, uint32_t sector_address, uint32_t offset,
               uint32_t end);

/* records.c */
typedef struct {
  ts_log_kind kind; /* TS_NO_RECORD for blank, torn or damaged flash */
  uint32_t end;
} ts_log_record;

/* Checks the record at `offset` of a sector, and adds its content to `content`. */
ts_log_record ts_read_log_record(ts_writer *content, const ts_flash *flash, uint32_t serial, uint32_t offset);
/* Returns the offset after the new record. That is past the sector if it does not fit, and 0 on a fault.
 * It builds the record in the port's frame buffer. */
uint32_t ts_write_log_record(const ts_device *device, uint32_t serial, uint32_t offset, ts_log_kind kind,
                             ts_span head, ts_span rest);
/* The first byte from `offset` on that is not blank, or 0xff. */
unsigned ts_first_written(const ts_flash *flash, uint32_t serial, uint32_t offset);

/* marks.c: a mark begins each sector and each run, and describes the readings after it. */
typedef struct {
  uint32_t serial, index, since, run;
  uint64_t start;
  const uint8_t *id, *handle;
  ts_value origin; /* the part that goes to the server */
  uint8_t bytes[TS_MAX_MARK_SIZE];
} ts_mark;

void ts_put_mark(ts_writer *writer, const ts_device *device);
bool ts_read_mark(ts_mark *mark, const ts_flash *flash, uint32_t serial, uint32_t offset);
bool ts_is_mark_outdated(const ts_device *device);
void ts_note_mark_written(ts_device *device);

/* ring.c */
ts_log_state *ts_mounted_log(ts_device *device);
bool ts_append_to_log(ts_device *device, ts_log_kind kind, ts_span head, ts_span rest);
/* Moves `place` up to the next reading. False at the end of the log. */
bool ts_seek_reading(const ts_device *device, ts_log_place *place);
void ts_release_log_below(ts_device *device, uint32_t index);
void ts_erase_a_delivered_sector(ts_device *device);

/* keep.c */
bool ts_make_room(ts_device *device);
void ts_keep_overdue_readings(ts_device *device);
void ts_sort_out_copies(ts_device *device);
void ts_send_copies_ahead(ts_device *device);
bool ts_holds_a_sent_original(const ts_device *device);

#endif
