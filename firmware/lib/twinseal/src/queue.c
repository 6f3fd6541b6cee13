/* Readings that await their acknowledgement, oldest first, each as size(2) ‖ taken(6) ‖ patch. */
#include "internal.h"

#define ENTRY_HEADER_SIZE 8
#define MAX_PATCH_SIZE 4000
#define MAX_READING_OVERHEAD (TS_DATA_OVERHEAD + 33) /* the items before the patch, at their widest */
#define LAST_SEQUENCES (TS_COUNTER_LIMIT - 0x10000)

static size_t offset_of(const ts_device *device, uint32_t sequence) {
  size_t offset = 0;
  for (uint32_t at = device->state.queue.floor; at < sequence; at++)
    offset += ENTRY_HEADER_SIZE + (size_t)ts_load(device->port->queue + offset, 2);
  return offset;
}

ts_reading ts_queue_at(const ts_device *device, uint32_t sequence) {
  const uint8_t *entry = device->port->queue + offset_of(device, sequence);
  ts_reading reading = {ts_load(entry + 2, 6), entry + ENTRY_HEADER_SIZE, (size_t)ts_load(entry, 2)};
  return reading;
}

void ts_queue_drop_below(ts_device *device, uint32_t sequence) {
  ts_queue *queue = &device->state.queue;
  if (sequence > queue->next) sequence = queue->next;
  if (sequence <= queue->floor) return;
  size_t dropped = offset_of(device, sequence);
  queue->used -= dropped;
  memmove(device->port->queue, device->port->queue + dropped, queue->used);
  queue->floor = sequence;
  if (queue->unsent < sequence) queue->unsent = sequence;
}

/* Sequences start again under a new boot id, if possible at a moment when nothing is held. */
static void renew_boot_near_the_end(ts_device *device) {
  ts_queue *queue = &device->state.queue;
  if (queue->next < (queue->used == 0 ? LAST_SEQUENCES : TS_COUNTER_LIMIT - 1)) return;
  memset(queue, 0, sizeof *queue);
  device->state.has_boot = false;
  ts_end_session(device);
}

uint8_t *ts_queue_append(ts_device *device, size_t size) {
  const ts_port *port = device->port;
  ts_queue *queue = &device->state.queue;
  size_t needed = ENTRY_HEADER_SIZE + size;
  if (size > MAX_PATCH_SIZE || size > port->frame_size - MAX_READING_OVERHEAD || needed > port->queue_size)
    return NULL;
  renew_boot_near_the_end(device);
  while (port->queue_size - queue->used < needed) ts_queue_drop_below(device, queue->floor + 1);

  uint64_t taken = ts_now(device);
  ts_writer entry = {port->queue + queue->used, ENTRY_HEADER_SIZE, 0};
  ts_put_u32(&entry, (uint32_t)size << 16 | (uint16_t)(taken >> 32));
  ts_put_u32(&entry, (uint32_t)taken);
  queue->used += needed;
  queue->next++;
  return entry.bytes + ENTRY_HEADER_SIZE;
}

uint32_t ts_held(const ts_device *device) {
  return device->state.queue.next - device->state.queue.floor;
}
