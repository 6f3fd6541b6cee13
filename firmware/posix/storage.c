#include "storage.h"
#include "system.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const char *path_of(const char *folder, const char *name) {
  static char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return path;
}

static size_t read_record(void *folder, const char *name, uint8_t *bytes, size_t capacity) {
  long size = system_read_file(path_of(folder, name), bytes, capacity);
  return size < 0 ? 0 : (size_t)size;
}

static bool write_record(void *folder, const char *name, const uint8_t *bytes, size_t size) {
  return system_replace_file(path_of(folder, name), bytes, size);
}

ts_storage storage_in(char *folder) {
  if (mkdir(folder, 0700) != 0 && errno != EEXIST) fail("Cannot create %s: %s.", folder, strerror(errno));
  return (ts_storage){folder, read_record, write_record};
}
