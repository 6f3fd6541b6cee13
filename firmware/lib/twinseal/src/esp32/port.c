/* Joins the parts into a ts_port, and carries the device through deep sleep. */
#ifdef ESP_PLATFORM
#include "parts.h"
#include "twinseal/flash_log.h"
#include "twinseal_esp32.h"

#include <esp_attr.h>
#include <esp_sleep.h>
#include <esp_system.h>
#include <esp_task_wdt.h>
#include <esp_wifi.h>
#include <freertos/FreeRTOS.h>
#include <freertos/task.h>
#include <sys/time.h>

#define CRYSTAL_DRIFT_PPM 200
#define SLEEP_DRIFT_PPM 100000 /* sleep is timed by an RC oscillator that follows the temperature */
#define CONSOLE_GRACE_MS 10000

static RTC_DATA_ATTR uint8_t queue[TS_ESP32_QUEUE_SIZE];
static RTC_DATA_ATTR ts_snapshot snapshot;
static RTC_DATA_ATTR int64_t fell_asleep_ms;

static const ts_storage *storage;
static ts_settings settings;
static ts_device device;

/* Unlike esp_timer, the system time runs on through deep sleep. */
static int64_t system_time_ms(void) {
  struct timeval time;
  gettimeofday(&time, NULL);
  return (int64_t)time.tv_sec * 1000 + time.tv_usec / 1000;
}

static bool has_woken(void) {
  return esp_reset_reason() == ESP_RST_DEEPSLEEP;
}

static bool save_identity(void *context, const ts_identity *identity) {
  (void)context;
  return ts_save_identity(storage, identity, settings.bundle_id);
}

void ts_esp32_restart(void) {
  if (device.port) ts_keep_readings(&device);
  ts_esp32_leave_broker();
  vTaskDelay(pdMS_TO_TICKS(100)); /* for the console's answer to get out */
  esp_restart();
}

static void serve_console(const char *state) {
  if (ts_esp32_poll_serial(state)) ts_esp32_restart();
}

static void await_provisioning(const char *state, const char *reason) {
  ESP_LOGE(TS_LOG_TAG, "Not running: %s", reason);
  ts_esp32_give_up_trial();
  for (;;) {
    esp_task_wdt_reset();
    serve_console(state);
    vTaskDelay(1);
  }
}

static ts_status start_device(const ts_application *application) {
  static uint8_t frame[TS_ESP32_FRAME_SIZE];
  static ts_port port = {
      .clock = ts_esp32_clock,
      .random = ts_esp32_random,
      .publish = ts_esp32_publish,
      .subscribe = ts_esp32_subscribe,
      .save_identity = save_identity,
      .inbox_size = TS_ESP32_INBOX_SIZE,
      .frame = frame,
      .frame_size = sizeof frame,
      .queue = queue,
      .queue_size = sizeof queue,
  };
  port.drift_ppm = application->sleeps ? SLEEP_DRIFT_PPM : CRYSTAL_DRIFT_PPM;
  ts_use_mbedtls(&port);
  return ts_init(&device, &port, application, &settings.identity);
}

ts_device *ts_esp32_begin(const ts_application *application) {
  static uint8_t record[TS_NETWORK_RECORD_SIZE];
  ts_esp32_start_watchdog();
  storage = ts_esp32_open_storage();
  ts_esp32_start_serial(storage);
  if (!ts_load_settings(&settings, record, storage))
    await_provisioning("unprovisioned", "no key yet. Run `twinseal flash --no-upload bundle.json`");
  ts_status status = start_device(application);
  if (status != TS_OK) await_provisioning("failed", ts_status_text(status));
  /* The device has its own copy, from which a rotation erases the old key. */
  ts_wipe(&settings.identity.newer, sizeof(ts_key));
  ts_wipe(&settings.identity.older, sizeof(ts_key));

  int64_t slept_ms = system_time_ms() - fell_asleep_ms;
  if (has_woken() && slept_ms >= 0) ts_resume(&device, &snapshot, (uint64_t)slept_ms);
  ts_wipe(&snapshot, sizeof snapshot);
  ts_esp32_start_updates(&device, &settings, storage);
  ts_esp32_start_flash_log(&device);
  ts_esp32_start_diagnostics(&device);

  ts_esp32_prepare_broker(&settings);
  ts_esp32_start_wifi();
  if (settings.ssid) ts_esp32_join_network(settings.ssid, settings.passphrase);
  ts_esp32_start_phone(&settings, storage);
  return &device;
}

void ts_esp32_poll(void) {
  esp_task_wdt_reset();
  const char *wifi_trouble = ts_esp32_poll_wifi();
  const char *link = ts_esp32_poll_broker(&device, wifi_trouble == NULL);
  ts_esp32_poll_log(&device);
  ts_poll(&device);
  if (ts_esp32_poll_phone(wifi_trouble)) ts_esp32_restart();
  serve_console(wifi_trouble ? wifi_trouble : link);
}

static bool may_be_provisioned(void) {
  uint32_t used_at = ts_esp32_serial_used_at();
  if (ts_esp32_is_phone_busy()) return true;
  return (used_at != 0 || !has_woken()) && ts_esp32_clock(NULL) - used_at < CONSOLE_GRACE_MS;
}

void ts_esp32_flush(uint32_t limit_ms) {
  uint32_t started = ts_esp32_clock(NULL);
  do ts_esp32_poll();
  while (may_be_provisioned() || (!ts_may_sleep(&device) && ts_esp32_clock(NULL) - started < limit_ms));
}

void ts_esp32_sleep(uint32_t duration_ms) {
  while (ts_esp32_is_switching_images()) ts_esp32_poll();
  ts_esp32_leave_broker();
  esp_wifi_stop();
  ts_keep_readings(&device);
  fell_asleep_ms = system_time_ms();
  if (device.application->sleeps) ts_suspend(&device, &snapshot);
  esp_sleep_enable_timer_wakeup((uint64_t)duration_ms * 1000);
  esp_deep_sleep_start();
}

#endif
