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
#define INPUT s0
#define OUTPUT s1
#define SIZE s2
#define MODE s3
#define K0 s4, s5
#define K1 s6, s7
#define SAVED ra, INPUT, OUTPUT, SIZE, MODE, K0, K1

/* MODE is 0 to encrypt. */
#define ABSORB 1
#define DECRYPT -1

/* The stack frame, above what is SAVED. */
#define FRAME_TEXT 36 /* its INPUT, SIZE and MODE */
#define FRAME_MODE 44
#define FRAME_TAG 48
#define FRAME_RATE 52
#define FRAME_SIZE 80

#include "sbox.inc"

.macro invert low, high
  not   \low, \low
  not   \high, \high
.endm

/* `to` = the low half of (high:low >>> a) ^ (high:low >>> b), where a < b and a < 32. */
.macro rotations to, low, high, a, b
  srli  \to, \low, \a
  .if \b < 32
    srli  R, \low, \b
    xor   \to, \to, R
    slli  R, \high, 32 - \b
    xor   \to, \to, R
    slli  R, R, \b - \a
  .else
    srli  R, \high, \b - 32
    xor   \to, \to, R
    slli  R, \low, 64 - \b
    xor   \to, \to, R
    slli  R, \high, 32 - \a
  .endif
  xor   \to, \to, R
.endm

.macro diffuse_word low, high, a, b, onto_low=P, onto_high=Q
  rotations P, \low, \high, \a, \b
  rotations Q, \high, \low, \a, \b
  xor   \low, \low, \onto_low
  xor   \high, \high, \onto_high
.endm

.macro diffuse label
  diffuse_word X0, 19, 28
  diffuse_word X1, 7, 29, Q, P  /* 39 and 61: rotating by 32 more swaps the halves */
  diffuse_word X2, 1, 6
  .ifnb \label
\label:
  .endif
  diffuse_word X3, 10, 17
  diffuse_word X4, 7, 41
.endm

/* Just y3 and y4 of a second round's S-box. */
.macro substitute_tag w0, w1, w2, w3, w4
  xor   P, \w1, \w2
  xor   Q, \w3, \w4
  xor   R, \w4, \w0
  and   \w3, Q, \w0
  xor   \w3, \w3, P
  or    R, R, \w1
  xor   \w4, R, Q
.endm

#define CONSTANT(rounds_left) (0x3c + 0x0f * (rounds_left))

.macro permute rounds
  li    S, ~CONSTANT(\rounds)
  jal   .Lrounds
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

.macro add_key low, high, key_low, key_high
  xor   \low, \low, \key_low
  xor   \high, \high, \key_high
.endm

.macro take_inverted low, high, from_low, from_high
  not   \low, \from_low
  not   \high, \from_high
.endm

  .section .text.ts_ascon, "ax", @progbits
  .balign 4

/* S is a first round's constant, inverted so that adding it also inverts x2l. T is the last such constant.
 * The last round stands outside the loop, since the tag needs only x3 and x4 of it. SIZE is negative then. */
  .type ts_ascon_rounds, @function
ts_ascon_rounds:
  invert X3
  xori  R, S, ~0x11  /* the next constant, upright */
  xor   x2l, x2l, R
  substitute or, and
  diffuse
  addi  S, S, 2 * 0x0f
.Lrounds:
  xor   x2l, x2l, S
  not   x2h, x2h
  substitute and, or
  diffuse
  bne   S, T, ts_ascon_rounds
  invert X3
  xori  x2l, x2l, CONSTANT(1)
  bltz  SIZE, 1f
  substitute or, and
  diffuse .Ldiffuse_tag
  ret
1:
  substitute_tag x0l, x1l, x2l, x3l, x4l
  substitute_tag x0h, x1h, x2h, x3h, x4h
  j     .Ldiffuse_tag
  .size ts_ascon_rounds, . - ts_ascon_rounds

.Linvert:
  invert X1
  invert X2
  ret

  .global ts_ascon_permute
  .type ts_ascon_permute, @function
ts_ascon_permute:
  addi  sp, sp, -16
  each  sw, sp, 0, ra, INPUT, SIZE
  mv    INPUT, a0
  li    SIZE, 0
  each  lw, INPUT, 0, X0, X1, X2, X3, X4
  jal   .Linvert
  li    T, ~CONSTANT(2)
  permute 12
  jal   .Linvert
  each  sw, INPUT, 0, X0, X1, X2, X3, X4
  each  lw, sp, 0, ra, INPUT, SIZE
  addi  sp, sp, 16
  ret
  .size ts_ascon_permute, . - ts_ascon_permute

/* riscv.c declares the arguments of these three. */
  .global ts_ascon_decrypt, ts_ascon_seal, ts_ascon_encrypt
  .type ts_ascon_decrypt, @function
  .type ts_ascon_seal, @function
  .type ts_ascon_encrypt, @function
.Lunaligned:
  tail  ts_ascon_seal_unaligned
ts_ascon_decrypt:
  addi  sp, sp, -FRAME_SIZE
  li    S, DECRYPT
  sw    S, FRAME_MODE(sp)
  j     1f
ts_ascon_seal:
  add   a7, a0, a6
  or    S, a1, a2
  or    S, S, a7
  andi  S, S, 3
  bnez  S, .Lunaligned
ts_ascon_encrypt:
  addi  sp, sp, -FRAME_SIZE
  sw    zero, FRAME_MODE(sp)
1:
  each  sw, sp, 0, SAVED, a5, a6
  sw    a7, FRAME_TAG(sp)
  mv    OUTPUT, a0
  mv    INPUT, a3
  mv    SIZE, a4
  li    MODE, ABSORB
  each  lw, a1, 0, K0, K1
  each  lw, a2, 0, X3, X4
  li    x0l, 0x808c0001
  li    x0h, 0x00001000
  take_inverted X1, K0
  take_inverted X2, K1
  li    T, ~CONSTANT(2)
  permute 12
  add_key X3, K0
  add_key X4, K1
  addi  SIZE, SIZE, -16  /* It goes below 0 for the last block. */
  bgez  SIZE, .Lwhole
  andi  Q, SIZE, 15
  bnez  Q, .Lbytes
  each  lw, sp, FRAME_TEXT, INPUT, SIZE, MODE  /* Empty associated data gets no padding. */
  j     .Ltext

.Lwhole:
  or    R, INPUT, OUTPUT
  andi  R, R, 3
  bnez  R, .Lunaligned_block
  mix   INPUT, 0, X0, X1
  bgtz  MODE, 2f
  take_inverted P, Q, X1
  bltz  MODE, .Ldecrypt
  each  sw, OUTPUT, 0, X0
1:
  each  sw, OUTPUT, 8, P, Q
  addi  OUTPUT, OUTPUT, 16
2:
  addi  INPUT, INPUT, 16
.Lpermute:
  permute 8
  addi  SIZE, SIZE, -16
  bgez  SIZE, .Lwhole
.Llast:
  andi  Q, SIZE, 15
  bnez  Q, .Lbytes
  xori  x0l, x0l, 1
.Lpadded:
  blez  MODE, .Lfinish
  each  lw, sp, FRAME_TEXT, INPUT, SIZE, MODE
  permute 8
.Ltext:
  li    R, 0x80000000
  xor   x4h, x4h, R
  addi  SIZE, SIZE, -16
  bgez  SIZE, .Lwhole
  j     .Llast

.Ldecrypt:  /* The ciphertext becomes the rate, before the plaintext can overwrite it. */
  mv    R, x0l
  mv    S, x0h
  each  lw, INPUT, 0, X0, X1
  invert X1
  each  sw, OUTPUT, 0, R, S
  j     1b

.Lunaligned_block:
  li    Q, 16
.Lbytes:  /* A block that is short or unaligned meets the rate in memory. Q is its size. */
  jal   .Linvert
  each  sw, sp, FRAME_RATE, X0, X1
  mv    P, sp
  add   Q, Q, sp
1:
  lbu   x0l, 0(INPUT)
  lbu   x0h, FRAME_RATE(P)
  xor   x0h, x0h, x0l
  bgtz  MODE, 2f
  sb    x0h, 0(OUTPUT)
  addi  OUTPUT, OUTPUT, 1
  beqz  MODE, 2f
  mv    x0h, x0l
2:
  sb    x0h, FRAME_RATE(P)
  addi  INPUT, INPUT, 1
  addi  P, P, 1
  bne   P, Q, 1b
  bgez  SIZE, 3f
  lbu   R, FRAME_RATE(P)
  xori  R, R, 1
  sb    R, FRAME_RATE(P)
3:
  each  lw, sp, FRAME_RATE, X0, X1
  each  sw, sp, FRAME_RATE, zero, zero, zero, zero
  jal   .Linvert
  bgez  SIZE, .Lpermute
  j     .Lpadded

.Lfinish:
  add_key X2, K0
  add_key X3, K1
  permute 12
  add_key X3, K0
  add_key X4, K1
  lw    P, FRAME_TAG(sp)
  each  sw, P, 0, X3, X4
  each  lw, sp, 0, SAVED
  addi  sp, sp, FRAME_SIZE
  ret
  .size ts_ascon_seal, . - ts_ascon_seal

#endif
