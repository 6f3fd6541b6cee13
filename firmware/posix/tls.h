/* TLS on a connected socket, through mbedTLS. The results mean what they do in stream.h. */
#ifndef TLS_H
#define TLS_H

#include "stream.h"

const char *tls_start(int socket, const stream_address *address, uint32_t patience_ms);
void tls_end(void);
long tls_write(const uint8_t *bytes, size_t size);
long tls_read(uint8_t *bytes, size_t capacity);

#endif
