/* emulator.h on the ATmega328P: the UART, and Timer1 at the core's clock. */
#include "emulator.h"

#include <avr/interrupt.h>
#include <avr/sleep.h>

static volatile uint16_t overflows;

ISR(TIMER1_OVF_vect) {
  overflows++;
}

__attribute__((constructor)) static void start(void) {
  UCSR0A = 1 << U2X0;
  UCSR0B = 1 << TXEN0;
  TCCR1B = 1 << CS10;
  TIMSK1 = 1 << TOIE1;
  sei();
}

/* simavr ends when the core sleeps with interrupts off. */
__attribute__((destructor)) static void stop(void) {
  cli();
  sleep_mode();
}

/* Never polls the UART: simavr takes a byte at once, and sleeps in real time when it sees polling. */
void emulator_write(const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) UDR0 = ((const uint8_t *)bytes)[i];
}

uint32_t emulator_count(void) {
  cli();
  uint16_t low = TCNT1, high = overflows;
  if (TIFR1 & 1 << TOV1 && low < 0x8000) high++;
  sei();
  return (uint32_t)high << 16 | low;
}
