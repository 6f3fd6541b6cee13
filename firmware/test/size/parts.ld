SECTIONS {
  . = 0x42000000;
  .cipher : { *cipher-*.o(.text* .rodata* .srodata*) }
  .link : { *link-*.o(.text* .rodata* .srodata*) }
  .provisioning : { *provisioning-*.o(.text* .rodata* .srodata*) }
  .updates : { *updates-*.o(.text* .rodata* .srodata*) }
  .flashLog : { *flashLog-*.o(.text* .rodata* .srodata*) }
  .diagnostics : { *diagnostics-*.o(.text* .rodata* .srodata*) }
  .setup : { *setup-*.o(.text* .rodata* .srodata*) }
  .text : { *(.text* .rodata* .srodata*) }
  . = 0x3fc80000;
  .ram : { *.c.o(.data* .sdata* .bss* .sbss*) }
}
