/* All that a program on an emulated core can ask of the outside. It starts at `int main(void)`. */
#ifndef TWINSEAL_EMULATOR_H
#define TWINSEAL_EMULATOR_H

#include <stddef.h>
#include <stdint.h>

/* The ATmega328P writes to its UART, which carries only printable text in lines of up to 200 characters. */
void emulator_write(const void *bytes, size_t size);

/* Returns the number of bytes read, which is less than `size` at the end of input. Not on the ATmega328P. */
size_t emulator_read(void *bytes, size_t size);

/* Instructions executed so far, or cycles on the ATmega328P. Wraps. Two calls in a row give its own cost. */
uint32_t emulator_count(void);

#endif
