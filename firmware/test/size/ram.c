/* What a port must allocate for the library, beside the queue. */
#include "twinseal.h"

ts_device device;
ts_port port;
uint8_t frame[TS_MIN_FRAME_SIZE];
