/* Calls the cipher on an emulated core for e2e/firmware/emulated-cipher.ts. Each request is a `call` and the
 * memory that its offsets point into. Each answer is a `result` and that memory afterwards. */
#include "emulator.h"
#include "twinseal/ascon.h"

/* The last two misbehave, to show that the checks in watcher.c can fail. */
enum { SEAL, OPEN, CXOF, SELF_TEST, BRANCH_ON_KEY, LOAD_FROM_KEY };

static struct {
  uint32_t operation, memory_size, output, output_size, key, nonce, associated, associated_size, input, size;
} call;

static struct { uint32_t instructions, is_good; } result;

static uint8_t memory[4096] __attribute__((aligned(8)));

/* Counts from loading the arguments to the return. */
#define COUNTED(statement)                                                                                   \
  do {                                                                                                       \
    uint32_t first = emulator_count(), second = emulator_count();                                            \
    statement;                                                                                               \
    result.instructions = emulator_count() - second - (second - first);                                      \
  } while (0)

static bool perform(void) {
  uint8_t *output = memory + call.output;
  const uint8_t *key = memory + call.key, *nonce = memory + call.nonce, *input = memory + call.input;
  const uint8_t *associated = memory + call.associated;
  bool is_good = true;
  if (call.operation == SEAL)
    COUNTED(ts_ascon_seal(output, key, nonce, associated, call.associated_size, input, call.size));
  if (call.operation == OPEN)
    COUNTED(is_good = ts_ascon_open(output, key, nonce, associated, call.associated_size, input, call.size));
  if (call.operation == CXOF)
    COUNTED(ts_ascon_cxof(output, call.output_size, associated, call.associated_size, input, call.size));
  if (call.operation == SELF_TEST) COUNTED(is_good = ts_ascon_self_test());
  if (call.operation == BRANCH_ON_KEY && key[0] % 2 == 1) emulator_count();
  if (call.operation == LOAD_FROM_KEY) is_good = *(const volatile uint64_t *)(const void *)key != 0;
  return is_good;
}

int main(void) {
  while (emulator_read(&call, sizeof call) == sizeof call) {
    if (call.memory_size > sizeof memory || emulator_read(memory, call.memory_size) != call.memory_size)
      return 1;
    result.is_good = perform();
    emulator_write(&result, sizeof result);
    emulator_write(memory, call.memory_size);
  }
  return 0;
}
