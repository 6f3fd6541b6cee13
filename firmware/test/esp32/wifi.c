/* ESP-IDF 4 reports a network with the wrong security as not found. The port tells the cases apart. */
#include "../../lib/twinseal/src/esp32/parts.h"

static wifi_auth_mode_t security;
static uint16_t networks_in_range;

#define esp_wifi_connect() ESP_OK
#define esp_wifi_scan_start(config, blocks) ESP_OK
#define esp_wifi_scan_get_ap_records(count, record)                                                          \
  (*(count) = networks_in_range, (record)->authmode = security, ESP_OK)
#define ts_backoff_is_over(backoff) true

#include "../../lib/twinseal/src/esp32/wifi.c"

static bool says(const char *word, const char *given, uint16_t in_range, wifi_auth_mode_t found) {
  wifi_event_sta_disconnected_t event = {WIFI_REASON_NO_AP_FOUND};
  passphrase = given;
  networks_in_range = in_range;
  security = found;
  on_event(NULL, WIFI_EVENT, WIFI_EVENT_STA_DISCONNECTED, &event);
  ts_esp32_poll_wifi();
  on_event(NULL, WIFI_EVENT, WIFI_EVENT_SCAN_DONE, NULL);
  return strcmp(ts_esp32_poll_wifi(), word) == 0;
}

int main(void) {
  assert(says("wifi-open", "a password", 1, WIFI_AUTH_OPEN));
  assert(says("wifi-locked", NULL, 1, WIFI_AUTH_WPA2_PSK));
  assert(says("wifi-unsupported", "a password", 1, WIFI_AUTH_WEP));
  assert(says("wifi-not-found", "a password", 0, WIFI_AUTH_OPEN));
}
