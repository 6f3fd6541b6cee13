#include "internal.h"

uint64_t ts_load(const uint8_t *bytes, size_t size) {
  uint64_t value = 0;
  while (size-- > 0) value = value << 8 | *bytes++;
  return value;
}

void ts_put_raw(ts_writer *writer, const void *bytes, size_t size) {
  writer->size += size;
  if (size > 0 && ts_fits(writer)) memcpy(writer->bytes + writer->size - size, bytes, size);
}

void ts_put_u8(ts_writer *writer, unsigned value) {
  uint8_t byte = (uint8_t)value;
  ts_put_raw(writer, &byte, 1);
}

void ts_put_u32(ts_writer *writer, uint32_t value) {
  for (int shift = 24; shift >= 0; shift -= 8) ts_put_u8(writer, value >> shift);
}

/* The CRC-32 of zlib, without a table. Start with a `crc` of 0. */
uint32_t ts_crc32(uint32_t crc, const void *bytes, size_t size) {
  crc = ~crc;
  for (const uint8_t *byte = bytes; size-- > 0; byte++) {
    crc ^= *byte;
    for (unsigned bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (0xedb88320u & (0u - (crc & 1)));
  }
  return ~crc;
}

void ts_wipe(void *secret, size_t size) {
  for (volatile uint8_t *byte = secret; size-- > 0; byte++) *byte = 0;
}

void ts_to_hex(char *text, const uint8_t *bytes, size_t size) {
  for (size_t i = 0; i < 2 * size; i++) *text++ = "0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
  *text = '\0';
}

bool ts_from_hex(uint8_t *bytes, const char *text, size_t size) {
  unsigned value = 0;
  for (size_t i = 0; i < 2 * size; i++) {
    unsigned digit = (unsigned)(text[i] - '0'), letter = (unsigned)(text[i] - 'a');
    if (digit > 9 && letter > 5) return false;
    value = value << 4 | (digit <= 9 ? digit : letter + 10);
    bytes[i / 2] = (uint8_t)value;
  }
  return true;
}
