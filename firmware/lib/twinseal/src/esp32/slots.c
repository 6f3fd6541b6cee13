/* Updates go into the spare app slot. The bootloader starts a new image once, and goes back to the earlier
 * one at the next reset unless the new one has confirmed itself. */
#ifdef ESP_PLATFORM
#include "parts.h"
#include "twinseal/update.h"

#include <esp_ota_ops.h>
#include <esp_task_wdt.h>

/* Build flags may set these three. Give each application a board name of its own, so that it refuses the
 * releases of another. */
#if !defined(TS_BOARD) && defined(ARDUINO)
#define TS_BOARD CONFIG_IDF_TARGET
#elif !defined(TS_BOARD)
#define TS_BOARD CONFIG_IDF_TARGET "-idf"
#endif
#ifndef TS_VERSION
#define TS_VERSION NULL
#endif
#ifndef TS_SECURITY_VERSION
#define TS_SECURITY_VERSION 0
#endif

#if CONFIG_BOOTLOADER_APP_ROLLBACK_ENABLE
#define CAN_ROLL_BACK true
#else
#define CAN_ROLL_BACK false
#endif

#define BLOCK_SIZE 16 /* encrypted flash takes whole blocks */

static const esp_partition_t *spare;
static ts_updater updater;

/* Without this, Arduino confirms a new image before `setup` runs. */
bool verifyRollbackLater(void);
bool verifyRollbackLater(void) {
  return true;
}

static bool erase_sector(void *context, uint32_t offset) {
  (void)context;
  return esp_partition_erase_range(spare, offset, TS_SLOT_SECTOR_SIZE) == ESP_OK;
}

static bool write_slot(void *context, uint32_t offset, const uint8_t *bytes, size_t size) {
  uint8_t last[BLOCK_SIZE];
  size_t whole = size - size % BLOCK_SIZE;
  (void)context;
  memset(last, 0xff, sizeof last);
  memcpy(last, bytes + whole, size - whole);
  return (whole == 0 || esp_partition_write(spare, offset, bytes, whole) == ESP_OK) &&
         (whole == size || esp_partition_write(spare, offset + whole, last, sizeof last) == ESP_OK);
}

static bool read_slot(void *context, uint32_t offset, uint8_t *bytes, size_t size) {
  (void)context;
  esp_task_wdt_reset();
  return esp_partition_read(spare, offset, bytes, size) == ESP_OK;
}

/* ESP-IDF first checks that the slot holds an image for this chip. */
static bool activate(void *context, uint32_t size) {
  (void)context, (void)size;
  return esp_ota_set_boot_partition(spare) == ESP_OK;
}

static bool is_unconfirmed(void) {
  esp_ota_img_states_t state;
  return esp_ota_get_state_partition(esp_ota_get_running_partition(), &state) == ESP_OK &&
         state == ESP_OTA_IMG_PENDING_VERIFY;
}

static bool confirm(void *context) {
  (void)context;
  return !is_unconfirmed() || esp_ota_mark_app_valid_cancel_rollback() == ESP_OK;
}

static void restart(void *context) {
  (void)context;
  ts_esp32_restart();
}

void ts_esp32_start_updates(ts_device *device, const ts_settings *settings, const ts_storage *storage) {
  static ts_update_port port = {
      .board = TS_BOARD,
      .version = TS_VERSION,
      .security_version = TS_SECURITY_VERSION,
      .window = TS_ESP32_INBOX_FRAMES - 1, /* leaves room for a command */
      .trial_ms = TS_TRIAL_MS,
      .erase = erase_sector,
      .write = write_slot,
      .read = read_slot,
      .activate = activate,
      .confirm = confirm,
      .restart = restart,
  };
  const esp_partition_t *running = esp_ota_get_running_partition();
  spare = esp_ota_get_next_update_partition(NULL);
  if (!CAN_ROLL_BACK || spare == NULL || spare == running) return;
  port.storage = storage;
  port.running_slot = (uint8_t)running->subtype;
  port.slot_size = spare->size;
  memcpy(port.build, ts_esp32_build(), TS_BUILD_SIZE);
  ts_update_use_mbedtls(&port);
  ts_use_updates(device, &updater, &port, settings->release_key);
  if (!ts_update_is_on_trial(&updater)) confirm(NULL); /* the sketch has another way of updating */
}

bool ts_esp32_is_switching_images(void) {
  return ts_update_state_of(&updater) == TS_UPDATE_ON_TRIAL;
}

void ts_esp32_give_up_trial(void) {
  if (is_unconfirmed()) ts_esp32_restart();
}

const char *ts_esp32_version(void) {
  return updater.port ? ts_update_version(&updater) : TS_VERSION;
}

const uint8_t *ts_esp32_build(void) {
#if ESP_IDF_VERSION_MAJOR >= 5
  return esp_app_get_description()->app_elf_sha256;
#else
  return esp_ota_get_app_description()->app_elf_sha256;
#endif
}

#endif
