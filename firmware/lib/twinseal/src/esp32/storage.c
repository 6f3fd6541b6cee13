/* Records as NVS blobs. NVS drops a blob's old version only after writing the new one whole. */
#ifdef ESP_PLATFORM
#include "parts.h"

#include <nvs.h>
#include <nvs_flash.h>

static nvs_handle_t handle;
static esp_err_t open_error;

static void open_nvs(void) {
  open_error = nvs_flash_init();
  if (open_error == ESP_OK) open_error = nvs_open("twinseal", NVS_READWRITE, &handle);
}

/* NVS was written under another partition table, or by a newer ESP-IDF. */
static bool is_foreign(void) {
  return open_error == ESP_ERR_NVS_NO_FREE_PAGES || open_error == ESP_ERR_NVS_NEW_VERSION_FOUND;
}

static size_t read_record(void *context, const char *name, uint8_t *bytes, size_t capacity) {
  (void)context;
  return open_error == ESP_OK && nvs_get_blob(handle, name, bytes, &capacity) == ESP_OK ? capacity : 0;
}

/* A foreign NVS may hold keys that the earlier firmware can still read. So it is erased only here, when
 * someone provisions the board anew. */
static bool write_record(void *context, const char *name, const uint8_t *bytes, size_t size) {
  (void)context;
  if (is_foreign() && nvs_flash_erase() == ESP_OK) open_nvs();
  return open_error == ESP_OK && nvs_set_blob(handle, name, bytes, size) == ESP_OK &&
         nvs_commit(handle) == ESP_OK;
}

const ts_storage *ts_esp32_open_storage(void) {
  static const ts_storage STORAGE = {NULL, read_record, write_record};
  open_nvs();
  if (open_error != ESP_OK) ESP_LOGE(TS_LOG_TAG, "NVS is unusable: %s", esp_err_to_name(open_error));
  if (is_foreign())
    ESP_LOGE(TS_LOG_TAG, "Go back to the earlier firmware to keep it. Provisioning erases it.");
  return &STORAGE;
}

#endif
