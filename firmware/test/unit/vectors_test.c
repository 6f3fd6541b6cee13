/* The worked example of docs/protocol.md, byte for byte, from the file that the TypeScript tests keep. */
#include "unit.h"

#define VECTORS "../packages/envelope/test/fixtures/vectors.txt"

static const char *suite_name;

static blob vector(const char *format) {
  char name[64], line[1024];
  FILE *file = fopen(VECTORS, "r");
  size_t size = (size_t)snprintf(name, sizeof name, "%s%s = ", *format == '.' ? suite_name : "", format);
  CHECK(file != NULL);
  do CHECK(fgets(line, sizeof line, file) != NULL);
  while (strncmp(line, name, size) != 0);
  fclose(file);
  return from_hex(strtok(line + size, "\r\n"));
}

static bool equals(const uint8_t *bytes, size_t size, const char *name) {
  blob expected = vector(name);
  return size == expected.size && memcmp(bytes, expected.bytes, size) == 0;
}

static bool sent(const char *name) {
  return equals(rig_last_frame()->bytes, rig_last_frame()->size, name);
}

static void receive(const char *name) {
  blob frame = vector(name);
  rig_deliver(&frame, NULL);
  CHECK(rig.device.state.refused == 0);
}

static void will_draw(const char *name) {
  blob value = vector(name);
  memcpy(rig.scripted_random.bytes + rig.scripted_random.size, value.bytes, value.size);
  rig.scripted_random.size += value.size;
}

static int switch_led(ts_device *device, ts_request *request) {
  bool on = false;
  (void)device;
  return ts_as_boolean(&on, ts_get(request->payload, "on")) && on ? 200 : 400;
}

static void open_session(void) {
  static const ts_command LED = {.subject = "led", .run = switch_led};
  const ts_application application = rig.application;
  rig.port.drift_ppm = 500;
  rig.application.property_count = rig.application.command_count = 0;
  blob profile = vector("message.profile");
  memcpy(rig.device.digest, profile.bytes + profile.size - TS_DIGEST_SIZE, TS_DIGEST_SIZE);
  will_draw("boot");
  will_draw("challenge");
  ts_set_connected(DEVICE, true);
  rig_advance(1000);
  CHECK(sent(".hello"));
  receive(".welcome");
  CHECK(sent(".confirm"));
  rig.application = application;
  rig.application.commands = &LED;
}

static void converse(const char *name, ts_suite suite) {
  suite_name = name;
  rig.device.identity.suite = (uint8_t)suite;
  CHECK(equals(rig.settings.bundle_id, TS_KEY_SIZE, "bundleKeyId"));
  open_session();
  receive(".desired");
  CHECK(sent(".desiredResult") && rig.interval == 30);

  /* The example skips the confirm's ack, and asks for one with its reading. */
  ts_field temperature = ts_precise("climate", "temperature", 21.5);
  rig.device.state.session.ack.is_awaited = false;
  rig.application.sleeps = true;
  ts_report(DEVICE, &temperature, 1);
  rig_advance(0);
  CHECK(sent(".reading"));
  receive(".ack");
  CHECK(ts_held(DEVICE) == 0);
  receive(".command");
  CHECK(sent(".reply"));

  receive(".groups");
  CHECK(sent(".groupsResult"));
  blob group_frame = vector(".group"), group = vector("groupId");
  rig.device.identity.handle[0] ^= 1; /* as another member */
  rig.device.state.groups.joined[0].suite = (uint8_t)suite;
  rig_deliver(&group_frame, group.bytes);
  rig.device.identity.handle[0] ^= 1;
  CHECK(rig.group_states == 1);
}

static void rotate_and_take_hint(void) {
  will_draw("devicePrivate");
  receive(".rotationOffer");
  CHECK(sent(".rotationAnswer"));
  receive(".rotationCommit");
  CHECK(equals(rig.device.identity.newer.bytes, TS_KEY_SIZE, "rotatedKey"));
  receive(".hint");
}

/* Without mbedTLS, the example's public key and shared secret stand in for X25519. */
static bool look_up(const ts_port *port, uint8_t result[32], const uint8_t secret[32],
                    const uint8_t point[32]) {
  (void)port;
  memcpy(result, vector(point[0] == 9 ? "devicePublic" : "shared").bytes, 32);
  return equals(secret, 32, "devicePrivate");
}

TEST(matches_the_vectors_under_ascon) {
  if (rig.port.x25519 == NULL) rig.port.x25519 = look_up;
  converse("ascon", TS_ASCON_AEAD128);
  rotate_and_take_hint();
}

#ifdef TS_WITH_MBEDTLS
TEST(matches_the_vectors_under_aes_gcm) {
  converse("gcm", TS_AES_128_GCM);
  rotate_and_take_hint();
}
#endif
