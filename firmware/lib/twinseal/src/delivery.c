/* End-to-end delivery: send readings, ask for an ack now and then, and send again what it leaves out. */
#include "internal.h"

#define WINDOW 32
#define SLOW_WINDOW 128
#define SLOW_LAG_MS 3000
#define ASK_EVERY_READINGS 8
#define ASK_EVERY_MS 2000
#define DEFAULT_HEARTBEAT_MS 60000
#define MISSES_BEFORE_HELLO 3

/* How many readings may be in flight. A slow link needs more to keep the same pace. */
static uint32_t window(const ts_device *device) {
  return device->state.lag < SLOW_LAG_MS ? WINDOW : SLOW_WINDOW;
}

/* Whether to ask for an ack, were `in_flight` readings sent and not acknowledged. */
static bool should_ask(const ts_device *device, uint32_t in_flight) {
  const ts_ack_request *ack = &device->state.session.ack;
  if (ack->is_awaited || in_flight == 0) return false;
  return device->application->sleeps || in_flight >= ASK_EVERY_READINGS ||
         ts_since(device, ack->asked_at) >= ASK_EVERY_MS;
}

/* Call it straight after sending a frame that asks for an ack. */
static void note_request(ts_device *device) {
  ts_session *session = &device->state.session;
  ts_ack_request *ack = &session->ack;
  ts_open_request *newest = ack->open;
  memmove(newest + 1, newest, (TS_OPEN_REQUESTS - 1) * sizeof *newest);
  if (ack->open_count < TS_OPEN_REQUESTS) ack->open_count++;
  newest->counter = session->up_counter - 1;
  newest->sent_at = ack->repeated_at = session->sent_at;
  memcpy(newest->tag, session->recent_tags[0], sizeof newest->tag);
  if (ack->is_awaited) return;
  ack->is_awaited = true;
  ack->is_due = false;
  ack->asked_at = newest->sent_at;
  ack->asked_counter = newest->counter;
  ack->asked_below = device->state.queue.unsent;
}

bool ts_send_reading(ts_device *device, uint32_t sequence, uint32_t listen) {
  ts_queue *queue = &device->state.queue;
  ts_reading reading = ts_queue_at(device, sequence);
  bool is_copy = reading.role == TS_COPY;
  if (reading.role != TS_ORIGINAL && !device->state.session.may_send_logged) return false;

  ts_writer frame = ts_start_message(device, TS_READING, 5u + is_copy);
  ts_put_unsigned(&frame, listen);
  ts_put_unsigned(&frame, sequence);
  ts_put_unsigned(&frame, sequence - queue->floor);
  ts_put_head(&frame, TS_CBOR_UNSIGNED, device->state.now - reading.taken);
  ts_put_raw(&frame, reading.patch, reading.size);
  if (is_copy) ts_put_boolean(&frame, true);
  if (queue->never_sent <= sequence) queue->never_sent = sequence + 1;
  return ts_send(device, &frame);
}

static bool send_next_reading(ts_device *device) {
  ts_queue *queue = &device->state.queue;
  uint32_t in_flight = queue->unsent - queue->floor + 1;
  bool ends_burst = queue->unsent + 1 == queue->next || in_flight == window(device);
  bool asks = ends_burst && should_ask(device, in_flight);
  if (!ts_send_reading(device, queue->unsent, asks ? ts_patience(device) : 0)) return false;
  queue->unsent++;
  if (asks) note_request(device);
  return true;
}

static void send_status(ts_device *device) {
  ts_state *state = &device->state;
  ts_writer frame = ts_start_message(device, TS_STATUS, 4);
  ts_put_unsigned(&frame, ts_patience(device));
  ts_put_unsigned(&frame, state->queue.floor);
  ts_put_unsigned(&frame, state->heartbeat);
  ts_put_unsigned(&frame, state->refused);
  if (!ts_send(device, &frame)) return;
  state->session.told_heartbeat = state->heartbeat;
  state->session.told_refused = state->refused;
  note_request(device);
}

static bool is_status_due(const ts_device *device) {
  const ts_state *state = &device->state;
  const ts_session *session = &state->session;
  if (ts_since(device, session->sent_at) >= state->heartbeat) return true;
  /* On a slow link this is less than a round trip, so that a lost request does not cost a whole one. */
  if (session->ack.is_awaited)
    return ts_since(device, session->ack.repeated_at) >= ts_share_of_patience(device, 3, TS_LISTEN_MS);
  if (session->ack.is_due || state->heartbeat != session->told_heartbeat) return true;
  /* A new seed may have been lost on its way, and the server repeats it to a sleeper only when asked. */
  if (ts_are_seeds_in_doubt(device) && ts_since(device, session->ack.asked_at) >= ts_patience(device))
    return true;
  /* Anyone can raise the count of refused frames, so it must not set the pace. */
  if (state->refused != session->told_refused && ts_since(device, session->ack.asked_at) >= ASK_EVERY_MS)
    return true;
  return should_ask(device, state->queue.unsent - state->queue.floor);
}

void ts_poll_delivery(ts_device *device) {
  ts_state *state = &device->state;
  ts_queue *queue = &state->queue;
  ts_ack_request *ack = &state->session.ack;

  if (ack->is_awaited && ts_since(device, ack->asked_at) >= ts_patience(device)) {
    ack->is_awaited = false;
    ack->is_due = true;
    queue->unsent = queue->floor;
    ack->misses++;
  }
  if (ack->misses >= MISSES_BEFORE_HELLO) {
    ts_start_handshake(device, 0);
    state->handshake.is_for_silence = true;
    return;
  }
  while (queue->unsent < queue->next && queue->unsent - queue->floor < window(device))
    if (!send_next_reading(device)) break;

  if (is_status_due(device)) send_status(device);
}

/* Closes the requests up to `counter`, and learns from how long that one took. */
static void close_requests(ts_device *device, uint32_t counter, ts_value time_item) {
  ts_ack_request *ack = &device->state.session.ack;
  uint64_t server_time = ts_take_head(&time_item, TS_CBOR_UNSIGNED);
  if (ack->open_count == 0) return;
  /* If the request has been forgotten, it took longer than the oldest that is still open. */
  uint32_t at_least = ts_since(device, ack->open[ack->open_count - 1].sent_at);
  if (counter < ack->open[ack->open_count - 1].counter && 2 * at_least > ts_patience(device))
    ts_observe_round_trip(device, at_least);

  while (ack->open_count > 0 && ack->open[ack->open_count - 1].counter <= counter) {
    const ts_open_request *request = &ack->open[--ack->open_count];
    if (request->counter != counter) continue;
    uint32_t round_trip = ts_since(device, request->sent_at);
    ts_observe_round_trip(device, round_trip);
    if (time_item.at) ts_correct_group_clock(device, server_time, round_trip);
  }
}

bool ts_on_ack(ts_device *device, ts_value items) {
  ts_queue *queue = &device->state.queue;
  ts_ack_request *ack = &device->state.session.ack;
  uint32_t counter = ts_take_unsigned(&items), next = ts_take_unsigned(&items);
  if (!ts_as_boolean(&ack->server_has_more, ts_take(&items))) return false;

  close_requests(device, counter, ts_take(&items));
  device->state.session.server_abilities = (uint8_t)ts_take_unsigned(&items);
  device->state.session.is_acknowledged = true;
  if (device->state.handshake.is_for_silence) ts_stop_handshake(device);
  device->state.has_delivered |= next > queue->floor;
  ts_queue_drop_below(device, next);
  ack->misses = 0;
  if (ack->is_awaited && counter >= ack->asked_counter) {
    ack->is_awaited = false;
    if (!ack->server_has_more) device->state.groups.are_in_doubt = false;
    if (queue->floor < ack->asked_below) queue->unsent = queue->floor;
  }
  return true;
}

void ts_set_heartbeat(ts_device *device, uint32_t heartbeat_ms) {
  device->state.heartbeat = heartbeat_ms > 0 ? heartbeat_ms : DEFAULT_HEARTBEAT_MS;
}
