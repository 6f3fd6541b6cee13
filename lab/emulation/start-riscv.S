  .text
  .global _start, linux_read, linux_write

_start:
  call main
  li a7, 93
  ecall

linux_read:
  li a7, 63
  ecall
  ret

linux_write:
  li a7, 64
  ecall
  ret
