#ifndef UNIT_H
#define UNIT_H

#include "../rig/rig.h"

#define DEVICE (&rig.device)
#define DEVICE_KEY RIG_IDENTITY.newer.bytes

/* Declares a test, which starts on a fresh rig. */
#define TEST(name)                                                                                           \
  static void name(void);                                                                                    \
  __attribute__((constructor)) static void register_##name(void) {                                           \
    register_test(#name, name);                                                                              \
  }                                                                                                          \
  static void name(void)

void register_test(const char *name, void (*test)(void));

#endif
