/* Settings from a key bundle, with rotated keys kept in BUNDLE.state as the Node client keeps them. */
#ifndef BUNDLE_H
#define BUNDLE_H

#include <twinseal/provision.h>

/* Ends the process with a message that names the fault, and never a value, if either file is bad. */
void bundle_load(ts_settings *settings, const char *path);
bool bundle_save_identity(const char *path, const ts_identity *identity, const uint8_t *bundle_id);

#endif
