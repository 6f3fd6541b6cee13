/* Deep sleep closes MQTT while the radio is still on, and then keeps the readings. */
#include "../../lib/twinseal/src/esp32/parts.h"

#include <stdlib.h>

static char steps[32];

#define ts_esp32_is_switching_images() false
#define ts_esp32_leave_broker() strcat(steps, "broker ")
#define esp_wifi_stop() strcat(steps, "radio ")
#define esp_sleep_enable_timer_wakeup(us) assert((us) == 5000000)
#define esp_deep_sleep_start() exit(strcmp(steps, "broker radio flash ") != 0)

#include "../../lib/twinseal/src/esp32/port.c"

bool ts_keep_readings(ts_device *kept) {
  return strcat(steps, "flash ");
}

int main(void) {
  static const ts_application APPLICATION = {0};
  device.application = &APPLICATION;
  ts_esp32_sleep(5000);
}
