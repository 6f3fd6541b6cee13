/* How long to wait for the server, learned from the round trips that the device has seen. */
#include "internal.h"

#define LONGEST_PATIENCE_MS 120000

/* Patience rises at once and falls slowly, since a slow link is also uneven. */
void ts_observe_round_trip(ts_device *device, uint32_t round_trip) {
  uint32_t patience = ts_patience(device) / 4 * 3;
  if (round_trip > LONGEST_PATIENCE_MS / 2) round_trip = LONGEST_PATIENCE_MS / 2;
  if (patience < 2 * round_trip) patience = 2 * round_trip;
  device->state.lag = patience > TS_LISTEN_MS ? (patience - TS_LISTEN_MS) / 2 : 0;
}

uint32_t ts_patience(const ts_device *device) {
  return TS_LISTEN_MS + 2 * device->state.lag;
}

uint32_t ts_share_of_patience(const ts_device *device, uint32_t parts, uint32_t at_least_ms) {
  uint32_t share = ts_patience(device) / parts;
  return share > at_least_ms ? share : at_least_ms;
}
