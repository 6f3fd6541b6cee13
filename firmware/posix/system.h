/* Output, time, randomness and files on Linux and macOS. */
#ifndef SYSTEM_H
#define SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void say(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* If set, it hears each line too. */
extern void (*system_on_say)(const char *line);
void fail(const char *format, ...) __attribute__((format(printf, 1, 2), noreturn));

/* Makes SIGTERM and SIGINT end the process at once, with status 0. Every write is atomic, so that is safe. */
void system_handle_signals(void);
/* Ends the process likewise once TWINSEAL_PARENT_PID, if set, is no longer its parent. */
void system_follow_parent(void);

/* These two have the signatures of the port's callbacks, and ignore `context`. */
uint32_t system_clock(void *context);
bool system_random(void *context, uint8_t *bytes, size_t size);

/* The file's size, or -1 with errno set: EFBIG when it is larger than `capacity`. */
long system_read_file(const char *path, void *bytes, size_t capacity);
/* Durable, all or nothing, and readable by the owner alone. */
bool system_replace_file(const char *path, const void *bytes, size_t size);

#endif
