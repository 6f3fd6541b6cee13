#include "app.h"
#include "board.h"

#define HEALTH_EVERY_MS 30000

static bool is_led_on;
static float desired_interval_s; /* 0 until the twin has one */
static uint64_t measured_at, health_at;

static float interval_s(void) {
  return desired_interval_s > 0 ? desired_interval_s : (float)BOARD_DEFAULT_INTERVAL_S;
}

static void report_controls(ts_device *device) {
  ts_field fields[] = {ts_boolean("led", "on", is_led_on), ts_number("config", "interval", interval_s())};
  ts_report(device, fields, TS_COUNT(fields));
}

static int switch_led(ts_device *device, ts_request *request) {
  if (!ts_as_boolean(&is_led_on, ts_get(request->payload, "on"))) {
    ts_put_text(&request->reply, "expected {\"on\": true} or {\"on\": false}");
    return 400;
  }
  board_set_led(is_led_on);
  report_controls(device);
  return 200;
}

static const char *set_interval(ts_device *device, ts_value desired) {
  double seconds = 0;
  ts_as_number(&seconds, desired);
  desired_interval_s = (float)seconds;
  report_controls(device);
  return NULL;
}

static void show_neighbour(ts_device *device, const char *group, const uint8_t *sender, ts_value state) {
  double temperature;
  (void)device, (void)group, (void)sender;
  if (ts_as_number(&temperature, ts_get(ts_get(state, "climate"), "temperature")))
    board_show_neighbour(temperature);
}

static const ts_property PROPERTIES[] = {
    {.feature = "climate",
     .name = "temperature",
     .label = "Temperature",
     .unit = "°C",
     .min = -40,
     .max = 80},
    {.feature = "climate", .name = "humidity", .label = "Humidity", .unit = "%", .min = 0, .max = 100},
    {.feature = "led", .name = "on", .label = "LED", .type = TS_BOOLEAN},
    {.feature = "config",
     .name = "interval",
     .label = "Interval",
     .unit = "s",
     .min = 1,
     .max = 3600,
     .apply = set_interval},
    {.feature = "health", .name = "uptime", .label = "Uptime", .unit = "s"},
    {.feature = "health", .name = "resetReason", .label = "Last reset", .type = TS_STRING},
#ifdef ESP_PLATFORM
    {.feature = "health", .name = "signal", .label = "Signal", .unit = "dBm", .min = -100, .max = 0},
    {.feature = "health", .name = "freeHeap", .label = "Free heap", .unit = "B"},
#endif
};

static const ts_command COMMANDS[] = {
    {.subject = "led",
     .label = "LED",
     .shows = "led/on",
     .parameters = {{"on", TS_BOOLEAN}},
     .run = switch_led},
};

const ts_application APP = {
    .properties = PROPERTIES,
    .property_count = TS_COUNT(PROPERTIES),
    .commands = COMMANDS,
    .command_count = TS_COUNT(COMMANDS),
    .heartbeat_ms = 15000,
    .on_group_state = show_neighbour,
};

static void report_climate(ts_device *device) {
  board_climate climate = board_read_climate();
  ts_field fields[] = {
      ts_number("climate", "temperature", climate.temperature),
      ts_number("climate", "humidity", climate.humidity),
  };
  ts_report(device, fields, TS_COUNT(fields));
  ts_publish_to_group(device, "climate", fields, TS_COUNT(fields)); /* if it is a member */
}

static void report_health(ts_device *device) {
  board_health health = board_read_health();
  ts_field fields[4] = {
      ts_integer("health", "uptime", (int64_t)(ts_now(device) / 1000)),
      ts_string("health", "resetReason", health.reset_reason),
  };
  size_t count = 2;
  if (health.signal_dbm != 0) fields[count++] = ts_integer("health", "signal", health.signal_dbm);
  if (health.free_heap != 0) fields[count++] = ts_integer("health", "freeHeap", health.free_heap);
  ts_report(device, fields, count);
}

void app_step(ts_device *device) {
  static bool has_measured, was_online;
  uint64_t now = ts_now(device);
  bool is_online = ts_link_state(device) >= TS_LINK_ONLINE;

  if (!has_measured || now - measured_at >= (uint64_t)(interval_s() * 1000)) {
    has_measured = true;
    measured_at = now;
    report_climate(device);
  }
  /* While the link is down, the queue is kept for the climate. Coming back, the rest is said afresh. */
  if (is_online && !was_online) report_controls(device);
  if (is_online && (!was_online || now - health_at >= HEALTH_EVERY_MS)) {
    health_at = now;
    report_health(device);
  }
  was_online = is_online;
}
