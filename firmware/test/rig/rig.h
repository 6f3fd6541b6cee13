/* A board in memory, and just enough of a server to talk to it. */
#ifndef RIG_H
#define RIG_H

#include "../../lib/twinseal/src/internal.h"
#include "twinseal/diagnostics.h"
#include "twinseal/flash_log.h"
#include "twinseal/provision.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
#define RIG_OUTBOX 160

void check_failed(const char *file, int line, const char *condition) __attribute__((noreturn));

typedef struct {
  uint8_t bytes[TS_MAX_FRAME_SIZE + 1];
  size_t size;
} blob;

/* Hex digits and spaces; 'text' in single quotes stands for its CBOR encoding. */
blob from_hex(const char *hex);
bool is_hex(const uint8_t *bytes, size_t size, const char *hex);

typedef struct {
  ts_device device;
  ts_port port;
  ts_application application;
  ts_storage storage;
  ts_settings settings;

  uint32_t clock;
  uint64_t seed;
  blob scripted_random; /* used up before the generator is */
  bool has_no_entropy;
  /* Writes that still succeed; negative for all. The next fails, after landing if `cut_lands`. */
  int writes_left;
  bool cut_lands, was_cut;
  blob identity_record, network_record;

  uint8_t *being_delivered; /* for a power cut to free */
  size_t sent;              /* frames published so far, of which the outbox holds the latest */
  uint8_t last_group[TS_GROUP_ID_SIZE];
  int subscribes, unsubscribes;

  void (*in_callback)(void); /* if set, the command's handler and the setting's call it */

  /* What the application was told. */
  int runs, settings_applied, group_states;
  double command_id, interval; /* the first from the last command's payload */
  char console_line[80];

  blob outbox[RIG_OUTBOX]; /* last, since it is too large to clear for every fuzzed input */
} rig_state;

extern rig_state rig;
extern const ts_identity RIG_IDENTITY;

/* Erases everything, and starts a device with RIG_IDENTITY that is not yet connected. */
void rig_reset(void);
/* A cold start from what storage holds. False if that is no provisioned device. */
bool rig_boot(void);
uint32_t rig_random(void);
void rig_advance(uint32_t milliseconds);
const blob *rig_last_frame(void);
/* Delivers a copy, in a heap block of the exact size so that the sanitizer sees any overrun. */
void rig_deliver(const blob *frame, const uint8_t *group);
ts_status rig_report(float temperature);
/* Feeds a line to the console and returns the answer without its prefix, or "" for none. */
const char *rig_console(const char *line);
/* Sends a whole set of settings, and returns the answer to the commit. */
const char *rig_provision(const ts_identity *identity, const char *url);

/* flash.c: NOR flash whose power can be cut in the middle of a write or an erase. */
#define RIG_FLASH_SIZE (223 * 4096)

typedef struct {
  uint32_t sector_size, sector_count;
  unsigned writes, erases, erases_of[223];
  int steps_left;       /* writes and erases until the cut; negative for none */
  uint32_t worn_sector; /* its writes report success and change nothing */
  jmp_buf on_cut;
  uint8_t bytes[RIG_FLASH_SIZE];
} rig_flash_state;

extern rig_flash_state rig_flash;

void rig_erase_flash(uint32_t sector_size, uint32_t sector_count);
/* Adds the flash log to a device that has just started. */
void rig_add_flash_log(void);

/* server.c */
#define RIG_UNIX_TIME 1700000000000

blob server_welcome(const blob *hello, const uint8_t *device_key);
blob server_hint(const blob *refused);
blob server_seal(const blob *message);
void server_say(const char *message_hex);
/* The last frame must be a data frame with a well-formed message. */
ts_value server_last_message(void);
/* The same for an earlier frame of the session. It lasts until the next call. */
ts_value server_message_of(const blob *frame);
/* The items after `now` in the last frame, which must be a data frame with a message of this type. */
blob server_hear(ts_uplink type);
bool server_heard(ts_uplink type, const char *items_hex);
/* Acknowledges the last frame. */
void server_ack(uint32_t next);
/* Connects if need be, and answers the hello and the confirm. */
void server_open_session(const uint8_t *device_key);
/* A frame from another member of the group 0101…01 with seed 0202…02, epoch 1. */
blob member_frame(uint8_t salt, uint32_t counter, const blob *message);

#endif
