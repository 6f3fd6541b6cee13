#include "bootloader.h"
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SLOT_SIZE (16 * 1024 * 1024)
#define RESET_STATUS 75
#define HANG_GRACE_S 5
#define DESCRIPTORS 256

/* FACTORY is the program that the user started. */
enum { FACTORY = 2, NO_SLOT };

/* The file "boot". */
typedef struct {
  uint8_t good_slot, trial_slot;
  uint8_t factory_build[TS_BUILD_SIZE];
} boot_record;

static const char *slots_folder;
static char **program_arguments;
static uint8_t running_slot = FACTORY;
static boot_record boot = {FACTORY, NO_SLOT, {0}};

static const char *path_of(const char *name) {
  static char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", slots_folder, name);
  return path;
}

static const char *slot_path(uint8_t slot) {
  return path_of(slot == 0 ? "slot0" : "slot1");
}

static uint8_t spare_slot(void) {
  return running_slot == 0 ? 1 : 0;
}

static void load_boot(void) {
  boot_record stored;
  bool is_whole = system_read_file(path_of("boot"), &stored, sizeof stored) == sizeof stored;
  if (is_whole && stored.good_slot <= FACTORY && stored.trial_slot <= NO_SLOT) boot = stored;
}

static bool save_boot(void) {
  return system_replace_file(path_of("boot"), &boot, sizeof boot);
}

static void __attribute__((noreturn)) become(uint8_t slot, unsigned limit_s) {
  char parent[24];
  snprintf(parent, sizeof parent, "%ld", (long)getppid());
  setenv("TWINSEAL_PARENT_PID", parent, 1);
  setenv("TWINSEAL_SLOT", slot == 0 ? "0" : "1", 1);
  alarm(limit_s); /* outlives the exec, and ends an image that hangs on trial as a watchdog would */
  program_arguments[0] = (char *)slot_path(slot);
  execv(program_arguments[0], program_arguments);
  fail("Cannot start %s: %s.", program_arguments[0], strerror(errno));
}

/* Gives the image's exit status, as a shell would. */
static int run(uint8_t slot, unsigned limit_s) {
  int status = 0;
  pid_t image = fork();
  if (image < 0) fail("Cannot start the update: %s.", strerror(errno));
  if (image == 0) become(slot, limit_s);
  while (waitpid(image, &status, WNOHANG) == 0) {
    poll(NULL, 0, 50);
    system_follow_parent();
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void bootloader_start(const char *folder, char **arguments, const uint8_t build[TS_BUILD_SIZE],
                      uint32_t trial_ms) {
  const char *chosen = getenv("TWINSEAL_SLOT");
  slots_folder = folder;
  program_arguments = arguments;
  load_boot();
  if (chosen) {
    running_slot = *chosen == '1';
    return;
  }
  /* Starting another program is like writing a board by cable: it replaces any update. */
  if (memcmp(boot.factory_build, build, TS_BUILD_SIZE) != 0) boot = (boot_record){FACTORY, NO_SLOT, {0}};
  memcpy(boot.factory_build, build, TS_BUILD_SIZE);
  for (;;) {
    bool is_trial = boot.trial_slot != NO_SLOT;
    uint8_t slot = is_trial ? boot.trial_slot : boot.good_slot;
    if (slot == FACTORY) return;
    boot.trial_slot = NO_SLOT; /* an image gets one try, however it ends */
    if (is_trial && !save_boot()) fail("Cannot write %s: %s.", path_of("boot"), strerror(errno));
    say("Starting the image in slot %u%s.", slot, is_trial ? ", on trial" : "");
    int status = run(slot, is_trial ? trial_ms / 1000 + HANG_GRACE_S : 0);
    load_boot();
    if (boot.good_slot != slot) say("The new image ended on trial. Going back to the one before.");
    else if (status != RESET_STATUS) exit(status);
  }
}

void bootloader_reset(void) {
  if (running_slot != FACTORY) exit(RESET_STATUS);
  for (int descriptor = 3; descriptor < DESCRIPTORS; descriptor++) close(descriptor);
  execv(program_arguments[0], program_arguments);
  fail("Cannot restart %s: %s.", program_arguments[0], strerror(errno));
}

static int spare_file(void) {
  static int file = -1;
  if (file < 0) file = open(slot_path(spare_slot()), O_RDWR | O_CREAT | O_DSYNC, 0700);
  return file;
}

/* A file needs no erasing. */
static bool erase_spare(void *context, uint32_t offset) {
  (void)context, (void)offset;
  return true;
}

static bool write_spare(void *context, uint32_t offset, const uint8_t *bytes, size_t size) {
  (void)context;
  return pwrite(spare_file(), bytes, size, (off_t)offset) == (ssize_t)size;
}

static bool read_spare(void *context, uint32_t offset, uint8_t *bytes, size_t size) {
  (void)context;
  return pread(spare_file(), bytes, size, (off_t)offset) == (ssize_t)size;
}

static bool activate(void *context, uint32_t size) {
  (void)context;
  if (ftruncate(spare_file(), (off_t)size) != 0 || fsync(spare_file()) != 0) return false;
  boot.trial_slot = spare_slot();
  return save_boot();
}

static bool confirm(void *context) {
  (void)context;
  boot.good_slot = running_slot;
  if (!save_boot()) return false;
  alarm(0);
  return true;
}

void bootloader_use_slots(ts_update_port *port) {
  port->running_slot = running_slot;
  port->slot_size = SLOT_SIZE;
  port->erase = erase_spare;
  port->write = write_spare;
  port->read = read_spare;
  port->activate = activate;
  port->confirm = confirm;
}
