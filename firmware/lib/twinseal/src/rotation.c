/* Replacing the device key. Storage always holds a key that the server has too. */
#include "internal.h"

bool ts_can_rotate(const ts_port *port) {
  return port->x25519 && port->save_identity;
}

static bool agree(ts_device *device, const ts_key *current, uint32_t version, const uint8_t *server_public) {
  const ts_port *port = device->port;
  ts_exchange *exchange = &device->state.session.exchange;
  uint8_t secret[TS_X25519_SIZE], context[TS_HANDLE_SIZE + 4 + 3 * TS_X25519_SIZE] = {9};
  const uint8_t *base_point = context; /* until the context is written */
  uint8_t *shared = context + sizeof context - TS_X25519_SIZE, any_bit = 0;

  bool is_agreed = port->random(port->context, secret, sizeof secret) &&
                   port->x25519(port, exchange->device_public, secret, base_point) &&
                   port->x25519(port, shared, secret, server_public);
  for (size_t i = 0; i < TS_X25519_SIZE; i++) any_bit |= shared[i];

  ts_writer writer = {context, sizeof context, 0};
  ts_put_raw(&writer, device->identity.handle, TS_HANDLE_SIZE);
  ts_put_u32(&writer, version);
  ts_put_raw(&writer, server_public, TS_X25519_SIZE);
  ts_put_raw(&writer, exchange->device_public, TS_X25519_SIZE);
  ts_derive(exchange->key, "rotate", current->bytes, context, sizeof context);
  memcpy(exchange->server_public, server_public, TS_X25519_SIZE);
  exchange->version = is_agreed && any_bit ? version : 0;

  ts_wipe(secret, sizeof secret);
  ts_wipe(context, sizeof context);
  return exchange->version != 0;
}

bool ts_on_rotation_offer(ts_device *device, ts_value items) {
  const ts_session *session = &device->state.session;
  const ts_exchange *exchange = &session->exchange;
  const ts_key *current = ts_key_of_version(device, session->key_version);
  uint32_t version = ts_take_unsigned(&items);
  const uint8_t *server_public = ts_take_bytes(&items, TS_X25519_SIZE);
  if (!server_public || !ts_can_rotate(device->port) || !current || version <= current->version) return false;
  if (ts_are_keys_held(device)) return true; /* the server will repeat the offer */

  bool is_repeat =
      version == exchange->version && memcmp(server_public, exchange->server_public, TS_X25519_SIZE) == 0;
  if (!is_repeat && !agree(device, current, version, server_public)) return false;
  ts_writer frame = ts_start_message(device, TS_ROTATION_ANSWER, 2);
  ts_put_unsigned(&frame, version);
  ts_put_bytes(&frame, exchange->device_public, TS_X25519_SIZE);
  ts_send(device, &frame);
  return true;
}

/* The device uses no key that is not yet durable. Wipes `next`. */
static bool replace_identity(ts_device *device, ts_identity *next) {
  const ts_port *port = device->port;
  bool is_saved = port->save_identity && port->save_identity(port->context, next);
  if (is_saved) device->identity = *next;
  ts_wipe(next, sizeof *next);
  return is_saved;
}

bool ts_on_rotation_commit(ts_device *device, ts_value items) {
  ts_session *session = &device->state.session;
  const ts_key *current = ts_key_of_version(device, session->key_version);
  uint32_t version = ts_take_unsigned(&items);
  if (items.at == NULL) return false;
  if (version == 0 || version != session->exchange.version || current == NULL) return true;

  ts_identity next = device->identity;
  next.older = *current;
  next.newer.version = version;
  memcpy(next.newer.bytes, session->exchange.key, TS_KEY_SIZE);
  if (!replace_identity(device, &next)) return true; /* the server will repeat the commit */
  ts_wipe(&session->exchange, sizeof session->exchange);
  device->state.handshake.hellos = 0;
  ts_start_handshake(device, 0);
  return true;
}

void ts_retire_older_key(ts_device *device) {
  const ts_identity *identity = &device->identity;
  if (identity->older.version == 0 || device->state.session.key_version != identity->newer.version) return;
  ts_identity next = *identity;
  ts_wipe(&next.older, sizeof next.older);
  replace_identity(device, &next);
}
