#ifdef ESP_PLATFORM
#include "parts.h"

#include <esp_task_wdt.h>
#include <esp_timer.h>

#if ESP_IDF_VERSION_MAJOR >= 5
#include <esp_random.h>
#else
#include <esp_system.h>
#endif

#define WATCHDOG_S 30
#define FIRST_BACKOFF_MS 1000
#define LONGEST_BACKOFF_MS 30000

uint32_t ts_esp32_clock(void *context) {
  (void)context;
  return (uint32_t)(esp_timer_get_time() / 1000);
}

void ts_esp32_extend_watchdog(uint32_t extra_s) {
#if ESP_IDF_VERSION_MAJOR >= 5
  esp_task_wdt_config_t config = {
      .timeout_ms = (WATCHDOG_S + extra_s) * 1000, .idle_core_mask = 1, .trigger_panic = true};
  if (esp_task_wdt_reconfigure(&config) == ESP_ERR_INVALID_STATE) esp_task_wdt_init(&config);
#else
  esp_task_wdt_init(WATCHDOG_S + extra_s, true);
#endif
}

void ts_esp32_start_watchdog(void) {
  ts_esp32_extend_watchdog(0);
  esp_task_wdt_add(NULL);
}

bool ts_backoff_is_over(ts_backoff *backoff) {
  uint32_t now = ts_esp32_clock(NULL);
  if (!backoff->is_waiting) {
    uint32_t ceiling = backoff->ceiling == 0 ? FIRST_BACKOFF_MS : 2 * backoff->ceiling;
    backoff->ceiling = ceiling < LONGEST_BACKOFF_MS ? ceiling : LONGEST_BACKOFF_MS;
    backoff->wait = backoff->ceiling - esp_random() % (backoff->ceiling / 2);
    backoff->since = now;
  }
  backoff->is_waiting = now - backoff->since < backoff->wait;
  return !backoff->is_waiting;
}

#endif
