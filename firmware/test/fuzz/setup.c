#include "twinseal/setup.h"
#include "../../posix/json.h"
#include "fuzz.h"

#define CODE "ABCD-EFGH-JKMN"

static void check_answer(void *context, const char *line) {
  (void)context;
  CHECK(strncmp(line, "twinseal/1 ok ", 14) == 0 || strncmp(line, "twinseal/1 error ", 17) == 0);
  CHECK(strlen(line) <= TS_MAX_ANSWER_SIZE);
}

/* The real one would take all of the fuzzer's time. */
static bool quick_x25519(const ts_port *port, uint8_t result[TS_X25519_SIZE],
                         const uint8_t secret[TS_X25519_SIZE], const uint8_t point[TS_X25519_SIZE]) {
  (void)port;
  for (size_t i = 0; i < TS_X25519_SIZE; i++) result[i] = secret[i] & point[i];
  return true;
}

static void type(ts_console *console, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) ts_console_feed(console, ((const uint8_t *)bytes)[i]);
  ts_console_feed(console, '\n');
}

/* Ends with a commit whose checksum is right. Whatever that stores must load. */
static void feed_console(const uint8_t *bytes, size_t size) {
  static uint8_t record[TS_NETWORK_RECORD_SIZE];
  ts_console console = {&rig.storage, &rig.port, record, check_answer, .state = "online"};
  char commit[32];
  rig.port.x25519 = quick_x25519;
  type(&console, "twinseal/1 begin", 16);
  type(&console, bytes, size);
  type(&console, commit, (size_t)sprintf(commit, "twinseal/1 commit %08x", (unsigned)console.crc));
  CHECK(ts_load_settings(&rig.settings, record, &rig.storage));
}

const fuzz_target CONSOLE = {"console", feed_console, true,
                             .seeds = {
                                 "twinseal/1 identity a0a1a2a3a4a5a6a70000000001" BYTES_16
                                 "\ntwinseal/1 set url 6162\n"
                                 "twinseal/1 set url 63\ntwinseal/1 set prefix 61\ntwinseal/1 status",
                                 "twinseal/1 keypair\ntwinseal/1 enrol b0b1b2b3b4b5b6b700" BYTES_16 BYTES_16
                                 "\ntwinseal/1 set url 61\ntwinseal/1 set prefix 61\ntwinseal/1 set code 41",
                             }};

static void load_record(const uint8_t *bytes, size_t size) {
  ts_writer record = {rig.network_record.bytes, sizeof rig.network_record.bytes, 1 + TS_HANDLE_SIZE};
  ts_put_raw(&record, bytes, size);
  ts_put_u32(&record, ts_crc32(0, record.bytes, record.size));
  rig.network_record.size = record.size;
  if (rig_boot()) CHECK(strlen(rig.settings.url) + strlen(rig.settings.prefix) < size);
}

const fuzz_target NETWORK_RECORD = {
    "network-record", load_record, true,
    .seeds = {"url~mqtt://hub~prefix~a~ca~~", "url~a~prefix~a~code~A~ssid~b~"}};

static void use_network(const char *name, const char *passphrase) {
  (void)name, (void)passphrase;
}

/* The request comes in two parts. A network that the page takes must be stored as it was given. */
static void request_page(const uint8_t *bytes, size_t size) {
  const ts_settings stored = {.identity = RIG_IDENTITY, .code = CODE};
  ts_setup setup = {&stored, &rig.storage, use_network, use_network, .step = TS_SETUP_OPEN};
  memcpy(setup.buffer, bytes, size / 2);
  size_t answer_size = ts_setup_answer(&setup, size / 2);
  if (answer_size == 0) {
    memcpy(setup.buffer, bytes, size);
    answer_size = ts_setup_answer(&setup, size);
  }
  CHECK(answer_size < sizeof setup.buffer);
  if (setup.step == TS_SETUP_OPEN) return;
  ts_setup_poll(&setup, TS_SETUP_TRIAL_MS, false, NULL);
  CHECK(ts_setup_poll(&setup, TS_SETUP_TRIAL_MS, false, NULL) && rig_boot());
  CHECK(strcmp(rig.settings.ssid, setup.ssid) == 0 && strcmp(rig.settings.url, "mqtt://hub") == 0);
}

const fuzz_target SETUP_PAGE = {"setup-page", request_page, true,
                                .seeds = {"GET /generate_204 HTTP/1.1\r\nHost: a\r\n\r\n",
                                          "POST / HTTP/1.1\r\nContent-Length: 50\r\n\r\ncode=" CODE
                                          "&ssid=Caf%C3%A9&passphrase=p%26ss+word"}};

/* The first byte is the room to spare for the answer. */
static void resolve(const uint8_t *bytes, size_t size) {
  if (size < 2) return;
  size_t capacity = --size + *bytes++;
  uint8_t *message = memcpy(malloc(capacity), bytes, size);
  CHECK(ts_setup_resolve(message, size, capacity, 1) <= capacity);
  free(message);
}

const fuzz_target SETUP_DNS = {"setup-dns", resolve,
                               .seeds = {"00 1234 0100 0001 0000 0000 0000 03616263 00 0001 0001",
                                         "10 1234 0100 0001 0000 0000 0000 0161 0162 00 001c 0001"}};

static void read_json(const uint8_t *bytes, size_t size) {
  char *copy = calloc(size + 1, 1), text[16];
  uint32_t number;
  const char *document = json_parse(memcpy(copy, bytes, size));
  json_text(text, sizeof text, json_member(document, "a"));
  json_u32(&number, json_element(json_member(document, "b"), 1));
  free(copy);
}

const fuzz_target JSON = {
    "json", read_json, true,
    .seeds = {"{\"a\": \"\\u00e9\\ud83d\\ude00\\n\", \"b\": [-1.5e3, 7, {\"c\": null}, [], true]}"}};
