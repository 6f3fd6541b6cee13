/* The two stored records. Each is version(1) ‖ body ‖ crc32(4), with these bodies:
 *   identity: handle(8) ‖ suite(1) ‖ version(4) ‖ key(16) ‖ olderVersion(4) ‖ olderKey(16) ‖ bundleId(16)
 *   network:  handle(8) ‖ any number of name ‖ 0x00 ‖ value ‖ 0x00
 * They are apart so that a rotation rewrites 70 bytes, and no copy of a retired key stays in use. */
#include "settings.h"

#define RECORD_VERSION 1
#define PACKED_KEY_SIZE (4 + TS_KEY_SIZE)
#define IDENTITY_RECORD_SIZE (1 + TS_PACKED_IDENTITY_SIZE + PACKED_KEY_SIZE + TS_KEY_SIZE + TS_CRC_SIZE)

bool ts_write_record(const ts_storage *storage, const char *name, ts_writer *record) {
  record->bytes[0] = RECORD_VERSION;
  ts_put_u32(record, ts_crc32(0, record->bytes, record->size));
  return storage->write(storage->context, name, record->bytes, record->size);
}

size_t ts_read_record(const ts_storage *storage, const char *name, uint8_t *bytes, size_t capacity) {
  size_t size = storage->read(storage->context, name, bytes, capacity);
  if (size <= TS_CRC_SIZE || bytes[0] != RECORD_VERSION) return 0;
  size -= TS_CRC_SIZE;
  return ts_load(bytes + size, TS_CRC_SIZE) == ts_crc32(0, bytes, size) ? size : 0;
}

static void put_key(ts_writer *record, const ts_key *key) {
  ts_put_u32(record, key->version);
  ts_put_raw(record, key->bytes, TS_KEY_SIZE);
}

static void unpack_key(ts_key *key, const uint8_t *packed) {
  key->version = (uint32_t)ts_load(packed, 4);
  memcpy(key->bytes, packed + 4, TS_KEY_SIZE);
}

static void unpack_identity(ts_identity *identity, const uint8_t *packed) {
  memset(identity, 0, sizeof *identity);
  memcpy(identity->handle, packed, TS_HANDLE_SIZE);
  identity->suite = packed[TS_HANDLE_SIZE];
  unpack_key(&identity->newer, packed + TS_HANDLE_SIZE + 1);
}

void ts_bundle_id(uint8_t id[TS_KEY_SIZE], const ts_identity *from_bundle) {
  ts_derive(id, "stored", from_bundle->newer.bytes, from_bundle->handle, TS_HANDLE_SIZE);
}

bool ts_save_identity(const ts_storage *storage, const ts_identity *identity, const uint8_t *bundle_id) {
  uint8_t bytes[IDENTITY_RECORD_SIZE];
  ts_writer record = {bytes, sizeof bytes, 1};
  ts_put_raw(&record, identity->handle, TS_HANDLE_SIZE);
  ts_put_u8(&record, identity->suite);
  put_key(&record, &identity->newer);
  put_key(&record, &identity->older);
  ts_put_raw(&record, bundle_id, TS_KEY_SIZE);
  bool is_saved = ts_write_record(storage, "identity", &record);
  ts_wipe(bytes, sizeof bytes);
  return is_saved;
}

static bool load_identity(ts_settings *settings, const ts_storage *storage) {
  uint8_t bytes[IDENTITY_RECORD_SIZE];
  const uint8_t *older = bytes + 1 + TS_PACKED_IDENTITY_SIZE;
  bool is_found = ts_read_record(storage, "identity", bytes, sizeof bytes) == sizeof bytes - TS_CRC_SIZE;
  if (is_found) {
    unpack_identity(&settings->identity, bytes + 1);
    unpack_key(&settings->identity.older, older);
    memcpy(settings->bundle_id, older + PACKED_KEY_SIZE, TS_KEY_SIZE);
  }
  ts_wipe(bytes, sizeof bytes);
  return is_found;
}

static const char *find(const uint8_t *record, size_t size, const char *wanted) {
  const char *name = (const char *)record + TS_NETWORK_HEADER_SIZE, *end = (const char *)record + size;
  while (name < end) {
    const char *value = name + strlen(name) + 1;
    if (value >= end) break;
    if (strcmp(name, wanted) == 0) return value;
    name = value + strlen(value) + 1;
  }
  return NULL;
}

static bool parse_network(ts_settings *settings, const uint8_t *record, size_t size) {
  if (size <= TS_NETWORK_HEADER_SIZE || record[size - 1] != 0) return false;
  settings->ssid = find(record, size, "ssid");
  settings->passphrase = find(record, size, "passphrase");
  settings->url = find(record, size, "url");
  settings->prefix = find(record, size, "prefix");
  settings->username = find(record, size, "username");
  settings->password = find(record, size, "password");
  settings->ca = find(record, size, "ca");
  settings->release_key = find(record, size, "release-key");
  settings->code = find(record, size, "code");
  return settings->url && settings->prefix;
}

bool ts_load_settings(ts_settings *settings, uint8_t record[TS_NETWORK_RECORD_SIZE],
                      const ts_storage *storage) {
  size_t size = ts_read_record(storage, "network", record, TS_NETWORK_RECORD_SIZE);
  /* The handles differ after a power cut between the two writes below. */
  return parse_network(settings, record, size) && load_identity(settings, storage) &&
         memcmp(record + 1, settings->identity.handle, TS_HANDLE_SIZE) == 0;
}

const char *ts_install_settings(const ts_storage *storage, const uint8_t *packed_identity,
                                ts_writer *network) {
  ts_settings settings;
  uint8_t bundle_id[TS_KEY_SIZE];
  const char *error = NULL;
  bool has_identity = load_identity(&settings, storage);
  unpack_identity(&settings.identity, packed_identity);
  ts_bundle_id(bundle_id, &settings.identity);
  bool is_same_bundle = has_identity && memcmp(bundle_id, settings.bundle_id, TS_KEY_SIZE) == 0;
  memcpy(network->bytes + 1, packed_identity, TS_HANDLE_SIZE);
  network->capacity += TS_CRC_SIZE;

  if (settings.identity.newer.version == 0 || !parse_network(&settings, network->bytes, network->size))
    error = "incomplete";
  else if (!ts_write_record(storage, "network", network) ||
           !(is_same_bundle || ts_save_identity(storage, &settings.identity, bundle_id)))
    error = "storage";
  ts_wipe(&settings, sizeof settings);
  return error;
}

static void put_setting(ts_writer *record, const char *name, const char *value) {
  ts_put_raw(record, name, strlen(name) + 1);
  ts_put_raw(record, value, strlen(value) + 1);
}

bool ts_store_wifi(const ts_storage *storage, uint8_t scratch[TS_NETWORK_RECORD_SIZE], const char *ssid,
                   const char *passphrase) {
  static const char *const REPLACED[] = {"ssid", "passphrase"};
  ts_settings settings;
  size_t size = ts_read_record(storage, "network", scratch, TS_NETWORK_RECORD_SIZE);
  if (!parse_network(&settings, scratch, size)) return false;
  for (size_t i = 0; i < TS_COUNT(REPLACED); i++) {
    for (const char *value; (value = find(scratch, size, REPLACED[i])) != NULL;) {
      size_t at = (size_t)(value - (const char *)scratch);
      size_t start = at - strlen(REPLACED[i]) - 1, end = at + strlen(value) + 1;
      memmove(scratch + start, scratch + end, size - end);
      size -= end - start;
    }
  }
  ts_writer record = {scratch, TS_NETWORK_RECORD_SIZE, size};
  put_setting(&record, "ssid", ssid);
  if (passphrase) put_setting(&record, "passphrase", passphrase);
  bool is_stored =
      record.size + TS_CRC_SIZE <= record.capacity && ts_write_record(storage, "network", &record);
  ts_wipe(scratch, TS_NETWORK_RECORD_SIZE);
  return is_stored;
}
