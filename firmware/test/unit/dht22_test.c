#include "../../app/dht22.h"
#include "unit.h"

#include <math.h>

static board_climate decode(uint64_t bits) {
  uint8_t high_us[DHT22_BITS];
  for (unsigned i = 0; i < DHT22_BITS; i++) high_us[i] = bits >> (DHT22_BITS - 1 - i) & 1 ? 70 : 27;
  return dht22_decode(high_us);
}

TEST(decodes_a_dht22_and_gives_nan_for_a_bad_answer) {
  CHECK(decode(0x028c015fee).humidity == 65.2f && decode(0x028c015fee).temperature == 35.1f);
  CHECK(decode(0x028c806573).temperature == -10.1f && decode(0x028cff9b28).temperature == -10.1f);
  CHECK(isnan(decode(0x028c015fef).temperature) && isnan(decode(0).humidity));
}
