// A real ESP32. It waits for a plan on the serial port, runs it, and waits again.
#include <Arduino.h>

extern "C" {
#include "../../harness/harness.h"
}

#define TASK_STACK 24576

void lab_write(const char *text, size_t size) {
  Serial.write(text, size);
  // Keeps the UART's interrupts out of the next measurement, and feeds the watchdog.
  Serial.flush();
  delay(1);
}

uint32_t lab_clock(void) {
  return ESP.getCycleCount();
}

size_t lab_stack_room(uintptr_t) {
  return TASK_STACK / 2;
}

size_t lab_heap_peak(void) {
  return 0;
}

static void serve(void *) {
  const uint32_t hertz = getCpuFrequencyMhz() * 1000000;
  const lab_target target = {"cycles", hertz, hertz / 1000};
  for (;;) {
    if (!Serial.available()) delay(10);
    else if (lab_run(&target, Serial.readStringUntil('\n').c_str()))
      while (Serial.available()) Serial.read(); // the plan is repeated until the board answers
  }
}

void setup() {
  Serial.begin(115200);
  // Pinned, since each core has a cycle counter of its own.
  xTaskCreatePinnedToCore(serve, "lab", TASK_STACK, NULL, 1, NULL, xPortGetCoreID());
}

void loop() {
  vTaskDelete(NULL);
}
