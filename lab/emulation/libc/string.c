#include <stdint.h>
#include <string.h>

typedef uint32_t __attribute__((may_alias)) word;

/* Whole words where both sides are aligned, as the libraries on real boards do. */
void *memcpy(void *to, const void *from, size_t size) {
  uint8_t *out = to;
  const uint8_t *in = from;
  if (((uintptr_t)out | (uintptr_t)in) % 4 == 0)
    for (; size >= 4; size -= 4, out += 4, in += 4) *(word *)out = *(const word *)in;
  while (size--) *out++ = *in++;
  return to;
}

void *memmove(void *to, const void *from, size_t size) {
  if ((uintptr_t)to <= (uintptr_t)from) return memcpy(to, from, size);
  while (size--) ((uint8_t *)to)[size] = ((const uint8_t *)from)[size];
  return to;
}

void *memset(void *to, int byte, size_t size) {
  uint8_t *out = to;
  word pattern = (uint8_t)byte;
  pattern |= pattern << 8;
  pattern |= pattern << 16;
  if ((uintptr_t)out % 4 == 0)
    for (; size >= 4; size -= 4, out += 4) *(word *)out = pattern;
  while (size--) *out++ = (uint8_t)byte;
  return to;
}

int memcmp(const void *left, const void *right, size_t size) {
  for (const uint8_t *a = left, *b = right; size--; a++, b++)
    if (*a != *b) return *a - *b;
  return 0;
}

size_t strlen(const char *text) {
  size_t size = 0;
  while (text[size]) size++;
  return size;
}

int strcmp(const char *left, const char *right) {
  return memcmp(left, right, strlen(left) + 1);
}
