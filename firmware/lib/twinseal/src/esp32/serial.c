/* The provisioning console, on UART0 and, on chips that have one, the built-in USB serial port. */
#ifdef ESP_PLATFORM
#include "parts.h"

#include <driver/uart.h>
#include <stdio.h>

static uint8_t staged[TS_NETWORK_RECORD_SIZE];
static ts_console console;
static uint32_t used_at;

static void print_line(void *context, const char *line) {
  char text[TS_MAX_ANSWER_SIZE + sizeof "\r\n"];
  size_t size = (size_t)snprintf(text, sizeof text, "%.*s\r\n", TS_MAX_ANSWER_SIZE, line);
  (void)context;
  used_at = ts_esp32_clock(NULL);
  uart_write_bytes(UART_NUM_0, text, size);
  ts_esp32_write_usb(text, size);
}

void ts_esp32_start_serial(const ts_storage *storage) {
  static ts_port key_maker = {.random = ts_esp32_entropy};
  ts_use_mbedtls(&key_maker);
  console.port = &key_maker;
  console.storage = storage;
  console.record = staged;
  console.print = print_line;
  /* The pins and the baud rate stay as the boot log has them. */
  if (!uart_is_driver_installed(UART_NUM_0))
    uart_driver_install(UART_NUM_0, TS_SERIAL_BUFFER_SIZE, 0, 0, NULL, 0);
  ts_esp32_start_usb();
}

bool ts_esp32_poll_serial(const char *state) {
  uint8_t bytes[128];
  bool is_stored = false;
  int from_uart = uart_read_bytes(UART_NUM_0, bytes, sizeof bytes, 0);
  size_t count = from_uart > 0 ? (size_t)from_uart : ts_esp32_read_usb(bytes, sizeof bytes);
  console.state = state;
  for (size_t i = 0; i < count && !is_stored; i++) is_stored = ts_console_feed(&console, bytes[i]);
  ts_wipe(bytes, sizeof bytes);
  return is_stored;
}

uint32_t ts_esp32_serial_used_at(void) {
  return used_at;
}

#endif
