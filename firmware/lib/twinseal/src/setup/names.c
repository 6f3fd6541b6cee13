/* DNS on the board's own network, where every name is the board (RFC 1035, section 4.1). */
#include "../internal.h"
#include "twinseal/setup.h"

#define HEADER_SIZE 12
#define TYPE_AND_CLASS_SIZE 4
#define INTERNET_ADDRESS 0x00010001
#define IS_ANSWER_AND_OPCODE 0xf8
#define LONGEST_LABEL 63

size_t ts_setup_resolve(uint8_t *message, size_t size, size_t capacity, uint32_t address) {
  size_t end = HEADER_SIZE;
  if (size < HEADER_SIZE || (message[2] & IS_ANSWER_AND_OPCODE) != 0 || ts_load(message + 4, 2) != 1)
    return 0;
  while (end < size && message[end] != 0 && message[end] <= LONGEST_LABEL) end += 1u + message[end];
  if (end + 1 + TYPE_AND_CLASS_SIZE > size || message[end++] != 0) return 0;
  bool wants_address = ts_load(message + end, TYPE_AND_CLASS_SIZE) == INTERNET_ADDRESS;

  message[2] |= 0x84; /* an authoritative answer */
  message[3] = 0;
  memset(message + 6, 0, 6);
  message[7] = wants_address;
  ts_writer answer = {message, capacity, end + TYPE_AND_CLASS_SIZE};
  /* The question's name, an Internet address, never to be cached, of four bytes. */
  static const uint8_t RECORD[] = {0xc0, HEADER_SIZE, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4};
  if (wants_address) {
    ts_put_raw(&answer, RECORD, sizeof RECORD);
    ts_put_u32(&answer, address);
  }
  return ts_fits(&answer) ? answer.size : 0;
}
