/* What the application needs from the hardware. The esp32_ files and posix/board.c provide it. */
#ifndef BOARD_H
#define BOARD_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  float temperature, humidity; /* NaN when the sensor does not answer */
} board_climate;

typedef struct {
  int32_t signal_dbm; /* 0 while there is no radio link */
  uint32_t free_heap; /* 0 if unknown */
  const char *reset_reason;
} board_health;

extern const uint32_t BOARD_DEFAULT_INTERVAL_S;

/* On the ESP32 only. */
void board_start(void);
board_climate board_read_climate(void);
board_health board_read_health(void);
void board_set_led(bool on);
/* A temperature that another member of the group "climate" has published. */
void board_show_neighbour(double temperature);

#endif
