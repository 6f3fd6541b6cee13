/* The same few functions on every core, since no C library is packaged for the ESP32. */
#ifndef TWINSEAL_EMULATOR_STRING_H
#define TWINSEAL_EMULATOR_STRING_H

#include <stddef.h>

void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int memcmp(const void *left, const void *right, size_t size);
size_t strlen(const char *text);
int strcmp(const char *left, const char *right);

#endif
