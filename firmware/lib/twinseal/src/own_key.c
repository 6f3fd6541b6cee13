/* A key that the device agrees with the server over the serial line, so that no bundle holds it. */
#include "settings.h"

#define OWNER_SIZE (TS_HANDLE_SIZE + 1) /* handle ‖ suite */

const char *ts_draw_key_pair(ts_key_pair *pair, const ts_port *port) {
  static const uint8_t BASE_POINT[TS_X25519_SIZE] = {9};
  if (port == NULL || port->x25519 == NULL) return "unsupported";
  if (!pair->is_drawn)
    pair->is_drawn = port->random(port->context, pair->secret, sizeof pair->secret) &&
                     port->x25519(port, pair->public_key, pair->secret, BASE_POINT);
  return pair->is_drawn ? NULL : "entropy";
}

const char *ts_agree_identity(uint8_t packed_identity[TS_PACKED_IDENTITY_SIZE], const ts_key_pair *pair,
                              const ts_port *port, const uint8_t offer[TS_ENROLMENT_SIZE]) {
  const uint8_t *server_public = offer + OWNER_SIZE;
  uint8_t input[3 * TS_X25519_SIZE + OWNER_SIZE] = {0}, any_bit = 0;
  if (!pair->is_drawn) return "order";
  bool is_agreed = port->x25519(port, input, pair->secret, server_public);
  for (size_t i = 0; i < TS_X25519_SIZE; i++) any_bit |= input[i];
  ts_writer rest = {input, sizeof input, TS_X25519_SIZE};
  ts_put_raw(&rest, server_public, TS_X25519_SIZE);
  ts_put_raw(&rest, pair->public_key, TS_X25519_SIZE);
  ts_put_raw(&rest, offer, OWNER_SIZE);

  ts_writer identity = {packed_identity, TS_PACKED_IDENTITY_SIZE, 0};
  ts_put_raw(&identity, offer, OWNER_SIZE);
  ts_put_u32(&identity, 1);
  ts_derive(packed_identity + identity.size, "enrol", input, input + TS_KEY_SIZE, sizeof input - TS_KEY_SIZE);
  ts_wipe(input, sizeof input);
  return is_agreed && any_bit ? NULL : "malformed";
}
