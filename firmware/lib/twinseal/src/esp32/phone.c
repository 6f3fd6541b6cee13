/* Set-up by phone: the button, and the page on the board's own network. */
#ifdef ESP_PLATFORM
#include "parts.h"
#include "twinseal/setup.h"

#include <driver/gpio.h>
#include <stdlib.h>

/* The BOOT button, unless a build flag names another that pulls its pin low. */
#ifndef TS_ESP32_BUTTON_PIN
#define TS_ESP32_BUTTON_PIN (CONFIG_IDF_FIRMWARE_CHIP_ID == ESP32C3_CHIP_ID ? 9 : 0)
#endif

#define ESP32C3_CHIP_ID 5
#define OWN_ADDRESS 0xc0a80401 /* 192.168.4.1, ESP-IDF's default */

static ts_setup *setup; /* on the heap, so that a board without a label spends nothing on it */
static ts_portal portal = {.address = OWN_ADDRESS, .http_port = 80, .dns_port = 53};

static void host_network(const char *name, const char *code) {
  ts_esp32_host_network(name, code);
  if (!ts_portal_open(&portal)) ESP_LOGE(TS_LOG_TAG, "The set-up page does not open.");
}

static void join_network(const char *ssid, const char *passphrase) {
  ts_portal_close(&portal);
  ts_esp32_join_network(ssid, passphrase);
}

static bool is_button_down(void) {
  return gpio_get_level(TS_ESP32_BUTTON_PIN) == 0;
}

void ts_esp32_start_phone(const ts_settings *settings, const ts_storage *storage) {
  if (settings->code) setup = calloc(1, sizeof *setup);
  if (setup == NULL) return;
  setup->settings = settings;
  setup->storage = storage;
  setup->host_network = host_network;
  setup->join_network = join_network;
  gpio_reset_pin(TS_ESP32_BUTTON_PIN); /* turns the pull-up on */
  gpio_set_direction(TS_ESP32_BUTTON_PIN, GPIO_MODE_INPUT);
}

bool ts_esp32_poll_phone(const char *wifi_trouble) {
  if (setup == NULL) return false;
  bool is_stored = ts_setup_poll(setup, ts_esp32_clock(NULL), is_button_down(), wifi_trouble);
  ts_portal_poll(&portal, setup);
  return is_stored;
}

bool ts_esp32_is_phone_busy(void) {
  return setup && (setup->step != TS_SETUP_CLOSED || (setup->is_button_armed && is_button_down()));
}

#endif
