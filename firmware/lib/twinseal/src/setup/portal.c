/* The set-up page's sockets. Browsers open connections that they never use, so several may wait, and the
 * first to speak is served. */
#include "twinseal/setup.h"

#if defined(ESP_PLATFORM) || defined(__unix__) || defined(__APPLE__)

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define REQUEST_MS 2000
#define DNS_MESSAGE_SIZE 512

static int open_socket(int type, uint32_t address, uint16_t *port) {
  struct sockaddr_in local = {.sin_family = AF_INET, .sin_port = htons(*port)};
  socklen_t size = sizeof local;
  int descriptor = socket(AF_INET, type, 0), yes = 1;
  if (descriptor < 0) return -1;
  local.sin_addr.s_addr = htonl(address);
  setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  if (bind(descriptor, (struct sockaddr *)&local, size) != 0 ||
      (type == SOCK_STREAM && listen(descriptor, TS_PORTAL_VISITORS) != 0) ||
      getsockname(descriptor, (struct sockaddr *)&local, &size) != 0 ||
      fcntl(descriptor, F_SETFL, O_NONBLOCK) != 0) {
    close(descriptor);
    return -1;
  }
  *port = ntohs(local.sin_port);
  return descriptor;
}

bool ts_portal_open(ts_portal *portal) {
  portal->http = open_socket(SOCK_STREAM, portal->address, &portal->http_port);
  if (portal->http < 0) return false;
  portal->dns = open_socket(SOCK_DGRAM, portal->address, &portal->dns_port); /* the page works without */
  return portal->is_open = true;
}

static void drop_visitor(ts_portal *portal, size_t index) {
  close(portal->visitors[index]);
  memmove(portal->visitors + index, portal->visitors + index + 1,
          (--portal->visitor_count - index) * sizeof *portal->visitors);
  if (index == 0) portal->received = 0;
}

void ts_portal_close(ts_portal *portal) {
  if (!portal->is_open) return;
  while (portal->visitor_count > 0) drop_visitor(portal, 0);
  close(portal->http);
  if (portal->dns >= 0) close(portal->dns);
  portal->is_open = false;
}

static void answer_query(const ts_portal *portal) {
  uint8_t message[DNS_MESSAGE_SIZE];
  struct sockaddr_in asker;
  socklen_t asker_size = sizeof asker;
  ssize_t count = recvfrom(portal->dns, message, sizeof message, 0, (struct sockaddr *)&asker, &asker_size);
  size_t size = count > 0 ? ts_setup_resolve(message, (size_t)count, sizeof message, portal->address) : 0;
  if (size > 0) sendto(portal->dns, message, size, 0, (struct sockaddr *)&asker, asker_size);
}

/* With no room, the oldest of those that have said nothing goes. */
static void admit_visitor(ts_portal *portal) {
  int visitor = accept(portal->http, NULL, NULL);
  if (visitor < 0) return;
  if (portal->visitor_count == TS_PORTAL_VISITORS) drop_visitor(portal, portal->received > 0);
  portal->visitors[portal->visitor_count++] = visitor;
}

/* Reads from one visitor, who becomes the first. False if it had nothing to say. */
static bool serve_visitor(ts_portal *portal, ts_setup *setup, size_t index) {
  int visitor = portal->visitors[index];
  ssize_t count =
      recv(visitor, setup->buffer + portal->received, sizeof setup->buffer - portal->received, MSG_DONTWAIT);
  if (count < 0 && errno == EAGAIN) return false;
  memmove(portal->visitors + 1, portal->visitors, index * sizeof *portal->visitors);
  portal->visitors[0] = visitor;
  if (count > 0) {
    if (portal->received == 0) portal->request_began_at = setup->now;
    portal->received += (size_t)count;
    size_t size = ts_setup_answer(setup, portal->received);
    if (size == 0) return true;
    send(visitor, setup->buffer, size, MSG_DONTWAIT); /* the page fits any socket's buffer */
  }
  drop_visitor(portal, 0);
  return true;
}

void ts_portal_poll(ts_portal *portal, ts_setup *setup) {
  if (!portal->is_open) return;
  if (portal->dns >= 0) answer_query(portal);
  admit_visitor(portal);
  for (size_t i = 0; i < portal->visitor_count; i++)
    if (serve_visitor(portal, setup, i) || portal->received > 0) break;
  if (portal->received > 0 && setup->now - portal->request_began_at >= REQUEST_MS) drop_visitor(portal, 0);
}

#endif
