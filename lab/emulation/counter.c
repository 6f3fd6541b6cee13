/* A QEMU plugin that counts instructions: it agrees with a single-step trace, and is far faster. */
#include "counter.h"

#include <stddef.h>
#include <stdint.h>
#include <unistd.h>

/* Distributions do not package qemu-plugin.h, so the few entry points are declared here. */
typedef void (*on_block)(uint64_t plugin, void *block);
typedef void (*on_execution)(unsigned cpu, void *user);
typedef void (*on_system_call)(uint64_t plugin, unsigned cpu, int64_t number, uint64_t first);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, on_block callback);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t plugin, on_system_call callback);
void qemu_plugin_register_vcpu_insn_exec_cb(void *instruction, on_execution callback, int flags, void *user);
size_t qemu_plugin_tb_n_insns(const void *block);
void *qemu_plugin_tb_get_insn(const void *block, size_t index);
int qemu_plugin_install(uint64_t plugin, const void *info, int argc, char **argv);

int qemu_plugin_version = PLUGIN_VERSION;

static uint64_t executed;
static int counter_pipe[2];

static void count(unsigned cpu, void *user) {
  (void)cpu, (void)user;
  executed++;
}

static void watch_block(uint64_t plugin, void *block) {
  (void)plugin;
  for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++)
    qemu_plugin_register_vcpu_insn_exec_cb(qemu_plugin_tb_get_insn(block, i), count, 0, NULL);
}

/* Runs before the call itself, so the count is in the pipe when the program reads. */
static void answer(uint64_t plugin, unsigned cpu, int64_t number, uint64_t descriptor) {
  (void)plugin, (void)cpu, (void)number;
  if (descriptor == COUNTER_DESCRIPTOR && write(counter_pipe[1], &executed, sizeof executed) < 0) _exit(1);
}

int qemu_plugin_install(uint64_t plugin, const void *info, int argc, char **argv) {
  (void)info, (void)argc, (void)argv;
  if (pipe(counter_pipe) != 0 || dup2(counter_pipe[0], COUNTER_DESCRIPTOR) < 0) return -1;
  qemu_plugin_register_vcpu_tb_trans_cb(plugin, watch_block);
  qemu_plugin_register_vcpu_syscall_cb(plugin, answer);
  return 0;
}
