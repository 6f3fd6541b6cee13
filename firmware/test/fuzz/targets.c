#include "fuzz.h"

const fuzz_target *const TARGETS[] = {
    &FRAME,           &MESSAGES,      &GROUP_MESSAGE, &DIAGNOSTICS,    &CBOR,       &LOG_RECORDS, &STATEMENT,
    &UPDATE_MESSAGES, &UPDATE_RECORD, &CONSOLE,       &NETWORK_RECORD, &SETUP_PAGE, &SETUP_DNS,   &JSON,
};
const size_t TARGET_COUNT = TS_COUNT(TARGETS);

blob blob_of(const uint8_t *bytes, size_t size) {
  blob result;
  memcpy(result.bytes, bytes, result.size = size);
  return result;
}

bool take_piece(blob *piece, const uint8_t **bytes, size_t *size) {
  if (*size == 0) return false;
  const uint8_t *end = memmem(*bytes, *size, "\xff\xfe", 2);
  piece->size = end ? (size_t)(end - *bytes) : *size;
  memcpy(piece->bytes, *bytes, piece->size);
  size_t taken = end ? piece->size + 2 : piece->size;
  *bytes += taken;
  *size -= taken;
  return true;
}

void tell(const uint8_t *bytes, size_t size) {
  for (blob message; take_piece(&message, &bytes, &size);) {
    size_t checked = rig.sent;
    blob frame = server_seal(&message);
    rig_deliver(&frame, NULL);
    rig_advance(0);
    for (; checked < rig.sent; checked++) {
      const blob *sent = &rig.outbox[checked % RIG_OUTBOX];
      if (sent->bytes[0] == TS_DATA) server_message_of(sent);
    }
  }
}

/* FUZZ_TARGET in the environment names the only target to run. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  const char *only = getenv("FUZZ_TARGET");
  if (size < 1 || size > MAX_INPUT_SIZE) return 0;
  const fuzz_target *target = TARGETS[*bytes % TARGET_COUNT];
  if (only && strcmp(only, target->name) != 0) return -1;
  rig_reset();
  rig.port.frame_size = TS_MIN_FRAME_SIZE;
  rig_erase_flash(1024, 4);
  rig_add_flash_log();
  target->run(bytes + 1, size - 1);
  return 0;
}
