// Prints which driver carried a byte in and out of the built-in USB port.
#include "../../lib/twinseal/src/esp32/parts.h"

#include <stdio.h>

static int carry(const char *step) {
  return printf("%s ", step) > 0;
}

extern "C" int usb_serial_jtag_driver_install() {
  return carry("idf-start");
}
extern "C" int usb_serial_jtag_read_bytes() {
  return carry("idf-read");
}
extern "C" int usb_serial_jtag_write_bytes() {
  return carry("idf-write");
}

ArduinoSerial Serial;
void ArduinoSerial::begin() {
  carry("arduino-start");
}
int ArduinoSerial::available() {
  return 1;
}
size_t ArduinoSerial::read(uint8_t *, size_t) {
  return carry("arduino-read");
}
size_t ArduinoSerial::write(const uint8_t *, size_t) {
  return carry("arduino-write");
}

int main() {
  uint8_t byte;
  ts_esp32_start_usb();
  if (ts_esp32_read_usb(&byte, 1) == 1) ts_esp32_write_usb("x", 1);
}
