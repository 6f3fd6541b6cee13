/* A TCP connection, under TLS when asked for. Calls that wait give up after `patience_ms`. */
#ifndef STREAM_H
#define STREAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  bool is_tls;
  char host[256], port[6];
  const char *ca; /* PEM, or NULL for the system's authorities */
} stream_address;

/* Each returns NULL, or what is wrong. */
const char *stream_parse_url(stream_address *address, const char *url);
const char *stream_open(const stream_address *address, uint32_t patience_ms);

void stream_close(void);
/* The descriptor to wait on, or -1 while closed. */
int stream_descriptor(void);
bool stream_write(const uint8_t *bytes, size_t size);
/* Does not wait: 0 when nothing has arrived, -1 when the connection has ended. */
long stream_read(uint8_t *bytes, size_t capacity);

#endif
