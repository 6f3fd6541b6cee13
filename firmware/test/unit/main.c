#include "unit.h"

static struct {
  const char *name;
  void (*run)(void);
} tests[128];
static size_t test_count;

void register_test(const char *name, void (*test)(void)) {
  CHECK(test_count < TS_COUNT(tests));
  tests[test_count].name = name;
  tests[test_count++].run = test;
}

int main(void) {
  for (size_t i = 0; i < test_count; i++) {
    rig_reset();
    tests[i].run();
    printf("ok %s\n", tests[i].name);
  }
  printf("%zu passed\n", test_count);
  return 0;
}
