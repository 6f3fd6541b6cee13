/* The entry points that a port calls. */
#include "internal.h"

#define MIN_INBOX_SIZE (256 + TS_DATA_OVERHEAD)

const char *ts_status_text(ts_status status) {
  static const char *const TEXTS[] = {
      "ok",
      "too large",
      "bad argument",
      "the port lacks this cipher suite",
      "the cipher failed its self-test",
      "not a member of that group",
      "not possible now",
  };
  return TEXTS[status];
}

ts_status ts_init(ts_device *device, const ts_port *port, const ts_application *application,
                  const ts_identity *identity) {
  memset(device, 0, sizeof *device);
  if (port->frame_size < TS_MIN_FRAME_SIZE || port->inbox_size < MIN_INBOX_SIZE ||
      identity->newer.version == 0)
    return TS_BAD_ARGUMENT;
  if (!ts_has_suite(port, identity->suite)) return TS_NO_SUITE;
  if (!ts_ascon_self_test()) return TS_SELF_TEST_FAILED;
  device->port = port;
  device->application = application;
  device->identity = *identity;
  device->clock = port->clock(port->context);
  ts_set_heartbeat(device, application->heartbeat_ms);
  return ts_digest_items(device);
}

uint64_t ts_now(ts_device *device) {
  uint32_t clock = device->port->clock(device->port->context), elapsed = clock - device->clock;
  device->clock = clock;
  /* A clock that went back would stretch the deadlines of commands on their way. */
  if (elapsed > INT32_MAX) ts_end_session(device);
  else device->state.now += elapsed;
  return device->state.now;
}

void ts_set_connected(ts_device *device, bool is_connected) {
  ts_ack_request *ack = &device->state.session.ack;
  device->is_connected = is_connected;
  if (!is_connected) return;
  ts_now(device);
  ts_subscribe_groups(device);
  device->state.session.may_send_logged = false;
  device->state.groups.are_in_doubt = true;
  device->state.groups.heard_at = (uint32_t)device->state.now;
  if (device->state.handshake.step != TS_STEP_DONE) ts_start_handshake(device, 0);
  if (ack->is_awaited) ack->misses++;
  ack->is_awaited = false;
  ack->is_due = true;
}

void ts_receive(ts_device *device, const uint8_t *group, uint8_t *frame, size_t size) {
  bool is_accepted = false, is_in_callback = device->is_receiving;
  ts_now(device);
  device->is_receiving = true;
  if (size == 0 || size > TS_MAX_FRAME_SIZE) is_accepted = false;
  else if (group) is_accepted = is_in_callback || ts_on_group_frame(device, group, frame, size);
  else if (frame[0] == TS_DATA) is_accepted = ts_on_data(device, frame, size, is_in_callback);
  else if (frame[0] == TS_WELCOME) is_accepted = ts_on_welcome(device, frame, size);
  else if (frame[0] == TS_HINT) is_accepted = ts_on_hint(device, frame, size);
  device->is_receiving = is_in_callback;
  ts_wipe(frame, size); /* it may have held keys */
  if (!is_accepted && device->state.refused < UINT32_MAX) device->state.refused++;
}

void ts_poll(ts_device *device) {
  ts_now(device);
  ts_link link = ts_link_state(device);
  if (link == TS_LINK_HANDSHAKE) ts_poll_handshake(device);
  if (link >= TS_LINK_ONLINE) {
    ts_poll_declarations(device);
    ts_poll_delivery(device);
  }
  ts_poll_extensions(device);
}

ts_link ts_link_state(const ts_device *device) {
  if (!device->is_connected) return TS_LINK_OFFLINE;
  if (device->state.handshake.step != TS_STEP_DONE) return TS_LINK_HANDSHAKE;
  return device->state.has_delivered ? TS_LINK_DELIVERED : TS_LINK_ONLINE;
}
