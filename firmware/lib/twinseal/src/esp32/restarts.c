/* Why the board restarted. A crash is read from ESP-IDF's core dump, which is erased once the server knows.
 */
#ifdef ESP_PLATFORM
#include "parts.h"
#include "twinseal/diagnostics.h"
#include "twinseal/update.h"

#include <esp_system.h>

static ts_restart restart;

#if CONFIG_ESP_COREDUMP_ENABLE_TO_FLASH && CONFIG_ESP_COREDUMP_DATA_FORMAT_ELF
#include <esp_core_dump.h>
#include <soc/soc.h>
#include <stdio.h>
#include <stdlib.h>

static ts_register registers[3];
static ts_crash crash = {.registers = registers, .register_count = TS_COUNT(registers)};

#ifdef __riscv
static bool is_code(uint32_t word) {
  return (word >= SOC_IROM_LOW && word < SOC_IROM_HIGH) || (word >= SOC_IRAM_LOW && word < SOC_IRAM_HIGH);
}

/* There are no frame pointers. So after the first two come the words on the stack that point into code:
 * the callers, and some leftovers of earlier calls. */
static uint32_t read_frames(const esp_core_dump_summary_t *dump) {
  crash.backtrace[crash.depth++] = dump->exc_pc;
  crash.backtrace[crash.depth++] = dump->ex_info.ra;
  for (uint32_t at = 0, word; at + sizeof word <= dump->exc_bt_info.dump_size; at += sizeof word) {
    memcpy(&word, dump->exc_bt_info.stackdump + at, sizeof word);
    if (is_code(word) && crash.depth < TS_MAX_BACKTRACE) crash.backtrace[crash.depth++] = word;
  }
  registers[0] = (ts_register){"mcause", dump->ex_info.mcause};
  registers[1] = (ts_register){"mtval", dump->ex_info.mtval};
  registers[2] = (ts_register){"sp", dump->ex_info.sp};
  return dump->ex_info.mcause;
}
#else
static uint32_t read_frames(const esp_core_dump_summary_t *dump) {
  for (; crash.depth < dump->exc_bt_info.depth && crash.depth < TS_MAX_BACKTRACE; crash.depth++)
    crash.backtrace[crash.depth] = dump->exc_bt_info.bt[crash.depth];
  registers[0] = (ts_register){"exccause", dump->ex_info.exc_cause};
  registers[1] = (ts_register){"excvaddr", dump->ex_info.exc_vaddr};
  registers[2] = (ts_register){"sp", dump->ex_info.exc_a[1]};
  return dump->ex_info.exc_cause;
}
#endif

static void forget_crash(void *context) {
  (void)context;
  esp_core_dump_image_erase();
}

static void read_crash(void) {
  static char build[2 * TS_BUILD_SIZE + 1], cause[48];
  size_t address, size;
  if (esp_core_dump_image_get(&address, &size) != ESP_OK || esp_core_dump_image_check() != ESP_OK) return;
  esp_core_dump_summary_t *dump = calloc(1, sizeof *dump);
  if (dump && esp_core_dump_get_summary(dump) == ESP_OK) {
    unsigned exception = read_frames(dump);
    snprintf(cause, sizeof cause, "exception %u in task %.16s", exception, dump->exc_task);
    snprintf(build, sizeof build, "%.*s", 2 * TS_BUILD_SIZE, (const char *)dump->app_elf_sha256);
    crash.cause = cause;
    crash.build = build;
    restart.crash = &crash;
  }
  restart.delivered = forget_crash;
  free(dump);
}
#else
static void read_crash(void) {}
#endif

static const char *reason(void) {
  switch (esp_reset_reason()) {
    case ESP_RST_POWERON:
      return "power-on";
    case ESP_RST_SW:
      return "software";
    case ESP_RST_PANIC:
      return "crash";
    case ESP_RST_INT_WDT:
    case ESP_RST_TASK_WDT:
    case ESP_RST_WDT:
      return "watchdog";
    case ESP_RST_BROWNOUT:
      return "brownout";
    case ESP_RST_EXT:
      return "external";
    default:
      return "unknown";
  }
}

void ts_esp32_start_diagnostics(ts_device *device) {
  static ts_diagnostics diagnostics;
  static char build[2 * TS_BUILD_SIZE + 1];
  bool has_woken = esp_reset_reason() == ESP_RST_DEEPSLEEP;
  if (!has_woken) read_crash();
  ts_to_hex(build, ts_esp32_build(), TS_BUILD_SIZE);
  restart.reason = reason();
  restart.build = build;
  restart.version = ts_esp32_version();
  ts_add_diagnostics(device, &diagnostics, has_woken ? NULL : &restart);
}

#endif
