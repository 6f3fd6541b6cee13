/* End-to-end delivery: send readings, ask for an ack now and then, and send again what it leaves out. */
#include "internal.h"

#define WINDOW 32
#define ASK_EVERY_READINGS 8
#define ASK_EVERY_MS 2000
#define DEFAULT_HEARTBEAT_MS 60000
#define MISSES_BEFORE_HELLO 3

/* Whether to ask for an ack, were `in_flight` readings sent and not acknowledged. */
static bool should_ask(const ts_device *device, uint32_t in_flight) {
  const ts_ack_request *ack = &device->state.session.ack;
  if (ack->is_awaited || in_flight == 0) return false;
  return device->application->sleeps || in_flight >= ASK_EVERY_READINGS ||
         ts_since(device, ack->asked_at) >= ASK_EVERY_MS;
}

static void note_request(ts_device *device) {
  ts_session *session = &device->state.session;
  session->ack.is_awaited = true;
  session->ack.is_due = false;
  session->ack.asked_at = (uint32_t)device->state.now;
  session->ack.asked_counter = session->up_counter - 1;
  session->ack.asked_below = device->state.queue.unsent;
}

static bool send_reading(ts_device *device) {
  ts_queue *queue = &device->state.queue;
  ts_reading reading = ts_queue_at(device, queue->unsent);
  uint32_t held = queue->unsent - queue->floor;
  bool ends_burst = queue->unsent + 1 == queue->next || held + 1 == WINDOW;
  bool asks = ends_burst && should_ask(device, held + 1);

  ts_writer frame = ts_start_message(device, TS_READING, 5);
  ts_put_unsigned(&frame, asks ? TS_LISTEN_MS : 0);
  ts_put_unsigned(&frame, queue->unsent);
  ts_put_unsigned(&frame, held);
  ts_put_head(&frame, TS_CBOR_UNSIGNED, device->state.now - reading.taken);
  ts_put_raw(&frame, reading.patch, reading.size);
  if (!ts_send(device, &frame)) return false;
  queue->unsent++;
  if (asks) note_request(device);
  return true;
}

static void send_status(ts_device *device) {
  ts_state *state = &device->state;
  ts_writer frame = ts_start_message(device, TS_STATUS, 4);
  ts_put_unsigned(&frame, TS_LISTEN_MS);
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
  if (session->ack.is_due || state->heartbeat != session->told_heartbeat) return true;
  if (ts_since(device, session->sent_at) >= state->heartbeat) return true;
  /* Anyone can raise the count of refused frames, so it must not set the pace. */
  if (state->refused != session->told_refused && ts_since(device, session->ack.asked_at) >= ASK_EVERY_MS)
    return true;
  return should_ask(device, state->queue.unsent - state->queue.floor);
}

void ts_poll_delivery(ts_device *device) {
  ts_state *state = &device->state;
  ts_queue *queue = &state->queue;
  ts_ack_request *ack = &state->session.ack;

  if (ack->is_awaited && ts_since(device, ack->asked_at) >= TS_LISTEN_MS) {
    ack->is_awaited = false;
    ack->is_due = true;
    queue->unsent = queue->floor;
    ack->misses++;
  }
  if (ack->misses >= MISSES_BEFORE_HELLO) {
    ts_start_handshake(device, 0);
    return;
  }
  while (queue->unsent < queue->next && queue->unsent - queue->floor < WINDOW)
    if (!send_reading(device)) return;

  if (!ack->is_awaited && is_status_due(device)) send_status(device);
}

bool ts_on_ack(ts_device *device, ts_value items) {
  ts_queue *queue = &device->state.queue;
  ts_ack_request *ack = &device->state.session.ack;
  uint32_t counter = ts_take_unsigned(&items), next = ts_take_unsigned(&items);
  if (!ts_as_boolean(&ack->server_has_more, items)) return false;

  device->state.has_delivered |= next > queue->floor;
  ts_queue_drop_below(device, next);
  ack->misses = 0;
  if (ack->is_awaited && counter >= ack->asked_counter) {
    ack->is_awaited = false;
    if (queue->floor < ack->asked_below) queue->unsent = queue->floor;
  }
  return true;
}

void ts_set_heartbeat(ts_device *device, uint32_t heartbeat_ms) {
  device->state.heartbeat = heartbeat_ms > 0 ? heartbeat_ms : DEFAULT_HEARTBEAT_MS;
}
