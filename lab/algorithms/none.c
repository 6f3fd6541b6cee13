/* The baseline: a copy. */
#include "algorithm.h"

#include <string.h>

static void seal(uint8_t *sealed, const lab_message *message) {
  memcpy(sealed, message->input, message->size);
}

static bool open(uint8_t *plain, const lab_message *message) {
  seal(plain, message);
  return true;
}

const lab_algorithm lab_none = {0, NULL, seal, open};
