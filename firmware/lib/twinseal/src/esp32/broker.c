/* MQTT through esp-mqtt. Its task only queues frames and sets flags; the library runs on the caller's. */
#ifdef ESP_PLATFORM
#include "parts.h"

#include <esp_task_wdt.h>
#include <freertos/FreeRTOS.h>
#include <freertos/message_buffer.h>
#include <mqtt_client.h>

#define FRAMES_PER_POLL 8
#define DEEPEST_POLL 2 /* a handler may poll, and the library then runs no other */
#define SHORTEST_KEEP_ALIVE_S 30
#define SHORTEST_PATIENCE_MS 5000
#define LONGEST_PATIENCE_MS 160000
#define SUBSCRIBING_MS 5000
#define POLL_TICKS (pdMS_TO_TICKS(10) > 0 ? pdMS_TO_TICKS(10) : 1)

#if CONFIG_MBEDTLS_CERTIFICATE_BUNDLE
/* Declared here because Arduino 2 has a second header of the same name, without it. */
esp_err_t esp_crt_bundle_attach(void *config);
#define PUBLIC_AUTHORITIES esp_crt_bundle_attach
#else
#define PUBLIC_AUTHORITIES NULL
#endif

typedef struct {
  bool is_for_group;
  uint8_t group[TS_GROUP_ID_SIZE];
  uint8_t bytes[TS_ESP32_INBOX_SIZE];
} letter;

#define ADDRESS_SIZE offsetof(letter, bytes)

static const ts_settings *settings;
static esp_mqtt_client_handle_t client;
static MessageBufferHandle_t inbox;
static char client_id[TS_CLIENT_ID_SIZE];
static uint32_t patience_ms = SHORTEST_PATIENCE_MS; /* for one answer from the broker */
static uint32_t attempted_at;
static volatile bool is_connected, is_subscribed, has_connected, must_reconnect;
static volatile uint32_t connections, connected_at, ended_at;
static const char *volatile trouble = "broker-connecting";

/* A message larger than esp-mqtt's buffer comes in pieces, and is too large for the inbox anyway. */
static void queue_frame(const esp_mqtt_event_t *event) {
  static letter arriving;
  if (event->data_len != event->total_data_len || event->data_len <= 0 ||
      event->data_len > TS_ESP32_INBOX_SIZE)
    return;
  size_t size = (size_t)event->data_len;
  arriving.is_for_group = ts_group_of_topic(arriving.group, event->topic, (size_t)event->topic_len);
  memcpy(arriving.bytes, event->data, size);
  /* When it is full, the server will repeat what matters. */
  xMessageBufferSend(inbox, &arriving, ADDRESS_SIZE + size, 0);
}

static bool is_bad_login(const esp_mqtt_error_codes_t *error) {
  return error->error_type == MQTT_ERROR_TYPE_CONNECTION_REFUSED &&
         error->connect_return_code >= MQTT_CONNECTION_REFUSE_BAD_USERNAME;
}

static void on_event(void *context, esp_event_base_t base, int32_t id, void *data) {
  static bool was_refused;
  const esp_mqtt_event_t *event = data;
  char topic[TS_MAX_TOPIC_SIZE];
  (void)context, (void)base;
  if (id == MQTT_EVENT_CONNECTED) {
    ts_device_topic(topic, settings->prefix, settings->identity.handle, "down");
    if (esp_mqtt_client_subscribe(client, topic, 0) < 0) esp_mqtt_client_disconnect(client);
    connections++;
    connected_at = ts_esp32_clock(NULL);
    is_subscribed = false;
    is_connected = has_connected = true;
  } else if (id == MQTT_EVENT_SUBSCRIBED) { /* the first subscription is the down topic */
    is_subscribed = true;
  } else if (id == MQTT_EVENT_DATA) {
    queue_frame(event);
  } else if (id == MQTT_EVENT_ERROR) {
    was_refused |= is_bad_login(event->error_handle);
  } else if (id == MQTT_EVENT_DISCONNECTED) {
    trouble = was_refused ? "broker-refused" : "broker-unreachable";
    was_refused = is_connected = false;
    ended_at = ts_esp32_clock(NULL);
    must_reconnect = true;
  }
}

static esp_mqtt_client_config_t configuration(void) {
  bool is_tls = strncmp(settings->url, "mqtts:", 6) == 0 || strncmp(settings->url, "wss:", 4) == 0;
  const int buffer_size = TS_ESP32_INBOX_SIZE + TS_MAX_TOPIC_SIZE + 16;
  const int patience = (int)patience_ms;
  /* esp-mqtt gives the answer to a ping half of the keep-alive time. */
  const int keep_alive_s = patience / 500 > SHORTEST_KEEP_ALIVE_S ? patience / 500 : SHORTEST_KEEP_ALIVE_S;
  return (esp_mqtt_client_config_t) {
#if ESP_IDF_VERSION_MAJOR >= 5
    .broker.address.uri = settings->url, .broker.verification.certificate = is_tls ? settings->ca : NULL,
    .broker.verification.crt_bundle_attach = is_tls && !settings->ca ? PUBLIC_AUTHORITIES : NULL,
    .credentials.client_id = client_id, .credentials.username = settings->username,
    .credentials.authentication.password = settings->password, .session.keepalive = keep_alive_s,
    .session.message_retransmit_timeout = patience, .network.disable_auto_reconnect = true,
    .network.timeout_ms = patience, .buffer.size = buffer_size,
#else
    .uri = settings->url, .cert_pem = is_tls ? settings->ca : NULL,
    .crt_bundle_attach = is_tls && !settings->ca ? PUBLIC_AUTHORITIES : NULL, .client_id = client_id,
    .username = settings->username, .password = settings->password, .keepalive = keep_alive_s,
    .message_retransmit_timeout = patience, .disable_auto_reconnect = true, .network_timeout_ms = patience,
    .buffer_size = buffer_size,
#endif
  };
}

/* Needs the network to be up, for the client id's random suffix. */
static bool start(void) {
  uint8_t suffix[TS_CLIENT_SUFFIX_SIZE];
  if (!ts_esp32_random(NULL, suffix, sizeof suffix)) return false;
  ts_client_id(client_id, settings->identity.handle, suffix);
  esp_mqtt_client_config_t config = configuration();
  attempted_at = ts_esp32_clock(NULL);
  client = esp_mqtt_client_init(&config);
  if (client && esp_mqtt_client_register_event(client, MQTT_EVENT_ANY, on_event, NULL) == ESP_OK &&
      esp_mqtt_client_start(client) == ESP_OK)
    return true;
  ESP_LOGE(TS_LOG_TAG, "The MQTT client does not start. Is the broker's address valid?");
  trouble = "failed";
  return true;
}

void ts_esp32_prepare_broker(const ts_settings *given) {
  static uint8_t letters[TS_ESP32_INBOX_FRAMES * (sizeof(size_t) + sizeof(letter)) + 1];
  static StaticMessageBuffer_t state;
  settings = given;
  inbox = xMessageBufferCreateStatic(sizeof letters, letters, &state);
}

/* A satellite link needs minutes, and on a good one that would delay the notice of a dead connection. So
 * patience doubles after an attempt that ran out of it, and shrinks after a quick one. */
static void fit_patience_to_last_attempt(void) {
  uint32_t before = patience_ms, took_ms = (has_connected ? connected_at : ended_at) - attempted_at;
  if (!has_connected && took_ms >= patience_ms && patience_ms < LONGEST_PATIENCE_MS) patience_ms *= 2;
  while (has_connected && took_ms < patience_ms / 4 && patience_ms > SHORTEST_PATIENCE_MS) patience_ms /= 2;
  if (patience_ms == before) return;
  esp_mqtt_client_config_t config = configuration();
  esp_mqtt_set_config(client, &config);
  ts_esp32_extend_watchdog((patience_ms - SHORTEST_PATIENCE_MS) / 1000); /* publishing may block so long */
}

static void reconnect(void) {
  fit_patience_to_last_attempt();
  must_reconnect = has_connected = false;
  attempted_at = ended_at = ts_esp32_clock(NULL);
  if (esp_mqtt_client_reconnect(client) != ESP_OK && !is_connected) must_reconnect = true;
}

static bool is_ready(void) {
  return is_connected && is_subscribed;
}

static void keep_connected(void) {
  static ts_backoff backoff;
  static bool is_started;
  if (!is_started) is_started = start();
  /* esp-mqtt drops an acknowledgement that takes over 30 s. The broker gets the request first anyway. */
  if (is_connected && ts_esp32_clock(NULL) - connected_at >= SUBSCRIBING_MS) is_subscribed = true;
  if (is_ready()) memset(&backoff, 0, sizeof backoff);
  if (must_reconnect && ts_backoff_is_over(&backoff)) reconnect();
}

/* A handler that polls is still reading its own frame, so each depth has a buffer. */
static void deliver_frames(ts_device *device) {
  static letter buffers[DEEPEST_POLL];
  static unsigned depth;
  if (depth == DEEPEST_POLL) return;
  letter *received = &buffers[depth++];
  for (unsigned i = 0; i < FRAMES_PER_POLL; i++) {
    size_t size = xMessageBufferReceive(inbox, received, sizeof *received, i == 0 ? POLL_TICKS : 0);
    if (size == 0) break;
    ts_receive(device, received->is_for_group ? received->group : NULL, received->bytes, size - ADDRESS_SIZE);
  }
  depth--;
}

const char *ts_esp32_poll_broker(ts_device *device, bool has_network) {
  static uint32_t told; /* which connection the device knows of; 0 for none */
  if (has_network) keep_connected();
  uint32_t current = is_ready() ? connections : 0;
  if (current != told) ts_set_connected(device, current != 0);
  told = current;
  deliver_frames(device);
  return current != 0 ? ts_link_word(ts_link_state(device)) : trouble;
}

/* While it connects, esp-mqtt holds the lock that these calls need. So they look at the connection first. */

bool ts_esp32_publish(void *context, const uint8_t *group, const uint8_t *frame, size_t size) {
  char topic[TS_MAX_TOPIC_SIZE];
  (void)context;
  if (group) ts_group_topic(topic, settings->prefix, group);
  else ts_device_topic(topic, settings->prefix, settings->identity.handle, "up");
  esp_task_wdt_reset();
  return is_ready() && esp_mqtt_client_publish(client, topic, (const char *)frame, (int)size, 0, 0) >= 0;
}

void ts_esp32_subscribe(void *context, const uint8_t *group, bool wanted) {
  char topic[TS_MAX_TOPIC_SIZE];
  (void)context;
  ts_group_topic(topic, settings->prefix, group);
  if (is_ready() && wanted) esp_mqtt_client_subscribe(client, topic, 0);
  if (is_ready() && !wanted) esp_mqtt_client_unsubscribe(client, topic);
}

/* Stopping sends DISCONNECT, and waits up to a second for the broker to close its end. */
void ts_esp32_leave_broker(void) {
  if (is_connected) esp_mqtt_client_stop(client);
}

#endif
