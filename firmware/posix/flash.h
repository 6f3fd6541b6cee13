/* A file that stands in for the board's partition of readings. */
#ifndef FLASH_H
#define FLASH_H

#include <twinseal/flash_log.h>

/* The file is made at the first write. The result lasts as long as the process. */
const ts_flash *flash_in_file(const char *path);

#endif
