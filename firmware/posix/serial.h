/* What a board has and a computer lacks: flash, here a folder, and a serial port, here a pseudo-terminal. */
#ifndef SERIAL_H
#define SERIAL_H

#include <twinseal/provision.h>

/* Creates the folder if need be. Each record is a file in it. */
const ts_storage *storage_open(const char *folder);
/* Prints the terminal's path, and returns the descriptor to wait on. */
int serial_open(const ts_storage *storage);
/* Answers what has arrived. True when new settings are stored. */
bool serial_poll(const char *state);

#endif
