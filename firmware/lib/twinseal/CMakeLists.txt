# Makes this folder an ESP-IDF component, for idf.py. PlatformIO reads library.json instead.
file(GLOB_RECURSE sources src/*.c src/*.S)
idf_component_register(
  SRCS ${sources}
  INCLUDE_DIRS include
  PRIV_REQUIRES app_update bootloader_support driver esp_event esp_netif esp_timer esp_wifi espcoredump lwip
                mbedtls mqtt nvs_flash spi_flash)
