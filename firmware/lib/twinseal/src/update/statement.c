/* What the holder of the release key signs: a manifest, or the step to another key. */
#include "parts.h"

static ts_update_state check_manifest(ts_manifest *manifest, const ts_updater *updater, ts_value items) {
  const ts_update_port *port = updater->port;
  ts_value board = ts_take(&items);
  bool has_version = ts_as_text(manifest->version, sizeof manifest->version, ts_take(&items));
  manifest->security_version = ts_take_unsigned(&items);
  manifest->size = ts_take_unsigned(&items);
  const uint8_t *sha256 = ts_take_bytes(&items, TS_SHA256_SIZE);
  if (!has_version || !sha256 || manifest->size == 0) return TS_UPDATE_BAD_MANIFEST;
  memcpy(manifest->sha256, sha256, TS_SHA256_SIZE);

  if (!ts_is_text(board, port->board)) return TS_UPDATE_WRONG_BOARD;
  if (manifest->security_version < updater->record.security_version) return TS_UPDATE_OLDER_SECURITY;
  return manifest->size > port->slot_size ? TS_UPDATE_TOO_LARGE : TS_UPDATE_LOADING;
}

ts_update_state ts_check_statement(ts_statement *statement, const ts_updater *updater, const uint8_t *bytes,
                                   size_t size) {
  const uint8_t *key = updater->record.key;
  memset(statement, 0, sizeof *statement);
  if (key[0] == 0) return TS_UPDATE_NO_KEY;
  if (size <= TS_SIGNATURE_SIZE) return TS_UPDATE_BAD_SIGNATURE;
  size -= TS_SIGNATURE_SIZE;
  if (!updater->port->verify(key, bytes, size, bytes + size)) return TS_UPDATE_BAD_SIGNATURE;

  ts_value items = ts_parse(bytes, size);
  ts_take_head(&items, TS_CBOR_ARRAY);
  ts_value label = ts_take(&items);
  if (ts_is_text(label, "twinseal/1/release")) return check_manifest(&statement->manifest, updater, items);
  const uint8_t *next_key = ts_take_bytes(&items, TS_RELEASE_KEY_SIZE);
  if (!ts_is_text(label, "twinseal/1/release-key") || !next_key || next_key[0] != 0x04)
    return TS_UPDATE_BAD_MANIFEST;
  statement->next_key = next_key;
  return TS_UPDATE_LOADING;
}
