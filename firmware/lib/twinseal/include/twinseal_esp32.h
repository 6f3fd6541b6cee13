/* The ESP32 port, for Arduino and ESP-IDF. It owns the Wi-Fi station, one MQTT connection and the input of
 * the serial console. Call everything from one task, with 8 KB of stack. */
#ifndef TWINSEAL_ESP32_H
#define TWINSEAL_ESP32_H

#include "twinseal.h"
#include "twinseal/diagnostics.h"
#include "twinseal/flash_log.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Starts the watchdog and the link. On a board that is not provisioned, or cannot run, this serves the
 * serial console until new settings restart it. */
ts_device *ts_esp32_begin(const ts_application *application);

/* Does the link's work, waiting up to 10 ms for some. Thirty seconds without a call restart the board. */
void ts_esp32_poll(void);

/* Polls until the server has everything and has no more to say, or for `limit_ms`. It stays longer just
 * after power-up and while the serial console or the set-up page is in use, so that a sleeper can be
 * provisioned. */
void ts_esp32_flush(uint32_t limit_ms);

/* Deep sleep, after which the program starts again. If the application has `sleeps`, the session and the
 * unacknowledged readings are kept. An update that is on trial first gets its verdict. */
void ts_esp32_sleep(uint32_t duration_ms) __attribute__((noreturn));

#ifdef __cplusplus
}
#endif
#endif
