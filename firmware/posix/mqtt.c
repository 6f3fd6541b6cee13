#include "mqtt.h"
#include "system.h"

#include <string.h>
#include <twinseal.h>

#define KEEP_ALIVE_S 30
#define FIRST_PATIENCE_MS 10000
#define LONGEST_PATIENCE_MS 160000 /* TLS takes two round trips, of up to a minute each */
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
  uint32_t patience, asked_at, opened_at; /* how long an answer may take, and since when one is awaited */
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

static void set_patience(uint32_t wanted) {
  if (wanted < FIRST_PATIENCE_MS) wanted = FIRST_PATIENCE_MS;
  client.patience = wanted < LONGEST_PATIENCE_MS ? wanted : LONGEST_PATIENCE_MS;
}

/* After a timeout the next try waits twice as long, since the link may be slow and not down. */
static void give_up(const char *reason) {
  if (system_clock(NULL) - client.asked_at >= client.patience) set_patience(2 * client.patience);
  drop(MQTT_UNREACHABLE, reason);
}

static void await_answer(void) {
  client.awaits_answer = true;
  client.asked_at = system_clock(NULL);
}

static void connect_to_broker(void) {
  const mqtt_config *config = client.config;
  await_answer();
  const char *fault = stream_open(&config->address, client.patience);
  if (fault) {
    give_up(fault);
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
  await_answer();
  client.pinged_at = client.opened_at = client.asked_at;
  send_packet(CONNECT, &body);
}

static void on_packet(uint8_t type, uint8_t *body, size_t size) {
  if (client.is_ready) client.awaits_answer = false;
  if (type == CONNACK && size == 2 && !client.is_ready) {
    await_answer();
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
    set_patience(2 * (system_clock(NULL) - client.opened_at));
    client.awaits_answer = false;
    client.backoff = FIRST_BACKOFF_MS;
    client.config->on_state(MQTT_CONNECTED, NULL);
  } else if ((type & 0xf6) == PUBLISH && size >= 2) {
    size_t topic_size = (size_t)body[0] << 8 | body[1];
    if (topic_size > size - 2) return;
    client.config->on_message((const char *)body + 2, topic_size, body + 2 + topic_size,
                              size - 2 - topic_size);
  }
}

static void consume(size_t size) {
  client.received -= size;
  memmove(client.inbox, client.inbox + size, client.received);
}

/* Handles the first packet in the inbox, or returns false if there is none. The packet is moved out first,
 * since a command's handler may poll. */
static bool take_packet(void) {
  uint8_t packet[MAX_PACKET_SIZE];
  size_t size = 0, header_size = 1;
  do {
    if (header_size == 5) client.is_broken = true;
    if (header_size >= client.received || client.is_broken) return false;
    size |= (size_t)(client.inbox[header_size] & 127) << 7 * (header_size - 1);
  } while (client.inbox[header_size++] & 128);

  if (header_size + size > sizeof client.inbox) {
    client.to_discard = header_size + size - client.received;
    consume(client.received);
    return false;
  }
  if (header_size + size > client.received) return false;
  memcpy(packet, client.inbox, header_size + size);
  consume(header_size + size);
  on_packet(packet[0], packet + header_size, size);
  return true;
}

static bool read_some(void) {
  size_t room = sizeof client.inbox - client.received;
  if (client.to_discard > 0 && client.to_discard < room) room = client.to_discard;
  long count = stream_read(client.inbox + client.received, room);
  if (count < 0) client.is_broken = true;
  if (count <= 0) return false;
  if (client.to_discard > 0) client.to_discard -= (size_t)count;
  else client.received += (size_t)count;

  while (stream_descriptor() >= 0 && take_packet()) continue;
  return stream_descriptor() >= 0 && !client.is_broken;
}

void mqtt_poll(void) {
  if (stream_descriptor() < 0 && system_clock(NULL) - client.changed_at >= client.wait) connect_to_broker();
  if (stream_descriptor() < 0) return;
  for (unsigned reads = 1; read_some() && reads < READS_PER_POLL;) reads++;
  if (stream_descriptor() < 0) return;

  uint32_t now = system_clock(NULL);
  if (client.is_broken) {
    drop(MQTT_UNREACHABLE, "the connection ended");
  } else if (client.awaits_answer && now - client.asked_at >= client.patience) {
    give_up("it does not answer");
  } else if (now - client.pinged_at >= KEEP_ALIVE_S * 1000 / 2) {
    /* Pings go on while an answer is on its way, or the broker would hang up on a slow link. */
    ts_writer empty = start_body();
    client.pinged_at = now;
    if (!client.awaits_answer) await_answer();
    send_packet(PINGREQ, &empty);
  }
}

void mqtt_start(const mqtt_config *config) {
  uint32_t patience = client.patience; /* outlives a sleep */
  memset(&client, 0, sizeof client);
  set_patience(patience);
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
