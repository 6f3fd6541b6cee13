#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* The clock must count through a suspend. On macOS the monotonic one does. */
#ifndef CLOCK_BOOTTIME
#define CLOCK_BOOTTIME CLOCK_MONOTONIC
#endif

void (*system_on_say)(const char *line);

void say(const char *format, ...) {
  char line[2 * PATH_MAX];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  puts(line);
  fflush(stdout);
  if (system_on_say) system_on_say(line);
}

void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  exit(1);
}

static void stop(int number) {
  (void)number;
  _exit(0);
}

void system_handle_signals(void) {
  signal(SIGTERM, stop);
  signal(SIGINT, stop);
  signal(SIGPIPE, SIG_IGN);
}

void system_follow_parent(void) {
  const char *parent = getenv("TWINSEAL_PARENT_PID");
  if (parent && atol(parent) != getppid()) exit(0);
}

uint32_t system_clock(void *context) {
  struct timespec now;
  (void)context;
  clock_gettime(CLOCK_BOOTTIME, &now);
  return (uint32_t)now.tv_sec * 1000 + (uint32_t)(now.tv_nsec / 1000000);
}

bool system_random(void *context, uint8_t *bytes, size_t size) {
  int source = open("/dev/urandom", O_RDONLY);
  (void)context;
  if (source < 0) return false;
  bool is_filled = read(source, bytes, size) == (ssize_t)size;
  close(source);
  return is_filled;
}

long system_read_file(const char *path, void *bytes, size_t capacity) {
  FILE *file = fopen(path, "rb");
  if (file == NULL) return -1;
  size_t size = fread(bytes, 1, capacity, file);
  int error = ferror(file) ? errno : fgetc(file) != EOF ? EFBIG : 0;
  fclose(file);
  errno = error;
  return error ? -1 : (long)size;
}

static bool sync_and_close(int file) {
  bool is_synced = fsync(file) == 0;
  return close(file) == 0 && is_synced;
}

bool system_replace_file(const char *path, const void *bytes, size_t size) {
  char draft[PATH_MAX];
  if (snprintf(draft, sizeof draft, "%s.XXXXXX", path) >= (int)sizeof draft) return false;
  int file = mkstemp(draft);
  if (file < 0) return false;
  bool is_written = write(file, bytes, size) == (ssize_t)size;
  if (!sync_and_close(file) || !is_written || rename(draft, path) != 0) {
    unlink(draft);
    return false;
  }
  int folder = open(dirname(draft), O_RDONLY);
  return folder >= 0 && sync_and_close(folder);
}
