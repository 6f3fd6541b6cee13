/* From the application's fields to a merge patch in the queue. */
#include "internal.h"

static void put_value(ts_writer *writer, const ts_field *field) {
  if (field->kind == TS_FIELD_FLOAT) ts_put_float(writer, field->value.single);
  else if (field->kind == TS_FIELD_DOUBLE) ts_put_double(writer, field->value.precise);
  else if (field->kind == TS_FIELD_INTEGER) ts_put_integer(writer, field->value.integer);
  else if (field->kind == TS_FIELD_BOOLEAN) ts_put_boolean(writer, field->value.boolean);
  else ts_put_text(writer, field->value.text);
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
    put_value(writer, field);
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
