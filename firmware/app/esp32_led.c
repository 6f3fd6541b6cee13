/* A plain LED on LED_PIN, and a WS2812 on each of RGB_LED_PINS, which is all that the S3 and C3 kits have. */
#include "esp32_led.h"
#include "board.h"

#include <driver/gpio.h>

#ifndef LED_PIN
#define LED_PIN 2
#endif

#ifdef RGB_LED_PINS
#include <driver/rmt.h>

#define COLOUR_BITS 24
#define DIM_WHITE 0x202020
#define CLOCK_DIVIDER 8 /* of 80 MHz, for ticks of 0.1 µs */
#define SHORT_TICKS 4
#define LONG_TICKS 8

static const int RGB_PINS[] = {RGB_LED_PINS};
#define RGB_COUNT (sizeof RGB_PINS / sizeof *RGB_PINS)

static void start_rgb(void) {
  for (unsigned channel = 0; channel < RGB_COUNT; channel++) {
    rmt_config_t config = RMT_DEFAULT_CONFIG_TX(RGB_PINS[channel], channel);
    config.clk_div = CLOCK_DIVIDER;
    rmt_config(&config);
  }
}

/* One colour fits the channel's own memory, so this needs no driver and no interrupt. */
static void set_rgb(bool on) {
  rmt_item32_t pulses[COLOUR_BITS + 1] = {0}; /* an empty pulse ends them */
  for (unsigned i = 0; i < COLOUR_BITS; i++) {
    bool is_one = on && (DIM_WHITE >> (COLOUR_BITS - 1 - i) & 1);
    pulses[i].level0 = 1;
    pulses[i].duration0 = is_one ? LONG_TICKS : SHORT_TICKS;
    pulses[i].duration1 = is_one ? SHORT_TICKS : LONG_TICKS;
  }
  for (unsigned channel = 0; channel < RGB_COUNT; channel++) {
    rmt_fill_tx_items(channel, pulses, COLOUR_BITS + 1, 0);
    rmt_tx_start(channel, true);
  }
}
#endif

void board_set_led(bool on) {
  gpio_set_level(LED_PIN, on);
#ifdef RGB_LED_PINS
  set_rgb(on);
#endif
}

void led_start(void) {
  gpio_reset_pin(LED_PIN);
  gpio_set_direction(LED_PIN, GPIO_MODE_OUTPUT);
#ifdef RGB_LED_PINS
  start_rgb();
#endif
  board_set_led(false); /* a WS2812 keeps its colour through a restart */
}
