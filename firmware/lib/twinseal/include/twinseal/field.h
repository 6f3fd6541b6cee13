/* One property's value in a reading. Text is UTF-8, and is not copied until the reading is reported. */
#ifndef TWINSEAL_FIELD_H
#define TWINSEAL_FIELD_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  TS_FIELD_FLOAT,
  TS_FIELD_DOUBLE,
  TS_FIELD_INTEGER,
  TS_FIELD_BOOLEAN,
  TS_FIELD_TEXT
} ts_field_kind;

typedef struct {
  const char *feature, *name;
  ts_field_kind kind;
  union {
    int64_t integer;
    float single;
    double precise;
    bool boolean;
    const char *text;
  } value;
} ts_field;

/* NaN shows as a sensor fault. */
static inline ts_field ts_number(const char *feature, const char *name, float value) {
  ts_field field = {feature, name, TS_FIELD_FLOAT, {0}};
  field.value.single = value;
  return field;
}

/* For values that need more than seven digits, such as coordinates. */
static inline ts_field ts_precise(const char *feature, const char *name, double value) {
  ts_field field = {feature, name, TS_FIELD_DOUBLE, {0}};
  field.value.precise = value;
  return field;
}

static inline ts_field ts_integer(const char *feature, const char *name, int64_t value) {
  ts_field field = {feature, name, TS_FIELD_INTEGER, {0}};
  field.value.integer = value;
  return field;
}

static inline ts_field ts_boolean(const char *feature, const char *name, bool value) {
  ts_field field = {feature, name, TS_FIELD_BOOLEAN, {0}};
  field.value.boolean = value;
  return field;
}

/* NULL removes the property. */
static inline ts_field ts_string(const char *feature, const char *name, const char *value) {
  ts_field field = {feature, name, TS_FIELD_TEXT, {0}};
  field.value.text = value;
  return field;
}

#endif
