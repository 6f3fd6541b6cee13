// A freezer that holds the temperature that its twin asks for. It runs on a board and on a computer.
#include <twinseal_esp32.h>

#ifdef ARDUINO
#include <Arduino.h>

const int SENSOR_PIN = A0, RELAY_PIN = 5;

float read_celsius() {
  return (analogReadMilliVolts(SENSOR_PIN) - 500.0f) / 10; // a TMP36
}

void run_compressor(bool on) {
  pinMode(RELAY_PIN, OUTPUT);
  digitalWrite(RELAY_PIN, on);
}
#else
float celsius = -18; // a pretend cabinet

float read_celsius() {
  return celsius;
}

void run_compressor(bool on) {
  celsius += on ? -0.5f : 0.25f;
}
#endif

float setpoint = -18;

// The library has checked the type and the range. Return a reason to refuse the value.
const char *set_setpoint(ts_device *, ts_value desired) {
  double value = 0;
  ts_as_number(&value, desired);
  setpoint = value;
  return nullptr;
}

const ts_property PROPERTIES[] = {
    {"cabinet", "temperature", "Temperature", "°C", TS_NUMBER, -35, 10, nullptr},
    {"cabinet", "setpoint", "Setpoint", "°C", TS_NUMBER, -30, -12, set_setpoint},
    {"compressor", "running", "Compressor", nullptr, TS_BOOLEAN, 0, 0, nullptr},
};

ts_application application;
ts_device *device;

void setup() {
  application.properties = PROPERTIES;
  application.property_count = TS_COUNT(PROPERTIES);
  device = ts_esp32_begin(&application);
}

void loop() {
  static uint64_t due;
  static bool is_cooling;
  ts_esp32_poll();
  if (ts_now(device) < due) return;
  due = ts_now(device) + 1000;

  float temperature = read_celsius();
  is_cooling = temperature > setpoint + (is_cooling ? -1 : 1);
  run_compressor(is_cooling);
  ts_field fields[] = {
      ts_number("cabinet", "temperature", temperature),
      ts_number("cabinet", "setpoint", setpoint),
      ts_boolean("compressor", "running", is_cooling),
  };
  ts_report(device, fields, TS_COUNT(fields));
}
