/* Key derivation, and the one way in which every frame is sealed and opened. */
#include "internal.h"

#define MAX_HEADER_SIZE 48
#define MAX_CONTEXT_SIZE 108

typedef struct {
  uint8_t nonce[TS_NONCE_SIZE];
  uint8_t associated[TS_HANDLE_SIZE + 1 + MAX_HEADER_SIZE];
} cipher_inputs;

void ts_derive(uint8_t result[TS_KEY_SIZE], const char *label, const uint8_t key[TS_KEY_SIZE],
               const uint8_t *context, size_t size) {
  char customization[20] = "twinseal/1/";
  uint8_t input[TS_KEY_SIZE + MAX_CONTEXT_SIZE];
  strcat(customization, label);
  memcpy(input, key, TS_KEY_SIZE);
  memcpy(input + TS_KEY_SIZE, context, size);
  ts_ascon_cxof(result, TS_KEY_SIZE, (const uint8_t *)customization, strlen(customization), input,
                TS_KEY_SIZE + size);
  ts_wipe(input, sizeof input);
}

bool ts_has_suite(const ts_port *port, unsigned suite) {
  return suite == TS_ASCON_AEAD128 || (suite == TS_AES_128_GCM && port->gcm_seal && port->gcm_open);
}

ts_writer ts_start_frame(const ts_device *device, unsigned type) {
  size_t size = device->port->frame_size;
  ts_writer frame = {device->port->frame, (size < TS_MAX_FRAME_SIZE ? size : TS_MAX_FRAME_SIZE) - TS_TAG_SIZE,
                     1};
  frame.bytes[0] = (uint8_t)type;
  return frame;
}

/* Returns the size of the associated data. */
static size_t prepare(cipher_inputs *inputs, const ts_sealing *sealing, const uint8_t *header) {
  ts_writer counter = {inputs->nonce + 8, 4, 0};
  memset(inputs->nonce, 0, TS_NONCE_SIZE);
  ts_put_u32(&counter, sealing->counter);
  memcpy(inputs->associated, sealing->owner, TS_HANDLE_SIZE);
  inputs->associated[TS_HANDLE_SIZE] = sealing->direction;
  memcpy(inputs->associated + TS_HANDLE_SIZE + 1, header, sealing->header_size);
  return TS_HANDLE_SIZE + 1u + sealing->header_size;
}

bool ts_seal_and_publish(const ts_device *device, const ts_sealing *sealing, const ts_writer *frame) {
  const ts_port *port = device->port;
  if (!ts_fits(frame)) return false;
  cipher_inputs inputs;
  size_t associated_size = prepare(&inputs, sealing, frame->bytes), size = frame->size - sealing->header_size;
  uint8_t *text = frame->bytes + sealing->header_size;
  if (sealing->suite == TS_ASCON_AEAD128)
    ts_ascon_seal(text, sealing->key, inputs.nonce, inputs.associated, associated_size, text, size);
  else if (!port->gcm_seal(text, size, sealing->key, inputs.nonce, inputs.associated, associated_size))
    return false;
  const uint8_t *group = sealing->direction == TS_ACROSS ? sealing->owner : NULL;
  return port->publish(port->context, group, frame->bytes, frame->size + TS_TAG_SIZE);
}

bool ts_open(const ts_device *device, const ts_sealing *sealing, uint8_t *frame, size_t size) {
  cipher_inputs inputs;
  size_t associated_size = prepare(&inputs, sealing, frame);
  uint8_t *text = frame + sealing->header_size;
  size -= (size_t)sealing->header_size + TS_TAG_SIZE;
  if (sealing->suite == TS_ASCON_AEAD128)
    return ts_ascon_open(text, sealing->key, inputs.nonce, inputs.associated, associated_size, text, size);
  return device->port->gcm_open(text, size, sealing->key, inputs.nonce, inputs.associated, associated_size);
}
