/* Prints the pins that light up: a plain LED's, and each WS2812's with the colour that it is sent. */
#include "idf.h"

#include <stdio.h>

static int pins[2];
static unsigned colours[2];

static void fill(unsigned channel, const rmt_item32_t *pulses) {
  for (colours[channel] = 0; pulses->duration0 > 0; pulses++)
    colours[channel] = colours[channel] << 1 | (pulses->duration0 > pulses->duration1);
}

#define gpio_reset_pin(pin)
#define gpio_set_direction(pin, mode)
#define gpio_set_level(pin, level) ((level) && printf("%d ", pin))
#define rmt_config(config) (pins[(config)->channel] = (config)->pin)
#define rmt_fill_tx_items(channel, pulses, count, offset) fill(channel, pulses)
#define rmt_tx_start(channel, resets)                                                                        \
  (colours[channel] && printf("%d:%06x ", pins[channel], colours[channel]))

#include "../../app/esp32_led.c"

int main(void) {
  led_start();
  board_set_led(true);
  board_set_led(false);
}
