/* A device's stored settings, and the serial protocol that writes them (docs/provisioning.md). */
#ifndef TWINSEAL_PROVISION_H
#define TWINSEAL_PROVISION_H

#include "../twinseal.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TS_NETWORK_RECORD_SIZE 4000
#define TS_MAX_LINE_SIZE 192
#define TS_MAX_ANSWER_SIZE 95
#define TS_PACKED_IDENTITY_SIZE 29 /* handle(8) ‖ suite(1) ‖ keyVersion(4) ‖ key(16) */

typedef struct {
  void *context;
  /* The record's size, or 0 if it is missing or does not fit. */
  size_t (*read)(void *context, const char *name, uint8_t *bytes, size_t capacity);
  /* True once durable. A power cut must leave the old record or the new one. */
  bool (*write)(void *context, const char *name, const uint8_t *bytes, size_t size);
} ts_storage;

/* `url` and `prefix` are always there; the other texts may be NULL. */
typedef struct {
  ts_identity identity;
  uint8_t bundle_id[TS_KEY_SIZE];
  const char *ssid, *passphrase, *url, *prefix, *username, *password, *ca, *release_key;
  const char *code; /* of the board's label */
} ts_settings;

/* Names the bundle that an identity came from, so that loading it again does not undo a rotation. */
void ts_bundle_id(uint8_t id[TS_KEY_SIZE], const ts_identity *from_bundle);
/* False if the device is not provisioned. The texts point into `record`. */
bool ts_load_settings(ts_settings *settings, uint8_t record[TS_NETWORK_RECORD_SIZE],
                      const ts_storage *storage);
bool ts_save_identity(const ts_storage *storage, const ts_identity *identity, const uint8_t *bundle_id);

typedef struct {
  bool is_drawn;
  uint8_t secret[TS_X25519_SIZE], public_key[TS_X25519_SIZE];
} ts_key_pair;

typedef struct {
  /* Set by the port, with the rest zeroed. */
  const ts_storage *storage;
  const ts_port *port; /* optional: its `random` and `x25519` let the device make its own key */
  uint8_t *record;     /* TS_NETWORK_RECORD_SIZE bytes, apart from those of ts_load_settings */
  void (*print)(void *context, const char *line);
  void *context;
  const char *state; /* the answer to `status` */

  ts_writer staged;
  size_t last_name, line_size;
  uint32_t crc;
  ts_key_pair pair;
  uint8_t identity[TS_PACKED_IDENTITY_SIZE];
  char line[TS_MAX_LINE_SIZE + 1];
} ts_console;

/* Takes a byte from the serial line. True when new settings are stored, and the device should restart. */
bool ts_console_feed(ts_console *console, uint8_t byte);
/* The `status` word for a link whose broker is connected. */
const char *ts_link_word(ts_link link);

#ifdef __cplusplus
}
#endif
#endif
