/* The stored record "update". The image before an update and the one after it both read it, so its body is a
 * CBOR array that may grow at the end:
 *   [provisionedKeyId, key, securityVersion, version, build, attempt, state, loadedFrom, offset,
 *    manifestVersion, manifestSecurityVersion, size, sha256] */
#include "parts.h"

#define NAME "update"
#define ITEMS 13
#define WRITTEN_SIZE 256
#define READABLE_SIZE 384

static void take_into(uint8_t *bytes, size_t size, ts_value *items) {
  const uint8_t *taken = ts_take_bytes(items, size);
  if (taken) memcpy(bytes, taken, size);
}

static void take_name(char name[TS_MAX_RELEASE_NAME + 1], ts_value *items) {
  if (!ts_as_text(name, TS_MAX_RELEASE_NAME + 1, ts_take(items))) items->at = NULL;
}

void ts_load_update_record(ts_update_record *record, const ts_storage *storage) {
  uint8_t bytes[READABLE_SIZE];
  ts_manifest *manifest = &record->manifest;
  size_t size = ts_read_record(storage, NAME, bytes, sizeof bytes);
  memset(record, 0, sizeof *record);
  if (size == 0) return;

  ts_value items = ts_parse(bytes + 1, size - 1);
  ts_take_head(&items, TS_CBOR_ARRAY);
  take_into(record->provisioned_key_id, TS_RELEASE_KEY_ID_SIZE, &items);
  take_into(record->key, TS_RELEASE_KEY_SIZE, &items);
  record->security_version = ts_take_unsigned(&items);
  take_name(record->version, &items);
  take_into(record->build, TS_BUILD_SIZE, &items);
  record->attempt = ts_take_unsigned(&items);
  record->state = (uint8_t)ts_take_unsigned(&items);
  record->loaded_from = (uint8_t)ts_take_unsigned(&items);
  record->offset = ts_take_unsigned(&items);
  take_name(manifest->version, &items);
  manifest->security_version = ts_take_unsigned(&items);
  manifest->size = ts_take_unsigned(&items);
  take_into(manifest->sha256, TS_SHA256_SIZE, &items);
  if (items.at == NULL || record->offset > manifest->size) memset(record, 0, sizeof *record);
}

bool ts_save_update_record(const ts_update_record *record, const ts_storage *storage) {
  uint8_t bytes[WRITTEN_SIZE];
  const ts_manifest *manifest = &record->manifest;
  ts_writer writer = {bytes, sizeof bytes, 1};
  ts_put_head(&writer, TS_CBOR_ARRAY, ITEMS);
  ts_put_bytes(&writer, record->provisioned_key_id, TS_RELEASE_KEY_ID_SIZE);
  ts_put_bytes(&writer, record->key, TS_RELEASE_KEY_SIZE);
  ts_put_unsigned(&writer, record->security_version);
  ts_put_text(&writer, record->version);
  ts_put_bytes(&writer, record->build, TS_BUILD_SIZE);
  ts_put_unsigned(&writer, record->attempt);
  ts_put_unsigned(&writer, record->state);
  ts_put_unsigned(&writer, record->loaded_from);
  ts_put_unsigned(&writer, record->offset);
  ts_put_text(&writer, manifest->version);
  ts_put_unsigned(&writer, manifest->security_version);
  ts_put_unsigned(&writer, manifest->size);
  ts_put_bytes(&writer, manifest->sha256, TS_SHA256_SIZE);
  return ts_write_record(storage, NAME, &writer);
}
