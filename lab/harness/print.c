/* Output without printf, which the emulated cores lack. */
#include "harness.h"

#include <string.h>

static char line[112];
static size_t used;

static void put(char character) {
  if (used < sizeof line - 1) line[used++] = character;
}

void lab_begin_line(const char *word) {
  used = strlen(word);
  memcpy(line, word, used);
}

void lab_print_word(const char *word) {
  put(' ');
  while (*word) put(*word++);
}

void lab_print_number(uint32_t number) {
  char digits[11] = {0}, *first = digits + 10;
  do *--first = (char)('0' + number % 10);
  while (number /= 10);
  lab_print_word(first);
}

void lab_print_hex(const uint8_t *bytes, size_t size) {
  put(' ');
  for (size_t i = 0; i < 2 * size; i++) put("0123456789ABCDEF"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15]);
}

void lab_end_line(void) {
  line[used++] = '\n';
  lab_write(line, used);
}
