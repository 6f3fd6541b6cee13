#include "updates.h"
#include "bootloader.h"
#include "storage.h"
#include "system.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef POSIX_UPDATE_WINDOW /* a benchmark sets a board's */
#define POSIX_UPDATE_WINDOW 8
#endif
#define MAX_ARGUMENTS 16

static char folder[PATH_MAX], given_key[2 * TS_RELEASE_KEY_SIZE + 1];
static char *all_arguments[MAX_ARGUMENTS + 1];
static ts_update_port port = {.board = "posix", .window = POSIX_UPDATE_WINDOW, .trial_ms = TS_TRIAL_MS};
static ts_updater updater;
static bool is_started, has_booted_on_trial;
static ts_update_state told_state;
static void (*prepare_reset)(void);

#ifdef TS_WITH_MBEDTLS

#include <mbedtls/md.h>
#include <mbedtls/pk.h>

#define P256_DER_SIZE 91 /* of a SubjectPublicKeyInfo, which ends with the point */

static void read_release_key(const char *path) {
  uint8_t der[P256_DER_SIZE];
  mbedtls_pk_context key;
  mbedtls_pk_init(&key);
  if (mbedtls_pk_parse_public_keyfile(&key, path) != 0 ||
      mbedtls_pk_write_pubkey_der(&key, der, sizeof der) != P256_DER_SIZE)
    fail("Cannot read a release key from %s. Give the .pub file of `twinseal firmware keygen`.", path);
  mbedtls_pk_free(&key);
  ts_to_hex(given_key, der + sizeof der - TS_RELEASE_KEY_SIZE, TS_RELEASE_KEY_SIZE);
}

/* The build is the start of the program's hash, by which the server knows a published image. */
static void prepare_port(const char *program) {
  uint8_t hash[TS_SHA256_SIZE];
  if (mbedtls_md_file(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), program, hash) != 0)
    fail("Cannot read %s. For updates, start the program by its path.", program);
  memcpy(port.build, hash, TS_BUILD_SIZE);
  ts_update_use_mbedtls(&port);
}

#else

static void prepare_port(const char *program) {
  (void)program;
  fail("Updates need mbedTLS. Install it (apt install libmbedtls-dev, or brew install mbedtls@3).");
}

static void read_release_key(const char *path) {
  prepare_port(path);
}

#endif

static void reset(void *context) {
  (void)context;
  say(has_booted_on_trial ? "The server did not answer the new image." : "Restarting for the update.");
  prepare_reset();
  bootloader_reset();
}

static void open_slots(void) {
  static ts_storage storage;
  if (port.storage) return;
  prepare_port(all_arguments[0]);
  storage = storage_in(folder);
  bootloader_start(folder, all_arguments, port.build, port.trial_ms);
  bootloader_use_slots(&port);
  port.storage = &storage;
  port.restart = reset;
}

static uint32_t read_trial_ms(const char *seconds) {
  char *end;
  long value = strtol(seconds, &end, 10);
  if (*end != '\0' || value < 1 || value > 86400) fail("--trial-seconds must be from 1 to 86400.");
  return (uint32_t)value * 1000;
}

int updates_boot(int count, char **arguments) {
  int left = 1;
  if (count > MAX_ARGUMENTS) return count;
  memcpy(all_arguments, arguments, (size_t)count * sizeof *arguments);
  for (int i = 1; i < count; i++) {
    bool has_value = i + 1 < count;
    if (has_value && strcmp(arguments[i], "--release-key") == 0) read_release_key(arguments[++i]);
    else if (has_value && strcmp(arguments[i], "--trial-seconds") == 0)
      port.trial_ms = read_trial_ms(arguments[++i]);
    else arguments[left++] = arguments[i];
  }
  /* Beside the bundle, or in a blank board's folder. */
  snprintf(folder, sizeof folder, "%s%cslots", arguments[left - 1], left == 2 ? '.' : '/');
  if (access(folder, F_OK) == 0) open_slots();
  return left;
}

void updates_start(ts_device *device, const char *release_key, void (*before_reset)(void)) {
  if (given_key[0] != '\0') release_key = given_key;
  if (release_key == NULL && port.storage == NULL) return;
  open_slots();
  prepare_reset = before_reset;
  ts_use_updates(device, &updater, &port, release_key);
  is_started = true;
  has_booted_on_trial = ts_update_is_on_trial(&updater);
  updates_narrate();
}

void updates_narrate(void) {
  if (!is_started || ts_update_state_of(&updater) == told_state) return;
  told_state = ts_update_state_of(&updater);
  has_booted_on_trial &= told_state == TS_UPDATE_ON_TRIAL;
  say("Update: %s.", ts_update_state_text(told_state));
}

bool updates_are_on_trial(void) {
  return is_started && ts_update_is_on_trial(&updater);
}

void updates_name_image(ts_restart *restart) {
  static char build[2 * TS_BUILD_SIZE + 1];
  if (!is_started) return;
  ts_to_hex(build, port.build, TS_BUILD_SIZE);
  restart->build = build;
  if (*ts_update_version(&updater) != '\0') restart->version = ts_update_version(&updater);
}
