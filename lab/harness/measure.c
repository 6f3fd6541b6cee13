#include "harness.h"

#define PAINT 0xa5
#define NOT_INLINED __attribute__((noinline))

typedef struct {
  uint32_t rounds, associated_size, sizes[LAB_MOST_SIZES];
  size_t size_count;
} plan;

typedef void (*operation)(void);

static const lab_algorithm *algorithm;
static uint8_t key_and_nonce[32] __attribute__((aligned(8)));
static lab_message to_seal, to_open;
static uint8_t *const plain = lab_buffer, *const sealed = lab_buffer + LAB_LARGEST;

static void set_key(void) {
  algorithm->set_key(key_and_nonce);
}

static void seal(void) {
  algorithm->seal(sealed, &to_seal);
}

static void open(void) {
  algorithm->open(plain, &to_open);
}

static void nothing(void) {}

static void choose_size(const plan *p, size_t index) {
  to_seal = (lab_message){key_and_nonce, plain, (size_t)p->associated_size, plain, (size_t)p->sizes[index]};
  to_open = to_seal;
  to_open.input = sealed;
}

static NOT_INLINED uint32_t time_batch(operation volatile run, uint32_t repeats) {
  uint32_t start = lab_clock();
  while (repeats--) run();
  return lab_clock() - start;
}

/* Finding the size of the batch also warms the caches. The cost of the clock and the call is taken off. */
static void sample(const lab_target *target, const char *name, const char *label, operation run,
                   size_t size) {
  uint32_t repeats = 1;
  while (time_batch(run, repeats) < target->batch_ticks) repeats *= 2;
  uint32_t ticks = time_batch(run, repeats), overhead = time_batch(nothing, 1),
           again = time_batch(nothing, 1);
  if (again < overhead) overhead = again;
  lab_begin_line("sample");
  lab_print_word(name);
  lab_print_word(label);
  lab_print_number((uint32_t)size);
  lab_print_number(repeats);
  lab_print_number(ticks > overhead ? ticks - overhead : 0);
  lab_end_line();
}

static void sample_all(const lab_target *target, const plan *p, const lab_entry *entry) {
  algorithm = entry->algorithm;
  if (algorithm->set_key) sample(target, entry->name, "setUp", set_key, 0);
  for (size_t i = 0; i < p->size_count; i++) {
    choose_size(p, i);
    sample(target, entry->name, "seal", seal, to_seal.size);
    if (algorithm->open) sample(target, entry->name, "open", open, to_seal.size);
  }
}

/* An address just below the caller's frame. */
static NOT_INLINED uintptr_t free_stack(void) {
  return (uintptr_t)__builtin_frame_address(0);
}

static NOT_INLINED size_t peak_stack(void) {
  uintptr_t top = free_stack();
  size_t room = lab_stack_room(top), untouched = 0;
  volatile uint8_t *bottom = (volatile uint8_t *)(top - room);
  for (size_t i = 0; i < room; i++) bottom[i] = PAINT;
  if (algorithm->set_key) set_key();
  seal();
  if (algorithm->open) open();
  while (untouched < room && bottom[untouched] == PAINT) untouched++;
  return room - untouched;
}

static void report_memory(const plan *p, const lab_entry *entry) {
  algorithm = entry->algorithm;
  choose_size(p, p->size_count - 1);
  size_t stack = peak_stack();
  lab_begin_line("memory");
  lab_print_word(entry->name);
  lab_print_number((uint32_t)stack);
  lab_print_number((uint32_t)lab_heap_peak());
  lab_end_line();
}

static bool read_number(uint32_t *number, const char **text) {
  while (**text == ' ') ++*text;
  const char *start = *text;
  for (*number = 0; **text >= '0' && **text <= '9' && *number <= LAB_LARGEST; ++*text)
    *number = *number * 10 + (uint32_t)(**text - '0');
  return *text > start;
}

static bool read_plan(plan *p, const char *text) {
  if (!read_number(&p->rounds, &text) || !read_number(&p->associated_size, &text)) return false;
  for (p->size_count = 0; p->size_count < LAB_MOST_SIZES && read_number(&p->sizes[p->size_count], &text);)
    if (p->sizes[p->size_count++] > LAB_LARGEST) return false;
  return p->size_count > 0 && p->associated_size <= LAB_LARGEST && *text < ' ';
}

bool lab_run(const lab_target *target, const char *plan_text) {
  plan p;
  uint32_t passed = 0;
  if (!read_plan(&p, plan_text)) return false;
  lab_begin_line("lab 1");
  lab_print_word(target->unit);
  lab_print_number(target->ticks_per_second);
  lab_end_line();
  for (size_t i = 0; i < lab_entry_count; i++) passed |= (uint32_t)lab_check(&lab_entries[i]) << i;
  lab_fill(key_and_nonce, sizeof key_and_nonce, 1);
  lab_fill(plain, LAB_LARGEST, 0);
  for (size_t i = 0; i < lab_entry_count; i++)
    if (passed >> i & 1) report_memory(&p, &lab_entries[i]);
  /* Algorithms take turns, so that a change in the machine's speed falls on all alike. */
  for (uint32_t round = 0; round < p.rounds; round++)
    for (size_t i = 0; i < lab_entry_count; i++)
      if (passed >> i & 1) sample_all(target, &p, &lab_entries[i]);
  lab_begin_line("end");
  lab_end_line();
  return true;
}
