/* Linux on Xtensa takes the call's number in a2, and its arguments in a6, a3 and a4. */
#ifdef __XTENSA_WINDOWED_ABI__
#define ENTER entry a1, 32
#define LEAVE retw
#else
#define ENTER
#define LEAVE ret
#endif

  .text
  .literal .Lmain, main
  .global _start, linux_read, linux_write

  .align 4
_start:
  l32r a8, .Lmain
#ifdef __XTENSA_WINDOWED_ABI__
  callx4 a8
#else
  callx0 a8
  mov a6, a2
#endif
  movi a2, 118
  syscall

  .align 4
linux_read:
  ENTER
  mov a6, a2
  movi a2, 12
  syscall
  LEAVE

  .align 4
linux_write:
  ENTER
  mov a6, a2
  movi a2, 13
  syscall
  LEAVE
