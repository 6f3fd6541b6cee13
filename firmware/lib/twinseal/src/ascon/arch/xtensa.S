/* Ascon for Xtensa: the ESP32, -S2 and -S3 (windowed ABI), and the ESP8266 (call0). Only sizes, modes and
 * addresses decide a branch. It has no literal to place and no zero-overhead loop, which the -S2 lacks.
 * Between permutations x1 is held inverted; see sbox.inc. */
#include "../tuned.h"

#ifdef TS_ASCON_XTENSA

#define P a2
#define Q a3
#define R a4
#define S a5
#define x0l a6
#define x0h a7
#define x1l a8
#define x1h a9
#define x2l a10
#define x2h a11
#define x3l a12
#define x3h a13
#define x4l a14
#define x4h a15

/* The frame. Windows spill into its top 16 bytes and below it, so nothing is kept there. */
#define RETURN 0
#define ROUNDS_RETURN 4
#define JOB 8
#define STREAM 12
#define CALLEE_SAVED 16
#define FRAME 48

#include "sbox.inc"

/* Applies l32i or s32i to consecutive words. */
.macro each op, base, offset, first, rest:vararg
  \op   \first, \base, \offset
  .ifnb \rest
    each  \op, \base, (\offset+4), \rest
  .endif
.endm

.macro mix base, offset, first, rest:vararg
  l32i  R, \base, \offset
  xor   \first, \first, R
  .ifnb \rest
    mix   \base, (\offset+4), \rest
  .endif
.endm

/* The ciphertext at P takes the place of the rate, and their difference goes to Q. */
.macro decrypt offset, first, rest:vararg
  mov   R, \first
  l32i  \first, P, \offset
  xor   R, R, \first
  s32i  R, Q, \offset
  .ifnb \rest
    decrypt (\offset+4), \rest
  .endif
.endm

.macro invert low, high, ones
  xor   \low, \low, \ones
  xor   \high, \high, \ones
.endm

.macro function name
  .balign 4
  .global \name
  .type \name, @function
\name:
#ifdef __XTENSA_CALL0_ABI__
  addi  a1, a1, -FRAME
  each  s32i, a1, CALLEE_SAVED, a12, a13, a14, a15
#else
  entry a1, FRAME
#endif
  s32i  a0, a1, RETURN
  s32i  a2, a1, JOB
.endm

.macro end_function name
  l32i  a0, a1, RETURN
#ifdef __XTENSA_CALL0_ABI__
  each  l32i, a1, CALLEE_SAVED, a12, a13, a14, a15
  addi  a1, a1, FRAME
  ret
#else
  retw
#endif
  .size \name, . - \name
.endm

/* A 64-bit rotation to the right is two funnel shifts, and an ssai unless the last amount will do. */
.macro rotate to_low, to_high, low, high, bits
  .if (\bits & 31) - .Lshift
    .set .Lshift, \bits & 31
    ssai  \bits & 31
  .endif
  .if \bits < 32
    src   \to_low, \high, \low
    src   \to_high, \low, \high
  .else
    src   \to_low, \low, \high
    src   \to_high, \high, \low
  .endif
.endm

/* Three ways to x ^= (x >>> a) ^ (x >>> b), in eight instructions. They differ in the amounts they use. */
.macro by_a_then_b low, high, a, b
  rotate P, Q, \low, \high, \a
  xor   P, P, \low
  xor   Q, Q, \high
  rotate R, \high, \low, \high, \b
  xor   \low, P, R
  xor   \high, \high, Q
.endm

.macro by_a_then_gap low, high, a, b
  rotate P, Q, \low, \high, \a
  xor   \low, \low, P
  xor   \high, \high, Q
  rotate R, Q, P, Q, ((\b-\a)&63)
  xor   \low, \low, R
  xor   \high, \high, Q
.endm

.macro by_gap_then_a low, high, a, b
  rotate P, Q, \low, \high, ((\b-\a)&63)
  xor   P, P, \low
  xor   Q, Q, \high
  rotate R, Q, P, Q, \a
  xor   \low, \low, R
  xor   \high, \high, Q
.endm

.macro permute rounds
  movi  S, 0x0f * \rounds
  call0 ts_ascon_rounds
.endm

.macro invert_x1
  movi  R, -1
  invert X1, R
.endm

  .section .text.ts_ascon, "ax", @progbits
  .balign 4

/* S is 15 times the rounds to go. Each word starts with the shift amount that the one before ended on. */
  .type ts_ascon_rounds, @function
ts_ascon_rounds:
  s32i  a0, a1, ROUNDS_RETURN
  movi  a0, -1
  .set .Lshift, 19
  ssai  19
1:
  addi  P, S, 0x3c
  xor   x2l, x2l, P
  substitute and, or
  by_a_then_gap X0, 19, 28  /* 19, 9 */
  by_a_then_b   X4, 41, 7   /* 9, 7 */
  by_gap_then_a X3, 10, 17  /* 7, 10 */
  by_gap_then_a X1, 61, 39  /* 10, 29 */
  by_a_then_b   X2, 1, 6
  invert X3, a0

  addi  P, S, 0x2d
  xor   x2l, x2l, P
  substitute or, and
  by_a_then_b   X2, 6, 1    /* and back again */
  by_a_then_gap X1, 61, 39
  by_a_then_gap X3, 10, 17
  by_a_then_b   X4, 7, 41
  by_gap_then_a X0, 19, 28
  invert X2, a0

  addi  S, S, -2 * 0x0f
  bnez  S, 1b
  l32i  a0, a1, ROUNDS_RETURN
  ret
  .size ts_ascon_rounds, . - ts_ascon_rounds

function ts_ascon_permute
  each  l32i, P, 0, X0, X1, X2, X3, X4
  invert_x1
  permute 12
  invert_x1
  l32i  P, a1, JOB
  each  s32i, P, 0, X0, X1, X2, X3, X4
end_function ts_ascon_permute

function ts_ascon_run
  movi  x0l, 0x23  /* the initial value, 0x00001000808c0001 */
  addmi x0l, x0l, 0x2000
  slli  x0l, x0l, 18
  addi  x0l, x0l, 1
  movi  x0h, 1
  slli  x0h, x0h, 12
  each  l32i, P, JOB_KEY, X1, X2, X3, X4  /* and the nonce */
  invert_x1
  permute 12
  l32i  P, a1, JOB
  mix   P, JOB_KEY, X3, X4
  addi  S, P, JOB_ASSOCIATED
  l32i  R, S, STREAM_SIZE
  bnez  R, .Lbegin_stream
.Ltext:
  movi  R, 1
  slli  R, R, 31
  xor   x4h, x4h, R
  addi  S, P, JOB_TEXT
.Lbegin_stream:
  s32i  S, a1, STREAM

.Lblock:  /* S is the stream, P its input and Q its output. */
  l32i  R, S, STREAM_SIZE
  beqz  R, .Lempty
  l32i  P, S, STREAM_INPUT
  l32i  Q, S, STREAM_OUTPUT
  addi  R, R, -16
  s32i  R, S, STREAM_SIZE
  bltz  R, .Lbytes
  addi  R, P, 16
  s32i  R, S, STREAM_INPUT
  addi  R, Q, 16
  s32i  R, S, STREAM_OUTPUT
  or    R, P, Q
  extui R, R, 0, 2
  bnez  R, .Lbytes

  l32i  S, S, STREAM_MODE
  beqi  S, MODE_DECRYPT, .Ldecrypt
  mix   P, 0, X0, X1
  beqz  S, .Lpermute
  movi  R, -1
  xor   P, x1l, R
  xor   R, x1h, R
  each  s32i, Q, 0, X0, P, R
.Lpermute:
  permute 8
  l32i  S, a1, STREAM
  j     .Lblock

.Ldecrypt:
  invert_x1
  decrypt 0, X0, X1
  invert_x1
  j     .Lpermute

.Lbytes:  /* A block that is short or unaligned meets the rate in memory, which frees four registers. */
  invert_x1
  l32i  R, a1, JOB
  each  s32i, R, JOB_BLOCK, X0, X1
  l32i  x1l, S, STREAM_MODE
  l32i  S, S, STREAM_SIZE
  addi  x1h, R, 16  /* where R stops */
  bgez  S, 1f
  add   x1h, x1h, S
  l8ui  x0l, x1h, JOB_BLOCK
  movi  x0h, 1
  xor   x0l, x0l, x0h
  s8i   x0l, x1h, JOB_BLOCK
1:
  l8ui  x0l, P, 0
  l8ui  x0h, R, JOB_BLOCK
  xor   x0h, x0h, x0l
  beqz  x1l, 2f
  s8i   x0h, Q, 0
  addi  Q, Q, 1
  bnei  x1l, MODE_DECRYPT, 2f
  mov   x0h, x0l
2:
  s8i   x0h, R, JOB_BLOCK
  addi  P, P, 1
  addi  R, R, 1
  bne   R, x1h, 1b
  l32i  P, a1, JOB
  each  l32i, P, JOB_BLOCK, X0, X1
  invert_x1
  bgez  S, .Lpermute
  l32i  S, a1, STREAM
  j     .Lpadded

.Lempty:
  movi  R, 1
  xor   x0l, x0l, R
.Lpadded:
  l32i  R, S, STREAM_MODE
  bnez  R, .Ltag
  permute 8
  l32i  P, a1, JOB
  j     .Ltext

.Ltag:
  l32i  P, a1, JOB
  mix   P, JOB_KEY, X2, X3
  permute 12
  l32i  P, a1, JOB
  mix   P, JOB_KEY, X3, X4
  each  s32i, P, JOB_BLOCK, X3, X4
end_function ts_ascon_run

#endif
