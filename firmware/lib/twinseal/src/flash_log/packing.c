/* Readings repeat their names, so a record refers to the first bytes of its sector, which hold them once.
 * A control byte below 0x80 is followed by that many literal bytes and one more. Any other stands for its low
 * seven bits' worth of bytes from the sector, and is followed by their offset. */
#include "log.h"

#define REFERENCE 0x80
#define MAX_LENGTH 127
#define SHORTEST_REFERENCE 4 /* a shorter one saves nothing in the middle of a literal */

static size_t longest_match(size_t *offset, ts_span dictionary, const uint8_t *text, size_t size) {
  size_t longest = 0;
  for (size_t at = 0; at < dictionary.size; at++) {
    size_t length = 0;
    while (length < size && length < MAX_LENGTH && at + length < dictionary.size &&
           dictionary.bytes[at + length] == text[length])
      length++;
    if (length <= longest) continue;
    longest = length;
    *offset = at;
  }
  return longest;
}

static void put_literal(ts_writer *packed, const uint8_t *bytes, size_t size) {
  if (size == 0) return;
  ts_put_u8(packed, (unsigned)size - 1);
  ts_put_raw(packed, bytes, size);
}

void ts_pack(ts_writer *packed, ts_span dictionary, ts_span text) {
  size_t literal = 0, at = 0;
  while (at < text.size) {
    size_t offset = 0, length = longest_match(&offset, dictionary, text.bytes + at, text.size - at);
    if (length < SHORTEST_REFERENCE) {
      if (++at - literal < MAX_LENGTH && at < text.size) continue;
      length = 0;
    }
    put_literal(packed, text.bytes + literal, at - literal);
    literal = at += length;
    if (length == 0) continue;
    ts_put_u8(packed, REFERENCE | (unsigned)length);
    ts_put_u8(packed, (unsigned)offset);
  }
}

/* Takes as much as fits, so that a caller may read just the start of a record. */
static bool put_from_flash(ts_writer *text, const ts_flash *flash, uint32_t address, size_t size) {
  size_t at = text->size, room = at < text->capacity ? text->capacity - at : 0;
  text->size += size;
  return room == 0 || flash->read(flash->context, address, text->bytes + at, size < room ? size : room);
}

bool ts_unpack(ts_writer *text, const ts_flash *flash, uint32_t sector_address, uint32_t offset,
               uint32_t end) {
  while (offset < end) {
    uint8_t control[2];
    if (!flash->read(flash->context, sector_address + offset, control, sizeof control)) return false;
    bool is_reference = control[0] & REFERENCE;
    uint32_t size = is_reference ? control[0] & (unsigned)MAX_LENGTH : control[0] + 1u;
    uint32_t source = is_reference ? control[1] : offset + 1;
    offset += is_reference ? 2 : 1 + size;
    if (offset > end || !put_from_flash(text, flash, sector_address + source, size)) return false;
  }
  return true;
}
