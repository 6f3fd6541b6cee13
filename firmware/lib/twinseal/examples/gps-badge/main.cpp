// Puts a serial GPS module on the dashboard's map. Needs the library mikalhart/TinyGPSPlus.
#include <Arduino.h>
#include <TinyGPSPlus.h>
#include <twinseal_esp32.h>

const int GPS_RX_PIN = 4, GPS_TX_PIN = 5;
const uint32_t INTERVAL_MS = 15000;

const ts_property PROPERTIES[] = {
    {"location", "latitude", "Latitude", "°", TS_NUMBER, -90, 90, nullptr},
    {"location", "longitude", "Longitude", "°", TS_NUMBER, -180, 180, nullptr},
    {"gps", "satellites", "Satellites", nullptr, TS_NUMBER, 0, 20, nullptr},
};
const ts_application APPLICATION = {PROPERTIES, TS_COUNT(PROPERTIES), nullptr, 0, 30000, false, nullptr};

TinyGPSPlus gps;
ts_device *device;

void setup() {
  Serial1.begin(9600, SERIAL_8N1, GPS_RX_PIN, GPS_TX_PIN);
  device = ts_esp32_begin(&APPLICATION);
}

void loop() {
  static uint32_t reported_ms;
  ts_esp32_poll();
  while (Serial1.available()) gps.encode(Serial1.read());
  if (millis() - reported_ms < INTERVAL_MS) return;
  reported_ms = millis();

  // Out of Wi-Fi range these wait in the queue, and enter the history at the time they were taken.
  bool has_fix = gps.location.age() < INTERVAL_MS;
  ts_field fields[] = {
      ts_integer("gps", "satellites", gps.satellites.value()),
      ts_precise("location", "latitude", gps.location.lat()),
      ts_precise("location", "longitude", gps.location.lng()),
  };
  ts_report(device, fields, has_fix ? TS_COUNT(fields) : 1);
}
