/* The radio: a station, or the board's own network. Events arrive on the system's task, and only set the
 * flags that polling acts on. */
#ifdef ESP_PLATFORM
#include "parts.h"

#include <bootloader_random.h>
#include <esp_event.h>
#include <esp_netif.h>
#include <esp_wifi.h>

#if ESP_IDF_VERSION_MAJOR >= 5
#include <esp_random.h>
#else
#include <esp_system.h>
#endif

#define MOST_PHONES 2

static const char *ssid, *passphrase;
static bool is_on, is_hosting;
static volatile bool has_address, must_rejoin, must_scan, is_scanning;
static const char *volatile trouble = "wifi-connecting";

static void on_disconnected(unsigned reason) {
  has_address = false;
  switch (reason) {
    case WIFI_REASON_NO_AP_FOUND: /* ESP-IDF 4 also says this of a network with the wrong security */
#if ESP_IDF_VERSION >= ESP_IDF_VERSION_VAL(5, 2, 0)
    case WIFI_REASON_NO_AP_FOUND_W_COMPATIBLE_SECURITY:
    case WIFI_REASON_NO_AP_FOUND_IN_AUTHMODE_THRESHOLD:
#endif
      must_scan = true;
      return;
    case WIFI_REASON_AUTH_FAIL:
    case WIFI_REASON_MIC_FAILURE:
    case WIFI_REASON_HANDSHAKE_TIMEOUT:
    case WIFI_REASON_4WAY_HANDSHAKE_TIMEOUT:
      trouble = "wifi-refused";
      break;
    default:
      break; /* vaguer reasons come between the telling ones */
  }
  must_rejoin = true;
}

/* Why a network that is in range was not joined. */
static const char *word_for(wifi_auth_mode_t security) {
  switch (security) {
    case WIFI_AUTH_OPEN: /* not joined with a password, since anyone can put up a network of that name */
      return passphrase ? "wifi-open" : "wifi-connecting";
    case WIFI_AUTH_WPA_PSK:
    case WIFI_AUTH_WPA2_PSK:
    case WIFI_AUTH_WPA_WPA2_PSK:
    case WIFI_AUTH_WPA3_PSK:
    case WIFI_AUTH_WPA2_WPA3_PSK:
      return passphrase ? "wifi-connecting" : "wifi-locked";
    default:
      return "wifi-unsupported";
  }
}

static void on_scanned(void) {
  wifi_ap_record_t strongest;
  uint16_t count = 1;
  bool is_in_range = esp_wifi_scan_get_ap_records(&count, &strongest) == ESP_OK && count > 0;
  trouble = is_in_range ? word_for(strongest.authmode) : "wifi-not-found";
  is_scanning = false;
  must_rejoin = true;
}

static void on_event(void *context, esp_event_base_t base, int32_t id, void *data) {
  (void)context;
  if (base == IP_EVENT) {
    has_address = true;
    trouble = "wifi-connecting";
  } else if (id == WIFI_EVENT_STA_START) {
    must_rejoin = esp_wifi_connect() != ESP_OK;
  } else if (id == WIFI_EVENT_STA_DISCONNECTED) {
    on_disconnected(((const wifi_event_sta_disconnected_t *)data)->reason);
  } else if (id == WIFI_EVENT_SCAN_DONE && is_scanning) {
    on_scanned();
  }
}

static void start_scan(void) {
  wifi_scan_config_t by_name = {.ssid = (uint8_t *)ssid};
  must_scan = false;
  is_scanning = true;
  if (esp_wifi_scan_start(&by_name, false) == ESP_OK) return;
  is_scanning = false;
  trouble = "wifi-not-found";
  must_rejoin = true;
}

/* The fields need no terminator when they are full. */
static void copy_text(uint8_t *field, size_t capacity, const char *text) {
  if (text) memcpy(field, text, strlen(text) < capacity ? strlen(text) : capacity);
}

void ts_esp32_start_wifi(void) {
  wifi_init_config_t driver = WIFI_INIT_CONFIG_DEFAULT();
  ESP_ERROR_CHECK(esp_netif_init());
  esp_event_loop_create_default(); /* fails harmlessly if the program has made it */
  esp_netif_create_default_wifi_sta();
  ESP_ERROR_CHECK(esp_wifi_init(&driver));
  ESP_ERROR_CHECK(esp_event_handler_register(WIFI_EVENT, ESP_EVENT_ANY_ID, on_event, NULL));
  ESP_ERROR_CHECK(esp_event_handler_register(IP_EVENT, IP_EVENT_STA_GOT_IP, on_event, NULL));
  ESP_ERROR_CHECK(esp_wifi_set_storage(WIFI_STORAGE_RAM));
}

/* Wipes `config`. Bad settings must not abort: a board in a restart loop could not be given better ones. */
static void restart_radio(bool hosts, wifi_config_t *config) {
  esp_wifi_stop();
  has_address = must_rejoin = must_scan = is_scanning = false;
  is_hosting = hosts;
  ESP_ERROR_CHECK(esp_wifi_set_mode(hosts ? WIFI_MODE_AP : WIFI_MODE_STA));
  is_on = esp_wifi_set_config(hosts ? WIFI_IF_AP : WIFI_IF_STA, config) == ESP_OK;
  trouble = is_on ? "wifi-connecting" : "failed";
  ts_wipe(config, sizeof *config);
  if (!is_on) return; /* a network of the board's own would be open to all */
  ESP_ERROR_CHECK(esp_wifi_start());
  esp_wifi_set_ps(WIFI_PS_NONE); /* the radio is the source of entropy, so it stays on */
}

void ts_esp32_join_network(const char *given_ssid, const char *given_passphrase) {
  wifi_config_t config;
  ssid = given_ssid;
  passphrase = given_passphrase;
  memset(&config, 0, sizeof config);
  copy_text(config.sta.ssid, sizeof config.sta.ssid, ssid);
  copy_text(config.sta.password, sizeof config.sta.password, passphrase);
  config.sta.threshold.authmode = passphrase ? WIFI_AUTH_WPA_PSK : WIFI_AUTH_OPEN;
  config.sta.pmf_cfg.capable = true;
  restart_radio(false, &config);
}

void ts_esp32_host_network(const char *name, const char *code) {
  static bool has_interface;
  wifi_config_t config;
  if (!has_interface) esp_netif_create_default_wifi_ap();
  has_interface = true;
  memset(&config, 0, sizeof config);
  copy_text(config.ap.ssid, sizeof config.ap.ssid, name);
  copy_text(config.ap.password, sizeof config.ap.password, code);
  config.ap.authmode = WIFI_AUTH_WPA2_PSK;
  config.ap.max_connection = MOST_PHONES;
  restart_radio(true, &config);
}

const char *ts_esp32_poll_wifi(void) {
  static ts_backoff backoff;
  if (is_hosting) return is_on ? "setup" : trouble;
  if (has_address) {
    memset(&backoff, 0, sizeof backoff);
    return NULL;
  }
  if (must_scan) start_scan();
  if (must_rejoin && ts_backoff_is_over(&backoff)) {
    must_rejoin = false;
    if (esp_wifi_connect() != ESP_OK) must_rejoin = true;
  }
  return trouble;
}

bool ts_esp32_random(void *context, uint8_t *bytes, size_t size) {
  (void)context;
  if (!has_address) return false; /* without the radio, the generator is only pseudo-random */
  esp_fill_random(bytes, size);
  return true;
}

bool ts_esp32_entropy(void *context, uint8_t *bytes, size_t size) {
  (void)context;
  if (!is_on) bootloader_random_enable(); /* the ADC's noise, which must not be used beside the radio */
  esp_fill_random(bytes, size);
  if (!is_on) bootloader_random_disable();
  return true;
}

#endif
