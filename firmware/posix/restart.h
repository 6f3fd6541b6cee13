/* Why the process started: a crash leaves its backtrace in a file, which the next start reports. */
#ifndef RESTART_H
#define RESTART_H

#include <twinseal/diagnostics.h>

/* Call it once. The result lasts as long as the process; the caller fills in `version` and `build`. */
ts_restart *restart_watch(const char *crash_path);

#endif
