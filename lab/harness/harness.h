/* Checks and measures algorithms in the same way on every target, and reports in lines of text:
 *
 *   lab 1 UNIT TICKS_PER_SECOND          the format's version; 0 ticks where they are not a time
 *   answer HEX                           one output of the known-answer pattern, for the reader to verify
 *   checked NAME yes|no                  ends an algorithm's answers
 *   memory NAME STACK HEAP               peaks, in bytes
 *   sample NAME OPERATION SIZE REPEATS TICKS
 *   end
 */
#ifndef LAB_HARNESS_H
#define LAB_HARNESS_H

#include "../algorithms/algorithm.h"

#ifndef LAB_LARGEST
#define LAB_LARGEST 4096
#endif
#define LAB_LONGEST_TAG 64
#define LAB_MOST_SIZES 8

/* What a target provides. */
void lab_write(const char *text, size_t size);
uint32_t lab_clock(void);
/* How many bytes below `top` may be painted. */
size_t lab_stack_room(uintptr_t top);
/* 0 where the heap is not watched. */
size_t lab_heap_peak(void);

typedef struct {
  const char *unit;
  uint32_t ticks_per_second;
  /* An operation is repeated until it takes this long. */
  uint32_t batch_ticks;
} lab_target;

/* `plan` is "ROUNDS ASSOCIATED_SIZE SIZE...". Returns false, having done nothing, if it is malformed. */
bool lab_run(const lab_target *target, const char *plan);

/* The rest is shared between the harness's files. */

typedef enum { ONE_VECTOR, AEAD_PATTERN, STAGGERED_AEAD_PATTERN, HASH_PATTERN } lab_vector_kind;

typedef struct {
  const char *name;
  const lab_algorithm *algorithm;
  lab_vector_kind kind;
  /* For ONE_VECTOR, in hex: "KEY,NONCE,ASSOCIATED,PLAIN,SEALED". */
  const char *vector;
} lab_entry;

extern const lab_entry lab_entries[];
extern const size_t lab_entry_count;

/* One buffer serves the checks and then the messages, since an ATmega328P has 2 KB. */
#define LAB_MESSAGE_ROOM (2 * LAB_LARGEST + LAB_LONGEST_TAG)
#define LAB_HASH_ROOM (1024 + 32)
extern uint8_t lab_buffer[LAB_MESSAGE_ROOM > LAB_HASH_ROOM ? LAB_MESSAGE_ROOM : LAB_HASH_ROOM];

void lab_fill(uint8_t *bytes, size_t size, uint8_t first);
bool lab_check(const lab_entry *entry);

void lab_begin_line(const char *word);
void lab_print_word(const char *word);
void lab_print_number(uint32_t number);
void lab_print_hex(const uint8_t *bytes, size_t size);
void lab_end_line(void);

#endif
