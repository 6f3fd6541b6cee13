/* Readings that await their acknowledgement, oldest first, each as head(2) ‖ taken(6) ‖ patch. The head has
 * the role in its top four bits, and the patch's size in the rest. */
#include "internal.h"
#include "twinseal/flash_log.h"

#define ENTRY_HEADER_SIZE 8
#define MAX_PATCH_SIZE 4000
#define MAX_READING_OVERHEAD (TS_DATA_OVERHEAD + 33) /* the items before the patch, at their widest */
#define LAST_SEQUENCES (TS_COUNTER_LIMIT - 0x10000)

static ts_reading reading_at(uint8_t *entry) {
  size_t size = (size_t)ts_load(entry, 2) & 0xfff;
  return (ts_reading){ts_load(entry + 2, 6), entry + ENTRY_HEADER_SIZE, size, (ts_role)(entry[0] >> 4)};
}

static size_t offset_of(const ts_device *device, uint32_t sequence) {
  size_t offset = 0;
  for (uint32_t at = device->state.queue.floor; at < sequence; at++)
    offset += ENTRY_HEADER_SIZE + reading_at(device->port->queue + offset).size;
  return offset;
}

ts_reading ts_queue_at(const ts_device *device, uint32_t sequence) {
  return reading_at(device->port->queue + offset_of(device, sequence));
}

ts_reading ts_queue_after(ts_reading reading) {
  return reading_at(reading.patch + reading.size);
}

void ts_queue_set_role(ts_reading reading, ts_role role) {
  reading.patch[-ENTRY_HEADER_SIZE] = (uint8_t)((size_t)role << 4 | reading.size >> 8);
}

void ts_queue_remove(ts_device *device, ts_reading reading) {
  ts_queue *queue = &device->state.queue;
  uint8_t *rest = reading.patch + reading.size;
  memmove(reading.patch - ENTRY_HEADER_SIZE, rest, (size_t)(device->port->queue + queue->used - rest));
  queue->used -= ENTRY_HEADER_SIZE + reading.size;
  queue->next--;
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
  if (queue->never_sent < sequence) queue->never_sent = sequence;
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
  while (port->queue_size - queue->used < needed)
    if (!device->log || !device->log->make_room(device)) ts_queue_drop_below(device, queue->floor + 1);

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
