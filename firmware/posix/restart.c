#include "restart.h"
#include "system.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define HANDLER_FRAMES 2 /* on_crash, and the signal's trampoline */
#define HANDLER_STACK_SIZE 65536

/* The crash file. Addresses count from the start of the program, as addr2line takes them. */
static struct {
  int32_t signal;
  uint32_t depth, backtrace[TS_MAX_BACKTRACE];
  char build[2 * 8 + 1];
} noted, found;

static ts_restart restart;
static char path[PATH_MAX];
static void *program;

static bool is_in_program(void *address) {
  Dl_info info;
  return dladdr(address, &info) && info.dli_fbase == program;
}

static void on_crash(int number) {
  void *frames[4 * TS_MAX_BACKTRACE];
  int count = backtrace(frames, (int)TS_COUNT(frames));
  noted.signal = number;
  if (restart.build) strncpy(noted.build, restart.build, sizeof noted.build - 1);
  for (int i = HANDLER_FRAMES; i < count && noted.depth < TS_MAX_BACKTRACE; i++)
    if (is_in_program(frames[i]))
      noted.backtrace[noted.depth++] = (uint32_t)((char *)frames[i] - (char *)program);
  int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  if (write(file, &noted, sizeof noted) == sizeof noted) fsync(file);
  raise(number);
}

static void catch_crashes(void) {
  static const int SIGNALS[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
  static char stack[HANDLER_STACK_SIZE]; /* its own, since a crash may be a full stack */
  struct sigaction action = {.sa_handler = on_crash, .sa_flags = (int)(SA_ONSTACK | SA_RESETHAND)};
  void *frame;
  backtrace(&frame, 1); /* the first call loads a library, which a handler must not */
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  for (size_t i = 0; i < TS_COUNT(SIGNALS); i++) sigaction(SIGNALS[i], &action, NULL);
}

static void forget_crash(void *context) {
  (void)context;
  unlink(path);
}

ts_restart *restart_watch(const char *crash_path) {
  static ts_crash crash;
  restart = (ts_restart){.reason = "power-on", .delivered = forget_crash};
  Dl_info info;
  if (dladdr(path, &info)) program = info.dli_fbase;
  snprintf(path, sizeof path, "%s", crash_path);
  catch_crashes();

  if (system_read_file(path, &found, sizeof found) != sizeof found || found.depth > TS_MAX_BACKTRACE)
    return &restart;
  found.build[sizeof found.build - 1] = '\0';
  crash = (ts_crash){.build = found.build[0] ? found.build : NULL, .cause = strsignal(found.signal)};
  crash.depth = found.depth;
  memcpy(crash.backtrace, found.backtrace, sizeof crash.backtrace);
  restart.reason = "crash";
  restart.crash = &crash;
  return &restart;
}
