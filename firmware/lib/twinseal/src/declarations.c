/* Telling the server which properties and commands the application has. */
#include "internal.h"

#define MAX_ITEM_SIZE 512

static const char *const TYPE_NAMES[] = {"number", "boolean", "string"};

/* An item has few enough members for their count to stay in the map's first byte. */
static void put_name(ts_writer *writer, size_t map, const char *name) {
  writer->bytes[map]++;
  ts_put_text(writer, name);
}

static void put_member(ts_writer *writer, size_t map, const char *name, const char *text) {
  if (text == NULL) return;
  put_name(writer, map, name);
  ts_put_text(writer, text);
}

static void put_property(ts_writer *writer, size_t map, const ts_property *property) {
  put_member(writer, map, "feature", property->feature);
  put_member(writer, map, "property", property->name);
  put_member(writer, map, "type", TYPE_NAMES[property->type]);
  put_member(writer, map, "label", property->label);
  put_member(writer, map, "unit", property->unit);
  if (property->min < property->max) {
    put_name(writer, map, "min");
    ts_put_float(writer, property->min);
    put_name(writer, map, "max");
    ts_put_float(writer, property->max);
  }
  put_name(writer, map, "writable");
  ts_put_boolean(writer, property->apply != NULL);
}

static void put_command(ts_writer *writer, size_t map, const ts_command *command) {
  size_t count = 0;
  while (count < TS_MAX_PARAMETERS && command->parameters[count].name) count++;
  put_member(writer, map, "command", command->subject);
  put_member(writer, map, "label", command->label);
  put_name(writer, map, "parameters");
  ts_put_head(writer, TS_CBOR_MAP, count);
  for (size_t i = 0; i < count; i++) {
    ts_put_text(writer, command->parameters[i].name);
    ts_put_text(writer, TYPE_NAMES[command->parameters[i].type]);
  }
  put_member(writer, map, "shows", command->shows);
}

/* False if the item lacks something that it needs. */
static bool put_item(ts_writer *writer, const ts_application *application, size_t index) {
  size_t map = writer->size;
  ts_put_head(writer, TS_CBOR_MAP, 0);
  if (index < application->property_count) {
    const ts_property *property = &application->properties[index];
    put_property(writer, map, property);
    return property->feature && property->name;
  }
  const ts_command *command = &application->commands[index - application->property_count];
  put_command(writer, map, command);
  return command->subject && command->run;
}

size_t ts_item_count(const ts_device *device) {
  return device->application->property_count + device->application->command_count;
}

ts_status ts_digest_items(ts_device *device) {
  if (ts_item_count(device) > TS_MAX_ITEMS) return TS_TOO_LARGE;
  for (size_t index = 0; index < ts_item_count(device); index++) {
    ts_writer item = {device->port->frame, MAX_ITEM_SIZE, 0};
    if (!put_item(&item, device->application, index)) return TS_BAD_ARGUMENT;
    if (!ts_fits(&item)) return TS_TOO_LARGE;
    ts_ascon_cxof(device->digest, TS_DIGEST_SIZE, device->digest, TS_DIGEST_SIZE, item.bytes, item.size);
  }
  return TS_OK;
}

void ts_poll_declarations(ts_device *device) {
  ts_session *session = &device->state.session;
  while (session->items_to_declare > 0) {
    size_t index = ts_item_count(device) - session->items_to_declare;
    ts_writer frame = ts_start_message(device, TS_DECLARATION, 2);
    ts_put_unsigned(&frame, (uint32_t)index);
    put_item(&frame, device->application, index);
    if (!ts_send(device, &frame)) return;
    session->items_to_declare--;
  }
}
