/* One algorithm on an emulated core. The build gives LAB_PLAN, since simavr has no input. */
#include "../../harness/harness.h"
#include "emulator.h"

#ifdef __AVR__
#define UNIT "cycles"
extern uint8_t __heap_start;

size_t lab_stack_room(uintptr_t top) {
  return top - (uintptr_t)&__heap_start - 8;
}
#else
#define UNIT "instructions"

size_t lab_stack_room(uintptr_t top) {
  (void)top;
  return 16384;
}
#endif

void lab_write(const char *text, size_t size) {
  emulator_write(text, size);
}

uint32_t lab_clock(void) {
  return emulator_count();
}

/* heap.c replaces this where mbedTLS is linked. */
__attribute__((weak)) size_t lab_heap_peak(void) {
  return 0;
}

int main(void) {
  return !lab_run(&(lab_target){UNIT, 0, 0}, LAB_PLAN);
}
