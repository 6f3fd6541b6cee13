/* The provisioning console, on UART0 and, on chips that have one, the built-in USB serial port. */
#ifdef ESP_PLATFORM
#include "parts.h"

#include <driver/uart.h>
#include <esp_system.h>
#include <freertos/FreeRTOS.h>
#include <freertos/task.h>
#include <stdio.h>

/* With ARDUINO_USB_CDC_ON_BOOT, Arduino's own driver has the USB port. */
#if (CONFIG_IDF_TARGET_ESP32S3 || CONFIG_IDF_TARGET_ESP32C3) && !ARDUINO_USB_CDC_ON_BOOT
#include <driver/usb_serial_jtag.h>
#define HAS_USB 1
#else
#define HAS_USB 0
#endif

#define BUFFER_SIZE 512 /* more than a request, and than the UART's own FIFO, as the driver demands */

static uint8_t staged[TS_NETWORK_RECORD_SIZE];
static ts_console console;
static uint32_t used_at;

static void print_line(void *context, const char *line) {
  char text[80];
  size_t size = (size_t)snprintf(text, sizeof text, "%.70s\r\n", line);
  (void)context;
  used_at = ts_esp32_clock(NULL);
  uart_write_bytes(UART_NUM_0, text, size);
#if HAS_USB
  usb_serial_jtag_write_bytes(text, size, 0);
#endif
}

void ts_esp32_start_serial(const ts_storage *storage) {
  console.storage = storage;
  console.record = staged;
  console.print = print_line;
  /* The pins and the baud rate stay as the boot log has them. */
  if (!uart_is_driver_installed(UART_NUM_0)) uart_driver_install(UART_NUM_0, BUFFER_SIZE, 0, 0, NULL, 0);
#if HAS_USB
  usb_serial_jtag_driver_config_t config = {.tx_buffer_size = BUFFER_SIZE, .rx_buffer_size = BUFFER_SIZE};
  usb_serial_jtag_driver_install(&config);
#endif
}

void ts_esp32_poll_serial(const char *state) {
  uint8_t bytes[128];
  int count = uart_read_bytes(UART_NUM_0, bytes, sizeof bytes, 0);
#if HAS_USB
  if (count <= 0) count = usb_serial_jtag_read_bytes(bytes, sizeof bytes, 0);
#endif
  console.state = state;
  for (int i = 0; i < count; i++) {
    if (!ts_console_feed(&console, bytes[i])) continue;
    vTaskDelay(pdMS_TO_TICKS(100)); /* for the answer to get out */
    esp_restart();
  }
  ts_wipe(bytes, sizeof bytes);
}

uint32_t ts_esp32_serial_used_at(void) {
  return used_at;
}

#endif
