#include "phone.h"
#include "system.h"

#include <errno.h>
#include <netinet/in.h>
#include <signal.h>
#include <string.h>
#include <twinseal/setup.h>

static ts_setup setup;
static ts_portal portal = {.address = INADDR_LOOPBACK};
static volatile sig_atomic_t is_button_down;

static void press_button(int signal) {
  (void)signal;
  is_button_down = true;
}

static void host_network(const char *name, const char *passphrase) {
  (void)passphrase;
  if (!ts_portal_open(&portal)) fail("Cannot open the set-up page: %s.", strerror(errno));
  say("Set-up page of %s: http://127.0.0.1:%u/ (DNS on port %u)", name, portal.http_port, portal.dns_port);
}

static void join_network(const char *ssid, const char *passphrase) {
  (void)ssid, (void)passphrase;
  ts_portal_close(&portal);
}

void phone_start(const ts_settings *settings, const ts_storage *storage) {
  ts_portal_close(&portal);
  setup = (ts_setup){
      .settings = settings, .storage = storage, .host_network = host_network, .join_network = join_network};
  if (settings->code) sigaction(SIGUSR1, &(struct sigaction){.sa_handler = press_button}, NULL);
}

bool phone_poll(void) {
  if (setup.settings->code == NULL) return false;
  if (setup.step != TS_SETUP_CLOSED) is_button_down = false;
  bool is_stored = ts_setup_poll(&setup, system_clock(NULL), is_button_down, NULL);
  ts_portal_poll(&portal, &setup);
  return is_stored;
}

bool phone_is_hosting(void) {
  return portal.is_open;
}

bool phone_is_busy(void) {
  return is_button_down || setup.step != TS_SETUP_CLOSED;
}
