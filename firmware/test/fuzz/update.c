#include "fuzz.h"

/* Of 1,040 bytes, whose hash does not match. */
#define MANIFEST "86 'twinseal/1/release' 'rig' '2.0' 01 190410 5820" BYTES_16 BYTES_16
#define SHORT_MANIFEST "86 'twinseal/1/release' 'rig' '2.0' 01 10 5820" BYTES_16 BYTES_16
#define RELEASE_KEY "5841 0401" BYTES_16 BYTES_16 BYTES_16 "000102030405060708090a0b0c0d0e"
#define BYTES_64 BYTES_16 BYTES_16 BYTES_16 BYTES_16
#define SIGNATURE "01" BYTES_16 BYTES_16 BYTES_16 "000102030405060708090a0b0c0d0e"
#define CHUNK(offset)                                                                                        \
  "84 08 48 0001020304050607 " offset " 58f0" BYTES_64 BYTES_64 BYTES_64 BYTES_16 BYTES_16 BYTES_16
/* Gives chunks of 240 bytes. */
#define INBOX_SIZE 288

/* The stand-in signature passes whatever it covers, so every mutation reaches the parser. */
static void offer(blob statement) {
  if (statement.size > 3000) statement.size = 3000;
  rig.port.inbox_size = INBOX_SIZE;
  slots_sign(&statement, 1);
  slots_connect();
  slots_offer(1, &statement);
  rig_advance(0);
}

static void check_updater(void) {
  const ts_manifest *manifest = &slots.updater.record.manifest;
  uint8_t hash[TS_SHA256_SIZE];
  CHECK(strlen(ts_update_version(&slots.updater)) <= TS_MAX_RELEASE_NAME);
  if (!slots.has_trial) return;
  slots_hash(hash, slots.flash[1], manifest->size);
  CHECK(memcmp(hash, manifest->sha256, sizeof hash) == 0);
}

static void offer_statement(const uint8_t *bytes, size_t size) {
  slots_reset();
  offer(blob_of(bytes, size));
  check_updater();
}

const fuzz_target STATEMENT = {"statement", offer_statement,
                               .seeds = {MANIFEST, "82 'twinseal/1/release-key'" RELEASE_KEY}};

static void load_image(const uint8_t *bytes, size_t size) {
  slots_reset();
  offer(from_hex(MANIFEST));
  tell(bytes, size);
  check_updater();
}

const fuzz_target UPDATE_MESSAGES = {
    "update-messages", load_image,
    .seeds = {
        "84 07 02 02 5880" SHORT_MANIFEST SIGNATURE THEN "84 08 48 0001020304050607 00 50" BYTES_16,
        "84 07 02 00 40" THEN "81 09",
        CHUNK("00") THEN CHUNK("1901e0") THEN CHUNK("18f0") THEN CHUNK("1901e0") THEN CHUNK("1902d0") THEN
        "84 08 48 0001020304050607 1903c0 5850" BYTES_64 BYTES_16,
    }};

static void load_record(const uint8_t *bytes, size_t size) {
  slots_reset();
  ts_writer record = {slots.record.bytes, sizeof slots.record.bytes, 0};
  ts_put_u8(&record, 1);
  ts_put_raw(&record, bytes, size);
  ts_put_u32(&record, ts_crc32(0, record.bytes, record.size));
  slots.record.size = record.size;
  slots_boot();
  rig_advance(0);
  offer(from_hex(MANIFEST));
  check_updater();
}

const fuzz_target UPDATE_RECORD = {
    "update-record", load_record,
    .seeds = {"8d 48 0100000000000000" RELEASE_KEY
              "00 '1.0' 48 0000000000000000 01 01 00 191000 '2.0' 01 192000 5820" BYTES_16 BYTES_16}};
