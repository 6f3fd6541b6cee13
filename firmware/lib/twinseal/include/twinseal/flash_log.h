/* Keeps readings in flash while the server cannot be reached, and delivers them later (docs/flash-log.md). */
#ifndef TWINSEAL_FLASH_LOG_H
#define TWINSEAL_FLASH_LOG_H

#include "../twinseal.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NOR flash: an erase sets a sector to 0xff, and a write of any size clears bits. It needs at least two
 * sectors of 1 to 64 KB. Addresses count from the start of the first. */
typedef struct {
  void *context;
  uint32_t sector_size, sector_count;
  bool (*read)(void *context, uint32_t address, void *bytes, size_t size);
  bool (*write)(void *context, uint32_t address, const void *bytes, size_t size);
  bool (*erase)(void *context, uint32_t sector);
} ts_flash;

/* Private to the library. */
typedef struct ts_flash_log {
  ts_extension extension;
  ts_flash flash;
  bool (*make_room)(ts_device *device); /* in a full queue */
} ts_flash_log;

/* Call it after ts_init. `log` must outlive the device. */
void ts_add_flash_log(ts_device *device, ts_flash_log *log, const ts_flash *flash);

/* Writes the unacknowledged readings to flash now, and returns whether all of them would outlive a power
 * cut. Otherwise readings are written only while the link is in doubt. */
bool ts_keep_readings(ts_device *device);

/* How many readings in flash the server has not yet acknowledged. */
uint32_t ts_backlog(ts_device *device);

#ifdef __cplusplus
}
#endif
#endif
