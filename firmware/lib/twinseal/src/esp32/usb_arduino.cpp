// The built-in USB port where Arduino has made it `Serial`, as on most small S3 and C3 boards.
#if defined(ESP_PLATFORM) && defined(ARDUINO) && ARDUINO_USB_CDC_ON_BOOT
#include "parts.h"

#include <Arduino.h>

// The sketch may begin it too. Its buffer of 256 bytes holds a request.
void ts_esp32_start_usb(void) {
  Serial.begin();
}

size_t ts_esp32_read_usb(uint8_t *bytes, size_t capacity) {
  return Serial.available() > 0 ? Serial.read(bytes, capacity) : 0;
}

void ts_esp32_write_usb(const char *text, size_t size) {
  Serial.write(reinterpret_cast<const uint8_t *>(text), size);
}

#endif
