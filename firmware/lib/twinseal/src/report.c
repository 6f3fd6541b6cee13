/* From the application's fields to a merge patch in the queue. */
#include "internal.h"

static ts_writer start_field(ts_field *field, const char *feature, const char *name) {
  ts_writer value = {field->encoded, sizeof field->encoded, 0};
  memset(field, 0, sizeof *field);
  field->feature = feature;
  field->name = name;
  return value;
}

ts_field ts_number(const char *feature, const char *name, float value) {
  ts_field field;
  ts_writer writer = start_field(&field, feature, name);
  ts_put_float(&writer, value);
  field.encoded_size = (uint8_t)writer.size;
  return field;
}

ts_field ts_precise(const char *feature, const char *name, double value) {
  ts_field field;
  ts_writer writer = start_field(&field, feature, name);
  ts_put_double(&writer, value);
  field.encoded_size = (uint8_t)writer.size;
  return field;
}

ts_field ts_integer(const char *feature, const char *name, int64_t value) {
  ts_field field;
  ts_writer writer = start_field(&field, feature, name);
  ts_put_integer(&writer, value);
  field.encoded_size = (uint8_t)writer.size;
  return field;
}

ts_field ts_boolean(const char *feature, const char *name, bool value) {
  ts_field field;
  ts_writer writer = start_field(&field, feature, name);
  ts_put_boolean(&writer, value);
  field.encoded_size = (uint8_t)writer.size;
  return field;
}

ts_field ts_string(const char *feature, const char *name, const char *value) {
  ts_field field;
  start_field(&field, feature, name);
  field.text = value;
  return field;
}

static size_t count_in_feature(const ts_field *fields, size_t count, const char *feature) {
  size_t found = 0;
  for (size_t i = 0; i < count; i++) found += strcmp(fields[i].feature, feature) == 0;
  return found;
}

static bool opens_feature(const ts_field *fields, size_t index) {
  return count_in_feature(fields, index, fields[index].feature) == 0;
}

static void put_feature(ts_writer *writer, const ts_field *fields, size_t count) {
  const char *feature = fields->feature;
  ts_put_text(writer, feature);
  ts_put_head(writer, TS_CBOR_MAP, count_in_feature(fields, count, feature));
  for (const ts_field *field = fields; field < fields + count; field++) {
    if (strcmp(field->feature, feature) != 0) continue;
    ts_put_text(writer, field->name);
    if (field->encoded_size > 0) ts_put_raw(writer, field->encoded, field->encoded_size);
    else ts_put_text(writer, field->text);
  }
}

void ts_put_fields(ts_writer *writer, const ts_field *fields, size_t count) {
  size_t features = 0;
  for (size_t i = 0; i < count; i++) features += opens_feature(fields, i);
  ts_put_head(writer, TS_CBOR_MAP, features);
  for (size_t i = 0; i < count; i++)
    if (opens_feature(fields, i)) put_feature(writer, fields + i, count - i);
}

ts_status ts_report(ts_device *device, const ts_field *fields, size_t count) {
  ts_writer measure = {NULL, 0, 0};
  ts_put_fields(&measure, fields, count);
  ts_writer patch = {ts_queue_append(device, measure.size), measure.size, 0};
  if (patch.bytes == NULL) return TS_TOO_LARGE;
  ts_put_fields(&patch, fields, count);
  return TS_OK;
}

ts_status ts_report_patch(ts_device *device, const uint8_t *patch, size_t size) {
  ts_value map = ts_parse(patch, size);
  ts_take_head(&map, TS_CBOR_MAP);
  if (map.at == NULL) return TS_BAD_ARGUMENT;
  uint8_t *entry = ts_queue_append(device, size);
  if (entry == NULL) return TS_TOO_LARGE;
  memcpy(entry, patch, size);
  return TS_OK;
}
