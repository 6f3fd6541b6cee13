/* Two slots of NOR flash and a bootloader, with a stand-in for the signature and the hash. The tests in
 * e2e/updates use the real ones. */
#ifndef RIG_SLOTS_H
#define RIG_SLOTS_H

#include "rig.h"
#include "twinseal/update.h"

#define RIG_SLOT_SIZE (10 * TS_SLOT_SECTOR_SIZE)

typedef struct {
  ts_updater updater;
  ts_update_port port;
  blob record;
  uint8_t good_slot;
  bool has_trial, wants_restart;
  int steps_left; /* durable steps until the power fails, tearing one; negative for never */
  bool is_dark;
  const char *release_key; /* in hex; if set, signatures and hashes are the real ones */
  uint8_t flash[2][RIG_SLOT_SIZE];
} rig_slots;

extern rig_slots slots;

/* Erases both slots, and boots. */
void slots_reset(void);
/* A reset through the bootloader. Key 1 is provisioned. */
void slots_boot(void);
/* Opens a session with a server that announces updates, and lets the device report. */
void slots_connect(void);
/* A stand-in signature is the first byte of the key's x, and 63 bytes more. */
void slots_sign(blob *statement, uint8_t key);
void slots_hash(uint8_t hash[TS_SHA256_SIZE], const uint8_t *bytes, size_t size);
/* Answers the latest report. */
void slots_offer(uint32_t attempt, const blob *statement);

#endif
