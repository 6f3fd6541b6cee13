/* Devices in the field hold these records for good. Never change the fixture: add another. */
#include "unit.h"

static blob read_fixture(const char *path) {
  blob record;
  FILE *file = fopen(path, "rb");
  CHECK(file != NULL);
  record.size = fread(record.bytes, 1, sizeof record.bytes, file);
  fclose(file);
  return record;
}

TEST(opens_version_1_storage_from_the_middle_of_a_rotation) {
  const ts_settings *settings = &rig.settings;
  rig.identity_record = read_fixture("test/fixtures/storage-v1/identity");
  rig.network_record = read_fixture("test/fixtures/storage-v1/network");
  CHECK(rig_boot());
  CHECK(strcmp(settings->ssid, "Café") == 0 && strcmp(settings->passphrase, "an example only") == 0);
  CHECK(strcmp(settings->url, "mqtts://hub.example:8883") == 0 && strcmp(settings->prefix, "twinseal") == 0);
  CHECK(strcmp(settings->username, "a0a1a2a3a4a5a6a7") == 0 && strcmp(settings->password, "example") == 0);
  CHECK(strcmp(settings->ca, "-----BEGIN CERTIFICATE-----\n") == 0);
  CHECK(settings->identity.older.version == 1 &&
        memcmp(settings->identity.older.bytes, DEVICE_KEY, TS_KEY_SIZE) == 0);

  CHECK(strcmp(rig_provision(&RIG_IDENTITY, "mqtt://hub"), "ok commit") == 0 && rig_boot());
  server_open_session(from_hex("99a1881e22d2c99da3caa05567563896").bytes);
  CHECK(rig_boot() && settings->identity.newer.version == 2 && settings->identity.older.version == 0);
}
