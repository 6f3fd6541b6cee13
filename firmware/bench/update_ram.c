/* Prints the RAM that updates take, as JSON: their state, and the peak heap and stack of checking a manifest
 * and an image. It needs glibc. With 64-bit pointers and limbs, the figures are above a board's. */
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <twinseal/update.h>
#include <ucontext.h>

#define PAINT 0xa5
#define GENERATOR                                                                                            \
  "046b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296"                                       \
  "4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5"

void *__libc_calloc(size_t count, size_t size);
void __libc_free(void *block);

static long heap, peak_heap;

void *calloc(size_t count, size_t size) {
  void *block = __libc_calloc(count, size);
  heap += (long)malloc_usable_size(block);
  if (heap > peak_heap) peak_heap = heap;
  return block;
}

void free(void *block) {
  heap -= (long)malloc_usable_size(block);
  __libc_free(block);
}

static bool read_zeros(void *context, uint32_t offset, uint8_t *bytes, size_t size) {
  (void)context, (void)offset;
  memset(bytes, 0, size);
  return true;
}

/* A wrong signature costs as much as a right one. */
static void check(void) {
  static ts_update_port port = {.read = read_zeros};
  static uint8_t key[TS_RELEASE_KEY_SIZE], hash[TS_SHA256_SIZE];
  ts_from_hex(key, GENERATOR, sizeof key);
  ts_update_use_mbedtls(&port);
  port.verify(key, key, sizeof key, key + 1);
  port.hash_slot(&port, hash, 65536);
}

int main(void) {
  static uint8_t stack[65536];
  ucontext_t caller, checker;
  size_t unused = 0;
  memset(stack, PAINT, sizeof stack);
  getcontext(&checker);
  checker.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  checker.uc_link = &caller;
  makecontext(&checker, check, 0);
  heap = peak_heap = 0;
  swapcontext(&caller, &checker);
  while (stack[unused] == PAINT) unused++;
  printf("{\"state\": %zu, \"heap\": %ld, \"stack\": %zu}\n", sizeof(ts_updater) + sizeof(ts_update_port),
         peak_heap, sizeof stack - unused);
  return 0;
}
