/* Frames under the session keys, in both directions. */
#include "internal.h"

#define CONFIRM_HEADER_SIZE 48

enum { ACK, COMMAND, DESIRED, DESCRIBE, ROTATION_OFFER, ROTATION_COMMIT, GROUPS };

void ts_end_session(ts_device *device) {
  ts_wipe(&device->state.session, sizeof(ts_session));
  ts_start_handshake(device, 0);
}

uint64_t ts_session_id(const ts_device *device) {
  return ts_load(device->state.session.id, TS_SESSION_ID_SIZE);
}

ts_writer ts_start_session_frame(const ts_device *device, unsigned type) {
  ts_writer frame = ts_start_frame(device, type);
  ts_put_raw(&frame, device->state.session.id, TS_SESSION_ID_SIZE);
  ts_put_u32(&frame, device->state.session.up_counter);
  return frame;
}

void ts_put_message(ts_writer *frame, const ts_device *device, unsigned type, unsigned items) {
  ts_put_head(frame, TS_CBOR_ARRAY, 2 + items);
  ts_put_unsigned(frame, type);
  ts_put_head(frame, TS_CBOR_UNSIGNED, device->state.now);
}

ts_writer ts_start_message(const ts_device *device, unsigned type, unsigned items) {
  ts_writer frame = ts_start_session_frame(device, TS_DATA);
  ts_put_message(&frame, device, type, items);
  return frame;
}

bool ts_send(ts_device *device, const ts_writer *frame) {
  ts_session *session = &device->state.session;
  if (session->key_version == 0 || !ts_fits(frame)) return false;
  if (session->up_counter >= TS_COUNTER_LIMIT) {
    ts_end_session(device);
    return false;
  }
  bool is_data = frame->bytes[0] == TS_DATA;
  ts_sealing sealing = {session->up_key,
                        device->identity.handle,
                        session->up_counter++,
                        device->identity.suite,
                        TS_UP,
                        is_data ? TS_DATA_HEADER_SIZE : CONFIRM_HEADER_SIZE};
  if (!ts_seal_and_publish(device, &sealing, frame)) return false;
  session->sent_at = (uint32_t)device->state.now;
  if (is_data) {
    memmove(session->recent_tags + 1, session->recent_tags, (TS_RECENT_TAGS - 1) * TS_TAG_SIZE);
    memcpy(session->recent_tags, frame->bytes + frame->size, TS_TAG_SIZE);
    if (session->tag_count < TS_RECENT_TAGS) session->tag_count++;
  }
  return true;
}

static bool dispatch(ts_device *device, ts_value message, bool is_in_callback) {
  ts_take_head(&message, TS_CBOR_ARRAY);
  uint32_t type = ts_take_unsigned(&message);
  if (message.at == NULL) return false;
  if (is_in_callback && type != ACK) return true; /* the server repeats everything else */
  switch (type) {
    case ACK:
      return ts_on_ack(device, message);
    case COMMAND:
      return ts_on_command(device, message);
    case DESIRED:
      return ts_on_desired(device, message);
    case DESCRIBE:
      device->state.session.items_to_declare = (uint8_t)ts_item_count(device);
      return true;
    case ROTATION_OFFER:
      return ts_on_rotation_offer(device, message);
    case ROTATION_COMMIT:
      return ts_on_rotation_commit(device, message);
    case GROUPS:
      return ts_on_groups(device, message);
    default:
      return ts_on_extension_message(device, type, message);
  }
}

bool ts_on_data(ts_device *device, uint8_t *frame, size_t size, bool is_in_callback) {
  ts_session *session = &device->state.session;
  if (session->key_version == 0 || size < TS_DATA_OVERHEAD) return false;
  uint32_t counter = (uint32_t)ts_load(frame + 1 + TS_SESSION_ID_SIZE, 4);
  ts_sealing sealing = {session->down_key, device->identity.handle, counter, device->identity.suite,
                        TS_DOWN,           TS_DATA_HEADER_SIZE};
  /* The session id is associated data, so the tag covers it. */
  if (!ts_open(device, &sealing, frame, size)) return false;
  if (counter < session->down_counter || counter >= TS_COUNTER_LIMIT) return false;
  session->down_counter = counter + 1;
  session->heard_at = device->state.groups.heard_at = (uint32_t)device->state.now;

  if (!session->is_confirmed) {
    session->is_confirmed = true;
    /* The confirm asked for an ack, which comes after whatever else the server has. */
    session->ack.is_awaited = true;
    session->ack.asked_at = session->ack.repeated_at = session->heard_at;
    /* A later hello may be out, whose welcome must not replace a session that now stands. */
    ts_stop_handshake(device);
    device->state.handshake.hellos = 0;
    ts_retire_older_key(device);
  }
  return dispatch(device, ts_parse(frame + TS_DATA_HEADER_SIZE, size - TS_DATA_OVERHEAD), is_in_callback);
}
