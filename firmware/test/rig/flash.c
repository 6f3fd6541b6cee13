#include "rig.h"

rig_flash_state rig_flash;

static bool is_cut(void) {
  return rig_flash.steps_left >= 0 && rig_flash.steps_left-- == 0;
}

static void __attribute__((noreturn)) lose_power(void) {
  free(rig.being_delivered);
  rig.being_delivered = NULL;
  longjmp(rig_flash.on_cut, 1);
}

static uint8_t *bytes_at(uint32_t address, size_t size) {
  CHECK(address + size <= rig_flash.sector_size * rig_flash.sector_count);
  return rig_flash.bytes + address;
}

static bool read_flash(void *context, uint32_t address, void *bytes, size_t size) {
  (void)context;
  memcpy(bytes, bytes_at(address, size), size);
  return true;
}

/* A torn write has done some of its bytes, and some bits of a few more. */
static bool write_flash(void *context, uint32_t address, const void *bytes, size_t size) {
  const uint8_t *wanted = bytes;
  uint8_t *cells = bytes_at(address, size);
  (void)context;
  rig_flash.writes++;
  if (address / rig_flash.sector_size == rig_flash.worn_sector) return true;
  bool is_torn = is_cut();
  size_t whole = is_torn ? rig_random() % (size + 1) : size;
  for (size_t i = 0; i < size && i < whole + 8; i++) {
    CHECK(cells[i] == 0xff); /* nothing is written twice */
    cells[i] = i < whole ? wanted[i] : (uint8_t)(wanted[i] | rig_random());
  }
  if (is_torn) lose_power();
  return true;
}

/* A torn erase has set some bits of one byte in 1, 32 or 1,024. */
static bool erase_flash(void *context, uint32_t sector) {
  uint8_t *cells = bytes_at(sector * rig_flash.sector_size, rig_flash.sector_size);
  (void)context;
  rig_flash.erases++;
  rig_flash.erases_of[sector]++;
  if (!is_cut()) return memset(cells, 0xff, rig_flash.sector_size);
  uint32_t one_in = 1u << 5 * (rig_random() % 3);
  for (size_t i = 0; i < rig_flash.sector_size; i++)
    if (rig_random() % one_in == 0) cells[i] |= (uint8_t)rig_random();
  lose_power();
}

void rig_erase_flash(uint32_t sector_size, uint32_t sector_count) {
  memset(&rig_flash, 0, offsetof(rig_flash_state, bytes));
  memset(rig_flash.bytes, 0xff, sector_size * sector_count);
  rig_flash.sector_size = sector_size;
  rig_flash.sector_count = sector_count;
  rig_flash.steps_left = -1;
  rig_flash.worn_sector = UINT32_MAX;
}

void rig_add_flash_log(void) {
  static ts_flash_log log;
  ts_flash flash = {NULL,       rig_flash.sector_size, rig_flash.sector_count,
                    read_flash, write_flash,           erase_flash};
  ts_add_flash_log(&rig.device, &log, &flash);
}
