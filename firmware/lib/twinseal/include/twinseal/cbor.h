/* The part of CBOR (RFC 8949) that the link uses: definite lengths, no tags, text keys. */
#ifndef TWINSEAL_CBOR_H
#define TWINSEAL_CBOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  TS_CBOR_UNSIGNED,
  TS_CBOR_NEGATIVE,
  TS_CBOR_BYTES,
  TS_CBOR_TEXT,
  TS_CBOR_ARRAY,
  TS_CBOR_MAP,
  TS_CBOR_TAG,
  TS_CBOR_SIMPLE
} ts_cbor_major;

/* `size` keeps counting past `capacity` while nothing more is written, so one check at the end is enough,
 * and a writer with no buffer measures. */
typedef struct {
  uint8_t *bytes;
  size_t capacity, size;
} ts_writer;

void ts_put_raw(ts_writer *writer, const void *bytes, size_t size);
/* Starts an array of `argument` items or a map of `argument` pairs. */
void ts_put_head(ts_writer *writer, ts_cbor_major major, uint64_t argument);
void ts_put_unsigned(ts_writer *writer, uint32_t value);
void ts_put_integer(ts_writer *writer, int64_t value);
void ts_put_float(ts_writer *writer, float value);
void ts_put_double(ts_writer *writer, double value);
void ts_put_boolean(ts_writer *writer, bool value);
/* `text` is UTF-8. NULL writes null. */
void ts_put_text(ts_writer *writer, const char *text);
void ts_put_bytes(ts_writer *writer, const uint8_t *bytes, size_t size);

/* A view of encoded items. `at` is NULL when a value is missing, or once a read has failed. */
typedef struct {
  const uint8_t *at, *end;
} ts_value;

/* The member `name` of a map. Missing if there is none, or if `map` is no map. */
ts_value ts_get(ts_value map, const char *name);
/* These return false, and leave the output alone, for a missing value or one of another type. */
bool ts_as_boolean(bool *result, ts_value value);
bool ts_as_number(double *result, ts_value value);
/* Also false if the text and its terminator do not fit. */
bool ts_as_text(char *result, size_t capacity, ts_value value);
bool ts_is_text(ts_value value, const char *text);

/* These advance `cursor`. A failure sticks, so check `cursor->at` once after the last. */
ts_value ts_take(ts_value *cursor);
/* The value of an unsigned integer, or the length of a string, array or map. */
uint64_t ts_take_head(ts_value *cursor, ts_cbor_major major);
uint32_t ts_take_unsigned(ts_value *cursor);
const uint8_t *ts_take_bytes(ts_value *cursor, size_t size);

#ifdef __cplusplus
}
#endif
#endif
