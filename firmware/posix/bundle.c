#include "bundle.h"
#include "json.h"
#include "system.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define MAX_FILE_SIZE 65536

/* The document stays valid until the next call. NULL if the file may be missing and is. */
static const char *read_document(const char *path, const char *format, const char *kind,
                                 bool may_be_missing) {
  static char text[MAX_FILE_SIZE + 1];
  long size = system_read_file(path, text, MAX_FILE_SIZE);
  if (size < 0 && errno == ENOENT && may_be_missing) return NULL;
  if (size < 0 && errno == EFBIG) fail("%s is not a %s: it is over 64 KiB.", path, kind);
  if (size < 0) fail("Cannot read %s: %s.", path, strerror(errno));
  text[size] = '\0';

  const char *document = strlen(text) == (size_t)size ? json_parse(text) : NULL;
  char found[32] = "";
  uint32_t version;
  if (document == NULL) fail("%s is not a %s: it is not valid JSON. Was it cut short?", path, kind);
  json_text(found, sizeof found, json_member(document, "format"));
  if (strcmp(found, "twinseal-locked-bundle") == 0)
    fail("%s is protected by a passphrase. Download the bundle without one.", path);
  if (strcmp(found, format) != 0) fail("%s is not a %s: it lacks \"format\": \"%s\".", path, kind, format);
  if (!json_u32(&version, json_member(document, "version")) || version == 0)
    fail("%s: \"version\" must be 1.", path);
  if (version > 1) fail("%s has version %u, which needs a newer Twinseal.", path, (unsigned)version);
  return document;
}

static void read_hex(uint8_t *bytes, size_t size, const char *object, const char *name, const char *path) {
  char hex[2 * TS_KEY_SIZE + 1];
  if (!json_text(hex, sizeof hex, json_member(object, name)) || strlen(hex) != 2 * size ||
      !ts_from_hex(bytes, hex, size))
    fail("%s: \"%s\" must be %zu lower-case hex digits.", path, name, 2 * size);
}

static void read_key(ts_key *key, const char *object, const char *path) {
  if (!json_u32(&key->version, json_member(object, "keyVersion")) || key->version == 0)
    fail("%s: \"keyVersion\" must be a whole number from 1 to 4294967295.", path);
  read_hex(key->bytes, TS_KEY_SIZE, object, "key", path);
}

static uint8_t read_suite(const char *bundle, const char *path) {
  char name[32] = "";
  json_text(name, sizeof name, json_member(bundle, "suite"));
  if (strcmp(name, "ascon-aead128") == 0) return TS_ASCON_AEAD128;
  if (strcmp(name, "aes-128-gcm") == 0) return TS_AES_128_GCM;
  fail("%s: \"suite\" must be ascon-aead128 or aes-128-gcm.", path);
}

static const char *read_optional(char *text, size_t capacity, const char *broker, const char *name,
                                 const char *path) {
  const char *value = json_member(broker, name);
  if (value == NULL) return NULL;
  if (!json_text(text, capacity, value))
    fail("%s: \"broker.%s\" must be text of at most %zu bytes.", path, name, capacity - 1);
  return text;
}

static void read_broker(ts_settings *settings, const char *broker, const char *path) {
  static char url[257], prefix[129], username[257], password[1025], ca[16385];
  settings->url = read_optional(url, sizeof url, broker, "url", path);
  settings->prefix = read_optional(prefix, sizeof prefix, broker, "topicPrefix", path);
  settings->username = read_optional(username, sizeof username, broker, "username", path);
  settings->password = read_optional(password, sizeof password, broker, "password", path);
  settings->ca = read_optional(ca, sizeof ca, broker, "ca", path);
  if (settings->url == NULL) fail("%s: \"broker.url\" is missing.", path);
  if (prefix[0] == '\0' || strpbrk(prefix, "+#"))
    fail("%s: \"broker.topicPrefix\" must be a topic without + or #.", path);
}

static const char *state_path(const char *bundle_path) {
  static char path[PATH_MAX + 8];
  snprintf(path, sizeof path, "%s.state", bundle_path);
  return path;
}

static void read_state(ts_settings *settings, const char *path) {
  const char *state = read_document(path, "twinseal-state", "state file", true);
  uint8_t bundle_id[TS_KEY_SIZE];
  if (state == NULL) return;
  read_hex(bundle_id, sizeof bundle_id, state, "bundleKeyId", path);
  if (memcmp(bundle_id, settings->bundle_id, sizeof bundle_id) != 0)
    return; /* the bundle was replaced since */
  const char *keys = json_member(state, "keys");
  read_key(&settings->identity.newer, json_element(keys, 0), path);
  if (json_element(keys, 1)) read_key(&settings->identity.older, json_element(keys, 1), path);
}

void bundle_load(ts_settings *settings, const char *path) {
  const char *bundle = read_document(path, "twinseal-bundle", "key bundle", false);
  memset(settings, 0, sizeof *settings);
  read_hex(settings->identity.handle, TS_HANDLE_SIZE, bundle, "handle", path);
  settings->identity.suite = read_suite(bundle, path);
  read_key(&settings->identity.newer, bundle, path);
  read_broker(settings, json_member(bundle, "broker"), path);
  ts_bundle_id(settings->bundle_id, &settings->identity);
  read_state(settings, state_path(path));
}

static void format_key(char text[96], const char *lead, const ts_key *key) {
  char hex[2 * TS_KEY_SIZE + 1];
  ts_to_hex(hex, key->bytes, TS_KEY_SIZE);
  snprintf(text, 96, "%s{\"keyVersion\":%u,\"key\":\"%s\"}", lead, (unsigned)key->version, hex);
}

bool bundle_save_identity(const char *path, const ts_identity *identity, const uint8_t *bundle_id) {
  char id[2 * TS_KEY_SIZE + 1], newer[96], older[96] = "", text[384];
  ts_to_hex(id, bundle_id, TS_KEY_SIZE);
  format_key(newer, "", &identity->newer);
  if (identity->older.version != 0) format_key(older, ",", &identity->older);
  snprintf(text, sizeof text,
           "{\"format\":\"twinseal-state\",\"version\":1,\"bundleKeyId\":\"%s\",\"keys\":[%s%s]}\n", id,
           newer, older);
  return system_replace_file(state_path(path), text, strlen(text));
}
