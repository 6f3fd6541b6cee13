/* Thumb-1 only, so that it serves every Cortex-M. */
  .syntax unified
  .thumb
  .text
  .global _start, linux_read, linux_write

  .thumb_func
_start:
  bl main
  movs r7, #1
  svc 0

  .thumb_func
linux_read:
  push {r7, lr}
  movs r7, #3
  svc 0
  pop {r7, pc}

  .thumb_func
linux_write:
  push {r7, lr}
  movs r7, #4
  svc 0
  pop {r7, pc}
