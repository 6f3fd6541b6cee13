#include "fuzz.h"

#define MEMBERSHIP                                                                                           \
  "83 06 01 81 86 48 0101010101010101 'yard' 01 50 02020202020202020202020202020202 1b00ffffffffffffff 00"
#define ACK_WITH_ABILITIES "86 00 00 00 f4 1b0000018bcfe56800 07"

static const uint8_t GROUP[TS_GROUP_ID_SIZE] = {1, 1, 1, 1, 1, 1, 1, 1};

static void join_group(void) {
  server_open_session(RIG_IDENTITY.newer.bytes);
  server_say(MEMBERSHIP);
}

static void deliver_frame(const uint8_t *bytes, size_t size) {
  blob frame = blob_of(bytes, size);
  join_group();
  rig_deliver(&frame, NULL);
  rig_deliver(&frame, GROUP);
  CHECK(rig.runs == 0 && rig.group_states == 0 && ts_link_state(&rig.device) == TS_LINK_ONLINE);
}

const fuzz_target FRAME = {"frame", deliver_frame,
                           .seeds = {
                               "12" BYTES_16 BYTES_16 BYTES_16 BYTES_16 BYTES_16 "00010203040506",
                               "14 00000001" BYTES_16 BYTES_16 BYTES_16 "00010203040506",
                               "15" BYTES_16 BYTES_16,
                               "16 00000001" BYTES_16 BYTES_16 BYTES_16,
                           }};

/* With readings in the queue and in the log, for acks to release. */
static void converse(const uint8_t *bytes, size_t size) {
  server_open_session(RIG_IDENTITY.newer.bytes);
  for (int reading = 0; reading < 2; reading++) {
    rig_report(20);
    if (reading == 0) rig_advance(0);
    ts_keep_readings(&rig.device);
  }
  tell(bytes, size);
}

const fuzz_target MESSAGES = {
    "messages", converse,
    .seeds = {
        "84 00 01 02 f5",
        "86 01 01 19ffff 'echo' f6 a2 'status' f93c00 'x' 82 f4 fb3ff199999999999a",
        "83 02 01 a2 'config' a2 'interval' 181e 'x' a0 'climate' a1 'temperature' 20",
        "81 03",
        "83 04 02 5820" BYTES_16 BYTES_16,
        "82 05 02",
        MEMBERSHIP,
        ACK_WITH_ABILITIES THEN "86 00 03 02 f4 f6 07" THEN "82 0a 01" THEN "82 0a 05",
    }};

static void deliver_to_group(const uint8_t *bytes, size_t size) {
  blob message = blob_of(bytes, size), frame = member_frame(1, 0, &message);
  join_group();
  rig_deliver(&frame, GROUP);
}

const fuzz_target GROUP_MESSAGE = {
    "group-message", deliver_to_group,
    .seeds = {"83 1b0000018bcfe56800 48 b0b1b2b3b4b5b6b7 a1 'weather' a1 'wind' 03"}};

/* Each piece is a message, and then a line for the log. */
static void diagnose(const uint8_t *bytes, size_t size) {
  static const ts_register REGISTERS[] = {{"pc", 1}, {"sp", 2}};
  static const ts_crash CRASH = {"0102", "a fault", {1, 2}, 2, REGISTERS, TS_COUNT(REGISTERS)};
  static const ts_restart RESTART = {.reason = "crash", .crash = &CRASH};
  static ts_diagnostics diagnostics;
  ts_add_diagnostics(&rig.device, &diagnostics, &RESTART);
  server_open_session(RIG_IDENTITY.newer.bytes);
  server_say(ACK_WITH_ABILITIES);
  for (blob piece; take_piece(&piece, &bytes, &size);) {
    tell(piece.bytes, piece.size);
    piece.bytes[piece.size] = '\0';
    ts_log(&rig.device, (const char *)piece.bytes);
    rig.clock += (uint32_t)piece.size;
  }
}

const fuzz_target DIAGNOSTICS = {
    "diagnostics", diagnose,
    .seeds = {"83 0c 1b0000018bcfe56800 19ea60" THEN "'a line'" THEN "81 0b" THEN "83 0c 01 00"}};

static void read_cbor(const uint8_t *bytes, size_t size) {
  ts_value value = ts_parse(bytes, size), unchecked = {bytes, bytes + size};
  char text[8];
  double number;
  CHECK(value.at == NULL || value.end == bytes + size);
  ts_as_number(&number, ts_get(unchecked, "a"));
  ts_as_text(text, sizeof text, ts_get(ts_get(value, "b"), "c"));
  ts_report_patch(&rig.device, bytes, size);
}

const fuzz_target CBOR = {"cbor", read_cbor,
                          .seeds = {"a2 'a' fa41a00000 'b' a2 'c' 'text' 'd' 82 81 41 00 3863"}};
