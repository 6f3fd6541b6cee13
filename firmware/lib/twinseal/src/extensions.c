/* Passing the link's events on to its optional parts. */
#include "internal.h"

void ts_add_extension(ts_device *device, ts_extension *extension) {
  extension->next = device->extensions;
  device->extensions = extension;
}

bool ts_server_has(const ts_device *device, unsigned ability) {
  return ts_link_state(device) >= TS_LINK_ONLINE && (device->state.session.server_abilities & ability) != 0;
}

unsigned ts_extension_abilities(const ts_device *device) {
  unsigned abilities = 0;
  for (const ts_extension *each = device->extensions; each; each = each->next) abilities |= each->ability;
  return abilities;
}

bool ts_are_keys_held(const ts_device *device) {
  for (const ts_extension *each = device->extensions; each; each = each->next)
    if (each->holds_keys) return true;
  return false;
}

bool ts_is_an_extension_busy(ts_device *device) {
  for (ts_extension *each = device->extensions; each; each = each->next)
    if (each->is_busy(each, device)) return true;
  return false;
}

void ts_poll_extensions(ts_device *device) {
  for (ts_extension *each = device->extensions; each; each = each->next) each->poll(each, device);
}

bool ts_on_extension_message(ts_device *device, uint32_t type, ts_value items) {
  for (ts_extension *each = device->extensions; each; each = each->next)
    if (!each->on_message(each, device, type, items)) return false;
  return true;
}
