#include "twinseal/setup.h"
#include "unit.h"

#define CODE "code=abcd+efgh-JKMN"

static ts_setup setup;
static ts_settings stored;
static char radio[128];
static uint32_t now;

static void host(const char *name, const char *passphrase) {
  snprintf(radio, sizeof radio, "host %s %s", name, passphrase);
}

static void join(const char *ssid, const char *passphrase) {
  snprintf(radio, sizeof radio, "join %s %s", ssid, passphrase ? passphrase : "(open)");
}

/* Polls for a while, across the clock's wrap. True if a network was stored. */
static bool passes(uint32_t duration_ms, bool is_button_down, const char *wifi_trouble) {
  for (uint32_t passed = 0; passed < duration_ms; passed += 100)
    if (ts_setup_poll(&setup, now += 100, is_button_down, wifi_trouble)) return true;
  return false;
}

static void start(const char *ssid) {
  stored = (ts_settings){.identity = RIG_IDENTITY, .ssid = ssid, .code = "ABCD-EFGH-JKMN"};
  setup =
      (ts_setup){.settings = &stored, .storage = &rig.storage, .host_network = host, .join_network = join};
  radio[0] = '\0';
  now = UINT32_MAX - 1000;
}

static size_t request(const char *text) {
  return ts_setup_answer(&setup, (size_t)snprintf(setup.buffer, sizeof setup.buffer, "%s", text));
}

static bool posts(const char *form, const char *wanted) {
  char text[400];
  snprintf(text, sizeof text, "POST / HTTP/1.1\r\nContent-Length: %zu\r\n\r\n%s", strlen(form), form);
  return request(text) > 0 && strstr(setup.buffer, wanted) != NULL;
}

TEST(opens_the_page_on_a_new_board_and_keeps_it_open) {
  start(NULL);
  passes(2 * TS_SETUP_OPEN_MS, false, "setup");
  CHECK(strcmp(radio, "host Twinseal-a5a6a7 ABCD-EFGH-JKMN") == 0);
}

TEST(opens_the_page_for_a_held_button_and_never_for_lost_wifi) {
  start("Home");
  passes(60000, true, NULL); /* held down from the start */
  passes(86400000, false, "wifi-not-found");
  passes(TS_SETUP_HOLD_MS - 200, true, NULL);
  passes(100, false, NULL);
  CHECK(radio[0] == '\0');
  passes(TS_SETUP_HOLD_MS, true, NULL);
  CHECK(strncmp(radio, "host", 4) == 0);
  passes(2 * TS_SETUP_OPEN_MS, true, "setup"); /* and jammed */
  CHECK(strcmp(radio, "join Home (open)") == 0);
}

TEST(refuses_a_wrong_code_and_settings_that_no_network_has) {
  start(NULL);
  passes(100, false, "setup");
  CHECK(posts("ssid=Home", "403") && posts("code=ABCD-EFGH-JKM&ssid=Home", "403"));
  CHECK(posts(CODE "2&ssid=Home", "403") && posts("x" CODE "&ssid=Home", "403"));
  CHECK(posts(CODE, "1 to 32") && posts(CODE "&ssid=a%00b", "1 to 32") && posts(CODE "&ssid=a%4", "1 to 32"));
  CHECK(posts(CODE "&ssid=123456789012345678901234567890123", "1 to 32"));
  CHECK(posts(CODE "&ssid=Home&passphrase=short", "8 to 63"));
  CHECK(request("POST / HTTP/1.1\r\ncontent-length: 99\r\n\r\n" CODE "&ssid=Ho") == 0);
  CHECK(ts_setup_answer(&setup, sizeof setup.buffer) > 0 && strstr(setup.buffer, "413"));
  CHECK(!passes(60000, false, NULL) && setup.step == TS_SETUP_OPEN);
}

TEST(stores_a_network_only_once_it_has_joined_it) {
  start(NULL);
  passes(100, false, "setup");
  CHECK(posts(CODE "&ssid=Home&passphrase=a+mistake", "is joining"));
  CHECK(!passes(5000, false, "wifi-refused") && strcmp(radio, "join Home a mistake") == 0);
  CHECK(!passes(TS_SETUP_TRIAL_MS, false, "wifi-refused") && rig_boot() && rig.settings.ssid == NULL);
  CHECK(request("GET /generate_204 HTTP/1.1\r\n\r\n") > 0 && strstr(setup.buffer, "probably wrong"));

  CHECK(posts("passphrase=p%26ss%3Dword&ssid=Caf%C3%A9&" CODE, "is joining") && passes(5000, false, NULL));
  CHECK(rig_boot() && strcmp(rig.settings.ssid, "Café") == 0);
  CHECK(strcmp(rig.settings.passphrase, "p&ss=word") == 0 && strcmp(rig.settings.url, "mqtt://hub") == 0);

  start(NULL);
  passes(100, false, "setup");
  CHECK(posts(CODE "&ssid=Open", "is joining") && passes(5000, false, NULL) && rig_boot());
  CHECK(strcmp(rig.settings.ssid, "Open") == 0 && rig.settings.passphrase == NULL);
}

TEST(keeps_the_old_settings_when_the_new_network_does_not_fit) {
  static char url[3960];
  memset(url, 'x', sizeof url - 1);
  CHECK(strcmp(rig_provision(&RIG_IDENTITY, url), "ok commit") == 0);
  start(NULL);
  passes(100, false, "setup");
  CHECK(posts(CODE "&ssid=Home&passphrase=long+enough", "is joining") && !passes(5000, false, NULL));
  CHECK(request("GET / HTTP/1.1\r\n\r\n") > 0 && strstr(setup.buffer, "could not store"));
  CHECK(rig_boot() && strcmp(rig.settings.url, url) == 0);
}
