/* Include this before any header of mbedTLS. ESP-IDF's configuration renames the functions that it does in
 * hardware, and PlatformIO does not pass it on to libraries. */
#if defined(ESP_PLATFORM) && !defined(MBEDTLS_CONFIG_FILE)
#define MBEDTLS_CONFIG_FILE "mbedtls/esp_config.h"
#endif
