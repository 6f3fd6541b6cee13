/* Passes ESP-IDF's log on to the server while a user asks for it. Any task may log, so lines wait here for
 * the library's task. */
#ifdef ESP_PLATFORM
#include "parts.h"
#include "twinseal/diagnostics.h"

#include <freertos/FreeRTOS.h>
#include <freertos/queue.h>
#include <stdio.h>

#define WAITING_LINES 8

static QueueHandle_t lines;
static vprintf_like_t print_on_console = vprintf;
static volatile bool is_wanted;
static volatile unsigned overflows;

static int print(const char *format, va_list arguments) {
  if (is_wanted) {
    char line[TS_MAX_LOG_LINE];
    va_list copy;
    va_copy(copy, arguments);
    vsnprintf(line, sizeof line, format, copy);
    va_end(copy);
    if (!xQueueSend(lines, line, 0)) overflows++;
  }
  return print_on_console(format, arguments);
}

static void start_listening(void) {
  lines = xQueueCreate(WAITING_LINES, TS_MAX_LOG_LINE);
  if (lines) print_on_console = esp_log_set_vprintf(print);
}

/* A line may be wrapped in a colour's escape codes, and ends with a line feed. */
static const char *trim(char *line) {
  if (line[0] == '\033' && strchr(line, 'm')) line = strchr(line, 'm') + 1;
  line[strcspn(line, "\033\r\n")] = '\0';
  return line;
}

void ts_esp32_poll_log(ts_device *device) {
  static unsigned overflows_told;
  char line[TS_MAX_LOG_LINE];
  if (lines == NULL && ts_is_logging(device)) start_listening();
  if (lines == NULL) return;
  is_wanted = ts_is_logging(device);
  for (unsigned i = 0; i < WAITING_LINES && xQueueReceive(lines, line, 0); i++) ts_log(device, trim(line));
  if (overflows == overflows_told) return;
  unsigned lost = overflows - overflows_told;
  overflows_told += lost;
  snprintf(line, sizeof line, "%u lines came too fast, and were dropped.", lost);
  ts_log(device, line);
}

#endif
