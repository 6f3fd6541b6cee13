/* Pulling an image into the spare slot. Chunks are taken in order and written from the frame that brought
 * them, so the download needs no buffer. */
#include "parts.h"

#define IMAGE_ID_SIZE 8
#define CHUNK_HEAD_SIZE 20
#define WRITE_ALIGNMENT 16u
#define SAVE_EVERY (4 * TS_SLOT_SECTOR_SIZE)
#define REPORT_EVERY (32 * TS_SLOT_SECTOR_SIZE)

static uint32_t chunk_size(const ts_device *device) {
  uint32_t room = (uint32_t)device->port->inbox_size - TS_DATA_OVERHEAD - CHUNK_HEAD_SIZE;
  return room - room % WRITE_ALIGNMENT;
}

static uint32_t smaller(uint32_t a, uint32_t b) {
  return a < b ? a : b;
}

void ts_start_download(ts_updater *updater, const ts_device *device) {
  ts_update_record *record = &updater->record;
  /* Past the saved offset a write may have been torn, so its sector is erased and loaded again. */
  if (record->offset < record->manifest.size) record->offset -= record->offset % TS_SLOT_SECTOR_SIZE;
  updater->requested = record->offset;
  updater->chunk_wait = ts_shortest_wait(device);
  updater->has_rewound = false;
  updater->is_offered = true;
}

static void give_up(ts_updater *updater, ts_update_state reason) {
  updater->record.offset = 0;
  ts_set_update_state(updater, reason);
}

static ts_update_state activate(const ts_updater *updater) {
  const ts_update_port *port = updater->port;
  const ts_manifest *manifest = &updater->record.manifest;
  uint8_t hash[TS_SHA256_SIZE];
  if (!port->hash_slot(port, hash, manifest->size)) return TS_UPDATE_STORAGE_FAILED;
  if (memcmp(hash, manifest->sha256, sizeof hash) != 0) return TS_UPDATE_WRONG_HASH;
  /* From this record the new image knows that it is on trial, even if the power fails right after. */
  if (!ts_save_update_record(&updater->record, port->storage)) return TS_UPDATE_STORAGE_FAILED;
  return port->activate(port->context, manifest->size) ? TS_UPDATE_ON_TRIAL : TS_UPDATE_CANNOT_START;
}

static void finish(ts_updater *updater, ts_device *device) {
  ts_update_state outcome = activate(updater);
  if (outcome != TS_UPDATE_ON_TRIAL) {
    give_up(updater, outcome);
    return;
  }
  updater->is_switching = true;
  updater->began_at = (uint32_t)ts_now(device);
  ts_set_update_state(updater, outcome);
}

static void pull(ts_updater *updater, ts_device *device, uint32_t count) {
  const ts_update_record *record = &updater->record;
  ts_writer frame = ts_start_message(device, TS_PULL, 4);
  ts_put_bytes(&frame, record->manifest.sha256, IMAGE_ID_SIZE);
  ts_put_unsigned(&frame, updater->requested);
  ts_put_unsigned(&frame, chunk_size(device));
  ts_put_unsigned(&frame, count);
  if (!ts_send(device, &frame)) return;
  if (updater->requested == record->offset) updater->progressed_at = (uint32_t)device->state.now;
  updater->requested += smaller(count * chunk_size(device), record->manifest.size - updater->requested);
}

void ts_poll_download(ts_updater *updater, ts_device *device) {
  const ts_update_record *record = &updater->record;
  uint32_t window = updater->port->window;
  if (record->offset == record->manifest.size) {
    finish(updater, device);
    return;
  }
  if (updater->requested > record->offset &&
      ts_since(device, updater->progressed_at) >= updater->chunk_wait) {
    updater->requested = record->offset;
    updater->chunk_wait = ts_longer_wait(updater->chunk_wait);
  }
  uint32_t on_their_way = (updater->requested - record->offset) / chunk_size(device);
  if (updater->requested < record->manifest.size && on_their_way <= window / 2)
    pull(updater, device, window - on_their_way);
}

static bool write_chunk(const ts_update_port *port, uint32_t offset, const uint8_t *bytes, uint32_t size) {
  uint32_t to_next_sector = (TS_SLOT_SECTOR_SIZE - offset % TS_SLOT_SECTOR_SIZE) % TS_SLOT_SECTOR_SIZE;
  for (uint32_t at = to_next_sector; at < size; at += TS_SLOT_SECTOR_SIZE)
    if (!port->erase(port->context, offset + at)) return false;
  return port->write(port->context, offset, bytes, size);
}

static void note_progress(ts_updater *updater, const ts_device *device, uint32_t size) {
  ts_update_record *record = &updater->record;
  uint32_t before = record->offset, shorter_wait = updater->chunk_wait / 4 * 3;
  record->offset += size;
  if (updater->requested < record->offset) updater->requested = record->offset;
  updater->progressed_at = (uint32_t)device->state.now;
  updater->chunk_wait = shorter_wait > ts_shortest_wait(device) ? shorter_wait : ts_shortest_wait(device);
  updater->has_rewound = false;
  /* If this fails, a reset only costs more of the download. */
  if (before / SAVE_EVERY != record->offset / SAVE_EVERY)
    ts_save_update_record(record, updater->port->storage);
  if (before / REPORT_EVERY != record->offset / REPORT_EVERY) updater->is_report_due = true;
}

bool ts_on_chunk(ts_updater *updater, ts_device *device, ts_value items) {
  const ts_update_record *record = &updater->record;
  const uint8_t *image = ts_take_bytes(&items, IMAGE_ID_SIZE);
  uint32_t offset = ts_take_unsigned(&items), size = (uint32_t)ts_take_head(&items, TS_CBOR_BYTES);
  if (items.at == NULL) return false;
  if (!updater->is_offered || memcmp(image, record->manifest.sha256, IMAGE_ID_SIZE) != 0) return true;

  if (offset > record->offset && !updater->has_rewound) {
    /* One was lost. Those behind it are still on their way, and must not each cause a pull. */
    updater->requested = record->offset;
    updater->has_rewound = true;
  }
  if (offset != record->offset) return true;
  if (size == 0 || size != smaller(chunk_size(device), record->manifest.size - offset)) return false;
  if (write_chunk(updater->port, offset, items.at, size)) note_progress(updater, device, size);
  else give_up(updater, TS_UPDATE_STORAGE_FAILED);
  return true;
}
