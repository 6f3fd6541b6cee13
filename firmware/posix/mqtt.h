/* An MQTT 3.1.1 client for QoS 0, which reconnects with backoff and jitter. */
#ifndef MQTT_H
#define MQTT_H

#include "stream.h"

typedef enum { MQTT_CONNECTING, MQTT_UNREACHABLE, MQTT_REFUSED, MQTT_CONNECTED } mqtt_state;

typedef struct {
  stream_address address;
  const char *client_id, *username, *password;
  const char *topic; /* subscribed to before the state becomes MQTT_CONNECTED */
  /* `reason` says why a connection failed or ended. Neither is called from within a publish. */
  void (*on_state)(mqtt_state state, const char *reason);
  void (*on_message)(const char *topic, size_t topic_size, uint8_t *payload, size_t size);
} mqtt_config;

/* `config` must last until mqtt_stop. */
void mqtt_start(const mqtt_config *config);
void mqtt_stop(void);
/* Connects, reads and pings, as is due. */
void mqtt_poll(void);
bool mqtt_publish(const char *topic, const uint8_t *payload, size_t size);
void mqtt_subscribe(const char *topic, bool wanted);

#endif
