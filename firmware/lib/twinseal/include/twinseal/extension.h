/* An optional part of the link, with messages of its own. The link reaches it only through these pointers,
 * so an image that does not add it holds none of its code. */
#ifndef TWINSEAL_EXTENSION_H
#define TWINSEAL_EXTENSION_H

#include "cbor.h"

struct ts_device;

/* The first member of the part's own state. Every function is required. */
typedef struct ts_extension {
  struct ts_extension *next;
  uint8_t ability; /* its bits in the profile's abilities */
  bool holds_keys; /* while set, no key rotation starts */
  /* Gets every downlink of a type that the link does not know, and the items after that type. False if the
   * message is its own and malformed. Never called from inside a callback. */
  bool (*on_message)(struct ts_extension *self, struct ts_device *device, uint32_t type, ts_value items);
  /* Called by every ts_poll, also while offline. */
  void (*poll)(struct ts_extension *self, struct ts_device *device);
  /* True keeps a sleeper awake. */
  bool (*is_busy)(struct ts_extension *self, struct ts_device *device);
} ts_extension;

#endif
