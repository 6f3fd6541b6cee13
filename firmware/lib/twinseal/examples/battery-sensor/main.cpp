// Wakes, reports soil moisture and its battery, and sleeps. The twin sets how long for.
#include <Arduino.h>
#include <twinseal_esp32.h>

// Both are on ADC1, since Wi-Fi takes ADC2. The battery is behind a divider that halves it.
const int SOIL_PIN = A0, BATTERY_PIN = A3;

RTC_DATA_ATTR uint32_t interval_ms = 600000;

const char *set_interval(ts_device *device, ts_value desired) {
  double seconds = 0;
  ts_as_number(&seconds, desired);
  interval_ms = seconds * 1000;
  ts_set_heartbeat(device, interval_ms);
  return nullptr;
}

const ts_property PROPERTIES[] = {
    {"soil", "moisture", "Soil moisture", "%", TS_NUMBER, 0, 100, nullptr},
    {"battery", "voltage", "Battery", "V", TS_NUMBER, 3, 4.2f, nullptr},
    {"config", "interval", "Interval", "s", TS_NUMBER, 10, 86400, set_interval},
};

ts_application application;

void setup() {
  application.properties = PROPERTIES;
  application.property_count = TS_COUNT(PROPERTIES);
  application.heartbeat_ms = interval_ms;
  application.sleeps = true;
  ts_device *device = ts_esp32_begin(&application);

  ts_field fields[] = {
      ts_number("soil", "moisture", 100 - analogRead(SOIL_PIN) * 100 / 4095),
      ts_number("battery", "voltage", analogReadMilliVolts(BATTERY_PIN) * 2 / 1000.0f),
      ts_number("config", "interval", interval_ms / 1000.0f),
  };
  ts_report(device, fields, TS_COUNT(fields));
  ts_esp32_flush(20000); // what is not acknowledged by then goes out at a later wake
  ts_esp32_sleep(interval_ms);
}

void loop() {}
