#include "stream.h"
#include "tls.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static int connection = -1;
static bool is_tls;
static uint32_t patience;

const char *stream_parse_url(stream_address *address, const char *url) {
  if (strncmp(url, "ws://", 5) == 0 || strncmp(url, "wss://", 6) == 0)
    return "is a WebSocket address, which the host build does not speak. Use mqtt:// or mqtts://, or "
           "`twinseal device run`";
  address->is_tls = strncmp(url, "mqtts://", 8) == 0;
  if (!address->is_tls && strncmp(url, "mqtt://", 7) != 0) return "must start with mqtt:// or mqtts://";
  const char *host = strstr(url, "//") + 2;
  if (strchr(host, '@')) return "must hold no login: use \"broker.username\" and \"broker.password\"";

  bool is_bracketed = *host == '[';
  host += is_bracketed;
  size_t size = strcspn(host, is_bracketed ? "]" : ":/");
  if (size == 0 || size >= sizeof address->host || (is_bracketed && host[size] != ']'))
    return "has no valid host";
  snprintf(address->host, sizeof address->host, "%.*s", (int)size, host);

  const char *rest = host + size + is_bracketed;
  char *end = NULL;
  long port = *rest == ':' ? strtol(rest + 1, &end, 10) : address->is_tls ? 8883 : 1883;
  if (end) rest = end;
  if (port < 1 || port > 65535 || (*rest != '\0' && *rest != '/')) return "has no valid port";
  snprintf(address->port, sizeof address->port, "%u", (unsigned)(uint16_t)port);
  return NULL;
}

static bool await_writable(void) {
  struct pollfd wanted = {connection, POLLOUT, 0};
  return poll(&wanted, 1, (int)patience) == 1;
}

/* Returns an errno, or 0. */
static int connect_to(const struct addrinfo *candidate) {
  int error = 0, on = 1;
  socklen_t size = sizeof error;
  connection = socket(candidate->ai_family, SOCK_STREAM, 0);
  if (connection < 0) return errno;
  fcntl(connection, F_SETFL, O_NONBLOCK);
  setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  if (connect(connection, candidate->ai_addr, candidate->ai_addrlen) != 0 && errno != EINPROGRESS)
    error = errno;
  else if (!await_writable()) error = ETIMEDOUT;
  else getsockopt(connection, SOL_SOCKET, SO_ERROR, &error, &size);
  if (error) stream_close();
  return error;
}

const char *stream_open(const stream_address *address, uint32_t patience_ms) {
  patience = patience_ms;
  struct addrinfo wanted = {.ai_socktype = SOCK_STREAM}, *candidates;
  int error = getaddrinfo(address->host, address->port, &wanted, &candidates);
  if (error) return gai_strerror(error);
  for (const struct addrinfo *next = candidates; next && connection < 0; next = next->ai_next)
    error = connect_to(next);
  freeaddrinfo(candidates);
  if (error) return strerror(error);

  is_tls = address->is_tls;
  const char *fault = is_tls ? tls_start(connection, address, patience) : NULL;
  if (fault) stream_close();
  return fault;
}

void stream_close(void) {
  if (is_tls) tls_end();
  if (connection >= 0) close(connection);
  connection = -1;
  is_tls = false;
}

int stream_descriptor(void) {
  return connection;
}

static long count_of(ssize_t result) {
  if (result > 0) return (long)result;
  return result < 0 && (errno == EAGAIN || errno == EINTR) ? 0 : -1;
}

bool stream_write(const uint8_t *bytes, size_t size) {
  while (size > 0) {
    long sent = is_tls ? tls_write(bytes, size) : count_of(write(connection, bytes, size));
    if (sent < 0 || (sent == 0 && !await_writable())) return false;
    bytes += sent;
    size -= (size_t)sent;
  }
  return true;
}

long stream_read(uint8_t *bytes, size_t capacity) {
  return is_tls ? tls_read(bytes, capacity) : count_of(read(connection, bytes, capacity));
}
