/* The device end of Twinseal's sealed link. C99, no heap, no globals. Call it from one task only. */
#ifndef TWINSEAL_H
#define TWINSEAL_H

#include "twinseal/cbor.h"
#include "twinseal/extension.h"
#include "twinseal/field.h"
#include "twinseal/port.h"
#include "twinseal/state.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TS_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define TS_MAX_PARAMETERS 4

typedef enum {
  TS_OK,
  TS_TOO_LARGE,
  TS_BAD_ARGUMENT,
  TS_NO_SUITE,
  TS_SELF_TEST_FAILED,
  TS_NOT_A_MEMBER,
  TS_NOT_NOW
} ts_status;

const char *ts_status_text(ts_status status);

typedef struct ts_device ts_device;

/* Declaring what the device has. Text is UTF-8; labels, units and `shows` may be NULL. */

typedef enum { TS_NUMBER, TS_BOOLEAN, TS_STRING } ts_type;

typedef struct {
  const char *feature, *name, *label, *unit;
  ts_type type;
  float min, max; /* equal when there is no range */
  /* Makes the property writable. Gets desired values of the right type and range, at each session start
   * and on each change. Returns NULL, or the reason for refusing, which is read after every property
   * has been applied. */
  const char *(*apply)(ts_device *device, ts_value desired);
} ts_property;

typedef struct {
  const char *name;
  ts_type type;
} ts_parameter;

typedef struct {
  ts_value feature; /* text, or null for a command to the whole thing */
  ts_value payload;
  ts_writer reply; /* takes at most one value, of TS_MAX_REPLY_SIZE bytes */
} ts_request;

typedef struct {
  const char *subject, *label, *shows;
  ts_parameter parameters[TS_MAX_PARAMETERS];
  /* Runs at most once per command. Returns an HTTP status: 200 done, 400 bad payload, 500 failed. */
  int (*run)(ts_device *device, ts_request *request);
} ts_command;

typedef struct {
  const ts_property *properties;
  size_t property_count;
  const ts_command *commands;
  size_t command_count;
  uint32_t heartbeat_ms; /* the longest silence; a minute if 0 */
  bool sleeps;
  /* Optional. Gets the state that another member of `group` published; `sender` is its handle. */
  void (*on_group_state)(ts_device *device, const char *group, const uint8_t *sender, ts_value state);
} ts_application;

/* Reporting. */

/* Queues one reading until the server has it on disk. Without a flash log, a full queue drops its oldest
 * readings, which the server counts as lost. Name each property once. Callbacks may call it. */
ts_status ts_report(ts_device *device, const ts_field *fields, size_t count);
/* The same for a merge patch that is already CBOR, for nested values. */
ts_status ts_report_patch(ts_device *device, const uint8_t *patch, size_t size);
/* Publishes state to a group, once and unacknowledged. TS_NOT_NOW while offline, inside a callback, and after
 * connecting until the server has said that the seed is current, or has been silent for 9 s or more. */
ts_status ts_publish_to_group(ts_device *device, const char *group, const ts_field *fields, size_t count);

void ts_set_heartbeat(ts_device *device, uint32_t heartbeat_ms);
/* Milliseconds since the cold start, sleep included. */
uint64_t ts_now(ts_device *device);
/* How many readings the server has not yet acknowledged. */
uint32_t ts_held(const ts_device *device);

typedef enum { TS_LINK_OFFLINE, TS_LINK_HANDSHAKE, TS_LINK_ONLINE, TS_LINK_DELIVERED } ts_link;

/* TS_LINK_DELIVERED is online, with a reading acknowledged since the cold start. */
ts_link ts_link_state(const ts_device *device);

/* Driving the link. A port does this for the application. */

struct ts_device {
  const ts_port *port;
  const ts_application *application;
  ts_extension *extensions;
  struct ts_flash_log *log;
  uint32_t clock; /* the port's, when last read */
  bool is_connected, is_receiving;
  ts_state state;
  ts_identity identity;
  uint8_t digest[TS_DIGEST_SIZE];
};

/* Tests the cipher and starts cold. `port` and `application` must outlive the device, which must not be
 * used after a failure. */
ts_status ts_init(ts_device *device, const ts_port *port, const ts_application *application,
                  const ts_identity *identity);
/* True once MQTT has connected and subscribed to the down topic; false when it is lost. */
void ts_set_connected(ts_device *device, bool is_connected);
/* Takes an MQTT payload, and overwrites it. `group` is NULL for the down topic.
 *
 * A callback may poll the link, so this may be called from inside itself, with another buffer. The inner
 * call keeps the session and the readings going, and runs no callback: the server repeats what it skips. */
void ts_receive(ts_device *device, const uint8_t *group, uint8_t *frame, size_t size);
/* Sends what is due. Call it ten times a second or more. */
void ts_poll(ts_device *device);

/* Deep sleep. The snapshot and the port's queue must be in memory that survives it. */

typedef struct {
  ts_state state;
  uint8_t check[TS_KEY_SIZE];
} ts_snapshot;

/* Whether everything is acknowledged and the server has nothing more to say. */
bool ts_may_sleep(ts_device *device);
/* Moves the state into `snapshot`, just before sleeping. The device is left as after a cold start. */
void ts_suspend(ts_device *device, ts_snapshot *snapshot);
/* Call it straight after ts_init, and only on waking from deep sleep. It erases the snapshot, and returns
 * false, leaving a cold start, if that was not valid. */
bool ts_resume(ts_device *device, ts_snapshot *snapshot, uint64_t slept_ms);

#ifdef __cplusplus
}
#endif
#endif
