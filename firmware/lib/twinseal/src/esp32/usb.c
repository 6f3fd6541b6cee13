/* The built-in USB serial port, through ESP-IDF's driver, unless Arduino's `Serial` has it. */
#if defined(ESP_PLATFORM) && !(defined(ARDUINO) && ARDUINO_USB_CDC_ON_BOOT)
#include "parts.h"

#include <soc/soc_caps.h>

/* ESP-IDF 4 does not say which chips have the port. */
#if SOC_USB_SERIAL_JTAG_SUPPORTED || CONFIG_IDF_TARGET_ESP32S3 || CONFIG_IDF_TARGET_ESP32C3
#include <driver/usb_serial_jtag.h>

void ts_esp32_start_usb(void) {
  usb_serial_jtag_driver_config_t config = {.tx_buffer_size = TS_SERIAL_BUFFER_SIZE,
                                            .rx_buffer_size = TS_SERIAL_BUFFER_SIZE};
  usb_serial_jtag_driver_install(&config);
}

size_t ts_esp32_read_usb(uint8_t *bytes, size_t capacity) {
  int count = usb_serial_jtag_read_bytes(bytes, (uint32_t)capacity, 0);
  return count > 0 ? (size_t)count : 0;
}

void ts_esp32_write_usb(const char *text, size_t size) {
  usb_serial_jtag_write_bytes(text, size, 0);
}

#else

void ts_esp32_start_usb(void) {}

size_t ts_esp32_read_usb(uint8_t *bytes, size_t capacity) {
  (void)bytes, (void)capacity;
  return 0;
}

void ts_esp32_write_usb(const char *text, size_t size) {
  (void)text, (void)size;
}

#endif
#endif
