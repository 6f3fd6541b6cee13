/* What the files of this folder share. docs/protocol.md defines the messages. */
#ifndef TWINSEAL_UPDATE_PARTS_H
#define TWINSEAL_UPDATE_PARTS_H

#include "../settings.h"
#include "twinseal/update.h"

enum { TS_FIRMWARE_REPORT = 8, TS_PULL };
enum { TS_OFFER = 7, TS_CHUNK, TS_REPORT_REQUEST };

static inline const uint8_t *ts_release_key_id(const uint8_t key[TS_RELEASE_KEY_SIZE]) {
  return key + 1;
}

/* Doubles a wait for an answer, up to a minute. */
static inline uint32_t ts_longer_wait(uint32_t wait_ms) {
  return wait_ms < 30000 ? 2 * wait_ms : 60000;
}

static inline uint32_t ts_shortest_wait(const ts_device *device) {
  return ts_share_of_patience(device, 3, 1000);
}

/* record.c */
/* A missing or damaged record gives an empty one. */
void ts_load_update_record(ts_update_record *record, const ts_storage *storage);
bool ts_save_update_record(const ts_update_record *record, const ts_storage *storage);

/* statement.c */
typedef struct {
  const uint8_t *next_key; /* NULL for a manifest */
  ts_manifest manifest;
} ts_statement;

/* Reads a signed manifest or key step. TS_UPDATE_LOADING if the device may act on it, else why not. */
ts_update_state ts_check_statement(ts_statement *statement, const ts_updater *updater, const uint8_t *bytes,
                                   size_t size);

/* download.c */
/* Goes on from what the spare slot holds. */
void ts_start_download(ts_updater *updater, const ts_device *device);
void ts_poll_download(ts_updater *updater, ts_device *device);
bool ts_on_chunk(ts_updater *updater, ts_device *device, ts_value items);

/* updater.c */
/* Stores the state, and has it reported. False if it could not be stored. */
bool ts_set_update_state(ts_updater *updater, ts_update_state state);

#endif
