ENTRY(_start)

SECTIONS {
  . = 0x400000;
  /* Xtensa can only load a literal that lies before the instruction. */
  .text : { *(.literal .literal.* *.literal) *(.text .text.*) }
  .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
  . = ALIGN(0x10000);
  .data : { *(.data .data.* .sdata .sdata.*) }
  .bss : { *(.sbss .sbss.* .bss .bss.* COMMON) }
  /DISCARD/ : { *(.ARM.exidx* .eh_frame) }
}
