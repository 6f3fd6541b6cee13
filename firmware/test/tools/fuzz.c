/* Fuzzes every parser. An input's first byte picks the target. Messages are sealed properly after they are
 * mutated, or none would get past the tag. Usage: fuzz SEED RUNS, or fuzz FOLDER to write the seeds. */
#include "../../posix/json.h"
#include "../rig/slots.h"

enum {
  FRAME,
  MESSAGE,
  GROUP_MESSAGE,
  LOG_MARK,
  LOG_READING,
  STATEMENT,
  UPDATE_MESSAGE,
  UPDATE_RECORD,
  CBOR,
  CONSOLE,
  RECORD,
  JSON,
  TARGETS
};

#define MEMBERSHIP                                                                                           \
  "83 06 01 81 86 48 0101010101010101 'yard' 01 50 02020202020202020202020202020202 1b00ffffffffffffff 00"

#define BYTES_16 "000102030405060708090a0b0c0d0e0f"
#define MANIFEST "86 'twinseal/1/release' 'rig' '2.0' 01 10 5820" BYTES_16 BYTES_16
#define RELEASE_KEY "5841 0401" BYTES_16 BYTES_16 BYTES_16 "000102030405060708090a0b0c0d0e"

static const uint8_t GROUP[TS_GROUP_ID_SIZE] = {1, 1, 1, 1, 1, 1, 1, 1};

static void read_cbor(const uint8_t *bytes, size_t size) {
  ts_value value = ts_parse(bytes, size), unchecked = {bytes, bytes + size};
  char text[8];
  double number;
  CHECK(value.at == NULL || value.end == bytes + size);
  ts_as_number(&number, ts_get(unchecked, "a"));
  ts_as_text(text, sizeof text, ts_get(ts_get(value, "b"), "c"));
  ts_report_patch(&rig.device, bytes, size);
}

static void read_json(const uint8_t *bytes, size_t size) {
  char *copy = calloc(size + 1, 1), text[16];
  uint32_t number;
  const char *document = json_parse(memcpy(copy, bytes, size));
  json_text(text, sizeof text, json_member(document, "a"));
  json_u32(&number, json_element(json_member(document, "b"), 1));
  free(copy);
}

static void load_record(const blob *input) {
  ts_writer record = {rig.network_record.bytes, sizeof rig.network_record.bytes, 1 + TS_HANDLE_SIZE};
  ts_put_raw(&record, input->bytes, input->size);
  ts_put_u32(&record, ts_crc32(0, record.bytes, record.size));
  rig.network_record.size = record.size;
  if (rig_boot()) CHECK(strlen(rig.settings.url) + strlen(rig.settings.prefix) < input->size);
}

static void feed_console(blob *input) {
  input->bytes[input->size] = '\0';
  rig_console("twinseal/1 begin");
  const char *answer = rig_console((const char *)input->bytes);
  CHECK(*answer == '\0' || strncmp(answer, "ok ", 3) == 0 || strncmp(answer, "error ", 6) == 0);
}

#define MARK "86 01 00 48 0101010101010101 05 00 85 48 a0a1a2a3a4a5a6a7 00 00 f6 f6"

static void put_log_record(ts_writer *flash, unsigned kind, const blob *packed) {
  size_t start = flash->size;
  ts_put_u8(flash, kind);
  ts_put_u8(flash, (unsigned)(packed->size >> 8));
  ts_put_u8(flash, (unsigned)packed->size);
  ts_put_raw(flash, packed->bytes, packed->size);
  ts_put_u32(flash, ts_crc32(0, flash->bytes + start, flash->size - start));
}

/* The record gets a good CRC, or none would be read. */
static void mount_log(bool is_mark, const blob *input) {
  ts_writer flash = {rig_flash.bytes, RIG_FLASH_SIZE, 0};
  blob mark = from_hex("1b" MARK), reading = from_hex("04 83 01 f6 41 a0");
  put_log_record(&flash, 0x33, is_mark ? input : &mark);
  put_log_record(&flash, 0x0f, is_mark ? &reading : input);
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

/* Whatever it is told, the device must answer only with well-formed messages. */
static void tell(const blob *message) {
  size_t before = rig.sent;
  blob frame = server_seal(message);
  rig_deliver(&frame, NULL);
  if (rig.sent > before) server_last_message();
  rig_advance(0);
}

/* The stand-in signature passes whatever it covers, so every mutation reaches the parser. */
static void offer_update(const blob *body) {
  blob statement = *body;
  if (statement.size > 3000) statement.size = 3000;
  slots_sign(&statement, 1);
  slots_connect();
  slots_offer(1, &statement);
  rig_advance(0);
}

static void fuzz_updater(unsigned target, const blob *input) {
  blob manifest = from_hex(MANIFEST);
  slots_reset();
  if (target == UPDATE_RECORD) {
    ts_writer record = {slots.record.bytes, sizeof slots.record.bytes, 0};
    ts_put_u8(&record, 1);
    ts_put_raw(&record, input->bytes, input->size);
    ts_put_u32(&record, ts_crc32(0, record.bytes, record.size));
    slots.record.size = record.size;
    slots_boot();
    rig_advance(0);
  }
  offer_update(target == STATEMENT ? input : &manifest);
  if (target == UPDATE_MESSAGE) tell(input);
  CHECK(!slots.has_trial && strlen(ts_update_version(&slots.updater)) <= TS_MAX_RELEASE_NAME);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  blob input;
  if (size < 1 || size > 4000) return 0;
  unsigned target = *bytes++ % TARGETS;
  memcpy(input.bytes, bytes, input.size = --size);
  rig_reset();
  rig.port.frame_size = TS_MIN_FRAME_SIZE;
  static ts_diagnostics diagnostics;
  rig_erase_flash(1024, 4);
  rig_add_flash_log();
  ts_add_diagnostics(&rig.device, &diagnostics, NULL);
  if (target <= GROUP_MESSAGE) server_open_session(RIG_IDENTITY.newer.bytes);
  if (target == FRAME || target == GROUP_MESSAGE) server_say(MEMBERSHIP);

  if (target == FRAME) {
    rig_deliver(&input, NULL);
    rig_deliver(&input, GROUP);
    CHECK(rig.runs == 0 && rig.group_states == 0 && ts_link_state(&rig.device) == TS_LINK_ONLINE);
  } else if (target == GROUP_MESSAGE) {
    blob frame = member_frame(1, 0, &input);
    rig_deliver(&frame, GROUP);
  }
  if (target == MESSAGE) tell(&input);
  if (target == LOG_MARK || target == LOG_READING) mount_log(target == LOG_MARK, &input);
  if (target >= STATEMENT && target <= UPDATE_RECORD) fuzz_updater(target, &input);
  if (target == CBOR) read_cbor(bytes, size);
  if (target == CONSOLE) feed_console(&input);
  if (target == RECORD) load_record(&input);
  if (target == JSON) read_json(bytes, size);
  return 0;
}

#ifndef WITH_LIBFUZZER

/* In hex up to CBOR, and from there as text, with ~ for a zero byte. */
static const struct {
  uint8_t target;
  const char *content;
} SEEDS[] = {
    {FRAME, "12" BYTES_16 BYTES_16 BYTES_16 BYTES_16 BYTES_16 "00010203040506"},
    {FRAME, "14 00000001" BYTES_16 BYTES_16 BYTES_16 "00010203040506"},
    {FRAME, "15" BYTES_16 BYTES_16},
    {FRAME, "16 00000001" BYTES_16 BYTES_16 BYTES_16},
    {MESSAGE, "84 00 01 02 f5"},
    {MESSAGE, "86 01 01 19ffff 'echo' f6 a2 'status' f93c00 'x' 82 f4 fb3ff199999999999a"},
    {MESSAGE, "83 02 01 a2 'config' a2 'interval' 181e 'x' a0 'climate' a1 'temperature' 20"},
    {MESSAGE, "81 03"},
    {MESSAGE, "83 04 02 5820" BYTES_16 BYTES_16},
    {MESSAGE, "82 05 02"},
    {MESSAGE, MEMBERSHIP},
    {MESSAGE, "82 0a 05"},
    {MESSAGE, "83 0c 1b0000018bcfe56800 19ea60"},
    {LOG_MARK, "1b" MARK},
    {LOG_READING, "05 83 1903e8 f6 4c 88 08 03 a1 'a' 01"},
    {GROUP_MESSAGE, "83 1b0000018bcfe56800 48 b0b1b2b3b4b5b6b7 a1 'weather' a1 'wind' 03"},
    {STATEMENT, MANIFEST},
    {STATEMENT, "82 'twinseal/1/release-key'" RELEASE_KEY},
    {UPDATE_MESSAGE, "84 07 02 02 5841 00" BYTES_16 BYTES_16 BYTES_16 BYTES_16},
    {UPDATE_MESSAGE, "84 08 48 0001020304050607 00 50" BYTES_16},
    {UPDATE_RECORD, "8d 48 0100000000000000" RELEASE_KEY
                    "00 '1.0' 48 0000000000000000 01 01 00 191000 '2.0' 01 192000 5820" BYTES_16 BYTES_16},
    {CBOR, "a2 'a' fa41a00000 'b' a2 'c' 'text' 'd' 82 81 41 00 3863"},
    {CONSOLE, "twinseal/1 identity a0a1a2a3a4a5a6a70000000001" BYTES_16 "\ntwinseal/1 set url 6162\n"
              "twinseal/1 set url 63\ntwinseal/1 status\ntwinseal/1 commit 00000000"},
    {RECORD, "url~mqtt://hub~prefix~a~ca~~"},
    {JSON, "{\"a\": \"\\u00e9\\ud83d\\ude00\\n\", \"b\": [-1.5e3, 7, {\"c\": null}, [], true]}"},
};

static blob seed(size_t index) {
  blob input = {{SEEDS[index].target}, 1};
  if (input.bytes[0] <= CBOR) {
    blob content = from_hex(SEEDS[index].content);
    memcpy(input.bytes + 1, content.bytes, content.size);
    input.size += content.size;
  } else {
    for (const char *at = SEEDS[index].content; *at; at++)
      input.bytes[input.size++] = *at == '~' ? 0 : (uint8_t)*at;
  }
  return input;
}

static void mutate(blob *input) {
  if (input->size < 2) return;
  size_t at = 1 + rig_random() % (input->size - 1), span = 1 + rig_random() % (input->size - at);
  uint8_t *place = input->bytes + at;
  switch (rig_random() % 4) {
    case 0:
      *place ^= (uint8_t)(1 << rig_random() % 8);
      break;
    case 1:
      *place = (uint8_t)rig_random();
      break;
    case 2: /* cut a span out */
      input->size -= span;
      memmove(place, place + span, input->size - at);
      break;
    default: /* say a span twice */
      if (input->size + span > 4000) return;
      memmove(place + span, place, input->size - at);
      input->size += span;
  }
}

static void write_seeds(const char *folder) {
  for (size_t i = 0; i < TS_COUNT(SEEDS); i++) {
    char path[1024];
    blob input = seed(i);
    snprintf(path, sizeof path, "%s/seed-%zu", folder, i);
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(input.bytes, input.size, 1, file) == 1 && fclose(file) == 0);
  }
}

int main(int count, char **arguments) {
  if (count == 2) write_seeds(arguments[1]);
  if (count != 3) return count != 2;
  uint64_t runs = strtoull(arguments[2], NULL, 10);
  for (uint64_t run = 0; run < runs; run++) {
    blob input = seed(run % TS_COUNT(SEEDS));
    rig.seed = strtoull(arguments[1], NULL, 10) << 32 | run;
    for (uint32_t left = 1 + rig_random() % 4; left > 0; left--) mutate(&input);
    uint8_t *exact = memcpy(malloc(input.size), input.bytes, input.size);
    LLVMFuzzerTestOneInput(exact, input.size);
    free(exact);
  }
  printf("%s runs\n", arguments[2]);
  return 0;
}

#endif
