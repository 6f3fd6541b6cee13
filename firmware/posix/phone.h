/* Set-up by phone, on a computer. The page is on the loopback address, every network can be joined, and
 * SIGUSR1 holds the button. */
#ifndef PHONE_H
#define PHONE_H

#include <twinseal/provision.h>

/* Does nothing unless the settings have a label's code. */
void phone_start(const ts_settings *settings, const ts_storage *storage);
/* True when a new network is stored. */
bool phone_poll(void);
/* While this holds, the board has left its Wi-Fi network. */
bool phone_is_hosting(void);
/* While this holds, a sleeper stays awake. */
bool phone_is_busy(void);

#endif
