/* A board's bootloader and its two slots, for a computer. An image is a program, and a slot a file. */
#ifndef BOOTLOADER_H
#define BOOTLOADER_H

#include <twinseal/update.h>

/* Returns if this process is to run the application. If an update is, this process starts it with
 * `arguments`, and stays as its bootloader. `build` is this program's. */
void bootloader_start(const char *folder, char **arguments, const uint8_t build[TS_BUILD_SIZE],
                      uint32_t trial_ms);
/* Fills in the running slot, and the functions on the spare one. */
void bootloader_use_slots(ts_update_port *port);
void bootloader_reset(void) __attribute__((noreturn));

#endif
