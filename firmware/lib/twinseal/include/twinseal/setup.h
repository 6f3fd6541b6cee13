/* The page on which a phone gives a labelled board its Wi-Fi settings (docs/set-up.md). Ports use this. */
#ifndef TWINSEAL_SETUP_H
#define TWINSEAL_SETUP_H

#include "provision.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TS_SETUP_HOLD_MS 3000
#define TS_SETUP_OPEN_MS 600000
#define TS_SETUP_TRIAL_MS 30000

typedef enum {
  TS_SETUP_CLOSED,
  TS_SETUP_OPEN,
  TS_SETUP_ANSWERED, /* the page has taken a network, and its answer is on the way to the phone */
  TS_SETUP_TRYING
} ts_setup_step;

typedef struct {
  /* Set by the port, with the rest zeroed. `settings->code` is not NULL. */
  const ts_settings *settings;
  const ts_storage *storage;
  /* Leaves the Wi-Fi network, and offers one of the board's own with the page on it. */
  void (*host_network)(const char *name, const char *passphrase);
  /* Ends the board's own network, and joins this one. `passphrase` is NULL for an open network. */
  void (*join_network)(const char *ssid, const char *passphrase);

  ts_setup_step step;
  uint32_t now, step_began_at, released_at;
  bool is_button_armed;
  const char *failure; /* why the last network was not joined, as a `status` word */
  char ssid[33], passphrase[65];
  char buffer[TS_NETWORK_RECORD_SIZE]; /* for a request and then its answer, or for the stored record */
} ts_setup;

/* Opens the page on a board that has no network yet, and when the button has been held. `wifi_trouble` is
 * the `status` word, or NULL while joined. True when a new network is stored, and the device should restart.
 */
bool ts_setup_poll(ts_setup *setup, uint32_t now, bool is_button_down, const char *wifi_trouble);
/* Replaces the `size` bytes of an HTTP request in `buffer` with the answer, and returns its size. Returns 0
 * and changes nothing if more of the request is to come. */
size_t ts_setup_answer(ts_setup *setup, size_t size);
/* Turns a DNS query into an answer that names `address`, so that the phone opens the page by itself.
 * Returns its size, or 0 for no answer. */
size_t ts_setup_resolve(uint8_t *message, size_t size, size_t capacity, uint32_t address);

/* The page's sockets, on the ESP32 and on POSIX. */

#define TS_PORTAL_VISITORS 4

typedef struct {
  uint32_t address;
  uint16_t http_port, dns_port; /* 0 takes a free one, and is replaced by it */

  bool is_open;
  int http, dns;
  int visitors[TS_PORTAL_VISITORS]; /* oldest first */
  size_t visitor_count;
  size_t received; /* of the first visitor's request */
  uint32_t request_began_at;
} ts_portal;

bool ts_portal_open(ts_portal *portal);
/* Never waits. */
void ts_portal_poll(ts_portal *portal, ts_setup *setup);
void ts_portal_close(ts_portal *portal);

#ifdef __cplusplus
}
#endif
#endif
