/* From the log to the server: one message at a time, so that live readings are never crowded out. */
#include "log.h"

#define DEVICE_ABILITY (1u << 4)
#define SERVER_ABILITY (1u << 1)
#define MAX_READINGS_A_MESSAGE 255

enum { BACKLOG = 11, BACKLOG_ACK = 10 };

/* Adds the readings from the tail on that share its mark, as far as they fit. False if none does. */
static bool put_readings(ts_writer *frame, const ts_device *device) {
  const ts_flash *flash = &device->log->flash;
  ts_log_place place = device->state.log.tail;
  unsigned count = 0;
  ts_put_head(frame, TS_CBOR_ARRAY, MAX_READINGS_A_MESSAGE);
  size_t count_at = frame->size - 1;
  for (; count < MAX_READINGS_A_MESSAGE && place.index + count < device->state.log.end; count++) {
    ts_writer longer = *frame;
    ts_log_record record = ts_read_log_record(&longer, flash, place.serial, place.offset);
    if (record.kind != TS_LOG_READING || !ts_fits(&longer)) break;
    frame->size = longer.size;
    place.offset = record.end;
  }
  frame->bytes[count_at] = (uint8_t)count;
  return count > 0;
}

static void send_backlog(ts_device *device) {
  ts_log_state *log = &device->state.log;
  ts_session *session = &device->state.session;
  ts_mark mark;
  bool has_readings = ts_seek_reading(device, &log->tail);

  ts_writer frame = ts_start_message(device, BACKLOG, has_readings ? 8 : 6);
  if (log->has_id) ts_put_bytes(&frame, log->id, TS_LOG_ID_SIZE);
  else ts_put_text(&frame, NULL);
  ts_put_unsigned(&frame, log->since);
  ts_put_unsigned(&frame, log->run);
  ts_put_head(&frame, TS_CBOR_UNSIGNED, log->start + device->state.now);
  ts_put_unsigned(&frame, log->end);
  ts_put_unsigned(&frame, log->tail.index);
  if (has_readings) {
    bool has_mark = ts_read_mark(&mark, &device->log->flash, log->tail.serial, log->tail.mark);
    if (has_mark) ts_put_raw(&frame, mark.origin.at, (size_t)(mark.origin.end - mark.origin.at));
    if (!has_mark || !put_readings(&frame, device)) {
      /* It can never be sent, and must not block the rest. The server will count it as lost. */
      ts_release_log_below(device, log->tail.index + 1);
      return;
    }
  }
  if (!ts_send(device, &frame)) return;
  session->awaits_backlog_ack = true;
  session->backlog_sent_at = session->sent_at;
}

static bool has_news(ts_extension *self, ts_device *device) {
  (void)self;
  const ts_session *session = &device->state.session;
  return ts_server_has(device, SERVER_ABILITY) && (!session->has_told_backlog || ts_backlog(device) > 0);
}

static void poll(ts_extension *self, ts_device *device) {
  ts_log_state *log = ts_mounted_log(device);
  ts_session *session = &device->state.session;
  ts_keep_overdue_readings(device);
  ts_erase_a_delivered_sector(device);
  if (ts_link_state(device) >= TS_LINK_ONLINE && session->is_acknowledged && !session->may_send_logged) {
    log->server = session->server_abilities & SERVER_ABILITY ? TS_SERVER_TAKES_LOG : TS_SERVER_LACKS_LOG;
    ts_sort_out_copies(device);
    session->may_send_logged = true;
    if (log->server == TS_SERVER_TAKES_LOG) ts_send_copies_ahead(device);
    return; /* so that the queue goes before the backlog */
  }
  if (!has_news(self, device)) return;
  uint32_t wait = ts_share_of_patience(device, 3, TS_LISTEN_MS);
  if (session->awaits_backlog_ack && ts_since(device, session->backlog_sent_at) < wait) return;
  /* The server leaves out a record whose original belongs to this boot, so that has to be safe first. */
  if (!ts_holds_a_sent_original(device)) send_backlog(device);
}

static bool on_message(ts_extension *self, ts_device *device, uint32_t type, ts_value items) {
  (void)self;
  if (type != BACKLOG_ACK) return true;
  uint32_t next = ts_take_unsigned(&items);
  if (items.at == NULL) return false;
  ts_log_state *log = ts_mounted_log(device);
  ts_session *session = &device->state.session;
  /* A late answer to a repeated message must not set a second one off. */
  if (next > log->tail.index || next >= log->end) session->awaits_backlog_ack = false;
  ts_release_log_below(device, next);
  session->has_told_backlog = next >= log->end;
  return true;
}

void ts_add_flash_log(ts_device *device, ts_flash_log *log, const ts_flash *flash) {
  *log = (ts_flash_log){
      {.ability = DEVICE_ABILITY, .on_message = on_message, .poll = poll, .is_busy = has_news},
      *flash,
      ts_make_room,
  };
  device->log = log;
  ts_add_extension(device, &log->extension);
}

uint32_t ts_backlog(ts_device *device) {
  if (device->log == NULL) return 0;
  const ts_log_state *log = ts_mounted_log(device);
  return log->end - log->tail.index;
}
