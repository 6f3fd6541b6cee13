#include "internal.h"

void ts_put_head(ts_writer *writer, ts_cbor_major major, uint64_t argument) {
  uint32_t high = (uint32_t)(argument >> 32), low = (uint32_t)argument;
  unsigned info = high ? 27 : low > 0xffff ? 26 : low > 0xff ? 25 : low > 23 ? 24 : low;
  ts_put_u8(writer, (unsigned)major << 5 | info);
  if (info == 27) ts_put_u32(writer, high);
  if (info >= 26) ts_put_u32(writer, low);
  if (info == 25) ts_put_u8(writer, low >> 8);
  if (info == 25 || info == 24) ts_put_u8(writer, low);
}

void ts_put_unsigned(ts_writer *writer, uint32_t value) {
  ts_put_head(writer, TS_CBOR_UNSIGNED, value);
}

void ts_put_integer(ts_writer *writer, int64_t value) {
  ts_put_head(writer, value < 0 ? TS_CBOR_NEGATIVE : TS_CBOR_UNSIGNED,
              (uint64_t)(value < 0 ? ~value : value));
}

void ts_put_float(ts_writer *writer, float value) {
  union {
    float value;
    uint32_t bits;
  } single = {value};
  ts_put_u8(writer, 0xfa);
  ts_put_u32(writer, single.bits);
}

void ts_put_double(ts_writer *writer, double value) {
  union {
    double value;
    uint64_t bits;
  } wide = {value};
  ts_put_u8(writer, 0xfb);
  ts_put_u32(writer, (uint32_t)(wide.bits >> 32));
  ts_put_u32(writer, (uint32_t)wide.bits);
}

void ts_put_boolean(ts_writer *writer, bool value) {
  ts_put_u8(writer, value ? 0xf5 : 0xf4);
}

void ts_put_text(ts_writer *writer, const char *text) {
  if (text == NULL) {
    ts_put_u8(writer, 0xf6);
    return;
  }
  size_t size = strlen(text);
  ts_put_head(writer, TS_CBOR_TEXT, size);
  ts_put_raw(writer, text, size);
}

void ts_put_bytes(ts_writer *writer, const uint8_t *bytes, size_t size) {
  ts_put_head(writer, TS_CBOR_BYTES, size);
  ts_put_raw(writer, bytes, size);
}
