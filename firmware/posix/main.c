/* The application on a computer: from a key bundle, or as a blank board to provision over serial. */
#include "../app/app.h"
#include "bundle.h"
#include "port.h"
#include "serial.h"
#include "system.h"

#include <string.h>

static ts_settings settings;
static const char *bundle_path;
static const ts_storage *storage;

static bool save_beside_bundle(const ts_identity *identity, const uint8_t *bundle_id) {
  return bundle_save_identity(bundle_path, identity, bundle_id);
}

static bool save_in_storage(const ts_identity *identity, const uint8_t *bundle_id) {
  return ts_save_identity(storage, identity, bundle_id);
}

static void run_from_bundle(const char *path) {
  bundle_path = path;
  bundle_load(&settings, path);
  const char *fault = port_start(&settings, &APP, save_beside_bundle);
  if (fault) fail("%s", fault);
  for (;;) {
    app_step(port_poll());
    port_wait(-1);
  }
}

/* One life of the board, from a restart until it is provisioned again. */
static void run_until_provisioned(int terminal) {
  static uint8_t record[TS_NETWORK_RECORD_SIZE];
  bool is_provisioned = ts_load_settings(&settings, record, storage);
  const char *fault = is_provisioned ? port_start(&settings, &APP, save_in_storage) : "Not provisioned yet.";
  if (fault) say("%s", fault);
  while (!serial_poll(!is_provisioned ? "unprovisioned" : fault ? "failed" : port_state())) {
    if (!fault) app_step(port_poll());
    port_wait(terminal);
  }
  port_stop();
  say("Provisioned.");
}

int main(int count, char **arguments) {
  system_handle_signals();
  if (count == 2 && arguments[1][0] != '-') run_from_bundle(arguments[1]);
  if (count != 3 || strcmp(arguments[1], "--serial") != 0)
    fail("Usage: pnpm firmware:host BUNDLE\n"
         "       pnpm firmware:host --serial FOLDER   (a blank board, for `twinseal flash --no-upload`)");
  storage = storage_open(arguments[2]);
  for (int terminal = serial_open(storage);;) run_until_provisioned(terminal);
}
