#include "fuzz.h"

#define SECTOR_SIZE 1024
#define RECORD_OVERHEAD 7

/* A record's kind, and its packed content. */
#define MARK(serial, index)                                                                                  \
  "33 1b 86 01 " serial " 48 0101010101010101 " index " 00 85 48 a0a1a2a3a4a5a6a7 00 00 f6 f6"
#define READING "0f 04 83 01 f6 41 a0"

static void put_record(ts_writer *sector, const blob *piece) {
  size_t start = sector->size, size = piece->size - 1;
  if (start + size + RECORD_OVERHEAD > sector->capacity) return;
  ts_put_u8(sector, piece->bytes[0]);
  ts_put_u8(sector, (unsigned)(size >> 8));
  ts_put_u8(sector, (unsigned)size);
  ts_put_raw(sector, piece->bytes + 1, size);
  ts_put_u32(sector, ts_crc32(0, sector->bytes + start, sector->size - start));
}

/* Each piece is a record, and an empty one begins the next sector. */
static void fill_flash(const uint8_t *bytes, size_t size) {
  ts_writer sector = {rig_flash.bytes, SECTOR_SIZE, 0};
  uint32_t sectors = 1;
  for (blob piece; take_piece(&piece, &bytes, &size);) {
    if (piece.size > 0) put_record(&sector, &piece);
    else if (sectors++ < rig_flash.sector_count)
      sector = (ts_writer){sector.bytes + SECTOR_SIZE, SECTOR_SIZE, 0};
  }
}

/* Whatever the flash holds, the log takes new readings, and can be delivered. */
static void mount(const uint8_t *bytes, size_t size) {
  fill_flash(bytes, size);
  server_open_session(RIG_IDENTITY.newer.bytes);
  server_say("86 00 00 00 f4 f6 07");
  for (int round = 0; round < 3; round++) {
    rig_report(20);
    CHECK(ts_keep_readings(&rig.device));
    rig_advance(3000);
  }
  server_say("82 0a 1affffffff");
  CHECK(ts_backlog(&rig.device) == 0);
}

const fuzz_target LOG_RECORDS = {
    "log-records", mount,
    .seeds = {
        MARK("00", "05") THEN READING,
        MARK("00", "10") THEN READING THEN THEN MARK("01", "01") THEN READING, /* numbers that fall */
        MARK("00", "05") THEN "0f 05 83 1903e8 f6 4c 88 08 03 a1 'a' 01",
        MARK("04", "00") THEN READING THEN "f0" THEN THEN MARK("05", "01") THEN READING THEN MARK("05", "02"),
    }};
