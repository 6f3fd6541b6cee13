#include "unit.h"

#define ANSWERS(line, answer) (strcmp(rig_console(line), answer) == 0)

static bool provisions(const ts_identity *identity, const char *url) {
  return strcmp(rig_provision(identity, url), "ok commit") == 0;
}

TEST(names_what_is_wrong_with_a_request) {
  CHECK(ANSWERS("I (31) boot: noise", "") && ANSWERS("twinseal/1 ok begin", "") &&
        ANSWERS("twinseal/1 error order", ""));
  CHECK(ANSWERS("twinseal/1 status", "ok status online") && ANSWERS("twinseal/2 status", "error version"));
  CHECK(ANSWERS("twinseal/1 set url 61", "error order"));
  static const char *const MALFORMED[] = {"twinseal/1 get key", "twinseal/1 set url 6",
                                          "twinseal/1 set url 00", "twinseal/1 set",
                                          "twinseal/1 identity a0"};
  for (size_t i = 0; i < TS_COUNT(MALFORMED); i++)
    CHECK(ANSWERS("twinseal/1 begin", "ok begin") && ANSWERS(MALFORMED[i], "error malformed"));
  CHECK(ANSWERS("twinseal/1 begin", "ok begin") && ANSWERS("twinseal/1 commit 00000001", "error checksum"));
  CHECK(ANSWERS("twinseal/1 begin", "ok begin") && ANSWERS("twinseal/1 commit 00000000", "error incomplete"));
  CHECK(strcmp(rig_provision(&RIG_IDENTITY, ""), "error incomplete") == 0);
  CHECK(rig_boot() && strcmp(rig.settings.url, "mqtt://hub") == 0);
}

TEST(stores_the_largest_settings_and_refuses_one_byte_more) {
  static char url[4000];
  size_t room = 3987 - (strlen("prefixtwinseal") + 2) - (strlen("url") + 2);
  memset(url, 'x', room);
  CHECK(provisions(&RIG_IDENTITY, url) && rig_boot() && strlen(rig.settings.url) == room);
  url[room] = 'x';
  CHECK(!provisions(&RIG_IDENTITY, url) && rig_boot() && strlen(rig.settings.url) == room);
}

TEST(keeps_rotated_keys_under_the_same_bundle_only) {
  ts_identity rotated = RIG_IDENTITY, reissued = RIG_IDENTITY;
  rotated.newer.version = 5;
  CHECK(rig.port.save_identity(NULL, &rotated));
  CHECK(provisions(&RIG_IDENTITY, "mqtt://moved") && rig_boot() && rig.settings.identity.newer.version == 5);
  reissued.newer = (ts_key){2, {7}};
  CHECK(provisions(&reissued, "mqtt://moved") && rig_boot() && rig.settings.identity.newer.version == 2);
}

TEST(never_mixes_two_devices_when_power_fails_during_provisioning) {
  ts_identity other = {{1}, TS_ASCON_AEAD128, {1, {9}}, {0, {0}}};
  for (int cut = 0; cut < 4; cut++) {
    rig_reset();
    rig.writes_left = cut / 2;
    rig.cut_lands = cut % 2;
    CHECK(strcmp(rig_provision(&other, "mqtt://other"), "error storage") == 0);
    rig.writes_left = -1;
    if (rig_boot())
      CHECK((rig.settings.identity.handle[0] == 1) == (strcmp(rig.settings.url, "mqtt://other") == 0));
    CHECK(provisions(&other, "mqtt://other") && rig_boot() && rig.settings.identity.newer.bytes[0] == 9);
  }
}

TEST(does_not_boot_from_a_damaged_record) {
  blob *records[] = {&rig.identity_record, &rig.network_record};
  for (size_t r = 0; r < TS_COUNT(records); r++) {
    for (size_t i = 0; i < records[r]->size; i++) {
      records[r]->bytes[i] ^= 4;
      CHECK(!rig_boot());
      records[r]->bytes[i] ^= 4;
    }
  }
  CHECK(rig_boot());
}

TEST(builds_and_recognises_topics) {
  char topic[TS_MAX_TOPIC_SIZE];
  uint8_t group[TS_GROUP_ID_SIZE];
  ts_device_topic(topic, "site/groups", RIG_IDENTITY.handle, "down");
  CHECK(strcmp(topic, "site/groups/a0/a0a1a2a3a4a5a6a7/down") == 0 &&
        !ts_group_of_topic(group, topic, strlen(topic)));
  ts_group_topic(topic, "site", RIG_IDENTITY.handle);
  CHECK(ts_group_of_topic(group, topic, strlen(topic)) && is_hex(group, sizeof group, "a0a1a2a3a4a5a6a7"));
}
