/* Keeping the session and the queue across deep sleep. A snapshot is good for one wake only, since a second
 * would use its counters again. */
#include "internal.h"

bool ts_may_sleep(ts_device *device) {
  const ts_session *session = &device->state.session;
  ts_now(device);
  if (ts_link_state(device) < TS_LINK_ONLINE || ts_held(device) > 0) return false;
  if (session->ack.is_awaited || session->ack.is_due || session->items_to_declare > 0) return false;
  if (ts_is_an_extension_busy(device)) return false;
  uint32_t listen = ts_patience(device);
  return !session->ack.server_has_more ||
         (ts_since(device, session->sent_at) >= listen && ts_since(device, session->heard_at) >= listen);
}

/* Covers the queue too, and ties the snapshot to this device and these declarations. */
static void compute_check(uint8_t check[TS_KEY_SIZE], const ts_device *device, const ts_state *state) {
  uint32_t crc = ts_crc32(0, state, sizeof *state);
  if (state->queue.used <= device->port->queue_size)
    crc = ts_crc32(crc, device->port->queue, state->queue.used);
  crc = ts_crc32(crc, device->digest, TS_DIGEST_SIZE);
  ts_derive(check, "sleep", device->identity.newer.bytes, (const uint8_t *)&crc, sizeof crc);
}

void ts_suspend(ts_device *device, ts_snapshot *snapshot) {
  ts_now(device);
  memcpy(&snapshot->state, &device->state, sizeof(ts_state));
  compute_check(snapshot->check, device, &snapshot->state);
  ts_wipe(&device->state, sizeof(ts_state));
  device->is_connected = false;
}

bool ts_resume(ts_device *device, ts_snapshot *snapshot, uint64_t slept_ms) {
  uint8_t check[TS_KEY_SIZE];
  compute_check(check, device, &snapshot->state);
  bool is_valid = memcmp(check, snapshot->check, sizeof check) == 0;
  if (is_valid) {
    device->state = snapshot->state;
    device->state.now += slept_ms;
  }
  ts_wipe(snapshot, sizeof *snapshot);
  return is_valid;
}
