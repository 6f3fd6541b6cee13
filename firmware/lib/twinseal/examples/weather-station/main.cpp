// Reports wind and rain to its twin and to the group "weather", whose displays go on without the server.
#include <Arduino.h>
#include <twinseal_esp32.h>

const int WIND_PIN = 4, RAIN_PIN = 5; // reed switches to ground
const float METRES_PER_PULSE = 0.667f, RAIN_MM_PER_TIP = 0.2794f;
const uint32_t INTERVAL_MS = 10000, BOUNCE_MS = 10;

struct Counter {
  volatile uint32_t pulses, last_ms;
} wind, rain;
uint32_t rain_at_reset;

void IRAM_ATTR count_pulse(void *argument) {
  Counter *counter = static_cast<Counter *>(argument);
  if (millis() - counter->last_ms >= BOUNCE_MS) counter->pulses = counter->pulses + 1;
  counter->last_ms = millis();
}

int reset_rain(ts_device *, ts_request *) {
  rain_at_reset = rain.pulses;
  return 200;
}

const ts_property PROPERTIES[] = {
    {"weather", "windSpeed", "Wind", "m/s", TS_NUMBER, 0, 40, nullptr},
    {"weather", "rain", "Rain", "mm", TS_NUMBER, 0, 0, nullptr},
};
const ts_command COMMANDS[] = {{"reset-rain", "Reset the rain total", nullptr, {}, reset_rain}};
const ts_application APPLICATION = {
    PROPERTIES, TS_COUNT(PROPERTIES), COMMANDS, TS_COUNT(COMMANDS), 30000, false, nullptr};

ts_device *device;

void setup() {
  pinMode(WIND_PIN, INPUT_PULLUP);
  pinMode(RAIN_PIN, INPUT_PULLUP);
  attachInterruptArg(WIND_PIN, count_pulse, &wind, FALLING);
  attachInterruptArg(RAIN_PIN, count_pulse, &rain, FALLING);
  device = ts_esp32_begin(&APPLICATION);
}

void loop() {
  static uint32_t reported_ms, wind_pulses;
  ts_esp32_poll();
  uint32_t elapsed_ms = millis() - reported_ms, pulses = wind.pulses - wind_pulses;
  if (elapsed_ms < INTERVAL_MS) return;
  reported_ms += elapsed_ms;
  wind_pulses += pulses;

  ts_field fields[] = {
      ts_number("weather", "windSpeed", pulses * METRES_PER_PULSE * 1000 / elapsed_ms),
      ts_number("weather", "rain", (rain.pulses - rain_at_reset) * RAIN_MM_PER_TIP),
  };
  ts_report(device, fields, TS_COUNT(fields));
  ts_publish_to_group(device, "weather", fields, TS_COUNT(fields));
}
