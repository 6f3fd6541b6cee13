#include "internal.h"

#define MAX_DEPTH 16

enum { FALSE_BYTE = 0xf4, TRUE_BYTE, NULL_BYTE, HALF_BYTE = 0xf9, SINGLE_BYTE, DOUBLE_BYTE };
enum { NO_BYTE = 0xff };

static size_t remaining(const ts_value *cursor) {
  return cursor->at ? (size_t)(cursor->end - cursor->at) : 0;
}

/* Reads the head of an item and returns its first byte, or fails the cursor and returns NO_BYTE. A length
 * is checked against what remains, so that callers may skip it or loop over it. */
static unsigned read_head(uint64_t *argument, ts_value *cursor) {
  size_t left = remaining(cursor);
  unsigned first = left ? *cursor->at : NO_BYTE, major = first >> 5, info = first & 31;
  size_t width = info < 24 ? 0 : (size_t)1 << (info - 24);
  if (info <= 27 && width < left) {
    *argument = width ? ts_load(cursor->at + 1, width) : info;
    cursor->at += 1 + width;
    if (major <= TS_CBOR_NEGATIVE || (major <= TS_CBOR_MAP && *argument < left - width)) return first;
    if ((first >= FALSE_BYTE && first <= NULL_BYTE) || first >= HALF_BYTE) return first;
  }
  cursor->at = NULL;
  *argument = 0;
  return NO_BYTE;
}

/* Walks with a small table in place of recursion, so that the stack's size does not depend on input. */
ts_value ts_take(ts_value *cursor) {
  ts_value item = {cursor->at, NULL};
  uint16_t pending[MAX_DEPTH + 1];
  size_t depth = 0;
  pending[0] = 1;
  do {
    uint64_t argument;
    unsigned major = read_head(&argument, cursor) >> 5;
    size_t length = (size_t)argument;
    pending[depth]--;
    if (major == TS_CBOR_BYTES || major == TS_CBOR_TEXT) cursor->at += length;
    if (major == TS_CBOR_ARRAY || major == TS_CBOR_MAP) {
      if (depth == MAX_DEPTH || length > TS_MAX_FRAME_SIZE) cursor->at = NULL;
      else pending[++depth] = (uint16_t)(major == TS_CBOR_MAP ? 2 * length : length);
    }
    while (depth > 0 && pending[depth] == 0) depth--;
  } while (cursor->at && depth > 0);
  item.end = cursor->at;
  if (item.end == NULL) item.at = NULL;
  return item;
}

ts_value ts_parse(const uint8_t *bytes, size_t size) {
  ts_value cursor = {bytes, bytes + size}, item = ts_take(&cursor);
  if (cursor.at != cursor.end) item.at = NULL;
  return item;
}

uint64_t ts_take_head(ts_value *cursor, ts_cbor_major major) {
  uint64_t argument;
  if (read_head(&argument, cursor) >> 5 == (unsigned)major) return argument;
  cursor->at = NULL;
  return 0;
}

uint32_t ts_take_unsigned(ts_value *cursor) {
  uint64_t value = ts_take_head(cursor, TS_CBOR_UNSIGNED);
  if (value > UINT32_MAX) cursor->at = NULL;
  return (uint32_t)value;
}

const uint8_t *ts_take_bytes(ts_value *cursor, size_t size) {
  if (ts_take_head(cursor, TS_CBOR_BYTES) != size) cursor->at = NULL;
  const uint8_t *bytes = cursor->at;
  if (bytes) cursor->at += size;
  return bytes;
}

ts_value ts_get(ts_value map, const char *name) {
  for (size_t left = (size_t)ts_take_head(&map, TS_CBOR_MAP); left > 0; left--) {
    bool is_wanted = ts_is_text(ts_take(&map), name);
    ts_value member = ts_take(&map);
    if (is_wanted) return member;
  }
  map.at = NULL;
  return map;
}

bool ts_is_text(ts_value value, const char *text) {
  size_t size = (size_t)ts_take_head(&value, TS_CBOR_TEXT);
  return value.at && size == strlen(text) && memcmp(value.at, text, size) == 0;
}

bool ts_as_text(char *result, size_t capacity, ts_value value) {
  size_t size = (size_t)ts_take_head(&value, TS_CBOR_TEXT);
  if (value.at == NULL || size >= capacity) return false;
  memcpy(result, value.at, size);
  result[size] = '\0';
  return true;
}

bool ts_as_boolean(bool *result, ts_value value) {
  uint64_t argument;
  unsigned first = read_head(&argument, &value);
  if (first != FALSE_BYTE && first != TRUE_BYTE) return false;
  *result = first == TRUE_BYTE;
  return true;
}

static float from_single(uint32_t bits) {
  union {
    uint32_t bits;
    float value;
  } single = {bits};
  return single.value;
}

/* Moved into a single's fields, a half is too small by 2^112, the difference of their exponent biases. */
static float from_half(uint32_t bits) {
  uint32_t widened = (bits & 0x8000) << 16 | (bits & 0x7fff) << 13;
  bool is_finite = (bits & 0x7c00) != 0x7c00;
  return from_single(is_finite ? widened : widened | 0x7f800000) * 0x1p112f;
}

bool ts_as_number(double *result, ts_value value) {
  union {
    uint64_t bits;
    double value;
  } number;
  unsigned first = read_head(&number.bits, &value);
  uint32_t low = (uint32_t)number.bits;
  if (first >> 5 == TS_CBOR_UNSIGNED) *result = (double)number.bits;
  else if (first >> 5 == TS_CBOR_NEGATIVE) *result = -1 - (double)number.bits;
  else if (first == HALF_BYTE || first == SINGLE_BYTE)
    *result = (double)(first == HALF_BYTE ? from_half(low) : from_single(low));
  else if (first == DOUBLE_BYTE) *result = number.value;
  else return false;
  return true;
}
