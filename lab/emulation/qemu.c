/* emulator.h under qemu-user, on the two Linux system calls that each core's start stub provides. */
#include "counter.h"
#include "emulator.h"

int linux_read(int descriptor, void *bytes, size_t size);
int linux_write(int descriptor, const void *bytes, size_t size);

void emulator_write(const void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    int written = linux_write(1, (const char *)bytes + done, size - done);
    if (written <= 0) return;
    done += (size_t)written;
  }
}

size_t emulator_read(void *bytes, size_t size) {
  size_t done = 0;
  while (done < size) {
    int got = linux_read(0, (char *)bytes + done, size - done);
    if (got <= 0) break;
    done += (size_t)got;
  }
  return done;
}

uint32_t emulator_count(void) {
  uint32_t count[2];
  linux_read(COUNTER_DESCRIPTOR, count, sizeof count);
  return count[0];
}
