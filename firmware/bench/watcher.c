/* A QEMU plugin. It digests the address of every instruction, load and store, and counts the unaligned
 * accesses, which QEMU may allow where a chip would trap. It reports as JSON to the file in `to=PATH`. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define READS_AND_WRITES 3

typedef void (*on_access)(unsigned cpu, uint32_t access, uint64_t address, void *instruction);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, void (*callback)(uint64_t, void *));
void qemu_plugin_register_vcpu_insn_exec_cb(void *instruction, void (*callback)(unsigned, void *), int flags,
                                            void *user);
void qemu_plugin_register_vcpu_mem_cb(void *instruction, on_access callback, int flags, int kinds,
                                      void *user);
void qemu_plugin_register_atexit_cb(uint64_t plugin, void (*callback)(uint64_t, void *), void *user);
size_t qemu_plugin_tb_n_insns(const void *block);
void *qemu_plugin_tb_get_insn(const void *block, size_t index);
uint64_t qemu_plugin_insn_vaddr(const void *instruction);
unsigned qemu_plugin_mem_size_shift(uint32_t access);
int qemu_plugin_install(uint64_t plugin, const void *info, int count, char **arguments);

int qemu_plugin_version = PLUGIN_VERSION;

static uint64_t digest, unaligned;

static void add(uint64_t address) {
  digest = (digest ^ digest >> 32 ^ address) * 0x100000001b3;
}

static void see_instruction(unsigned cpu, void *address) {
  (void)cpu;
  add((uintptr_t)address);
}

static void see_access(unsigned cpu, uint32_t access, uint64_t address, void *user) {
  (void)cpu, (void)user;
  add(address);
  unaligned += address % (1u << qemu_plugin_mem_size_shift(access)) != 0;
}

static void watch(uint64_t plugin, void *block) {
  (void)plugin;
  for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
    void *instruction = qemu_plugin_tb_get_insn(block, i);
    uintptr_t address = qemu_plugin_insn_vaddr(instruction);
    qemu_plugin_register_vcpu_insn_exec_cb(instruction, see_instruction, 0, (void *)address);
    qemu_plugin_register_vcpu_mem_cb(instruction, see_access, 0, READS_AND_WRITES, NULL);
  }
}

static void report(uint64_t plugin, void *file) {
  (void)plugin;
  fprintf(file, "{\"trace\": \"%" PRIx64 "\", \"unaligned\": %" PRIu64 "}\n", digest, unaligned);
  fclose(file);
}

int qemu_plugin_install(uint64_t plugin, const void *info, int count, char **arguments) {
  (void)info;
  FILE *file = count == 1 ? fopen(arguments[0] + strlen("to="), "w") : NULL;
  if (!file) return -1;
  qemu_plugin_register_vcpu_tb_trans_cb(plugin, watch);
  qemu_plugin_register_atexit_cb(plugin, report, file);
  return 0;
}
