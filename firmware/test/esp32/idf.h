/* The few names of ESP-IDF and Arduino that the files under test use. It stands in for each of their
 * headers, and each test defines the functions that it reaches. e2e/firmware/esp32-port.test.ts builds them.
 */
#ifndef IDF_H
#define IDF_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ESP_IDF_VERSION_VAL(major, minor, patch) ((major) << 16 | (minor) << 8 | (patch))
#define ESP_IDF_VERSION_MAJOR 4
#define ESP_IDF_VERSION ESP_IDF_VERSION_VAL(4, 4, 7)
#define ESP_LOGE(...) (void)0
#define ESP_ERROR_CHECK(call) (void)(call)
#define RTC_DATA_ATTR
#define pdMS_TO_TICKS(ms) (ms)

typedef enum { ESP_OK, ESP_ERR_NVS_NO_FREE_PAGES, ESP_ERR_NVS_NEW_VERSION_FOUND } esp_err_t;
enum { ESP_RST_DEEPSLEEP };

typedef int nvs_handle_t;
enum { NVS_READWRITE };

typedef enum { WIFI_EVENT, IP_EVENT } esp_event_base_t;
enum { ESP_EVENT_ANY_ID, IP_EVENT_STA_GOT_IP };
enum { WIFI_EVENT_STA_START, WIFI_EVENT_STA_DISCONNECTED, WIFI_EVENT_SCAN_DONE };
enum { WIFI_STORAGE_RAM, WIFI_MODE_STA, WIFI_MODE_AP, WIFI_IF_STA, WIFI_IF_AP, WIFI_PS_NONE };
enum {
  WIFI_REASON_NO_AP_FOUND,
  WIFI_REASON_AUTH_FAIL,
  WIFI_REASON_MIC_FAILURE,
  WIFI_REASON_HANDSHAKE_TIMEOUT,
  WIFI_REASON_4WAY_HANDSHAKE_TIMEOUT
};
typedef enum {
  WIFI_AUTH_OPEN,
  WIFI_AUTH_WEP,
  WIFI_AUTH_WPA_PSK,
  WIFI_AUTH_WPA2_PSK,
  WIFI_AUTH_WPA_WPA2_PSK,
  WIFI_AUTH_WPA3_PSK,
  WIFI_AUTH_WPA2_WPA3_PSK
} wifi_auth_mode_t;
typedef int wifi_init_config_t;
#define WIFI_INIT_CONFIG_DEFAULT() 0
typedef struct {
  wifi_auth_mode_t authmode;
} wifi_ap_record_t;
typedef struct {
  uint8_t *ssid;
} wifi_scan_config_t;
typedef struct {
  unsigned reason;
} wifi_event_sta_disconnected_t;
typedef struct {
  struct {
    uint8_t ssid[32], password[64], max_connection;
    wifi_auth_mode_t authmode;
    wifi_ap_record_t threshold;
    struct {
      bool capable;
    } pmf_cfg;
  } sta, ap;
} wifi_config_t;

enum { GPIO_MODE_OUTPUT };
typedef struct {
  int pin, clk_div;
  unsigned channel;
} rmt_config_t;
#define RMT_DEFAULT_CONFIG_TX(pin, channel) ((rmt_config_t){pin, 0, channel})
typedef struct {
  unsigned level0, duration0, duration1;
} rmt_item32_t;

typedef struct {
  unsigned tx_buffer_size, rx_buffer_size;
} usb_serial_jtag_driver_config_t;

#ifdef __cplusplus
extern struct ArduinoSerial {
  void begin();
  int available();
  size_t read(uint8_t *bytes, size_t capacity);
  size_t write(const uint8_t *bytes, size_t size);
} Serial;
#endif

#endif
