/* A DHT22 on a plain pin. Without one, the board still reports its health. */
#include "board.h"
#include "dht22.h"
#include "esp32_led.h"

#include <driver/gpio.h>
#include <esp_rom_sys.h>
#include <esp_system.h>
#include <esp_timer.h>
#include <esp_wifi.h>
#include <freertos/FreeRTOS.h>
#include <freertos/task.h>
#include <math.h>
#include <stdio.h>

#ifndef DHT22_PIN
#define DHT22_PIN 4
#endif

#define DHT22_REST_US 2000000 /* after power-up, and between readings */
#define DHT22_START_US 1200
#define LONGEST_PULSE_US 250

const uint32_t BOARD_DEFAULT_INTERVAL_S = 5;

/* How long the line stays at `level`, or -1 if too long. */
static int measure_level(int level) {
  int64_t started = esp_timer_get_time(), elapsed = 0;
  while (gpio_get_level(DHT22_PIN) == level && elapsed < LONGEST_PULSE_US)
    elapsed = esp_timer_get_time() - started;
  return elapsed < LONGEST_PULSE_US ? (int)elapsed : -1;
}

static bool capture_bits(uint8_t high_us[DHT22_BITS]) {
  gpio_set_level(DHT22_PIN, 1);
  esp_rom_delay_us(10); /* for the pull-up to raise the line */
  /* The sensor waits, then announces itself with a low and a high. */
  if (measure_level(1) < 0 || measure_level(0) < 0 || measure_level(1) < 0) return false;
  for (unsigned i = 0; i < DHT22_BITS; i++) {
    int high = measure_level(0) < 0 ? -1 : measure_level(1);
    if (high < 0) return false;
    high_us[i] = (uint8_t)high;
  }
  return true;
}

static board_climate read_dht22(void) {
  static portMUX_TYPE lock = portMUX_INITIALIZER_UNLOCKED;
  uint8_t high_us[DHT22_BITS];
  gpio_set_level(DHT22_PIN, 0);
  esp_rom_delay_us(DHT22_START_US);
  portENTER_CRITICAL(&lock); /* for about 5 ms: an interrupt would stretch a pulse */
  bool has_answered = capture_bits(high_us);
  portEXIT_CRITICAL(&lock);
  return has_answered ? dht22_decode(high_us) : (board_climate){NAN, NAN};
}

void board_start(void) {
  led_start();
  gpio_reset_pin(DHT22_PIN); /* turns the pull-up on */
  gpio_set_level(DHT22_PIN, 1);
  gpio_set_direction(DHT22_PIN, GPIO_MODE_INPUT_OUTPUT_OD);
  vTaskDelay(pdMS_TO_TICKS(DHT22_REST_US / 1000));
}

board_climate board_read_climate(void) {
  static board_climate latest = {NAN, NAN};
  static int64_t read_at = -DHT22_REST_US;
  if (esp_timer_get_time() - read_at < DHT22_REST_US) return latest;
  read_at = esp_timer_get_time();
  return latest = read_dht22();
}

static const char *reset_reason(void) {
  switch (esp_reset_reason()) {
    case ESP_RST_POWERON:
      return "power-on";
    case ESP_RST_SW:
      return "restart";
    case ESP_RST_PANIC:
      return "crash";
    case ESP_RST_INT_WDT:
    case ESP_RST_TASK_WDT:
    case ESP_RST_WDT:
      return "watchdog";
    case ESP_RST_BROWNOUT:
      return "brownout";
    case ESP_RST_DEEPSLEEP:
      return "deep sleep";
    default:
      return "other";
  }
}

board_health board_read_health(void) {
  wifi_ap_record_t station;
  board_health health = {0, esp_get_free_heap_size(), reset_reason()};
  if (esp_wifi_sta_get_ap_info(&station) == ESP_OK) health.signal_dbm = station.rssi;
  return health;
}

void board_show_neighbour(double temperature) {
  printf("A neighbour measures %.1f °C.\n", temperature);
}
