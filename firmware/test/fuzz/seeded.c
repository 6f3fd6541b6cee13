/* Mutates the seeds without libFuzzer, so with any compiler and the same way each time.
 * Usage: fuzz SEED RUNS, for that many runs of each target, or fuzz FOLDER to write the seeds for libFuzzer.
 */
#include "fuzz.h"

static size_t count_seeds(const fuzz_target *target) {
  size_t count = 0;
  while (count < MAX_SEEDS && target->seeds[count]) count++;
  return count;
}

static blob seed(size_t target, size_t index) {
  const char *content = TARGETS[target]->seeds[index];
  blob input = {{(uint8_t)target}, 1};
  if (TARGETS[target]->is_text) {
    for (; *content; content++) input.bytes[input.size++] = *content == '~' ? 0 : (uint8_t)*content;
  } else {
    blob bytes = from_hex(content);
    memcpy(input.bytes + 1, bytes.bytes, bytes.size);
    input.size += bytes.size;
  }
  return input;
}

static void mutate(blob *input) {
  if (input->size < 2) return;
  size_t at = 1 + rig_random() % (input->size - 1), span = 1 + rig_random() % (input->size - at);
  uint8_t *place = input->bytes + at;
  switch (rig_random() % 4) {
    case 0:
      *place ^= (uint8_t)(1 << rig_random() % 8);
      break;
    case 1:
      *place = (uint8_t)rig_random();
      break;
    case 2: /* cut a span out */
      input->size -= span;
      memmove(place, place + span, input->size - at);
      break;
    default: /* say a span twice */
      if (input->size + span > MAX_INPUT_SIZE) return;
      memmove(place + span, place, input->size - at);
      input->size += span;
  }
}

static void write_seeds(const char *folder, size_t target) {
  for (size_t i = 0; i < count_seeds(TARGETS[target]); i++) {
    char path[1024];
    blob input = seed(target, i);
    snprintf(path, sizeof path, "%s/%s-%zu", folder, TARGETS[target]->name, i);
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(input.bytes, input.size, 1, file) == 1 && fclose(file) == 0);
  }
}

static void run_mutations(size_t target, uint64_t first_seed, uint64_t runs) {
  for (uint64_t run = 0; run < runs; run++) {
    blob input = seed(target, run % count_seeds(TARGETS[target]));
    rig.seed = first_seed << 32 | run;
    for (uint32_t left = 1 + rig_random() % 4; left > 0; left--) mutate(&input);
    uint8_t *exact = memcpy(malloc(input.size), input.bytes, input.size);
    LLVMFuzzerTestOneInput(exact, input.size);
    free(exact);
  }
  printf("%s\n", TARGETS[target]->name);
}

int main(int count, char **arguments) {
  if (count != 2 && count != 3) return 2;
  for (size_t target = 0; target < TARGET_COUNT; target++) {
    if (count == 2) write_seeds(arguments[1], target);
    else run_mutations(target, strtoull(arguments[1], NULL, 10), strtoull(arguments[2], NULL, 10));
  }
  return 0;
}
