/* Opening a session: hello, welcome, confirm, and the hint that asks for another. */
#include "internal.h"

#define FIRST_WAIT_MS 2000
#define LONGEST_WAIT_MS 30000
#define HINT_JITTER_MS 1000
#define CONFIRM_TRIES 3

enum { WELCOME_HEADER_SIZE = 1 + TS_SALT_SIZE, HINT_HEADER_SIZE = 44 };
enum { ABLE_TO_SLEEP = 1, ABLE_TO_ROTATE = 2, ABLE_TO_JOIN = 4 };

/* A welcome's plaintext. */
typedef struct {
  uint8_t session[TS_SESSION_ID_SIZE], ticket[TS_TICKET_SIZE];
  uint8_t up_key[TS_KEY_SIZE], down_key[TS_KEY_SIZE];
  uint8_t server_time[8];
} welcome_text;

const ts_key *ts_key_of_version(const ts_device *device, uint32_t version) {
  const ts_identity *identity = &device->identity;
  if (version == 0) return NULL;
  if (version == identity->newer.version) return &identity->newer;
  return version == identity->older.version ? &identity->older : NULL;
}

static void wait_for(ts_device *device, ts_handshake_step step, uint32_t wait_ms) {
  ts_handshake *handshake = &device->state.handshake;
  handshake->step = (uint8_t)step;
  handshake->sent_at = (uint32_t)device->state.now;
  handshake->wait = wait_ms;
}

/* Between confirms, and between the first hellos. */
static uint32_t gap(const ts_device *device) {
  return ts_share_of_patience(device, 8, FIRST_WAIT_MS);
}

void ts_stop_handshake(ts_device *device) {
  ts_handshake *handshake = &device->state.handshake;
  memset(handshake->open, 0, sizeof handshake->open);
  handshake->is_for_silence = false;
  handshake->step = TS_STEP_DONE;
}

void ts_start_handshake(ts_device *device, uint32_t delay_ms) {
  ts_stop_handshake(device);
  device->state.handshake.backoff = gap(device);
  wait_for(device, TS_STEP_HELLO, delay_ms);
}

/* Random bytes that are public anyway are good enough to spread a fleet's retries. */
static uint32_t jitter(const uint8_t *random, uint32_t limit) {
  return (uint32_t)ts_load(random, 2) % limit;
}

static void send_hello(ts_device *device) {
  const ts_port *port = device->port;
  const ts_identity *identity = &device->identity;
  ts_state *state = &device->state;
  ts_handshake *handshake = &state->handshake;

  ts_hello hello = {.sent_at = (uint32_t)state->now};
  if (!state->has_boot) state->has_boot = port->random(port->context, state->boot, TS_BOOT_SIZE);
  if (!state->has_boot || !port->random(port->context, hello.challenge, TS_CHALLENGE_SIZE)) return;

  bool is_fallback = ++handshake->hellos % 4 == 0 && identity->older.version != 0;
  const ts_key *device_key = is_fallback ? &identity->older : &identity->newer;
  hello.key_version = device_key->version;
  memmove(handshake->open + 1, handshake->open, (TS_OPEN_HELLOS - 1) * sizeof hello);
  handshake->open[0] = hello;

  ts_writer frame = ts_start_frame(device, TS_HELLO);
  ts_put_u32(&frame, device_key->version);
  ts_put_u8(&frame, is_fallback);
  ts_put_raw(&frame, state->boot, TS_BOOT_SIZE);
  ts_put_raw(&frame, hello.challenge, TS_CHALLENGE_SIZE);
  uint8_t key[TS_KEY_SIZE];
  ts_sealing sealing = {key, identity->handle, 0, identity->suite, TS_UP, (uint8_t)frame.size};
  ts_derive(key, "hello", device_key->bytes, hello.challenge, TS_CHALLENGE_SIZE);
  ts_seal_and_publish(device, &sealing, &frame);
  ts_wipe(key, sizeof key);

  uint32_t backoff = handshake->backoff;
  wait_for(device, TS_STEP_HELLO, backoff - jitter(hello.challenge, backoff / 4));
  handshake->backoff = backoff < LONGEST_WAIT_MS / 2 ? 2 * backoff : LONGEST_WAIT_MS;
}

static void send_confirm(ts_device *device) {
  const ts_port *port = device->port;
  ts_state *state = &device->state;
  ts_writer frame = ts_start_session_frame(device, TS_CONFIRM);
  ts_put_u32(&frame, state->session.key_version);
  ts_put_raw(&frame, state->boot, TS_BOOT_SIZE);
  ts_put_raw(&frame, state->handshake.ticket, TS_TICKET_SIZE);
  ts_put_raw(&frame, state->handshake.challenge, TS_CHALLENGE_SIZE);

  ts_put_message(&frame, device, TS_PROFILE, 7);
  ts_put_unsigned(&frame, ts_patience(device));
  ts_put_unsigned(&frame, state->heartbeat);
  ts_put_unsigned(&frame, (device->application->sleeps ? ABLE_TO_SLEEP : 0u) |
                              (ts_can_rotate(port) ? ABLE_TO_ROTATE : 0u) |
                              (port->subscribe ? ABLE_TO_JOIN : 0u) | ts_extension_abilities(device));
  ts_put_unsigned(&frame, (uint32_t)port->inbox_size - TS_DATA_OVERHEAD);
  ts_put_unsigned(&frame, port->drift_ppm);
  ts_put_unsigned(&frame, (uint32_t)ts_item_count(device));
  ts_put_bytes(&frame, device->digest, TS_DIGEST_SIZE);

  state->session.told_heartbeat = state->heartbeat;
  bool is_last = ++state->handshake.confirms == CONFIRM_TRIES;
  wait_for(device, TS_STEP_CONFIRM, is_last ? ts_patience(device) : gap(device));
  ts_send(device, &frame);
}

void ts_poll_handshake(ts_device *device) {
  ts_handshake *handshake = &device->state.handshake;
  if (ts_since(device, handshake->sent_at) < handshake->wait) return;
  if (handshake->step == TS_STEP_CONFIRM && handshake->confirms < CONFIRM_TRIES) send_confirm(device);
  else send_hello(device);
}

/* Opens a welcome or a hint, each of which has a key of its own. */
static bool open_derived(const ts_device *device, const char *label, uint32_t key_version,
                         const uint8_t *context, size_t context_size, uint8_t *frame, size_t size) {
  const ts_key *device_key = ts_key_of_version(device, key_version);
  if (device_key == NULL) return false;
  uint8_t key[TS_KEY_SIZE], header_size = frame[0] == TS_HINT ? HINT_HEADER_SIZE : WELCOME_HEADER_SIZE;
  ts_sealing sealing = {key, device->identity.handle, 0, device->identity.suite, TS_DOWN, header_size};
  ts_derive(key, label, device_key->bytes, context, context_size);
  bool is_authentic = ts_open(device, &sealing, frame, size);
  ts_wipe(key, sizeof key);
  return is_authentic;
}

static void begin_session(ts_device *device, const ts_hello *hello, const welcome_text *welcome) {
  ts_state *state = &device->state;
  ts_handshake *handshake = &state->handshake;
  ts_session *session = &state->session;
  uint32_t round_trip = ts_since(device, hello->sent_at);
  ts_wipe(session, sizeof *session);
  session->key_version = hello->key_version;
  memcpy(session->id, welcome->session, TS_SESSION_ID_SIZE);
  memcpy(session->up_key, welcome->up_key, TS_KEY_SIZE);
  memcpy(session->down_key, welcome->down_key, TS_KEY_SIZE);
  memcpy(handshake->ticket, welcome->ticket, TS_TICKET_SIZE);
  memcpy(handshake->challenge, hello->challenge, TS_CHALLENGE_SIZE);
  state->queue.unsent = state->queue.floor;
  state->groups.heard_at = (uint32_t)state->now;
  ts_observe_round_trip(device, round_trip);
  ts_set_group_clock(device, ts_load(welcome->server_time, 8) + round_trip / 2);

  ts_stop_handshake(device); /* a second welcome for this challenge would restart the counters */
  handshake->confirms = 0;
  send_confirm(device);
}

bool ts_on_welcome(ts_device *device, const uint8_t *frame, size_t size) {
  uint8_t context[TS_CHALLENGE_SIZE + TS_SALT_SIZE];
  uint8_t copy[WELCOME_HEADER_SIZE + sizeof(welcome_text) + TS_TAG_SIZE]; /* a failed try spoils it */
  if (size != sizeof copy) return false;
  memcpy(context + TS_CHALLENGE_SIZE, frame + 1, TS_SALT_SIZE);
  for (size_t i = 0; i < TS_OPEN_HELLOS; i++) {
    const ts_hello *hello = &device->state.handshake.open[i];
    memcpy(context, hello->challenge, TS_CHALLENGE_SIZE);
    memcpy(copy, frame, size);
    if (!open_derived(device, "welcome", hello->key_version, context, sizeof context, copy, size)) continue;
    begin_session(device, hello, (const welcome_text *)(copy + WELCOME_HEADER_SIZE));
    ts_wipe(copy, sizeof copy);
    return true;
  }
  return false;
}

/* On a slow link, many frames leave before a hint comes back. So an open request counts too. */
static bool was_sealed_lately(const ts_session *session, const uint8_t *tag) {
  const ts_open_request *open = session->ack.open;
  for (size_t i = 0; i < session->tag_count; i++)
    if (memcmp(session->recent_tags[i], tag, TS_TAG_SIZE) == 0) return true;
  for (size_t i = 0; i < session->ack.open_count; i++)
    if (memcmp(open[i].tag, tag, sizeof open[i].tag) == 0) return true;
  return false;
}

bool ts_on_hint(ts_device *device, uint8_t *frame, size_t size) {
  const ts_session *session = &device->state.session;
  if (size != HINT_HEADER_SIZE + TS_TAG_SIZE) return false;
  const uint8_t *salt = frame + 5, *id = salt + TS_SALT_SIZE, *refused_tag = id + TS_SESSION_ID_SIZE;
  if (!was_sealed_lately(session, refused_tag) || memcmp(id, session->id, TS_SESSION_ID_SIZE) != 0)
    return false;
  if (!open_derived(device, "hint", (uint32_t)ts_load(frame + 1, 4), salt, TS_SALT_SIZE, frame, size))
    return false;
  /* Copies of a hint must not keep restarting the handshake that it began. */
  if (device->state.handshake.step == TS_STEP_DONE) ts_start_handshake(device, jitter(salt, HINT_JITTER_MS));
  device->state.handshake.is_for_silence = false;
  return true;
}
