#include "mqtt.h"
#include "system.h"

#include <string.h>
#include <twinseal.h>

#define KEEP_ALIVE_S 30
#define ANSWER_MS 10000
#define FIRST_BACKOFF_MS 500
#define LONGEST_BACKOFF_MS 5000
#define MAX_PACKET_SIZE (TS_MAX_FRAME_SIZE + TS_MAX_TOPIC_SIZE + 16)
#define READS_PER_POLL 64 /* so that a flood leaves time for the rest */

enum {
  CONNECT = 0x10,
  CONNACK = 0x20,
  PUBLISH = 0x30,
  SUBSCRIBE = 0x82,
  SUBACK = 0x90,
  UNSUBSCRIBE = 0xa2,
  PINGREQ = 0xc0
};

static struct {
  const mqtt_config *config;
  bool is_ready, is_broken, awaits_answer;
  uint32_t changed_at, wait, backoff, pinged_at;
  uint16_t packet_id;
  size_t received, to_discard;
  uint8_t inbox[MAX_PACKET_SIZE];
} client;

static void put_u16(ts_writer *body, size_t value) {
  uint8_t bytes[] = {(uint8_t)(value >> 8), (uint8_t)value};
  ts_put_raw(body, bytes, 2);
}

static void put_string(ts_writer *body, const char *text) {
  if (text == NULL) return;
  put_u16(body, strlen(text));
  ts_put_raw(body, text, strlen(text));
}

/* Three bytes stay free before the body, for the fixed header. */
static ts_writer start_body(void) {
  static uint8_t outbox[3 + MAX_PACKET_SIZE];
  return (ts_writer){outbox + 3, MAX_PACKET_SIZE, 0};
}

static bool send_packet(uint8_t type, const ts_writer *body) {
  if (client.is_broken || body->size > body->capacity) return false;
  uint8_t *packet = body->bytes;
  if (body->size > 127) *--packet = (uint8_t)(body->size >> 7);
  *--packet = (uint8_t)(body->size > 127 ? body->size | 128 : body->size);
  *--packet = type;
  client.is_broken = !stream_write(packet, (size_t)(body->bytes - packet) + body->size);
  return !client.is_broken;
}

static void send_subscription(const char *topic, bool wanted) {
  ts_writer body = start_body();
  client.packet_id = (uint16_t)(client.packet_id % 0xffff + 1);
  put_u16(&body, client.packet_id);
  put_string(&body, topic);
  if (wanted) ts_put_raw(&body, "", 1); /* QoS 0 */
  send_packet(wanted ? SUBSCRIBE : UNSUBSCRIBE, &body);
}

static void drop(mqtt_state state, const char *reason) {
  uint8_t random = 0;
  system_random(NULL, &random, 1);
  stream_close();
  client.is_ready = false;
  client.changed_at = system_clock(NULL);
  client.wait = client.backoff / 2 + client.backoff * random / 512;
  client.backoff = client.backoff < LONGEST_BACKOFF_MS / 2 ? 2 * client.backoff : LONGEST_BACKOFF_MS;
  client.config->on_state(state, reason);
}

static void connect_to_broker(void) {
  const mqtt_config *config = client.config;
  const char *fault = stream_open(&config->address);
  if (fault) {
    drop(MQTT_UNREACHABLE, fault);
    return;
  }
  const char *password = config->username ? config->password : NULL;
  uint8_t level_and_flags[] = {4, (uint8_t)(0x02 | (config->username ? 0x80 : 0) | (password ? 0x40 : 0))};
  ts_writer body = start_body();
  put_string(&body, "MQTT");
  ts_put_raw(&body, level_and_flags, 2);
  put_u16(&body, KEEP_ALIVE_S);
  put_string(&body, config->client_id);
  put_string(&body, config->username);
  put_string(&body, password);
  client.is_broken = false;
  client.received = client.to_discard = 0;
  client.awaits_answer = true;
  client.pinged_at = system_clock(NULL);
  send_packet(CONNECT, &body);
}

static void on_packet(uint8_t type, uint8_t *body, size_t size) {
  if (type == CONNACK && size == 2 && !client.is_ready) {
    if (body[1] == 0) send_subscription(client.config->topic, true);
    else if (body[1] >= 4)
      drop(MQTT_REFUSED, "it refused the login. Is the device revoked, or the bundle replaced?");
    else drop(MQTT_UNREACHABLE, "it is not taking connections");
  } else if (type == SUBACK && size == 3 && !client.is_ready) {
    if (body[2] & 0x80) {
      drop(MQTT_REFUSED, "it refused the subscription to the device's topic");
      return;
    }
    client.is_ready = true;
    client.backoff = FIRST_BACKOFF_MS;
    client.config->on_state(MQTT_CONNECTED, NULL);
  } else if ((type & 0xf6) == PUBLISH && size >= 2) {
    size_t topic_size = (size_t)body[0] << 8 | body[1];
    if (topic_size > size - 2) return;
    client.config->on_message((const char *)body + 2, topic_size, body + 2 + topic_size,
                              size - 2 - topic_size);
  }
  if (client.is_ready) client.awaits_answer = false;
}

/* Handles the first packet in the inbox, and returns how many bytes it is done with. */
static size_t take_packet(void) {
  size_t size = 0, header_size = 1;
  do {
    if (header_size == 5) client.is_broken = true;
    if (header_size >= client.received || client.is_broken) return 0;
    size |= (size_t)(client.inbox[header_size] & 127) << 7 * (header_size - 1);
  } while (client.inbox[header_size++] & 128);

  if (header_size + size > sizeof client.inbox) {
    client.to_discard = header_size + size - client.received;
    return client.received;
  }
  if (header_size + size > client.received) return 0;
  on_packet(client.inbox[0], client.inbox + header_size, size);
  return header_size + size;
}

static bool read_some(void) {
  size_t room = sizeof client.inbox - client.received;
  if (client.to_discard > 0 && client.to_discard < room) room = client.to_discard;
  long count = stream_read(client.inbox + client.received, room);
  if (count < 0) client.is_broken = true;
  if (count <= 0) return false;
  if (client.to_discard > 0) client.to_discard -= (size_t)count;
  else client.received += (size_t)count;

  for (size_t used; stream_descriptor() >= 0 && (used = take_packet()) > 0;) {
    client.received -= used;
    memmove(client.inbox, client.inbox + used, client.received);
  }
  return stream_descriptor() >= 0 && !client.is_broken;
}

void mqtt_poll(void) {
  if (stream_descriptor() < 0 && system_clock(NULL) - client.changed_at >= client.wait) connect_to_broker();
  if (stream_descriptor() < 0) return;
  for (unsigned reads = 1; read_some() && reads < READS_PER_POLL;) reads++;
  if (stream_descriptor() < 0) return;

  uint32_t since_ping = system_clock(NULL) - client.pinged_at;
  if (client.is_broken) {
    drop(MQTT_UNREACHABLE, "the connection ended");
  } else if (client.awaits_answer && since_ping >= ANSWER_MS) {
    drop(MQTT_UNREACHABLE, "it does not answer");
  } else if (since_ping >= KEEP_ALIVE_S * 1000 / 2) {
    ts_writer empty = start_body();
    client.pinged_at += since_ping;
    client.awaits_answer = send_packet(PINGREQ, &empty);
  }
}

void mqtt_start(const mqtt_config *config) {
  memset(&client, 0, sizeof client);
  client.config = config;
  client.backoff = FIRST_BACKOFF_MS;
}

void mqtt_stop(void) {
  stream_close();
  client.is_ready = false;
}

bool mqtt_publish(const char *topic, const uint8_t *payload, size_t size) {
  ts_writer body = start_body();
  put_string(&body, topic);
  ts_put_raw(&body, payload, size);
  return client.is_ready && send_packet(PUBLISH, &body);
}

void mqtt_subscribe(const char *topic, bool wanted) {
  if (client.is_ready) send_subscription(topic, wanted);
}
