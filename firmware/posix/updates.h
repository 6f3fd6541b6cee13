/* Updates over the air on a computer, as the board "posix". They are on once a release key is given. */
#ifndef UPDATES_H
#define UPDATES_H

#include <twinseal/diagnostics.h>
#include <twinseal/provision.h>

/* Call it first. It takes its own options out of the arguments, and returns how many are left. If an update
 * is installed, it runs that in place of this program. */
int updates_boot(int count, char **arguments);
/* `release_key` is the provisioned one, or NULL. `before_reset` runs before the device restarts itself. */
void updates_start(ts_device *device, const char *release_key, void (*before_reset)(void));
/* Says what has changed. */
void updates_narrate(void);
bool updates_are_on_trial(void);
/* Fills in the running image's version and build, if updates are on. */
void updates_name_image(ts_restart *restart);

#endif
