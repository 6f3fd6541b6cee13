/* Updates over the air (docs/updates.md). An image that never calls ts_use_updates holds none of this. */
#ifndef TWINSEAL_UPDATE_H
#define TWINSEAL_UPDATE_H

#include "provision.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TS_RELEASE_KEY_SIZE 65 /* a point of P-256: 0x04 ‖ x(32) ‖ y(32) */
#define TS_RELEASE_KEY_ID_SIZE 8
#define TS_SIGNATURE_SIZE 64
#define TS_SHA256_SIZE 32
#define TS_BUILD_SIZE 8
#define TS_MAX_RELEASE_NAME 31 /* of a board or a version */
#define TS_SLOT_SECTOR_SIZE 4096
#define TS_TRIAL_MS 300000

/* A board has two slots: the one that runs, and the spare one, which these functions work on. */
typedef struct ts_update_port {
  void *context;
  const ts_storage *storage; /* takes one more record, "update", of at most 256 bytes */

  const char *board;
  /* Of an image that came by cable. One that came as an update has those of its manifest. */
  const char *version; /* may be NULL */
  uint32_t security_version;
  uint8_t build[TS_BUILD_SIZE]; /* tells the running image from any other */

  uint8_t running_slot; /* any number that differs between the slots */
  uint32_t slot_size;
  uint8_t window;    /* how many frames of the port's inbox_size may arrive between two polls; at least 1 */
  uint32_t trial_ms; /* how long a new image has to reach the server */

  /* Erases TS_SLOT_SECTOR_SIZE bytes. */
  bool (*erase)(void *context, uint32_t offset);
  /* Writes to erased bytes, durably. The offset is a multiple of 16, and so is every size but the last. */
  bool (*write)(void *context, uint32_t offset, const uint8_t *bytes, size_t size);
  bool (*read)(void *context, uint32_t offset, uint8_t *bytes, size_t size);
  /* Makes the next reset start the spare slot on trial. Any reset after that one must go back to the
   * running slot, unless the new image has called `confirm`. False if the image cannot start. */
  bool (*activate)(void *context, uint32_t size);
  /* Keeps the running image for good. It may be called again after a power cut. */
  bool (*confirm)(void *context);
  /* Resets the board: after `activate`, and to give up a trial. It does not return. */
  void (*restart)(void *context);

  /* ECDSA over P-256 and SHA-256, with the signature as r(32) ‖ s(32). */
  bool (*verify)(const uint8_t key[TS_RELEASE_KEY_SIZE], const uint8_t *message, size_t size,
                 const uint8_t signature[TS_SIGNATURE_SIZE]);
  /* The SHA-256 of the first `size` bytes that `read` gives. */
  bool (*hash_slot)(const struct ts_update_port *port, uint8_t hash[TS_SHA256_SIZE], uint32_t size);
} ts_update_port;

/* Fills in verify and hash_slot. Exists on the ESP32, and elsewhere with TS_WITH_MBEDTLS. */
void ts_update_use_mbedtls(ts_update_port *port);

/* How the latest attempt stands. The numbers are sent and stored. */
typedef enum {
  TS_UPDATE_IDLE,
  TS_UPDATE_LOADING,
  TS_UPDATE_ON_TRIAL,
  TS_UPDATE_INSTALLED,
  TS_UPDATE_ROLLED_BACK,
  TS_UPDATE_NO_KEY,
  TS_UPDATE_BAD_SIGNATURE,
  TS_UPDATE_BAD_MANIFEST,
  TS_UPDATE_WRONG_BOARD,
  TS_UPDATE_OLDER_SECURITY,
  TS_UPDATE_TOO_LARGE,
  TS_UPDATE_WRONG_HASH,
  TS_UPDATE_STORAGE_FAILED,
  TS_UPDATE_CANNOT_START
} ts_update_state;

/* The members of these three are private. They are here so that a port can allocate a ts_updater. */

typedef struct {
  char version[TS_MAX_RELEASE_NAME + 1];
  uint32_t security_version, size;
  uint8_t sha256[TS_SHA256_SIZE];
} ts_manifest;

/* What outlives a reset. */
typedef struct {
  uint8_t provisioned_key_id[TS_RELEASE_KEY_ID_SIZE];
  uint8_t key[TS_RELEASE_KEY_SIZE];      /* all zero when none is pinned */
  uint32_t security_version;             /* the lowest that may be installed */
  char version[TS_MAX_RELEASE_NAME + 1]; /* of the image with this `build` */
  uint8_t build[TS_BUILD_SIZE];
  uint32_t attempt;
  uint8_t state;       /* a ts_update_state */
  uint8_t loaded_from; /* the slot that ran while the image was loaded */
  uint32_t offset;     /* how much of the image is in the spare slot */
  ts_manifest manifest;
} ts_update_record;

typedef struct {
  ts_extension extension;
  const ts_update_port *port;
  ts_update_record record;
  bool has_polled, is_switching, is_report_due, is_report_awaited, is_offered, has_rewound;
  uint32_t serial, reported_at, report_wait;
  uint32_t requested, progressed_at, chunk_wait;
  uint32_t began_at; /* of the trial, or of the wait for a good moment to restart */
} ts_updater;

/* Call it after ts_init, before the device connects. `release_key` is the setting of that name: 130 hex
 * digits, or NULL. A device that never had one tells its version and refuses every update. */
void ts_use_updates(ts_device *device, ts_updater *updater, const ts_update_port *port,
                    const char *release_key);
/* True from when an image is activated until it is confirmed. A sleeper must stay awake meanwhile: a wake may
 * skip the bootloader's choice of slot, or count as the reset that rolls the image back. */
bool ts_update_is_on_trial(const ts_updater *updater);
/* The running image's version, or "" if it has none. */
const char *ts_update_version(const ts_updater *updater);
ts_update_state ts_update_state_of(const ts_updater *updater);
/* A few words for a log. */
const char *ts_update_state_text(ts_update_state state);

#ifdef __cplusplus
}
#endif
#endif
