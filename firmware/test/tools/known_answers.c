/* Prints a known-answer file of SP 800-232, "aead" or "cxof", as this build computes it. */
#include "twinseal/ascon.h"

#include <stdio.h>
#include <string.h>

static uint8_t run[128]; /* 0, 1, 2, … */

static void print(const char *name, const uint8_t *bytes, size_t size) {
  printf("%s = ", name);
  for (size_t i = 0; i < size; i++) printf("%02X", bytes[i]);
  putchar('\n');
}

/* Seals and opens in place, at an odd address. */
static bool print_aead(size_t size, size_t associated_size) {
  uint8_t buffer[1 + 32 + TS_TAG_SIZE], *text = buffer + 1;
  memcpy(text, run + 0x20, size);
  ts_ascon_seal(text, run, run + 0x10, run + 0x30, associated_size, text, size);
  print("Key", run, TS_KEY_SIZE);
  print("Nonce", run + 0x10, TS_NONCE_SIZE);
  print("PT", run + 0x20, size);
  print("AD", run + 0x30, associated_size);
  print("CT", text, size + TS_TAG_SIZE);
  return ts_ascon_open(text, run, run + 0x10, run + 0x30, associated_size, text, size) &&
         memcmp(text, run + 0x20, size) == 0;
}

static void print_cxof(size_t size, size_t customization_size) {
  uint8_t digest[64];
  ts_ascon_cxof(digest, sizeof digest, run + 0x10, customization_size, run, size);
  print("Msg", run, size);
  print("Z", run + 0x10, customization_size);
  print("MD", digest, sizeof digest);
}

int main(int count, char **arguments) {
  bool is_aead = count > 1 && strcmp(arguments[1], "aead") == 0;
  for (size_t i = 0; i < sizeof run; i++) run[i] = (uint8_t)i;
  for (size_t i = 0; i < 33 * 33; i++) {
    printf("Count = %zu\n", i + 1);
    if (!is_aead) print_cxof(i / 33, i % 33);
    else if (!print_aead(i / 33, i % 33)) return 1;
    putchar('\n');
  }
  return 0;
}
