#include "unit.h"

#ifdef TS_WITH_MBEDTLS

/* The key pairs of RFC 7748, section 6.1. */
#define DEVICE_SECRET "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a"
#define DEVICE_PUBLIC "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"
#define SERVER_PUBLIC "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f"
#define ENROL "twinseal/1 enrol b0b1b2b3b4b5b6b700"

static ts_console console;
static ts_port port;
static char answer[TS_MAX_ANSWER_SIZE + 1];

static void note_answer(void *context, const char *line) {
  (void)context;
  strcpy(answer, line + strlen("twinseal/1 "));
}

static bool answers(const char *line, const char *wanted) {
  for (; *line != '\0'; line++) ts_console_feed(&console, (uint8_t)*line);
  ts_console_feed(&console, '\n');
  return strcmp(answer, wanted) == 0;
}

static void start(void) {
  static uint8_t record[TS_NETWORK_RECORD_SIZE];
  port = rig.port;
  ts_use_mbedtls(&port);
  console = (ts_console){.storage = &rig.storage, .port = &port, .record = record, .print = note_answer};
  rig.scripted_random = from_hex(DEVICE_SECRET);
}

static bool commits(const char *outcome) {
  char line[32];
  CHECK(answers("twinseal/1 begin", "ok begin") && answers(ENROL SERVER_PUBLIC, "ok enrol"));
  CHECK(answers("twinseal/1 set url 61", "ok set") && answers("twinseal/1 set prefix 62", "ok set"));
  snprintf(line, sizeof line, "twinseal/1 commit %08x", (unsigned)console.crc);
  return answers(line, outcome);
}

TEST(draws_a_key_pair_once_and_only_with_entropy) {
  start();
  rig.has_no_entropy = true;
  CHECK(answers("twinseal/1 keypair", "error entropy"));
  CHECK(answers("twinseal/1 begin", "ok begin") && answers(ENROL SERVER_PUBLIC, "error order"));
  rig.has_no_entropy = false;
  rig.scripted_random = from_hex(DEVICE_SECRET);
  for (unsigned i = 0; i < 2; i++) CHECK(answers("twinseal/1 keypair", "ok keypair " DEVICE_PUBLIC));
  console.port = NULL;
  CHECK(answers("twinseal/1 keypair", "error unsupported"));
}

TEST(agrees_on_a_key_after_failed_tries_and_then_forgets_its_secret) {
  start();
  CHECK(answers("twinseal/1 keypair", "ok keypair " DEVICE_PUBLIC) &&
        answers("twinseal/1 begin", "ok begin"));
  CHECK(answers(ENROL "0000000000000000000000000000000000000000000000000000000000000000", "error malformed"));
  rig.writes_left = 1;
  CHECK(commits("error storage"));
  rig.writes_left = -1;
  CHECK(commits("ok commit") && rig_boot());
  CHECK(is_hex(rig.settings.identity.newer.bytes, TS_KEY_SIZE, "6fa250019cd1399c1bf80a1fee21c123"));
  CHECK(answers("twinseal/1 begin", "ok begin") && answers(ENROL SERVER_PUBLIC, "error order"));
}

#endif
