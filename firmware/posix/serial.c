#include "serial.h"
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

static int terminal;
static uint8_t staged[TS_NETWORK_RECORD_SIZE];
static ts_port key_maker = {.random = system_random};
static ts_console console = {.port = &key_maker, .record = staged};

/* As on a real line, what nobody reads is lost. */
static void print_line(void *context, const char *line) {
  (void)context;
  dprintf(terminal, "%s\r\n", line);
}

int serial_open(const ts_storage *storage) {
  struct termios modes;
  terminal = posix_openpt(O_RDWR | O_NOCTTY);
  if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0)
    fail("Cannot open a pseudo-terminal: %s.", strerror(errno));
  /* The other end stays open here too, or ours would hang up between visitors. */
  int other_end = open(ptsname(terminal), O_RDWR | O_NOCTTY);
  if (other_end < 0 || tcgetattr(other_end, &modes) != 0)
    fail("Cannot set up the pseudo-terminal: %s.", strerror(errno));
  cfmakeraw(&modes);
  tcsetattr(other_end, TCSANOW, &modes);
  fcntl(terminal, F_SETFL, O_NONBLOCK);

#ifdef TS_WITH_MBEDTLS
  ts_use_mbedtls(&key_maker);
#endif
  console.storage = storage;
  console.print = print_line;
  say("Serial port: %s", ptsname(terminal));
  return terminal;
}

bool serial_poll(const char *state) {
  uint8_t byte;
  console.state = state;
  for (unsigned count = 0; count < 1024 && read(terminal, &byte, 1) == 1; count++)
    if (ts_console_feed(&console, byte)) return true;
  return false;
}
