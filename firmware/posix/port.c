#include "port.h"
#include "mqtt.h"
#include "system.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

#define TICK_MS 50
#define DRIFT_PPM 500
#ifndef POSIX_INBOX_SIZE /* a benchmark sets a board's */
#define POSIX_INBOX_SIZE TS_MAX_FRAME_SIZE
#endif
#define SILENCE_WORTH_A_WORD_MS 10000
#define NEEDS_MBEDTLS                                                                                        \
  "needs mbedTLS. Install it (apt install libmbedtls-dev, or brew install mbedtls@3) and run this again."

static const ts_settings *settings;
static port_save_function *save;
static ts_device device;
static mqtt_state broker_state;

static bool publish(void *context, const uint8_t *group, const uint8_t *frame, size_t size) {
  char topic[TS_MAX_TOPIC_SIZE];
  (void)context;
  if (group) ts_group_topic(topic, settings->prefix, group);
  else ts_device_topic(topic, settings->prefix, settings->identity.handle, "up");
  return mqtt_publish(topic, frame, size);
}

static void subscribe(void *context, const uint8_t *group, bool wanted) {
  char topic[TS_MAX_TOPIC_SIZE];
  (void)context;
  ts_group_topic(topic, settings->prefix, group);
  mqtt_subscribe(topic, wanted);
}

static bool save_identity(void *context, const ts_identity *identity) {
  (void)context;
  if (!save(identity, settings->bundle_id)) {
    say("Cannot store the new key, so the rotation waits: %s.", strerror(errno));
    return false;
  }
  if (identity->older.version == 0) say("Rotated to key version %u.", (unsigned)identity->newer.version);
  return true;
}

static void on_message(const char *topic, size_t topic_size, uint8_t *payload, size_t size) {
  uint8_t group[TS_GROUP_ID_SIZE];
  ts_receive(&device, ts_group_of_topic(group, topic, topic_size) ? group : NULL, payload, size);
}

static void on_broker_state(mqtt_state state, const char *reason) {
  if (state == MQTT_CONNECTED) say("Connected to %s.", settings->url);
  else if (state != broker_state) say("No connection to %s, trying again: %s", settings->url, reason);
  broker_state = state;
  ts_set_connected(&device, state == MQTT_CONNECTED);
}

static const char *start_device(const ts_application *application) {
  static uint8_t frame[TS_MAX_FRAME_SIZE], queue[65536];
  static ts_port port = {
      .clock = system_clock,
      .random = system_random,
      .publish = publish,
      .subscribe = subscribe,
      .save_identity = save_identity,
      .drift_ppm = DRIFT_PPM,
      .inbox_size = POSIX_INBOX_SIZE,
      .frame = frame,
      .frame_size = sizeof frame,
      .queue = queue,
      .queue_size = sizeof queue,
  };
#ifdef TS_WITH_MBEDTLS
  ts_use_mbedtls(&port);
#else
  say("Built without mbedTLS, so this device cannot rotate its key.");
#endif
  ts_status status = ts_init(&device, &port, application, &settings->identity);
  if (status == TS_NO_SUITE) return "The bundle's suite, aes-128-gcm, " NEEDS_MBEDTLS;
  return status == TS_OK ? NULL : ts_status_text(status);
}

static const char *start_broker(void) {
  static char client_id[TS_CLIENT_ID_SIZE], topic[TS_MAX_TOPIC_SIZE], message[200];
  static mqtt_config config = {
      .client_id = client_id, .topic = topic, .on_state = on_broker_state, .on_message = on_message};
  const char *fault = stream_parse_url(&config.address, settings->url);
  if (fault) {
    snprintf(message, sizeof message, "The bundle's \"broker.url\" %s.", fault);
    return message;
  }
#ifndef TS_WITH_MBEDTLS
  if (config.address.is_tls) return "The bundle's mqtts:// address " NEEDS_MBEDTLS;
#endif
  uint8_t suffix[TS_CLIENT_SUFFIX_SIZE];
  if (!system_random(NULL, suffix, sizeof suffix)) return "Cannot read /dev/urandom.";
  ts_client_id(client_id, settings->identity.handle, suffix);
  ts_device_topic(topic, settings->prefix, settings->identity.handle, "down");
  config.address.ca = settings->ca;
  config.username = settings->username;
  config.password = settings->password;
  broker_state = MQTT_CONNECTING;
  mqtt_start(&config);
  return NULL;
}

const char *port_start(const ts_settings *given, const ts_application *application,
                       port_save_function *saver) {
  settings = given;
  save = saver;
  const char *fault = start_device(application);
  return fault ? fault : start_broker();
}

void port_stop(void) {
  mqtt_stop();
}

static void narrate(void) {
  static ts_link last;
  static uint64_t changed_at;
  static bool has_warned;
  ts_link link = ts_link_state(&device);
  if (link != last) {
    if (link >= TS_LINK_ONLINE && last < TS_LINK_ONLINE) say("Sealed session open.");
    if (link == TS_LINK_DELIVERED && last == TS_LINK_ONLINE) say("The server has stored the first reading.");
    last = link;
    changed_at = ts_now(&device);
    has_warned = false;
  }
  if (link != TS_LINK_HANDSHAKE || has_warned || ts_now(&device) - changed_at < SILENCE_WORTH_A_WORD_MS)
    return;
  say("The server does not answer. Is it running, and is this the device's current bundle? Still trying.");
  has_warned = true;
}

ts_device *port_device(void) {
  return &device;
}

void port_poll(void) {
  mqtt_poll();
  ts_poll(&device);
  narrate();
}

void port_wait(int descriptor) {
  struct pollfd wanted[] = {{stream_descriptor(), POLLIN, 0}, {descriptor, POLLIN, 0}};
  poll(wanted, 2, TICK_MS);
  system_follow_parent();
}

const char *port_state(void) {
  if (broker_state == MQTT_UNREACHABLE) return "broker-unreachable";
  return broker_state == MQTT_REFUSED ? "broker-refused" : ts_link_word(ts_link_state(&device));
}
