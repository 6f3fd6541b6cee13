/* Applying desired properties, and saying why one was not taken. */
#include "internal.h"

#define FULL_MAP (TS_CBOR_MAP << 5 | 23) /* the most pairs that a map's first byte can count */

static const char *apply(ts_device *device, const ts_property *property, ts_value value) {
  ts_value text = value;
  double number = 0;
  bool flag;
  ts_take_head(&text, TS_CBOR_TEXT);
  bool has_type = property->type == TS_NUMBER    ? ts_as_number(&number, value)
                  : property->type == TS_BOOLEAN ? ts_as_boolean(&flag, value)
                                                 : text.at != NULL;
  if (!has_type) return "wrong type";
  /* Compared as floats, so that a desired 0.1 meets a declared 0.1f. */
  float rounded = (float)number;
  bool has_range = property->type == TS_NUMBER && property->min < property->max;
  if (has_range && !(rounded >= property->min && rounded <= property->max)) return "out of range";
  return property->apply(device, value);
}

/* The index of a writable property, or the count of properties if there is none of that name. */
static size_t find_writable(const ts_application *application, ts_value feature, ts_value name) {
  size_t index = 0;
  for (const ts_property *property = application->properties; index < application->property_count;
       index++, property++)
    if (property->apply && ts_is_text(feature, property->feature) && ts_is_text(name, property->name)) break;
  return index;
}

/* Notes in `reasons`, by index, why each writable property refused its value. */
static void apply_feature(ts_device *device, const char **reasons, ts_value feature, ts_value properties) {
  const ts_application *application = device->application;
  for (size_t left = (size_t)ts_take_head(&properties, TS_CBOR_MAP); left > 0; left--) {
    size_t index = find_writable(application, feature, ts_take(&properties));
    ts_value value = ts_take(&properties);
    if (index < application->property_count)
      reasons[index] = apply(device, &application->properties[index], value);
  }
}

/* Counts the pair that starts at `pair` in the map at `map`, or takes it back if there is no room: an
 * answer that names fewer refusals is better than none. */
static void keep_pair(ts_writer *frame, size_t map, size_t pair) {
  if (ts_fits(frame) && frame->bytes[map] < FULL_MAP) frame->bytes[map]++;
  else frame->size = pair;
}

static void put_copy(ts_writer *frame, ts_value value) {
  ts_put_raw(frame, value.at, (size_t)(value.end - value.at));
}

/* Writes `feature: {name: reason, …}`, and returns whether that names any property. */
static bool put_refusals(ts_writer *frame, const ts_application *application, const char *const *reasons,
                         ts_value feature, ts_value properties) {
  put_copy(frame, feature);
  size_t map = frame->size;
  ts_put_head(frame, TS_CBOR_MAP, 0);
  for (size_t left = (size_t)ts_take_head(&properties, TS_CBOR_MAP); left > 0; left--) {
    ts_value name = ts_take(&properties);
    const char *reason = reasons[find_writable(application, feature, name)];
    ts_take(&properties);
    if (reason == NULL) continue;
    size_t pair = frame->size;
    put_copy(frame, name);
    ts_put_text(frame, reason);
    keep_pair(frame, map, pair);
  }
  return frame->size > map + 1;
}

bool ts_on_desired(ts_device *device, ts_value items) {
  ts_session *session = &device->state.session;
  uint32_t version = ts_take_unsigned(&items);
  size_t features = (size_t)ts_take_head(&items, TS_CBOR_MAP);
  if (items.at == NULL) return false;
  if (version < session->desired_version) return true;
  session->desired_version = version;

  /* The answer is begun only after the last callback, since one that polls the link uses the frame buffer. */
  const char *reasons[TS_MAX_ITEMS + 1];
  uint64_t session_id = ts_session_id(device);
  ts_value rest = items;
  reasons[device->application->property_count] = "not writable";
  for (size_t left = features; left > 0; left--) {
    ts_value feature = ts_take(&rest);
    apply_feature(device, reasons, feature, ts_take(&rest));
  }
  if (ts_session_id(device) != session_id) return true;

  ts_writer frame = ts_start_message(device, TS_DESIRED_RESULT, 2);
  ts_put_unsigned(&frame, version);
  size_t map = frame.size;
  ts_put_head(&frame, TS_CBOR_MAP, 0);
  while (features-- > 0) {
    size_t pair = frame.size;
    ts_value feature = ts_take(&items);
    if (put_refusals(&frame, device->application, reasons, feature, ts_take(&items)))
      keep_pair(&frame, map, pair);
    else frame.size = pair;
  }
  ts_send(device, &frame);
  return true;
}
