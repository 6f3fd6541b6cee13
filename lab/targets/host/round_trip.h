/* Seal, send, open, seal, return, open: between two connections to an MQTT broker on loopback. */
#ifndef LAB_ROUND_TRIP_H
#define LAB_ROUND_TRIP_H

#include <stddef.h>
#include <stdint.h>
#include <time.h>

uint64_t nanoseconds(clockid_t clock);

/* These exit with a message on any failure. */
void connect_both_ends(uint16_t port);
/* Prints "sample NAME trip SIZE 1 NANOSECONDS" for each trip. A slow machine makes fewer than `trips`. */
void time_round_trips(int trips, const size_t *sizes, size_t size_count);
/* Makes trips without pause, and prints "load NAME MILLISECONDS CPU_MICROSECONDS RESIDENT_KB TRIPS". */
void run_long(int seconds, size_t size);

#endif
