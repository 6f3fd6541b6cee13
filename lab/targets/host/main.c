/* This computer. Like a board, it runs each plan that it reads, unless asked for the MQTT measures:
 *
 *   program round-trip PORT TRIPS SIZE...
 *   program long-run PORT SECONDS SIZE
 */
#include "../../harness/harness.h"
#include "round_trip.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define BATCH_NANOSECONDS 100000

void lab_write(const char *text, size_t size) {
  if (fwrite(text, 1, size, stdout) != size || fflush(stdout) != 0) exit(1);
}

/* The thread's CPU time, which leaves out the time that other programs had the processor. */
uint32_t lab_clock(void) {
  return (uint32_t)nanoseconds(CLOCK_THREAD_CPUTIME_ID);
}

size_t lab_stack_room(uintptr_t top) {
  (void)top;
  return 32768;
}

size_t lab_heap_peak(void) {
  return 0;
}

int main(int argc, char **argv) {
  if (argc == 1) {
    const lab_target target = {"nanoseconds", 1000000000, BATCH_NANOSECONDS};
    for (char plan[80]; fgets(plan, sizeof plan, stdin);) lab_run(&target, plan);
    return 0;
  }
  if (argc < 5 || argc > 4 + LAB_MOST_SIZES) return 2;
  size_t sizes[LAB_MOST_SIZES], size_count = (size_t)argc - 4;
  for (size_t i = 0; i < size_count; i++)
    if ((sizes[i] = (size_t)atoi(argv[4 + i])) > LAB_LARGEST) return 2;
  connect_both_ends((uint16_t)atoi(argv[2]));
  if (strcmp(argv[1], "long-run") == 0) run_long(atoi(argv[3]), sizes[0]);
  else time_round_trips(atoi(argv[3]), sizes, size_count);
  return 0;
}
