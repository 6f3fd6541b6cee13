// The application on an ESP32, under Arduino or ESP-IDF.
#include <twinseal_esp32.h>

extern "C" {
#include "app.h"
#include "board.h"
}

static ts_device *device;

void setup() {
  board_start();
  device = ts_esp32_begin(&APP);
}

void loop() {
  ts_esp32_poll();
  app_step(device);
}

#ifndef ARDUINO
extern "C" void app_main() {
  setup();
  for (;;) loop();
}
#endif
