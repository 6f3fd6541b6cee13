/* Known answers. The NIST lightweight files follow a pattern, so their inputs are made here. */
#include "harness.h"

#include <string.h>

#define PATTERN_LONGEST 32
#define HASH_PATTERN_LONGEST 1024

typedef struct {
  uint8_t key[32], nonce[32], associated[32], plain[64], opened[64], expected[128], sealed[128];
} workspace;

uint8_t lab_buffer[sizeof lab_buffer] __attribute__((aligned(8)));

void lab_fill(uint8_t *bytes, size_t size, uint8_t first) {
  for (size_t i = 0; i < size; i++) bytes[i] = first++;
}

static void print_answer(const uint8_t *bytes, size_t size) {
  lab_begin_line("answer");
  lab_print_hex(bytes, size);
  lab_end_line();
}

/* Whether what was sealed opens to the plaintext, and is refused once a bit of its tag is flipped. */
static bool opens_rightly(const lab_algorithm *algorithm, workspace *w, lab_message message) {
  if (!algorithm->open) return true;
  message.input = w->sealed;
  memset(w->opened, 0xff, sizeof w->opened);
  if (!algorithm->open(w->opened, &message) || memcmp(w->opened, w->plain, message.size) != 0) return false;
  if (algorithm->tag_size == 0) return true;
  w->sealed[message.size + message.associated_size % algorithm->tag_size] ^= 1;
  return !algorithm->open(w->opened, &message);
}

static bool check_aead_pattern(const lab_algorithm *algorithm, workspace *w, bool staggered) {
  lab_fill(w->key, 16, 0);
  lab_fill(w->nonce, 16, staggered ? 0x10 : 0);
  lab_fill(w->plain, PATTERN_LONGEST, staggered ? 0x20 : 0);
  lab_fill(w->associated, PATTERN_LONGEST, staggered ? 0x30 : 0);
  algorithm->set_key(w->key);
  for (size_t size = 0; size <= PATTERN_LONGEST; size++) {
    for (size_t associated_size = 0; associated_size <= PATTERN_LONGEST; associated_size++) {
      lab_message message = {w->nonce, w->associated, associated_size, w->plain, size};
      algorithm->seal(w->sealed, &message);
      print_answer(w->sealed, size + algorithm->tag_size);
      if (!opens_rightly(algorithm, w, message)) return false;
    }
  }
  return true;
}

static void print_hash_pattern(const lab_algorithm *algorithm) {
  uint8_t *digest = lab_buffer + HASH_PATTERN_LONGEST;
  lab_fill(lab_buffer, HASH_PATTERN_LONGEST, 0);
  for (size_t size = 0; size <= HASH_PATTERN_LONGEST; size++) {
    algorithm->seal(digest, &(lab_message){.input = lab_buffer, .size = size});
    print_answer(digest, algorithm->tag_size);
  }
}

static int digit_value(char digit) {
  return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

static size_t read_field(uint8_t *bytes, const char **hex) {
  size_t size = 0;
  for (; **hex && **hex != ','; *hex += 2)
    bytes[size++] = (uint8_t)(digit_value((*hex)[0]) << 4 | digit_value((*hex)[1]));
  if (**hex) ++*hex;
  return size;
}

static bool check_vector(const lab_algorithm *algorithm, workspace *w, const char *hex) {
  lab_message message = {w->nonce, w->associated, 0, w->plain, 0};
  read_field(w->key, &hex);
  read_field(w->nonce, &hex);
  message.associated_size = read_field(w->associated, &hex);
  message.size = read_field(w->plain, &hex);
  size_t sealed_size = read_field(w->expected, &hex);
  if (algorithm->set_key) algorithm->set_key(w->key);
  algorithm->seal(w->sealed, &message);
  return memcmp(w->sealed, w->expected, sealed_size) == 0 && opens_rightly(algorithm, w, message);
}

bool lab_check(const lab_entry *entry) {
  workspace *w = memset(lab_buffer, 0, sizeof *w);
  bool passed = true;
  if (entry->kind == HASH_PATTERN) print_hash_pattern(entry->algorithm);
  else if (entry->kind == ONE_VECTOR) passed = check_vector(entry->algorithm, w, entry->vector);
  else passed = check_aead_pattern(entry->algorithm, w, entry->kind == STAGGERED_AEAD_PATTERN);
  lab_begin_line("checked");
  lab_print_word(entry->name);
  lab_print_word(passed ? "yes" : "no");
  lab_end_line();
  return passed;
}
