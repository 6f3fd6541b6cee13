/* Running each command at most once, and never after its deadline. */
#include "internal.h"

enum { NOT_FOUND = 404, TOO_LATE = 408, FAILED = 500 };

static const ts_command *find_command(const ts_application *application, ts_value subject) {
  for (size_t i = 0; i < application->command_count; i++)
    if (ts_is_text(subject, application->commands[i].subject)) return &application->commands[i];
  return NULL;
}

static int run(ts_device *device, ts_value subject, ts_request *request) {
  const ts_command *command = find_command(device->application, subject);
  if (command == NULL) return NOT_FOUND;
  int status = command->run(device, request);
  /* 408 tells the server that nothing ran, which no handler can claim. */
  return status < 200 || status > 599 || status == TOO_LATE ? FAILED : status;
}

/* Keeps the reply for as long as the server may ask again, unless the session ends under the handler. */
static void run_and_keep_reply(ts_device *device, uint64_t deadline, ts_value subject, ts_request *request) {
  ts_session *session = &device->state.session;
  uint64_t session_id = ts_session_id(device);
  uint8_t reply[TS_MAX_REPLY_SIZE];
  request->reply = (ts_writer){reply, sizeof reply, 0};
  session->reply_status = 0;
  int status = device->state.now >= deadline ? TOO_LATE : run(device, subject, request);
  if (ts_session_id(device) != session_id) return;

  /* The status still has to arrive when the handler's payload is unusable. */
  bool is_usable = ts_fits(&request->reply) && ts_parse(reply, request->reply.size).at;
  session->reply_status = (uint16_t)status;
  session->reply_size = (uint8_t)(is_usable ? request->reply.size : 0);
  memcpy(session->reply, reply, session->reply_size);
}

bool ts_on_command(ts_device *device, ts_value items) {
  ts_session *session = &device->state.session;
  uint32_t number = ts_take_unsigned(&items);
  uint64_t deadline = ts_take_head(&items, TS_CBOR_UNSIGNED);
  ts_value subject = ts_take(&items);
  ts_request request;
  request.feature = ts_take(&items);
  request.payload = ts_take(&items);
  if (items.at == NULL || number == 0) return false;
  if (number < session->command_number) return true;

  if (number > session->command_number) {
    session->command_number = number;
    run_and_keep_reply(device, deadline, subject, &request);
  }
  if (session->reply_status == 0) return true;
  ts_writer frame = ts_start_message(device, TS_REPLY, 3);
  ts_put_unsigned(&frame, number);
  ts_put_unsigned(&frame, session->reply_status);
  if (session->reply_size > 0) ts_put_raw(&frame, session->reply, session->reply_size);
  else ts_put_text(&frame, NULL);
  ts_send(device, &frame);
  return true;
}
