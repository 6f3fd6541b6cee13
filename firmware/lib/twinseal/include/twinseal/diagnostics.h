/* Tells the server why the device restarted, and sends lines of its log while a user asks for them. */
#ifndef TWINSEAL_DIAGNOSTICS_H
#define TWINSEAL_DIAGNOSTICS_H

#include "../twinseal.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TS_MAX_BACKTRACE 16
#define TS_MAX_LOG_LINE 160
#define TS_LOG_BUFFER_SIZE 512 /* a second's worth of lines */

typedef struct {
  const char *name;
  uint32_t value;
} ts_register;

/* Never a core dump, which holds keys. Registers that would overflow the frame are left out. */
typedef struct {
  const char *build, *cause;            /* the id of the build that crashed, in hex, and a few words */
  uint32_t backtrace[TS_MAX_BACKTRACE]; /* innermost first */
  size_t depth;
  const ts_register *registers;
  size_t register_count;
} ts_crash;

/* All but `reason` may be NULL. Texts have at most 64 bytes. */
typedef struct {
  const char *reason; /* power-on, software, crash, watchdog, brownout, external or unknown */
  const char *version, *build;
  const ts_crash *crash;
  void (*delivered)(void *context); /* the port may now forget the crash */
} ts_restart;

/* Private to the library. */
typedef struct {
  ts_extension extension;
  const ts_restart *restart;
  uint32_t restart_sent_at, lines_sent_at, line_count, dropped;
  bool has_sent_restart, owes_an_answer;
  size_t used;
  uint8_t lines[TS_LOG_BUFFER_SIZE];
} ts_diagnostics;

/* Call it after ts_init. Both must outlive the device. `restart` is NULL after a deep sleep. */
void ts_add_diagnostics(ts_device *device, ts_diagnostics *diagnostics, const ts_restart *restart);

/* Whether a user has switched the device's log on. */
bool ts_is_logging(ts_device *device);
/* Sends a line while the log is on, cut to TS_MAX_LOG_LINE bytes. One that finds no room is counted. */
void ts_log(ts_device *device, const char *line);

#ifdef __cplusplus
}
#endif
#endif
