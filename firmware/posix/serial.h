/* A board's serial port, here a pseudo-terminal. */
#ifndef SERIAL_H
#define SERIAL_H

#include <twinseal/provision.h>

/* Prints the terminal's path, and returns the descriptor to wait on. */
int serial_open(const ts_storage *storage);
/* Answers what has arrived. True when new settings are stored. */
bool serial_poll(const char *state);

#endif
