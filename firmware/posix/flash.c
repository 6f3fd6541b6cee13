/* The file holds every bit inverted, so that a part that was never written reads as erased. */
#include "flash.h"
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define SECTOR_SIZE 4096
#define SECTOR_COUNT 223 /* as in partitions-4mb.csv */

static char file_path[PATH_MAX];
static int file = -1;
static bool is_unusable;

/* Two processes that run one bundle must not write into one log. */
static bool open_file(int creation) {
  if (file >= 0 || is_unusable) return file >= 0;
  file = open(file_path, O_RDWR | O_CLOEXEC | creation, 0600);
  if (file < 0 && errno == ENOENT && creation == 0) return false;
  if (file >= 0 && flock(file, LOCK_EX | LOCK_NB) == 0) return true;
  say("Cannot use %s, so readings wait in memory only: %s.", file_path,
      errno == EWOULDBLOCK ? "another device has it" : strerror(errno));
  if (file >= 0) close(file);
  file = -1;
  is_unusable = true;
  return false;
}

static void invert(uint8_t *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) bytes[i] ^= 0xff;
}

static bool read_flash(void *context, uint32_t address, void *bytes, size_t size) {
  (void)context;
  memset(bytes, 0, size);
  bool is_read = file < 0 || pread(file, bytes, size, address) >= 0;
  invert(bytes, size);
  return is_read;
}

static bool store(const uint8_t *inverted, size_t size, uint32_t address) {
  return open_file(O_CREAT) && pwrite(file, inverted, size, address) == (ssize_t)size && fsync(file) == 0;
}

static bool write_flash(void *context, uint32_t address, const void *bytes, size_t size) {
  uint8_t inverted[SECTOR_SIZE];
  (void)context;
  invert(memcpy(inverted, bytes, size), size);
  return store(inverted, size, address);
}

static bool erase_flash(void *context, uint32_t sector) {
  static const uint8_t ERASED[SECTOR_SIZE];
  (void)context;
  return store(ERASED, SECTOR_SIZE, sector * SECTOR_SIZE);
}

const ts_flash *flash_in_file(const char *path) {
  static const ts_flash FLASH = {NULL, SECTOR_SIZE, SECTOR_COUNT, read_flash, write_flash, erase_flash};
  snprintf(file_path, sizeof file_path, "%s", path);
  open_file(0);
  return &FLASH;
}
