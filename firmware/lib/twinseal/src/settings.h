/* What settings.c offers to the rest of the library. */
#ifndef TWINSEAL_SETTINGS_H
#define TWINSEAL_SETTINGS_H

#include "internal.h"
#include "twinseal/provision.h"

#define TS_NETWORK_HEADER_SIZE (1 + TS_HANDLE_SIZE)
#define TS_CRC_SIZE 4

/* `record` has its body from byte 1, and room for the checksum. */
bool ts_write_record(const ts_storage *storage, const char *name, ts_writer *record);
/* The size without the checksum, or 0. The body starts at byte 1. */
size_t ts_read_record(const ts_storage *storage, const char *name, uint8_t *bytes, size_t capacity);

/* Takes a network record with its pairs written and its header still blank. Returns NULL or an error word. */
const char *ts_install_settings(const ts_storage *storage, const uint8_t *packed_identity,
                                ts_writer *network);
/* Replaces the Wi-Fi settings in the stored network record. `passphrase` may be NULL. */
bool ts_store_wifi(const ts_storage *storage, uint8_t scratch[TS_NETWORK_RECORD_SIZE], const char *ssid,
                   const char *passphrase);

/* own_key.c. Both return NULL or an error word. */

#define TS_ENROLMENT_SIZE (TS_HANDLE_SIZE + 1 + TS_X25519_SIZE) /* handle ‖ suite ‖ serverPublic */

/* Keeps a pair that is drawn already, so that a repeated request gets the same answer. */
const char *ts_draw_key_pair(ts_key_pair *pair, const ts_port *port);
const char *ts_agree_identity(uint8_t packed_identity[TS_PACKED_IDENTITY_SIZE], const ts_key_pair *pair,
                              const ts_port *port, const uint8_t offer[TS_ENROLMENT_SIZE]);

#endif
