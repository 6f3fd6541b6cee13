/* What the library's files share. docs/protocol.md defines every frame and message named here. */
#ifndef TWINSEAL_INTERNAL_H
#define TWINSEAL_INTERNAL_H

#include "twinseal.h"

#include <string.h>

#define TS_COUNTER_LIMIT 0xffffff00u
#define TS_LISTEN_MS 3000 /* on a fast link */
#define TS_DATA_HEADER_SIZE 12
#define TS_MAX_ITEMS 64

enum { TS_HELLO = 0x11, TS_WELCOME, TS_CONFIRM, TS_HINT, TS_DATA, TS_GROUP };
enum { TS_UP, TS_DOWN, TS_ACROSS };

typedef enum {
  TS_READING,
  TS_STATUS,
  TS_DECLARATION,
  TS_REPLY,
  TS_DESIRED_RESULT,
  TS_ROTATION_ANSWER,
  TS_GROUPS_RESULT,
  TS_PROFILE
} ts_uplink;

typedef enum { TS_STEP_HELLO, TS_STEP_CONFIRM, TS_STEP_DONE } ts_handshake_step;

static inline uint32_t ts_since(const ts_device *device, uint32_t moment) {
  return (uint32_t)device->state.now - moment;
}

static inline bool ts_fits(const ts_writer *writer) {
  return writer->size <= writer->capacity;
}

/* bytes.c */
uint64_t ts_load(const uint8_t *bytes, size_t size);
void ts_put_u8(ts_writer *writer, unsigned value);
void ts_put_u32(ts_writer *writer, uint32_t value);
uint32_t ts_crc32(uint32_t crc, const void *bytes, size_t size);

/* cbor_read.c: a view of `bytes` if they are exactly one well-formed item, else a missing value. */
ts_value ts_parse(const uint8_t *bytes, size_t size);

/* frame.c */
typedef struct {
  const uint8_t *key;
  const uint8_t *owner; /* the handle, or the group's id */
  uint32_t counter;
  uint8_t suite, direction;
  uint8_t header_size;
} ts_sealing;

/* derive(label, key ‖ context), for a context of at most 108 bytes. */
void ts_derive(uint8_t result[TS_KEY_SIZE], const char *label, const uint8_t key[TS_KEY_SIZE],
               const uint8_t *context, size_t size);
bool ts_has_suite(const ts_port *port, unsigned suite);
/* A writer on the port's frame buffer, with the type written and room kept for the tag. */
ts_writer ts_start_frame(const ts_device *device, unsigned type);
bool ts_seal_and_publish(const ts_device *device, const ts_sealing *sealing, const ts_writer *frame);
/* Opens in place. `size` covers at least the header and the tag. */
bool ts_open(const ts_device *device, const ts_sealing *sealing, uint8_t *frame, size_t size);

/* patience.c */
void ts_observe_round_trip(ts_device *device, uint32_t round_trip);
/* How long an answer may take, which is also the `listen` that the device states. */
uint32_t ts_patience(const ts_device *device);
uint32_t ts_share_of_patience(const ts_device *device, uint32_t parts, uint32_t at_least_ms);

/* handshake.c */
const ts_key *ts_key_of_version(const ts_device *device, uint32_t version);
void ts_start_handshake(ts_device *device, uint32_t delay_ms);
void ts_stop_handshake(ts_device *device);
void ts_poll_handshake(ts_device *device);
bool ts_on_welcome(ts_device *device, const uint8_t *frame, size_t size);
bool ts_on_hint(ts_device *device, uint8_t *frame, size_t size);

/* session.c */
void ts_end_session(ts_device *device);
ts_writer ts_start_session_frame(const ts_device *device, unsigned type);
/* Writes the start of a message, up to `now`. `items` more must follow. */
void ts_put_message(ts_writer *frame, const ts_device *device, unsigned type, unsigned items);
ts_writer ts_start_message(const ts_device *device, unsigned type, unsigned items);
bool ts_send(ts_device *device, const ts_writer *frame);
bool ts_on_data(ts_device *device, uint8_t *frame, size_t size, bool is_in_callback);
/* Tells one session from another. A callback that polls the link may return into a new one. */
uint64_t ts_session_id(const ts_device *device);

/* queue.c */
typedef enum { TS_ORIGINAL, TS_ORIGINAL_IN_LOG, TS_COPY } ts_role; /* see flash_log/keep.c */

typedef struct {
  uint64_t taken;
  uint8_t *patch;
  size_t size;
  ts_role role;
} ts_reading;

/* Appends a reading of `size` bytes for the caller to fill in. NULL if it could never fit or be sent. */
uint8_t *ts_queue_append(ts_device *device, size_t size);
ts_reading ts_queue_at(const ts_device *device, uint32_t sequence);
ts_reading ts_queue_after(ts_reading reading);
void ts_queue_set_role(ts_reading reading, ts_role role);
/* For a reading that was never sent. Those after it move down by one sequence. */
void ts_queue_remove(ts_device *device, ts_reading reading);
void ts_queue_drop_below(ts_device *device, uint32_t sequence);

/* report.c */
void ts_put_fields(ts_writer *writer, const ts_field *fields, size_t count);

/* The ts_on_ functions below take a message's items after its type, and return false for malformed ones. */

/* delivery.c */
bool ts_send_reading(ts_device *device, uint32_t sequence, uint32_t listen);
void ts_poll_delivery(ts_device *device);
bool ts_on_ack(ts_device *device, ts_value items);

/* declarations.c */
size_t ts_item_count(const ts_device *device);
ts_status ts_digest_items(ts_device *device);
void ts_poll_declarations(ts_device *device);

/* commands.c, desired.c */
bool ts_on_command(ts_device *device, ts_value items);
bool ts_on_desired(ts_device *device, ts_value items);

/* rotation.c */
bool ts_can_rotate(const ts_port *port);
bool ts_on_rotation_offer(ts_device *device, ts_value items);
bool ts_on_rotation_commit(ts_device *device, ts_value items);
void ts_retire_older_key(ts_device *device);

/* extensions.c */
/* Call it after ts_init and before the device connects. */
void ts_add_extension(ts_device *device, ts_extension *extension);
/* Whether the device is online, with a server whose acks announce the bit `ability`. */
bool ts_server_has(const ts_device *device, unsigned ability);
unsigned ts_extension_abilities(const ts_device *device);
bool ts_are_keys_held(const ts_device *device);
bool ts_is_an_extension_busy(ts_device *device);
void ts_poll_extensions(ts_device *device);
bool ts_on_extension_message(ts_device *device, uint32_t type, ts_value items);

/* groups.c */
void ts_set_group_clock(ts_device *device, uint64_t time);
void ts_correct_group_clock(ts_device *device, uint64_t server_time, uint32_t round_trip);
bool ts_are_seeds_in_doubt(const ts_device *device);
void ts_subscribe_groups(const ts_device *device);
bool ts_on_groups(ts_device *device, ts_value items);
bool ts_on_group_frame(ts_device *device, const uint8_t *id, uint8_t *frame, size_t size);

#endif
