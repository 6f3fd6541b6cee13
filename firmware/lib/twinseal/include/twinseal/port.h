/* What the library needs from a platform. It calls these only from inside a ts_ function. */
#ifndef TWINSEAL_PORT_H
#define TWINSEAL_PORT_H

#include "ascon.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TS_HANDLE_SIZE 8
#define TS_GROUP_ID_SIZE 8
#define TS_X25519_SIZE 32
#define TS_MIN_FRAME_SIZE 576 /* holds the largest declaration */
#define TS_MAX_FRAME_SIZE 4096
#define TS_DATA_OVERHEAD 28 /* a data frame's header and tag */

typedef enum { TS_ASCON_AEAD128, TS_AES_128_GCM } ts_suite;

typedef struct {
  uint32_t version;
  uint8_t bytes[TS_KEY_SIZE];
} ts_key;

/* Who the device is. `older.version` is 0 except in the middle of a rotation. */
typedef struct {
  uint8_t handle[TS_HANDLE_SIZE];
  uint8_t suite; /* a ts_suite */
  ts_key newer, older;
} ts_identity;

/* AES-128-GCM in place, with a 12-byte nonce and the tag at `text + size`. False if the tag is wrong. */
typedef bool ts_gcm_function(uint8_t *text, size_t size, const uint8_t key[TS_KEY_SIZE], const uint8_t *nonce,
                             const uint8_t *associated, size_t associated_size);

typedef struct ts_port {
  void *context;

  /* Monotonic milliseconds. They may start anywhere and wrap. */
  uint32_t (*clock)(void *context);
  /* True randomness, or false while there is none; the library then tries again later. */
  bool (*random)(void *context, uint8_t *bytes, size_t size);
  /* Publishes on the device's up topic, or on the topic of `group` unless that is NULL. It must not call
   * back into the library. False if the frame was not taken. */
  bool (*publish)(void *context, const uint8_t *group, const uint8_t *frame, size_t size);

  /* Optional, for groups: starts or ends the subscription to a group's topic. Starts may repeat. */
  void (*subscribe)(void *context, const uint8_t *group, bool wanted);
  /* Optional, for rotation. True once durable. A power cut must leave the old identity or the new one. */
  bool (*save_identity)(void *context, const ts_identity *identity);
  /* Optional, for rotation: the function of RFC 7748. */
  bool (*x25519)(const struct ts_port *port, uint8_t result[TS_X25519_SIZE],
                 const uint8_t secret[TS_X25519_SIZE], const uint8_t point[TS_X25519_SIZE]);
  /* Optional, for the second suite. */
  ts_gcm_function *gcm_seal, *gcm_open;

  uint32_t drift_ppm;  /* the clock's worst error, sleep included */
  uint16_t inbox_size; /* the largest frame that the port can receive, at least 284 bytes */

  /* Where frames are built. Its size, at least TS_MIN_FRAME_SIZE, bounds a reading. */
  uint8_t *frame;
  size_t frame_size;
  /* Where readings wait for their acknowledgement. Each takes 8 bytes more than its patch. */
  uint8_t *queue;
  size_t queue_size;
} ts_port;

/* Fills in x25519, gcm_seal and gcm_open. Exists on the ESP32, and elsewhere with TS_WITH_MBEDTLS. */
void ts_use_mbedtls(ts_port *port);

#define TS_MAX_TOPIC_SIZE 160 /* holds any topic under a prefix of 128 bytes */

/* These write a terminated topic, cut short if the prefix is too long. `direction` is "up" or "down". */
void ts_device_topic(char topic[TS_MAX_TOPIC_SIZE], const char *prefix, const uint8_t *handle,
                     const char *direction);
void ts_group_topic(char topic[TS_MAX_TOPIC_SIZE], const char *prefix, const uint8_t *group);
/* False if `topic`, which need not be terminated, is not a group's. */
bool ts_group_of_topic(uint8_t group[TS_GROUP_ID_SIZE], const char *topic, size_t size);

#define TS_CLIENT_SUFFIX_SIZE 3
#define TS_CLIENT_ID_SIZE 24

/* The MQTT client id. `suffix` is random, so that two devices with one bundle do not push each other off. */
void ts_client_id(char id[TS_CLIENT_ID_SIZE], const uint8_t *handle, const uint8_t *suffix);

/* Writes 2 × `size` lower-case digits and a terminator. */
void ts_to_hex(char *text, const uint8_t *bytes, size_t size);
/* Reads 2 × `size` lower-case digits. */
bool ts_from_hex(uint8_t *bytes, const char *text, size_t size);
/* Zeroes memory in a way that the compiler cannot drop. */
void ts_wipe(void *secret, size_t size);

#ifdef __cplusplus
}
#endif
#endif
