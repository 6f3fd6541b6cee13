/* A server that takes readings and backlogs, and keeps count of each. Readings are told apart by a number. */
#ifndef LOG_SERVER_H
#define LOG_SERVER_H

#include "unit.h"

#define MAX_NUMBER 40000

typedef struct {
  bool lacks_log, is_mute; /* a mute one stores live readings, and its answers are lost */
  uint8_t stored[MAX_NUMBER];
  unsigned lost, in_twin, first_in_twin, twin_updates;
  uint32_t log_next;
  size_t heard, boot_count;
  struct {
    uint8_t id[TS_BOOT_SIZE];
    uint32_t next;
  } boots[64];
} log_server_state;

extern log_server_state log_server;

void log_server_reset(void);
/* Opens a session, with a device that has none. */
void log_server_connect(void);
/* Polls the device and answers it, until it falls silent. */
void log_server_converse(void);
/* Reports four values under the names of a real freezer, all of which follow from `number`. */
void report_number(unsigned number);

#endif
