/* Runs an application in the form of app/app.h. It is linked only when there is no other `setup`. */
#include "../app/app.h"
#include "sketch.h"

#include <twinseal_esp32.h>

static ts_device *device;

void setup(void) {
  device = ts_esp32_begin(&APP);
}

void loop(void) {
  app_step(device);
  ts_esp32_poll();
}
