/* From the queue into the log. A reading that has been sent may have arrived, so it stays in the queue, and
 * its record has the sequence by which the server can tell. Any other is delivered from the log alone. It
 * stays in the queue as a copy, which brings the twin up to date first, until a newer one covers it. */
#include "log.h"

#define PATIENCES_BEFORE_KEEPING 4
#define MESSAGE_OVERHEAD 176 /* of a backlog message, around one patch, at its widest */
#define SECTOR_OVERHEAD 256
#define COMPARED_LEVELS 4

static bool keep_one(ts_device *device, uint32_t sequence, ts_reading reading) {
  if (reading.size + MESSAGE_OVERHEAD > device->port->frame_size ||
      reading.size + SECTOR_OVERHEAD > device->log->flash.sector_size)
    return false;
  bool was_sent = sequence < device->state.queue.never_sent;
  uint8_t bytes[18];
  ts_writer head = {bytes, sizeof bytes, 0};
  ts_put_head(&head, TS_CBOR_ARRAY, 3);
  ts_put_head(&head, TS_CBOR_UNSIGNED, reading.taken);
  if (was_sent) ts_put_unsigned(&head, sequence);
  else ts_put_text(&head, NULL);
  ts_put_head(&head, TS_CBOR_BYTES, reading.size);

  ts_span patch = {reading.patch, reading.size};
  if (!ts_append_to_log(device, TS_LOG_READING, (ts_span){bytes, head.size}, patch)) return false;
  ts_queue_set_role(reading, was_sent ? TS_ORIGINAL_IN_LOG : TS_COPY);
  return true;
}

static bool is_map(ts_value value) {
  return value.at && *value.at >> 5 == TS_CBOR_MAP;
}

static ts_value member_of(ts_value map, ts_value key) {
  size_t key_size = (size_t)(key.end - key.at);
  for (uint64_t left = ts_take_head(&map, TS_CBOR_MAP); left > 0 && map.at; left--) {
    ts_value other = ts_take(&map), member = ts_take(&map);
    if (member.at && (size_t)(other.end - other.at) == key_size && memcmp(other.at, key.at, key_size) == 0)
      return member;
  }
  return (ts_value){NULL, NULL};
}

/* Whether the merge patch `newer` gives the same result with or without `older` before it. */
static bool covers(ts_value newer, ts_value older, unsigned levels) {
  if (!is_map(newer)) return newer.at != NULL;
  if (!is_map(older) || levels == 0) return false;
  for (uint64_t left = ts_take_head(&older, TS_CBOR_MAP); left > 0; left--) {
    ts_value key = ts_take(&older), member = ts_take(&older);
    if (member.at == NULL || !covers(member_of(newer, key), member, levels - 1)) return false;
  }
  return true;
}

static ts_value patch_of(ts_reading reading) {
  return (ts_value){reading.patch, reading.patch + reading.size};
}

static bool is_covered(const ts_device *device, uint32_t sequence, ts_reading copy) {
  ts_reading later = copy;
  while (++sequence < device->state.queue.next) {
    later = ts_queue_after(later);
    if (covers(patch_of(later), patch_of(copy), COMPARED_LEVELS)) return true;
  }
  return false;
}

/* Drops up to `most` copies, oldest first, and returns how many. Those that were sent have to stay. */
static uint32_t drop_copies(ts_device *device, uint32_t most, bool only_covered) {
  const ts_queue *queue = &device->state.queue;
  uint32_t dropped = 0;
  for (uint32_t sequence = queue->never_sent; sequence < queue->next && dropped < most;) {
    ts_reading reading = ts_queue_at(device, sequence);
    if (reading.role == TS_COPY && (!only_covered || is_covered(device, sequence, reading))) {
      ts_queue_remove(device, reading);
      dropped++;
    } else {
      sequence++;
    }
  }
  return dropped;
}

bool ts_keep_readings(ts_device *device) {
  const ts_queue *queue = &device->state.queue;
  if (ts_held(device) == 0) return true;
  if (device->log == NULL || ts_mounted_log(device)->server == TS_SERVER_LACKS_LOG) return false;
  bool are_all_kept = true;
  uint32_t end = device->state.log.end;
  ts_reading reading = ts_queue_at(device, queue->floor);
  for (uint32_t sequence = queue->floor; sequence < queue->next; sequence++) {
    if (sequence > queue->floor) reading = ts_queue_after(reading);
    if (reading.role == TS_ORIGINAL) are_all_kept &= keep_one(device, sequence, reading);
  }
  if (device->state.log.server == TS_SERVER_TAKES_LOG && device->state.log.end != end)
    drop_copies(device, UINT32_MAX, true);
  return are_all_kept;
}

bool ts_make_room(ts_device *device) {
  size_t used = device->state.queue.used;
  ts_keep_readings(device);
  return device->state.queue.used < used || drop_copies(device, 1, true) > 0 ||
         drop_copies(device, 1, false) > 0;
}

static uint32_t count_with_role(const ts_device *device, ts_role role) {
  uint32_t count = 0;
  ts_reading reading = {0};
  for (uint32_t at = 0; at < ts_held(device); at++) {
    reading = at == 0 ? ts_queue_at(device, device->state.queue.floor) : ts_queue_after(reading);
    count += reading.role == role;
  }
  return count;
}

/* A sleeper connects anew for every reading, so being offline says nothing about its link. */
static bool is_link_in_doubt(const ts_device *device, uint64_t waited) {
  if (device->state.session.ack.misses > 0) return true;
  if (device->application->sleeps || ts_link_state(device) >= TS_LINK_ONLINE) return false;
  return waited >= ts_patience(device) || (!device->is_connected && device->state.has_delivered);
}

void ts_keep_overdue_readings(ts_device *device) {
  ts_queue *queue = &device->state.queue;
  if (ts_held(device) == 0) return;
  uint64_t waited = device->state.now - ts_queue_at(device, queue->floor).taken;
  if (waited < PATIENCES_BEFORE_KEEPING * ts_patience(device)) {
    if (!is_link_in_doubt(device, waited) || 2 * queue->used > device->port->queue_size) return;
    /* The outage may be short. Counted as sent, the readings stay originals, and each reaches the twin. */
    if (device->state.has_boot && count_with_role(device, TS_COPY) == 0) queue->never_sent = queue->next;
  }
  ts_keep_readings(device);
}

/* They hold the present values. The server keeps the older originals that follow out of the twin. */
void ts_send_copies_ahead(ts_device *device) {
  const ts_queue *queue = &device->state.queue;
  if (!ts_holds_a_sent_original(device)) return;
  for (uint32_t sequence = queue->never_sent; sequence < queue->next; sequence++)
    if (ts_queue_at(device, sequence).role == TS_COPY) ts_send_reading(device, sequence, 0);
}

bool ts_holds_a_sent_original(const ts_device *device) {
  return count_with_role(device, TS_ORIGINAL_IN_LOG) > 0;
}

/* A server without the log takes copies for readings. If they are the whole backlog, that delivers it. */
void ts_sort_out_copies(ts_device *device) {
  ts_log_state *log = &device->state.log;
  if (log->server == TS_SERVER_TAKES_LOG) drop_copies(device, UINT32_MAX, true);
  else if (count_with_role(device, TS_COPY) + count_with_role(device, TS_ORIGINAL_IN_LOG) ==
           ts_backlog(device)) {
    for (uint32_t at = device->state.queue.floor; at < device->state.queue.next; at++)
      ts_queue_set_role(ts_queue_at(device, at), TS_ORIGINAL);
    ts_release_log_below(device, log->end);
  }
}
