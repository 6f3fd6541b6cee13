/* The life of an update: the report, the server's offer, the restart, and the trial of the new image. */
#include "parts.h"

#define DEVICE_ABILITY 8
#define SERVER_ABILITY 1
#define PATIENCES_BEFORE_RESTART 3

bool ts_set_update_state(ts_updater *updater, ts_update_state state) {
  updater->record.state = (uint8_t)state;
  updater->is_offered = false;
  updater->is_report_due = true;
  return ts_save_update_record(&updater->record, updater->port->storage);
}

ts_update_state ts_update_state_of(const ts_updater *updater) {
  return (ts_update_state)updater->record.state;
}

bool ts_update_is_on_trial(const ts_updater *updater) {
  return updater->record.state == TS_UPDATE_ON_TRIAL;
}

/* Whether this is the new image, and not the old one about to restart. */
static bool is_trial_boot(const ts_updater *updater) {
  return ts_update_is_on_trial(updater) && !updater->is_switching;
}

const char *ts_update_version(const ts_updater *updater) {
  const ts_update_port *port = updater->port;
  const ts_update_record *record = &updater->record;
  if (is_trial_boot(updater)) return record->manifest.version;
  if (record->version[0] != '\0' && memcmp(record->build, port->build, TS_BUILD_SIZE) == 0)
    return record->version;
  return port->version ? port->version : "";
}

static void send_report(ts_updater *updater, ts_device *device) {
  const ts_update_record *record = &updater->record;
  ts_writer frame = ts_start_message(device, TS_FIRMWARE_REPORT, 9);
  ts_put_unsigned(&frame, updater->serial);
  ts_put_text(&frame, updater->port->board);
  ts_put_text(&frame, ts_update_version(updater));
  ts_put_unsigned(&frame, record->security_version);
  ts_put_bytes(&frame, updater->port->build, TS_BUILD_SIZE);
  ts_put_bytes(&frame, ts_release_key_id(record->key), record->key[0] ? TS_RELEASE_KEY_ID_SIZE : 0);
  ts_put_unsigned(&frame, record->attempt);
  ts_put_unsigned(&frame, record->state);
  ts_put_unsigned(&frame, record->offset);
  ts_send(device, &frame);
  updater->reported_at = (uint32_t)device->state.now;
}

static void poll_report(ts_updater *updater, ts_device *device) {
  ts_session *session = &device->state.session;
  if (!session->has_reported_firmware) {
    session->has_reported_firmware = updater->is_report_due = true;
    updater->is_offered = false; /* an offer holds for one session */
  }
  if (updater->is_report_due) {
    updater->serial++;
    updater->is_report_due = false;
    updater->is_report_awaited = true;
    updater->report_wait = ts_shortest_wait(device);
    send_report(updater, device);
  } else if (updater->is_report_awaited && ts_since(device, updater->reported_at) >= updater->report_wait) {
    updater->report_wait = ts_longer_wait(updater->report_wait);
    send_report(updater, device);
  }
}

/* What was loaded stays in the slot, in case the same image is offered again. */
static void pause_loading(ts_updater *updater) {
  if (updater->record.state != TS_UPDATE_LOADING) return;
  updater->record.attempt = 0;
  ts_set_update_state(updater, TS_UPDATE_IDLE);
}

static void replace_key(ts_updater *updater, const uint8_t *next_key) {
  pause_loading(updater); /* the old key vouched for that image */
  ts_update_record next = updater->record;
  memcpy(next.key, next_key, TS_RELEASE_KEY_SIZE);
  if (!ts_save_update_record(&next, updater->port->storage)) return;
  updater->record = next;
  updater->is_report_due = true;
}

static void accept_manifest(ts_updater *updater, const ts_device *device, const ts_manifest *manifest) {
  ts_update_record *record = &updater->record;
  bool is_same = memcmp(manifest->sha256, record->manifest.sha256, TS_SHA256_SIZE) == 0;
  if (!is_same || manifest->size != record->manifest.size) record->offset = 0;
  record->manifest = *manifest;
  record->loaded_from = updater->port->running_slot;
  if (ts_set_update_state(updater, TS_UPDATE_LOADING)) ts_start_download(updater, device);
  else ts_set_update_state(updater, TS_UPDATE_STORAGE_FAILED);
}

static void consider(ts_updater *updater, const ts_device *device, uint32_t attempt, const uint8_t *bytes,
                     size_t size) {
  ts_statement statement;
  ts_update_state verdict = ts_check_statement(&statement, updater, bytes, size);
  if (statement.next_key) {
    replace_key(updater, statement.next_key);
  } else if (attempt != 0) {
    updater->record.attempt = attempt;
    if (verdict == TS_UPDATE_LOADING) accept_manifest(updater, device, &statement.manifest);
    else ts_set_update_state(updater, verdict);
  }
}

static bool on_offer(ts_updater *updater, const ts_device *device, ts_value items) {
  const ts_update_record *record = &updater->record;
  uint32_t serial = ts_take_unsigned(&items), attempt = ts_take_unsigned(&items);
  size_t size = (size_t)ts_take_head(&items, TS_CBOR_BYTES);
  if (items.at == NULL) return false;
  if (serial != updater->serial || !updater->is_report_awaited) return true;
  updater->is_report_awaited = false;

  if (record->state == TS_UPDATE_ON_TRIAL) return true;
  if (size == 0) pause_loading(updater);
  else if (attempt == 0 || attempt != record->attempt) consider(updater, device, attempt, items.at, size);
  else if (record->state == TS_UPDATE_LOADING && !updater->is_offered) ts_start_download(updater, device);
  return true;
}

static bool on_message(ts_extension *self, ts_device *device, uint32_t type, ts_value items) {
  ts_updater *updater = (ts_updater *)self;
  if (type == TS_OFFER) return on_offer(updater, device, items);
  if (type == TS_CHUNK) return ts_on_chunk(updater, device, items);
  if (type == TS_REPORT_REQUEST) updater->is_report_due = true;
  return true;
}

static void poll_trial(ts_updater *updater, ts_device *device) {
  const ts_update_port *port = updater->port;
  ts_update_record *record = &updater->record;
  if (!updater->has_polled) {
    updater->began_at = (uint32_t)device->state.now;
    /* A session that came through deep sleep was acknowledged to the image before. */
    if (device->state.session.key_version != 0) ts_end_session(device);
  }
  if (device->state.session.is_acknowledged && port->confirm(port->context)) {
    memcpy(record->version, record->manifest.version, sizeof record->version);
    memcpy(record->build, port->build, TS_BUILD_SIZE);
    if (record->security_version < record->manifest.security_version)
      record->security_version = record->manifest.security_version;
    record->offset = 0;
    updater->extension.holds_keys = false;
    ts_set_update_state(updater, TS_UPDATE_INSTALLED);
  } else if (ts_since(device, updater->began_at) >= port->trial_ms) {
    port->restart(port->context);
  }
}

static bool is_server_owed_a_report(const ts_updater *updater, const ts_device *device) {
  return updater->is_report_due || updater->is_report_awaited || !device->state.session.has_reported_firmware;
}

/* Waits a while for the server to have every reading, since a restart loses those in memory. */
static void poll_switch(const ts_updater *updater, const ts_device *device) {
  bool is_settled = ts_held(device) == 0 && !is_server_owed_a_report(updater, device);
  if (is_settled || ts_since(device, updater->began_at) >= PATIENCES_BEFORE_RESTART * ts_patience(device))
    updater->port->restart(updater->port->context);
}

static void poll(ts_extension *self, ts_device *device) {
  ts_updater *updater = (ts_updater *)self;
  if (device->is_receiving) return; /* a callback is polling, and must not be cut short by a restart */
  if (is_trial_boot(updater)) poll_trial(updater, device);
  updater->has_polled = true;
  if (ts_server_has(device, SERVER_ABILITY)) {
    poll_report(updater, device);
    if (updater->is_offered) ts_poll_download(updater, device);
  }
  if (updater->is_switching) poll_switch(updater, device);
}

static bool is_busy(ts_extension *self, ts_device *device) {
  const ts_updater *updater = (const ts_updater *)self;
  if (ts_update_is_on_trial(updater)) return true;
  return ts_server_has(device, SERVER_ABILITY) &&
         (updater->is_offered || is_server_owed_a_report(updater, device));
}

/* Another key than last time came by cable, which outranks whatever the earlier one signed. Settings without
 * a key, as for a new Wi-Fi password, leave the pinned one in place. */
static void pin_key(ts_update_record *record, const char *hex) {
  uint8_t key[TS_RELEASE_KEY_SIZE];
  if (!hex || strlen(hex) != 2 * sizeof key || !ts_from_hex(key, hex, sizeof key)) return;
  if (memcmp(record->provisioned_key_id, ts_release_key_id(key), TS_RELEASE_KEY_ID_SIZE) == 0) return;
  memcpy(record->provisioned_key_id, ts_release_key_id(key), TS_RELEASE_KEY_ID_SIZE);
  memcpy(record->key, key, sizeof key);
  record->security_version = 0;
  if (record->state == TS_UPDATE_LOADING) record->state = TS_UPDATE_IDLE;
  if (record->state == TS_UPDATE_IDLE) record->attempt = 0;
}

/* Tells from the slot that runs what the bootloader made of the last attempt. */
static void review_boot(ts_updater *updater) {
  ts_update_record *record = &updater->record;
  bool has_switched = updater->port->running_slot != record->loaded_from;
  bool was_complete = record->state == TS_UPDATE_LOADING && record->offset == record->manifest.size;
  if (record->state == TS_UPDATE_ON_TRIAL && !has_switched) {
    record->offset = 0;
    ts_set_update_state(updater, TS_UPDATE_ROLLED_BACK);
  } else if (was_complete && has_switched) {
    ts_set_update_state(updater, TS_UPDATE_ON_TRIAL);
  } else if (has_switched && record->state != TS_UPDATE_ON_TRIAL) {
    record->offset = 0; /* it counts bytes of what is now the running slot */
    record->loaded_from = updater->port->running_slot;
  }
  updater->is_report_due |= record->state == TS_UPDATE_LOADING; /* a sleeper goes on in the same session */
}

void ts_use_updates(ts_device *device, ts_updater *updater, const ts_update_port *port,
                    const char *release_key) {
  ts_update_record *record = &updater->record;
  memset(updater, 0, sizeof *updater);
  updater->port = port;
  ts_load_update_record(record, port->storage);
  pin_key(record, release_key);
  if (record->security_version < port->security_version) record->security_version = port->security_version;
  review_boot(updater);
  updater->extension = (ts_extension){
      .ability = DEVICE_ABILITY,
      .holds_keys = is_trial_boot(updater),
      .on_message = on_message,
      .poll = poll,
      .is_busy = is_busy,
  };
  ts_add_extension(device, &updater->extension);
}
