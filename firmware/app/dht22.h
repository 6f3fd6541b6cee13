#ifndef DHT22_H
#define DHT22_H

#include "board.h"

#define DHT22_BITS 40

/* From how long the line stayed high for each bit. Both values are NaN if the checksum is wrong. */
board_climate dht22_decode(const uint8_t high_us[DHT22_BITS]);

#endif
