/* One record: kind(1) ‖ size(2) ‖ packed content ‖ CRC-32 of all that(4). A sector's serial number, modulo
 * the number of sectors, is its place in flash. */
#include "log.h"

#define HEADER_SIZE 3
#define CRC_SIZE 4
#define PIECE_SIZE 64

static uint32_t address_of(const ts_flash *flash, uint32_t serial) {
  return serial % flash->sector_count * flash->sector_size;
}

static bool has_its_crc(const ts_flash *flash, uint32_t address, uint32_t size) {
  uint8_t piece[PIECE_SIZE];
  uint32_t crc = 0;
  for (uint32_t step; size > 0; size -= step, address += step) {
    step = size < PIECE_SIZE ? size : PIECE_SIZE;
    if (!flash->read(flash->context, address, piece, step)) return false;
    crc = ts_crc32(crc, piece, step);
  }
  return flash->read(flash->context, address, piece, CRC_SIZE) && ts_load(piece, CRC_SIZE) == crc;
}

ts_log_record ts_read_log_record(ts_writer *content, const ts_flash *flash, uint32_t serial,
                                 uint32_t offset) {
  ts_log_record none = {TS_NO_RECORD, offset};
  uint8_t header[HEADER_SIZE];
  uint32_t sector = address_of(flash, serial);
  if (offset + HEADER_SIZE + CRC_SIZE > flash->sector_size) return none;
  if (!flash->read(flash->context, sector + offset, header, HEADER_SIZE)) return none;
  if (header[0] != TS_LOG_READING && header[0] != TS_LOG_MARK && header[0] != TS_LOG_DELIVERED) return none;

  uint32_t crc_at = offset + HEADER_SIZE + (uint32_t)ts_load(header + 1, 2);
  if (crc_at + CRC_SIZE > flash->sector_size || !has_its_crc(flash, sector + offset, crc_at - offset))
    return none;
  if (content && !ts_unpack(content, flash, sector, offset + HEADER_SIZE, crc_at)) return none;
  return (ts_log_record){(ts_log_kind)header[0], crc_at + CRC_SIZE};
}

uint32_t ts_write_log_record(const ts_device *device, uint32_t serial, uint32_t offset, ts_log_kind kind,
                             ts_span head, ts_span rest) {
  const ts_flash *flash = &device->log->flash;
  uint8_t start[TS_DICTIONARY_SIZE];
  ts_span dictionary = {start, offset < sizeof start ? offset : sizeof start};
  uint32_t sector = address_of(flash, serial);
  if (offset > 0 && !flash->read(flash->context, sector, start, dictionary.size)) return 0;

  ts_writer record = {device->port->frame, device->port->frame_size, HEADER_SIZE};
  ts_pack(&record, dictionary, head);
  ts_pack(&record, dictionary, rest);
  size_t size = record.size - HEADER_SIZE;
  record.bytes[0] = (uint8_t)kind;
  record.bytes[1] = (uint8_t)(size >> 8);
  record.bytes[2] = (uint8_t)size;
  if (record.size + CRC_SIZE > record.capacity) return 0;
  ts_put_u32(&record, ts_crc32(0, record.bytes, record.size));

  uint32_t end = offset + (uint32_t)record.size;
  if (end > flash->sector_size) return end;
  /* Worn flash can fail without saying so. */
  if (!flash->write(flash->context, sector + offset, record.bytes, record.size)) return 0;
  return ts_read_log_record(NULL, flash, serial, offset).kind == kind ? end : 0;
}

unsigned ts_first_written(const ts_flash *flash, uint32_t serial, uint32_t offset) {
  uint8_t piece[PIECE_SIZE];
  for (uint32_t step; offset < flash->sector_size; offset += step) {
    step = flash->sector_size - offset < PIECE_SIZE ? flash->sector_size - offset : PIECE_SIZE;
    if (!flash->read(flash->context, address_of(flash, serial) + offset, piece, step)) return 0;
    for (uint32_t at = 0; at < step; at++)
      if (piece[at] != 0xff) return piece[at];
  }
  return 0xff;
}
