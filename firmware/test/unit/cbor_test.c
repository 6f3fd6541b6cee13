#include "unit.h"

#include <math.h>

static bool parses(const char *hex) {
  blob item = from_hex(hex);
  return ts_parse(item.bytes, item.size).at != NULL;
}

static double number_of(const char *hex) {
  blob item = from_hex(hex);
  double number;
  CHECK(ts_as_number(&number, ts_parse(item.bytes, item.size)));
  return number;
}

/* The examples here are from appendix A of RFC 8949. */
TEST(writes_integers_at_their_shortest) {
  static const int64_t VALUES[] = {0, 23, 24, 1000, 1000000, 1000000000000, -1, -1000, INT64_MIN};
  uint8_t bytes[64];
  ts_writer writer = {bytes, sizeof bytes, 0};
  for (size_t i = 0; i < TS_COUNT(VALUES); i++) ts_put_integer(&writer, VALUES[i]);
  CHECK(is_hex(bytes, writer.size,
               "00 17 1818 1903e8 1a000f4240 1b000000e8d4a51000 20 3903e7 3b7fffffffffffffff"));
}

TEST(reads_numbers_of_every_width) {
  CHECK(number_of("1b000000e8d4a51000") == 1e12 && number_of("3903e7") == -1000);
  CHECK(number_of("f93e00") == 1.5 && number_of("f97bff") == 65504 && number_of("f9c400") == -4);
  CHECK(number_of("f90001") == 5.960464477539063e-8);
  CHECK(isinf(number_of("f97c00")) && isnan(number_of("f97e00")));
  CHECK(number_of("fa47c35000") == 100000 && number_of("fb3ff199999999999a") == 1.1);
}

TEST(refuses_what_the_link_does_not_allow) {
  static const char *const BAD[] = {"",
                                    "18",
                                    "1c",
                                    "9f00ff",
                                    "c100",
                                    "f7",
                                    "f820",
                                    "6261",
                                    "8200",
                                    "a100",
                                    "0000",
                                    "5bffffffffffffffff",
                                    "bb8000000000000000"};
  for (size_t i = 0; i < TS_COUNT(BAD); i++) CHECK(!parses(BAD[i]));
  CHECK(parses("81818181 81818181 81818181 81818181 00"));
  CHECK(!parses("81818181 81818181 81818181 81818181 81 00"));
}

TEST(finds_members_and_checks_their_types) {
  blob item = from_hex("a3 'list' 82 01 a0 'on' f5 'name' 'north'");
  ts_value map = ts_parse(item.bytes, item.size);
  bool on = false;
  char name[6];
  CHECK(ts_as_boolean(&on, ts_get(map, "on")) && on);
  CHECK(!ts_as_boolean(&on, ts_get(map, "name")) && !ts_as_boolean(&on, ts_get(map, "o")));
  CHECK(ts_get(ts_get(map, "list"), "on").at == NULL && ts_get(ts_get(map, "none"), "on").at == NULL);
  CHECK(!ts_as_text(name, 5, ts_get(map, "name")));
  CHECK(ts_as_text(name, 6, ts_get(map, "name")) && strcmp(name, "north") == 0);
}
