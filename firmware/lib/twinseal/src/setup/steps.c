/* When the set-up page is open. A network is tried before it is stored, so a mistake loses nothing. */
#include "../settings.h"
#include "twinseal/setup.h"

#define ANSWER_MS 1500
#define NAME_PREFIX "Twinseal-"
#define NAME_BYTES 3

static void go_to(ts_setup *setup, ts_setup_step step) {
  setup->step = step;
  setup->step_began_at = setup->now;
}

static void open_page(ts_setup *setup, const char *failure) {
  char name[sizeof NAME_PREFIX + 2 * NAME_BYTES] = NAME_PREFIX;
  ts_to_hex(name + strlen(NAME_PREFIX), setup->settings->identity.handle + TS_HANDLE_SIZE - NAME_BYTES,
            NAME_BYTES);
  setup->failure = failure;
  setup->host_network(name, setup->settings->code);
  go_to(setup, TS_SETUP_OPEN);
}

/* The button must be seen released first: a serial adapter or a jam can hold its pin down for good. */
static bool was_button_held(ts_setup *setup, bool is_down) {
  if (!is_down) {
    setup->is_button_armed = true;
    setup->released_at = setup->now;
  }
  if (!setup->is_button_armed || setup->now - setup->released_at < TS_SETUP_HOLD_MS) return false;
  setup->is_button_armed = false;
  return true;
}

bool ts_setup_poll(ts_setup *setup, uint32_t now, bool is_button_down, const char *wifi_trouble) {
  const ts_settings *stored = setup->settings;
  const char *passphrase = setup->passphrase[0] != '\0' ? setup->passphrase : NULL;
  uint32_t elapsed = now - setup->step_began_at;
  setup->now = now;
  bool was_held = was_button_held(setup, is_button_down);

  switch (setup->step) {
    case TS_SETUP_CLOSED:
      if (stored->ssid == NULL || was_held) open_page(setup, NULL);
      break;
    case TS_SETUP_OPEN:
      if (stored->ssid == NULL || elapsed < TS_SETUP_OPEN_MS) break;
      setup->join_network(stored->ssid, stored->passphrase);
      go_to(setup, TS_SETUP_CLOSED);
      break;
    case TS_SETUP_ANSWERED:
      if (elapsed < ANSWER_MS) break;
      setup->join_network(setup->ssid, passphrase);
      go_to(setup, TS_SETUP_TRYING);
      break;
    case TS_SETUP_TRYING:
      if (wifi_trouble != NULL) {
        if (elapsed >= TS_SETUP_TRIAL_MS) open_page(setup, wifi_trouble);
        break;
      }
      if (ts_store_wifi(setup->storage, (uint8_t *)setup->buffer, setup->ssid, passphrase)) return true;
      open_page(setup, "storage");
  }
  return false;
}
