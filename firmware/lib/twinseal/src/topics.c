#include "internal.h"

static const char GROUPS[] = "/groups/";

static void append(char *topic, const char *text) {
  strncat(topic, text, TS_MAX_TOPIC_SIZE - 1 - strlen(topic));
}

static void append_hex(char *topic, const char *lead, const uint8_t *bytes, size_t size) {
  char digits[2 * TS_HANDLE_SIZE + 1];
  ts_to_hex(digits, bytes, size);
  append(topic, lead);
  append(topic, digits);
}

void ts_device_topic(char topic[TS_MAX_TOPIC_SIZE], const char *prefix, const uint8_t *handle,
                     const char *direction) {
  topic[0] = '\0';
  append(topic, prefix);
  append_hex(topic, "/", handle, 1);
  append_hex(topic, "/", handle, TS_HANDLE_SIZE);
  append(topic, "/");
  append(topic, direction);
}

void ts_group_topic(char topic[TS_MAX_TOPIC_SIZE], const char *prefix, const uint8_t *group) {
  topic[0] = '\0';
  append(topic, prefix);
  append_hex(topic, GROUPS, group, TS_GROUP_ID_SIZE);
}

bool ts_group_of_topic(uint8_t group[TS_GROUP_ID_SIZE], const char *topic, size_t size) {
  const size_t lead = sizeof GROUPS - 1, tail = lead + 2 * TS_GROUP_ID_SIZE;
  if (size < tail) return false;
  topic += size - tail;
  return memcmp(topic, GROUPS, lead) == 0 && ts_from_hex(group, topic + lead, TS_GROUP_ID_SIZE);
}

void ts_client_id(char id[TS_CLIENT_ID_SIZE], const uint8_t *handle, const uint8_t *suffix) {
  ts_to_hex(id, handle, TS_HANDLE_SIZE);
  id[2 * TS_HANDLE_SIZE] = '-';
  ts_to_hex(id + 2 * TS_HANDLE_SIZE + 1, suffix, TS_CLIENT_SUFFIX_SIZE);
}
