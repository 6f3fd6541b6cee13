/* A sketch on a computer: from a key bundle, or as a blank board to provision over serial. This file gives
 * it the functions of twinseal_esp32.h, so that one source serves both. */
#include "bundle.h"
#include "flash.h"
#include "phone.h"
#include "port.h"
#include "restart.h"
#include "serial.h"
#include "sketch.h"
#include "storage.h"
#include "system.h"
#include "updates.h"

#include <limits.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>
#include <twinseal_esp32.h>

static const char *bundle_path; /* NULL on a blank board, which has storage and a terminal instead */
static const ts_storage *storage;
static int terminal = -1;

static jmp_buf reset;
static ts_device *device;
static ts_snapshot snapshot;
static uint32_t fell_asleep_at;
static const ts_flash *flash;
static ts_restart *restart;

static bool save_identity(const ts_identity *identity, const uint8_t *bundle_id) {
  return bundle_path ? bundle_save_identity(bundle_path, identity, bundle_id)
                     : ts_save_identity(storage, identity, bundle_id);
}

static void prepare_reset(void) {
  if (device) ts_keep_readings(device);
  port_stop();
}

static void restart_with_new_settings(void) {
  prepare_reset();
  say("Provisioned.");
  *restart = (ts_restart){"software", restart->version, restart->build, NULL, NULL};
  fell_asleep_at = 0;
  longjmp(reset, 1);
}

static void serve_console(const char *state) {
  if (!bundle_path && serial_poll(state)) restart_with_new_settings();
}

static void __attribute__((noreturn)) await_provisioning(const char *state, const char *reason) {
  if (bundle_path) fail("%s", reason);
  say("%s", reason);
  for (;;) {
    serve_console(state);
    port_wait(terminal);
  }
}

static void log_line(const char *line) {
  ts_log(device, line);
}

/* Beside the bundle, or in a blank board's folder. */
static void open_files(const char *base, char separator) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s%cflash", base, separator);
  flash = flash_in_file(path);
  snprintf(path, sizeof path, "%s%ccrash", base, separator);
  restart = restart_watch(path);
}

ts_device *ts_esp32_begin(const ts_application *application) {
  static ts_settings settings;
  static ts_flash_log flash_log;
  static ts_diagnostics diagnostics;
  static uint8_t record[TS_NETWORK_RECORD_SIZE];
  if (bundle_path) bundle_load(&settings, bundle_path);
  else if (!ts_load_settings(&settings, record, storage))
    await_provisioning("unprovisioned", "Not provisioned yet.");
  const char *fault = port_start(&settings, application, save_identity);
  if (fault) await_provisioning("failed", fault);
  device = port_device();
  phone_start(&settings, storage);
  bool has_resumed = ts_resume(device, &snapshot, system_clock(NULL) - fell_asleep_at);
  updates_start(device, settings.release_key, prepare_reset);
  updates_name_image(restart);
  ts_add_flash_log(device, &flash_log, flash);
  /* An application that forgets everything in sleep starts cold each time, which is no news. */
  ts_add_diagnostics(device, &diagnostics, has_resumed || fell_asleep_at == 0 ? restart : NULL);
  system_on_say = log_line;
  return device;
}

void ts_esp32_poll(void) {
  if (device == NULL) fail("The application must call ts_esp32_begin first.");
  ts_poll(device); /* what was just reported leaves before the wait */
  port_wait(terminal);
  if (phone_poll()) restart_with_new_settings();
  if (!phone_is_hosting()) port_poll();
  updates_narrate();
  serve_console(phone_is_hosting() ? "setup" : port_state());
}

void ts_esp32_flush(uint32_t limit_ms) {
  uint32_t started = system_clock(NULL);
  do ts_esp32_poll();
  while (updates_are_on_trial() || phone_is_busy() ||
         (!ts_may_sleep(device) && system_clock(NULL) - started < limit_ms));
}

void ts_esp32_sleep(uint32_t duration_ms) {
  port_stop();
  fell_asleep_at = system_clock(NULL);
  system_on_say = NULL;
  if (device) ts_keep_readings(device);
  if (device && device->application->sleeps) ts_suspend(device, &snapshot);
  say("Asleep for %.1f s.", duration_ms / 1000.0);
  while (system_clock(NULL) - fell_asleep_at < duration_ms) port_wait(-1);
  longjmp(reset, 1);
}

int main(int count, char **arguments) {
  system_handle_signals();
  count = updates_boot(count, arguments);
  if (count == 2 && arguments[1][0] != '-') {
    bundle_path = arguments[1];
    open_files(bundle_path, '.');
  } else if (count == 3 && strcmp(arguments[1], "--serial") == 0) {
    static ts_storage records;
    records = storage_in(arguments[2]);
    storage = &records;
    open_files(arguments[2], '/');
    terminal = serial_open(storage);
  } else {
    fail("Usage: pnpm firmware:host BUNDLE\n"
         "       pnpm firmware:host --serial FOLDER   (a blank board, for `twinseal flash --no-upload`)\n"
         "Add --app SOURCE, a file or a folder, to run an application of your own.\n"
         "Add --release-key FILE.pub to take updates, and --trial-seconds N to change their 300 s trial.");
  }
  setjmp(reset);
  setup();
  for (;;) {
    loop();
    system_follow_parent();
  }
}
