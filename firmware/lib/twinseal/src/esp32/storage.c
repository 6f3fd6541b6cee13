/* Records as NVS blobs. NVS drops a blob's old version only after writing the new one whole. */
#ifdef ESP_PLATFORM
#include "parts.h"

#include <nvs.h>
#include <nvs_flash.h>

static nvs_handle_t handle;

static size_t read_record(void *context, const char *name, uint8_t *bytes, size_t capacity) {
  (void)context;
  return nvs_get_blob(handle, name, bytes, &capacity) == ESP_OK ? capacity : 0;
}

static bool write_record(void *context, const char *name, const uint8_t *bytes, size_t size) {
  (void)context;
  return nvs_set_blob(handle, name, bytes, size) == ESP_OK && nvs_commit(handle) == ESP_OK;
}

const ts_storage *ts_esp32_open_storage(void) {
  static const ts_storage STORAGE = {NULL, read_record, write_record};
  esp_err_t error = nvs_flash_init();
  if (error == ESP_ERR_NVS_NO_FREE_PAGES) { /* left by firmware with another partition table */
    nvs_flash_erase();
    error = nvs_flash_init();
  }
  if (error == ESP_OK) error = nvs_open("twinseal", NVS_READWRITE, &handle);
  /* Every read and write then fails, which the console reports. */
  if (error != ESP_OK) ESP_LOGE(TS_LOG_TAG, "NVS is unusable: %s", esp_err_to_name(error));
  return &STORAGE;
}

#endif
