#include "dht22.h"

#include <math.h>

#define ONE_ABOVE_US 48 /* a zero is high for about 27 µs, and a one for 70 */

board_climate dht22_decode(const uint8_t high_us[DHT22_BITS]) {
  uint8_t bytes[DHT22_BITS / 8] = {0};
  for (unsigned i = 0; i < DHT22_BITS; i++)
    bytes[i / 8] = (uint8_t)(bytes[i / 8] << 1 | (high_us[i] > ONE_ABOVE_US));
  int sum = bytes[0] + bytes[1] + bytes[2] + bytes[3];
  int humidity = bytes[0] << 8 | bytes[1], temperature = (bytes[2] & 0x7f) << 8 | bytes[3];
  /* The data sheet has a sign bit, but some makes send two's complement, which no real magnitude resembles.
   */
  if (bytes[2] & 0x80) temperature = bytes[2] & 0x40 ? temperature - 0x8000 : -temperature;

  board_climate climate = {(float)temperature / 10, (float)humidity / 10}, fault = {NAN, NAN};
  return sum != 0 && (uint8_t)sum == bytes[4] ? climate : fault;
}
