/* What the files of the ESP32 port share. They use only what ESP-IDF 4.4 and 5 both have. */
#ifndef TWINSEAL_ESP32_PARTS_H
#define TWINSEAL_ESP32_PARTS_H

#include "twinseal/provision.h"

#include <esp_idf_version.h>
#include <esp_log.h>
#include <sdkconfig.h>
#include <string.h>

/* Build flags may change these three. The queue is in RTC memory, which has 8 KB in all. */
#ifndef TS_ESP32_FRAME_SIZE
#define TS_ESP32_FRAME_SIZE 1024
#endif
#ifndef TS_ESP32_INBOX_SIZE
#define TS_ESP32_INBOX_SIZE 2048
#endif
#ifndef TS_ESP32_QUEUE_SIZE
#define TS_ESP32_QUEUE_SIZE 4096
#endif

#define TS_ESP32_INBOX_FRAMES 4 /* of the largest size; smaller ones take less */
#define TS_LOG_TAG "twinseal"
#define TS_SERIAL_BUFFER_SIZE 512 /* more than a request, and than a UART's FIFO, as its driver demands */

#ifdef __cplusplus
extern "C" {
#endif

/* system.c */
uint32_t ts_esp32_clock(void *context);
void ts_esp32_start_watchdog(void);
/* Sets how much longer than usual the watchdog waits. */
void ts_esp32_extend_watchdog(uint32_t extra_s);

/* Waits that double from 1 s to 30 s, each cut by up to half at random. Zero it to start again. */
typedef struct {
  uint32_t ceiling, wait, since;
  bool is_waiting;
} ts_backoff;

/* Call it while a retry is wanted. True once each wait is over. */
bool ts_backoff_is_over(ts_backoff *backoff);

/* storage.c */
const ts_storage *ts_esp32_open_storage(void);

/* serial.c */
void ts_esp32_start_serial(const ts_storage *storage);
/* Answers the console. True once it has stored new settings. */
bool ts_esp32_poll_serial(const char *state);
/* The clock at the console's last answer, or 0. */
uint32_t ts_esp32_serial_used_at(void);

/* usb.c or usb_arduino.cpp. They do nothing on a chip without a USB port. */
void ts_esp32_start_usb(void);
size_t ts_esp32_read_usb(uint8_t *bytes, size_t capacity);
void ts_esp32_write_usb(const char *text, size_t size);

/* wifi.c */
void ts_esp32_start_wifi(void);
/* Each ends the other. The texts of a network to join must last. */
void ts_esp32_join_network(const char *ssid, const char *passphrase);
void ts_esp32_host_network(const char *name, const char *code);
/* The word for the console's `status`, or NULL once the station has an address. */
const char *ts_esp32_poll_wifi(void);
bool ts_esp32_random(void *context, uint8_t *bytes, size_t size);
/* The same while there is no network. */
bool ts_esp32_entropy(void *context, uint8_t *bytes, size_t size);

/* phone.c. They do nothing on a board without a label. */
void ts_esp32_start_phone(const ts_settings *settings, const ts_storage *storage);
/* True once it has stored a new network. */
bool ts_esp32_poll_phone(const char *wifi_trouble);
bool ts_esp32_is_phone_busy(void);

/* slots.c */
void ts_esp32_start_updates(ts_device *device, const ts_settings *settings, const ts_storage *storage);
/* While this holds, the next reset or deep sleep changes the image. */
bool ts_esp32_is_switching_images(void);
/* Goes back to the earlier image, if this one is on trial. */
void ts_esp32_give_up_trial(void);
const char *ts_esp32_version(void);
/* The start of the SHA-256 of the running image's ELF file. */
const uint8_t *ts_esp32_build(void);

/* readings.c */
void ts_esp32_start_flash_log(ts_device *device);

/* restarts.c */
void ts_esp32_start_diagnostics(ts_device *device);

/* log.c */
void ts_esp32_poll_log(ts_device *device);

/* port.c */
void ts_esp32_restart(void);

/* broker.c */
void ts_esp32_prepare_broker(const ts_settings *settings);
/* Hands the device its connection state and frames. Returns the word for the console's `status`. */
const char *ts_esp32_poll_broker(ts_device *device, bool has_network);
bool ts_esp32_publish(void *context, const uint8_t *group, const uint8_t *frame, size_t size);
void ts_esp32_subscribe(void *context, const uint8_t *group, bool wanted);
/* Ends the connection for good, so that the broker need not wait for it to time out. */
void ts_esp32_leave_broker(void);

#ifdef __cplusplus
}
#endif
#endif
