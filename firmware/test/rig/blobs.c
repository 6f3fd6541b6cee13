#include "rig.h"

void check_failed(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: not so: %s\n", file, line, condition);
  exit(1);
}

blob from_hex(const char *hex) {
  blob result;
  ts_writer writer = {result.bytes, sizeof result.bytes, 0};
  while (*hex != '\0') {
    uint8_t byte;
    if (*hex == ' ') {
      hex++;
    } else if (*hex == '\'') {
      size_t size = strcspn(hex + 1, "'");
      ts_put_head(&writer, TS_CBOR_TEXT, size);
      ts_put_raw(&writer, hex + 1, size);
      hex += size + 2;
    } else {
      CHECK(ts_from_hex(&byte, hex, 1));
      ts_put_u8(&writer, byte);
      hex += 2;
    }
  }
  CHECK(ts_fits(&writer));
  result.size = writer.size;
  return result;
}

bool is_hex(const uint8_t *bytes, size_t size, const char *hex) {
  blob expected = from_hex(hex);
  return size == expected.size && memcmp(bytes, expected.bytes, size) == 0;
}
