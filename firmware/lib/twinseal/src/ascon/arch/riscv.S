/* Ascon for RV32I: the ESP32-C3 and its kin. Only sizes, modes and addresses decide a branch.
 * Between permutations x1 and x2 are held inverted; see sbox.inc. */
#include "../tuned.h"

#ifdef TS_ASCON_RISCV

/* The busiest values get a0 to a5, which have two-byte instructions. */
#define P a0
#define Q a1
#define R a2
#define x0l a3
#define x0h a4
#define x1l a5
#define x1h a6
#define x2l a7
#define x2h t0
#define x3l t1
#define x3h t2
#define x4l t3
#define x4h t4
#define S t5
#define T t6
#define JOB s0
#define INPUT s1
#define OUTPUT s2
#define SIZE s3
#define MODE s4

#include "sbox.inc"

.macro invert low, high
  not   \low, \low
  not   \high, \high
.endm

/* `to` = the low half of (high:low >>> a) ^ (high:low >>> b), where a < 32. */
.macro rotations to, low, high, a, b
  srli  \to, \low, \a
  slli  R, \high, 32 - \a
  xor   \to, \to, R
  .if \b < 32
    srli  R, \low, \b
    xor   \to, \to, R
    slli  R, \high, 32 - \b
  .else
    srli  R, \high, \b - 32
    xor   \to, \to, R
    slli  R, \low, 64 - \b
  .endif
  xor   \to, \to, R
.endm

.macro diffuse_word low, high, a, b, onto_low=P, onto_high=Q
  rotations P, \low, \high, \a, \b
  rotations Q, \high, \low, \a, \b
  xor   \low, \low, \onto_low
  xor   \high, \high, \onto_high
.endm

.macro diffuse
  diffuse_word X0, 19, 28
  diffuse_word X1, 29, 7, Q, P  /* 61 and 39: rotating by 32 more swaps the halves */
  diffuse_word X2, 1, 6
  diffuse_word X3, 10, 17
  diffuse_word X4, 7, 41
.endm

.macro permute rounds
  li    S, ~(0x3c + 0x0f * \rounds)
  jal   ts_ascon_rounds
.endm

/* Applies lw or sw to consecutive words. */
.macro each op, base, offset, registers:vararg
  .set .Lat, \offset
  .irp register, \registers
    \op   \register, .Lat(\base)
    .set .Lat, .Lat + 4
  .endr
.endm

.macro mix base, offset, registers:vararg
  .set .Lat, \offset
  .irp register, \registers
    lw    R, .Lat(\base)
    xor   \register, \register, R
    .set .Lat, .Lat + 4
  .endr
.endm

.macro begin_stream stream
  each  lw, JOB, \stream, INPUT, OUTPUT, SIZE, MODE
.endm

  .section .text.ts_ascon, "ax", @progbits
  .balign 4

/* S is the round constant, inverted so that adding it also inverts x2l. */
  .type ts_ascon_rounds, @function
ts_ascon_rounds:
  li    T, ~0x3c
1:
  xor   x2l, x2l, S
  not   x2h, x2h
  substitute and, or
  diffuse
  invert X3
  xori  R, S, ~0x11  /* the next constant, upright */
  xor   x2l, x2l, R
  substitute or, and
  diffuse
  addi  S, S, 2 * 0x0f
  bne   S, T, 1b
  ret
  .size ts_ascon_rounds, . - ts_ascon_rounds

.Linvert:
  invert X1
  invert X2
  ret

  .global ts_ascon_permute
  .type ts_ascon_permute, @function
ts_ascon_permute:
  addi  sp, sp, -16
  each  sw, sp, 0, ra, JOB
  mv    JOB, a0
  each  lw, JOB, 0, X0, X1, X2, X3, X4
  jal   .Linvert
  permute 12
  jal   .Linvert
  each  sw, JOB, 0, X0, X1, X2, X3, X4
  each  lw, sp, 0, ra, JOB
  addi  sp, sp, 16
  ret
  .size ts_ascon_permute, . - ts_ascon_permute

  .global ts_ascon_run
  .type ts_ascon_run, @function
ts_ascon_run:
  addi  sp, sp, -32
  each  sw, sp, 0, ra, JOB, INPUT, OUTPUT, SIZE, MODE
  mv    JOB, a0
  li    x0l, 0x808c0001
  li    x0h, 0x00001000
  each  lw, JOB, JOB_KEY, X1, X2, X3, X4  /* and the nonce */
  jal   .Linvert
  permute 12
  mix   JOB, JOB_KEY, X3, X4
  begin_stream JOB_ASSOCIATED
  bnez  SIZE, .Lblock
  j     .Ltext

.Lbytes:  /* A block that is short or unaligned meets the rate in memory. Q is its size. */
  jal   .Linvert
  each  sw, JOB, JOB_BLOCK, X0, X1
  mv    P, JOB
  add   Q, Q, JOB
1:
  lbu   x0l, 0(INPUT)
  lbu   x0h, JOB_BLOCK(P)
  xor   x0h, x0h, x0l
  beqz  MODE, 2f
  sb    x0h, 0(OUTPUT)
  addi  OUTPUT, OUTPUT, 1
  andi  R, MODE, MODE_DECRYPT
  beqz  R, 2f
  mv    x0h, x0l
2:
  sb    x0h, JOB_BLOCK(P)
  addi  INPUT, INPUT, 1
  addi  P, P, 1
  bne   P, Q, 1b
  addi  SIZE, SIZE, -16
  bgez  SIZE, 3f
  lbu   R, JOB_BLOCK(P)
  xori  R, R, 1
  sb    R, JOB_BLOCK(P)
3:
  each  lw, JOB, JOB_BLOCK, X0, X1
  jal   .Linvert
  bgez  SIZE, .Lpermute
  j     .Lpadded

.Lwords:
  mix   INPUT, 0, X0, X1
  beqz  MODE, 2f
  not   P, x1l
  not   Q, x1h
  andi  R, MODE, MODE_DECRYPT
  beqz  R, 1f
  mv    S, x0l  /* The ciphertext becomes the rate, before the plaintext can overwrite it. */
  mv    T, x0h
  each  lw, INPUT, 0, X0, X1
  invert X1
  each  sw, OUTPUT, 0, S, T
  j     3f
1:
  each  sw, OUTPUT, 0, X0
3:
  each  sw, OUTPUT, 8, P, Q
  addi  OUTPUT, OUTPUT, 16
2:
  addi  INPUT, INPUT, 16
  addi  SIZE, SIZE, -16
.Lpermute:
  permute 8
.Lblock:
  li    Q, 16
  bltu  SIZE, Q, .Llast
  or    R, INPUT, OUTPUT
  andi  R, R, 3
  beqz  R, .Lwords
  j     .Lbytes
.Llast:
  mv    Q, SIZE
  bnez  Q, .Lbytes
  xori  x0l, x0l, 1
.Lpadded:
  bnez  MODE, .Ltag
  permute 8
.Ltext:
  li    R, 0x80000000
  xor   x4h, x4h, R
  begin_stream JOB_TEXT
  j     .Lblock

.Ltag:
  mix   JOB, JOB_KEY, X2, X3
  permute 12
  mix   JOB, JOB_KEY, X3, X4
  each  sw, JOB, JOB_BLOCK, X3, X4
  each  lw, sp, 0, ra, JOB, INPUT, OUTPUT, SIZE, MODE
  addi  sp, sp, 32
  ret
  .size ts_ascon_run, . - ts_ascon_run

#endif
