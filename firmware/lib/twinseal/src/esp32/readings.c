/* The log of readings, in the partition of that name. A board whose table has none keeps them in RAM. */
#ifdef ESP_PLATFORM
#include "parts.h"
#include "twinseal/flash_log.h"

#include <esp_partition.h>

#define SECTOR_SIZE 4096

static const esp_partition_t *partition;

static bool read_flash(void *context, uint32_t address, void *bytes, size_t size) {
  (void)context;
  return esp_partition_read_raw(partition, address, bytes, size) == ESP_OK;
}

static bool write_flash(void *context, uint32_t address, const void *bytes, size_t size) {
  (void)context;
  return esp_partition_write_raw(partition, address, bytes, size) == ESP_OK;
}

static bool erase_sector(void *context, uint32_t sector) {
  (void)context;
  return esp_partition_erase_range(partition, sector * SECTOR_SIZE, SECTOR_SIZE) == ESP_OK;
}

void ts_esp32_start_flash_log(ts_device *device) {
  static ts_flash_log log;
  static ts_flash flash = {
      .sector_size = SECTOR_SIZE, .read = read_flash, .write = write_flash, .erase = erase_sector};
  partition = esp_partition_find_first(ESP_PARTITION_TYPE_DATA, ESP_PARTITION_SUBTYPE_ANY, "readings");
  if (partition == NULL || partition->size < 2 * SECTOR_SIZE) return;
  flash.sector_count = partition->size / SECTOR_SIZE;
  ts_add_flash_log(device, &log, &flash);
}

#endif
