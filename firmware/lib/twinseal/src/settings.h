/* What settings.c offers to console.c. */
#ifndef TWINSEAL_SETTINGS_H
#define TWINSEAL_SETTINGS_H

#include "internal.h"
#include "twinseal/provision.h"

#define TS_NETWORK_HEADER_SIZE (1 + TS_HANDLE_SIZE)
#define TS_CRC_SIZE 4

/* Takes a network record with its pairs written and its header still blank. Returns NULL or an error word. */
const char *ts_install_settings(const ts_storage *storage, const uint8_t *packed_identity,
                                ts_writer *network);

#endif
