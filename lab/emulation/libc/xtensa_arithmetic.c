/* What libgcc lacks for Xtensa: the ESP8266 has these in ROM, and QEMU's cores have no 64-bit product. */
#include <stdint.h>

uint64_t __umulsidi3(uint32_t a, uint32_t b) {
  uint32_t a_low = a & 0xffff, a_high = a >> 16, b_low = b & 0xffff, b_high = b >> 16;
  uint32_t middle = a_high * b_low + (a_low * b_low >> 16), crossed = a_low * b_high + (middle & 0xffff);
  return (uint64_t)(a_high * b_high + (middle >> 16) + (crossed >> 16)) << 32 | a * b;
}

uint64_t __muldi3(uint64_t a, uint64_t b) {
  uint32_t crossed = (uint32_t)(a >> 32) * (uint32_t)b + (uint32_t)a * (uint32_t)(b >> 32);
  return __umulsidi3((uint32_t)a, (uint32_t)b) + ((uint64_t)crossed << 32);
}

uint32_t __udivsi3(uint32_t dividend, uint32_t divisor) {
  uint32_t quotient = 0;
  for (int bit = __builtin_clz(divisor); bit >= 0; bit--)
    if (dividend >= divisor << bit) dividend -= divisor << bit, quotient |= 1u << bit;
  return quotient;
}

uint32_t __umodsi3(uint32_t dividend, uint32_t divisor) {
  volatile uint32_t quotient = __udivsi3(dividend, divisor); /* volatile, or this folds back into a call */
  return dividend - quotient * divisor;
}
