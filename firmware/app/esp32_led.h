#ifndef ESP32_LED_H
#define ESP32_LED_H

/* Prepares the pins for board_set_led, with the LED off. */
void led_start(void);

#endif
