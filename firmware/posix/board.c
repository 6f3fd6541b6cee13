/* A pretend board: the climate drifts, and the LED is a line of output. */
#include "../app/board.h"
#include "system.h"

#include <math.h>

const uint32_t BOARD_DEFAULT_INTERVAL_S = 1;

static float tenths(double value) {
  return (float)(round(value * 10) / 10);
}

board_climate board_read_climate(void) {
  double seconds = system_clock(NULL) / 1000.0;
  board_climate climate = {tenths(22 + 3 * sin(seconds / 11) + 0.4 * sin(seconds * 1.3)),
                           tenths(48 + 9 * sin(seconds / 17) + 0.8 * sin(seconds * 0.9))};
  return climate;
}

board_health board_read_health(void) {
  board_health health = {0, 0, "started"};
  return health;
}

void board_set_led(bool on) {
  say("LED %s", on ? "on" : "off");
}

void board_show_neighbour(double temperature) {
  say("A neighbour measures %.1f °C.", temperature);
}
