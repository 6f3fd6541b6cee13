/* The application: a climate sensor with an LED. It is the same on a board and on a computer. */
#ifndef APP_H
#define APP_H

#include <twinseal.h>

extern const ts_application APP;

/* Takes a reading when one is due. */
void app_step(ts_device *device);

#endif
