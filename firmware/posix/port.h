/* The library's port for Linux and macOS: one device, on one MQTT connection. */
#ifndef PORT_H
#define PORT_H

#include <twinseal/provision.h>

typedef bool port_save_function(const ts_identity *identity, const uint8_t *bundle_id);

/* Returns NULL, or why these settings cannot run. They must last until port_stop. */
const char *port_start(const ts_settings *settings, const ts_application *application,
                       port_save_function *save);
void port_stop(void);
ts_device *port_device(void);
/* Does the work that is due. The application's callbacks may call it too. */
void port_poll(void);
/* Waits a moment, or until the broker or `descriptor` (-1 for none) has something. */
void port_wait(int descriptor);
/* The word for the console's `status`. */
const char *port_state(void);

#endif
