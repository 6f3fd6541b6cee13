/* It seals by the protocol's page, and not through the library's frame.c. */
#include "rig.h"

static uint8_t session[TS_SESSION_ID_SIZE], up_key[TS_KEY_SIZE], down_key[TS_KEY_SIZE];
static uint32_t down_counter;

static void put_random(ts_writer *writer, uint8_t *copy, size_t size) {
  for (size_t i = 0; i < size; i++) ts_put_u8(writer, copy[i] = (uint8_t)rig_random());
}

static size_t put_inputs(uint8_t nonce[TS_NONCE_SIZE], uint8_t associated[64], const uint8_t *owner,
                         unsigned direction, const blob *frame, size_t header_size) {
  ts_writer writer = {associated, 64, 0};
  memset(nonce, 0, TS_NONCE_SIZE);
  if (frame->bytes[0] >= TS_DATA) memcpy(nonce + 8, frame->bytes + header_size - 4, 4);
  ts_put_raw(&writer, owner, TS_HANDLE_SIZE);
  ts_put_u8(&writer, direction);
  ts_put_raw(&writer, frame->bytes, header_size);
  return writer.size;
}

static void seal(blob *frame, size_t header_size, size_t size, const uint8_t *key, const uint8_t *group) {
  uint8_t nonce[TS_NONCE_SIZE], associated[64], *text = frame->bytes + header_size;
  const uint8_t *owner = group ? group : RIG_IDENTITY.handle;
  size_t associated_size =
      put_inputs(nonce, associated, owner, group ? TS_ACROSS : TS_DOWN, frame, header_size);
  CHECK(size + TS_TAG_SIZE <= sizeof frame->bytes);
  ts_ascon_seal(text, key, nonce, associated, associated_size, text, size - header_size);
  frame->size = size + TS_TAG_SIZE;
}

static ts_writer start(blob *frame, uint8_t type) {
  frame->bytes[0] = type;
  return (ts_writer){frame->bytes, sizeof frame->bytes, 1};
}

blob server_welcome(const blob *hello, const uint8_t *device_key) {
  blob frame;
  uint8_t context[TS_CHALLENGE_SIZE + TS_SALT_SIZE], ticket[TS_TICKET_SIZE], key[TS_KEY_SIZE];
  ts_writer writer = start(&frame, TS_WELCOME);
  CHECK(hello->bytes[0] == TS_HELLO);
  memcpy(context, hello->bytes + 14, TS_CHALLENGE_SIZE);
  put_random(&writer, context + TS_CHALLENGE_SIZE, TS_SALT_SIZE);
  put_random(&writer, session, sizeof session);
  put_random(&writer, ticket, sizeof ticket);
  put_random(&writer, up_key, sizeof up_key);
  put_random(&writer, down_key, sizeof down_key);
  ts_put_u32(&writer, (uint32_t)(RIG_UNIX_TIME >> 32));
  ts_put_u32(&writer, (uint32_t)RIG_UNIX_TIME);
  ts_derive(key, "welcome", device_key, context, sizeof context);
  seal(&frame, 17, writer.size, key, NULL);
  down_counter = 0;
  return frame;
}

blob server_hint(const blob *refused) {
  blob frame;
  uint8_t salt[TS_SALT_SIZE], key[TS_KEY_SIZE];
  ts_writer writer = start(&frame, TS_HINT);
  ts_put_u32(&writer, RIG_IDENTITY.newer.version);
  put_random(&writer, salt, sizeof salt);
  ts_put_raw(&writer, refused->bytes + 1, TS_SESSION_ID_SIZE);
  ts_put_raw(&writer, refused->bytes + refused->size - TS_TAG_SIZE, TS_TAG_SIZE);
  ts_derive(key, "hint", RIG_IDENTITY.newer.bytes, salt, sizeof salt);
  seal(&frame, writer.size, writer.size, key, NULL);
  return frame;
}

blob server_seal(const blob *message) {
  blob frame;
  ts_writer writer = start(&frame, TS_DATA);
  ts_put_raw(&writer, session, sizeof session);
  ts_put_u32(&writer, down_counter++);
  ts_put_raw(&writer, message->bytes, message->size);
  seal(&frame, TS_DATA_HEADER_SIZE, writer.size, down_key, NULL);
  return frame;
}

void server_say(const char *message_hex) {
  blob message = from_hex(message_hex), frame = server_seal(&message);
  rig_deliver(&frame, NULL);
}

ts_value server_last_message(void) {
  return server_message_of(rig_last_frame());
}

ts_value server_message_of(const blob *frame) {
  static blob plain;
  uint8_t nonce[TS_NONCE_SIZE], associated[64];
  CHECK(frame->bytes[0] == TS_DATA);
  size_t associated_size =
      put_inputs(nonce, associated, RIG_IDENTITY.handle, TS_UP, frame, TS_DATA_HEADER_SIZE);
  plain.size = frame->size - TS_DATA_OVERHEAD;
  CHECK(ts_ascon_open(plain.bytes, up_key, nonce, associated, associated_size,
                      frame->bytes + TS_DATA_HEADER_SIZE, plain.size));
  ts_value message = ts_parse(plain.bytes, plain.size);
  CHECK(message.at != NULL);
  return message;
}

blob server_hear(ts_uplink type) {
  blob items;
  ts_value message = server_last_message();
  ts_take_head(&message, TS_CBOR_ARRAY);
  CHECK(ts_take_unsigned(&message) == type);
  ts_take(&message);
  CHECK(message.at != NULL);
  memcpy(items.bytes, message.at, items.size = (size_t)(message.end - message.at));
  return items;
}

bool server_heard(ts_uplink type, const char *items_hex) {
  blob items = server_hear(type);
  return is_hex(items.bytes, items.size, items_hex);
}

void server_ack(uint32_t next) {
  char message[40];
  sprintf(message, "84 00 1a%08x 1a%08x f4", (unsigned)ts_load(rig_last_frame()->bytes + 8, 4),
          (unsigned)next);
  server_say(message);
}

void server_open_session(const uint8_t *device_key) {
  if (!rig.device.is_connected) ts_set_connected(&rig.device, true);
  rig_advance(0);
  blob welcome = server_welcome(rig_last_frame(), device_key);
  rig_deliver(&welcome, NULL);
  CHECK(rig_last_frame()->bytes[0] == TS_CONFIRM);
  server_ack(0);
  CHECK(ts_link_state(&rig.device) >= TS_LINK_ONLINE);
}

blob member_frame(uint8_t salt, uint32_t counter, const blob *message) {
  blob frame;
  uint8_t seed[TS_KEY_SIZE], key[TS_KEY_SIZE], context[TS_GROUP_ID_SIZE + 4 + TS_SALT_SIZE];
  ts_writer writer = start(&frame, TS_GROUP);
  ts_put_u32(&writer, 1);
  for (size_t i = 0; i < TS_SALT_SIZE; i++) ts_put_u8(&writer, salt);
  ts_put_u32(&writer, counter);
  ts_put_raw(&writer, message->bytes, message->size);
  memset(seed, 2, sizeof seed);
  memset(context, 1, TS_GROUP_ID_SIZE);
  memcpy(context + TS_GROUP_ID_SIZE, frame.bytes + 1, 4 + TS_SALT_SIZE);
  ts_derive(key, "group", seed, context, sizeof context);
  seal(&frame, 25, writer.size, key, context);
  return frame;
}
