/* Ascon for the Cortex-M3, M4, M7 and M33. Only sizes and modes decide a branch.
 *
 * Each word is held as its even bits and its odd bits. A 64-bit rotation is then two 32-bit ones, which an
 * eor does for free, and a round takes 52 instructions and a call. */
#include "../tuned.h"

#ifdef TS_ASCON_THUMB2

#define x0e r0
#define x0o r1
#define x1e r2
#define x1o r3
#define P r4
#define Q r5
#define R r6
#define x2e r7
#define x2o r8
#define x3e r9
#define x3o r10
#define x4e r11
#define x4o r12

#define X0 x0e, x0o
#define X1 x1e, x1o
#define X2 x2e, x2o
#define X3 x3e, x3o
#define X4 x4e, x4o

/* The frame. */
#define JOB 0
#define STREAM 4

  .syntax unified
  .thumb

/* The formulas are in sbox.inc. Here and-not and or-not take care of the negations. */
.macro substitute_half w0, w1, w2, w3, w4
  eor   P, \w1, \w2
  eor   Q, \w3, \w4
  orn   \w2, \w3, \w4
  eors  \w2, P
  eor   \w4, \w0
  eor   R, \w3, \w1
  orrs  R, P
  orr   \w3, Q, \w0
  eor   \w3, P
  eors  P, \w4
  orrs  P, \w1
  eor   \w0, P, Q
  bic   P, \w1, \w4
  eor   \w1, R, \w4
  eor   \w4, P, Q
.endm

.macro eor_rotated_half to, with, half, bits
  .if \bits & 31
    eor   \to, \with, \half, ror #\bits & 31
  .else
    eor   \to, \with, \half
  .endif
.endm

/* to = with ^ (word >>> bits) */
.macro eor_rotated to_even, to_odd, with_even, with_odd, even, odd, bits
  .if \bits & 1
    eor_rotated_half \to_even, \with_even, \odd, (\bits/2)
    eor_rotated_half \to_odd, \with_odd, \even, (\bits/2+1)
  .else
    eor_rotated_half \to_even, \with_even, \even, (\bits/2)
    eor_rotated_half \to_odd, \with_odd, \odd, (\bits/2)
  .endif
.endm

/* x ^= (x >>> a) ^ (x >>> b), where a < b. */
.macro diffuse even, odd, a, b
  eor_rotated P, Q, \even, \odd, \even, \odd, (\b-\a)
  eor_rotated \even, \odd, \even, \odd, P, Q, \a
.endm

#define EVEN_BITS(byte) ((byte & 1) | (byte >> 1 & 2) | (byte >> 2 & 4) | (byte >> 3 & 8))

.macro add_constant byte
  eor   x2e, #EVEN_BITS(\byte)
  eor   x2o, #EVEN_BITS((\byte >> 1))
.endm

.macro rounds constants:vararg
  .irp constant, \constants
    add_constant \constant
    bl    .Lround
  .endr
.endm

.macro swap_in_word low, high, bits, mask
  .if \bits == 16
    lsrs  P, \low, #16
    bfi   \low, \high, #16, #16
    bfi   \high, P, #0, #16
  .else
    eor   P, \high, \low, lsr #\bits
    and   P, #\mask
    eors  \high, P
    eor   \low, \low, P, lsl #\bits
  .endif
.endm

/* In x0 and in x1, swaps every other group of `bits` between the two registers. */
.macro swap bits, mask
  swap_in_word X0, \bits, \mask
  swap_in_word X1, \bits, \mask
.endm

.macro function name
  .type \name, %function
\name:
.endm

.macro end_function name
  .size \name, . - \name
.endm

/* Applies ldr or str to x0 and x1. Unlike ldm and stm, they take any address. */
.macro each op, base
  \op   x0e, [\base]
  \op   x0o, [\base, #4]
  \op   x1e, [\base, #8]
  \op   x1o, [\base, #12]
.endm

.macro mix_key even0, odd0, even1, odd1
  ldr   R, [sp, #JOB]
  ldm   R!, {P, Q}
  eor   \even0, P
  eor   \odd0, Q
  ldm   R!, {P, Q}
  eor   \even1, P
  eor   \odd1, Q
.endm

  .section .text.ts_ascon, "ax", %progbits
  .balign 4

/* Unrolling these would save 3% of a seal and take 2 KB more. */
function ts_ascon_12_rounds
  push  {lr}
  rounds 0xf0, 0xe1, 0xd2, 0xc3
  b     1f
end_function ts_ascon_12_rounds

function ts_ascon_8_rounds
  push  {lr}
1:
  rounds 0xb4, 0xa5, 0x96, 0x87, 0x78, 0x69, 0x5a
  add_constant 0x4b
  pop   {lr}
.Lround:
  substitute_half x0e, x1e, x2e, x3e, x4e
  substitute_half x0o, x1o, x2o, x3o, x4o
  diffuse X0, 19, 28
  diffuse X1, 39, 61
  diffuse X2, 1, 6
  diffuse X3, 10, 17
  diffuse X4, 7, 41
  bx    lr
end_function ts_ascon_8_rounds

/* Sorts the bits of x0 and x1 into even and odd. */
function ts_ascon_split
  swap  16, 0x0000ffff
  swap  8, 0x00ff00ff
  swap  4, 0x0f0f0f0f
  swap  2, 0x33333333
  swap  1, 0x55555555
  bx    lr
end_function ts_ascon_split

function ts_ascon_join
  swap  1, 0x55555555
  swap  2, 0x33333333
  swap  4, 0x0f0f0f0f
  swap  8, 0x00ff00ff
  swap  16, 0x0000ffff
  bx    lr
end_function ts_ascon_join

  .global ts_ascon_permute
function ts_ascon_permute
  push  {r0, r4-r11, lr}
  ldm   r0, {X0, X1, X2, X3, X4}
  bl    ts_ascon_split
  bl    ts_ascon_12_rounds
  bl    ts_ascon_join
  pop   {R}
  stm   R, {X0, X1, X2, X3, X4}
  pop   {r4-r11, pc}
end_function ts_ascon_permute

  .global ts_ascon_run
function ts_ascon_run
  push  {r0-r2, r4-r11, lr}
  mov   R, r0
  add   Q, R, #JOB_BLOCK
  ldm   Q, {X0, X1}
  bl    ts_ascon_split
  push  {X0, X1}
  ldm   R, {X0, X1}
  bl    ts_ascon_split
  stm   R, {X0, X1}  /* The key stays split. */
  ldm   R, {X1, X2}
  pop   {X3, X4}
  movw  x0e, #0x201  /* the initial value, 0x00001000808c0001, split */
  movt  x0e, #0x40
  movw  x0o, #0x8a00
  bl    ts_ascon_12_rounds
  mix_key X3, X4
  ldr   R, [sp, #JOB]
  adds  R, #JOB_ASSOCIATED
  ldr   P, [R, #STREAM_SIZE]
  cbnz  P, .Lbegin_stream
.Ltext:
  eor   x4o, #0x80000000
  ldr   R, [sp, #JOB]
  adds  R, #JOB_TEXT
.Lbegin_stream:
  str   R, [sp, #STREAM]

.Lblock:  /* R is the stream. */
  ldr   P, [R, #STREAM_SIZE]
  cmp   P, #0
  beq   .Lempty
  subs  P, #16
  str   P, [R, #STREAM_SIZE]
  blo   .Lshort
  ldr   Q, [R, #STREAM_INPUT]
  add   P, Q, #16
  str   P, [R, #STREAM_INPUT]
  ldr   P, [R, #STREAM_MODE]
  cbnz  P, .Lcrypt

  push  {X0, X1}  /* Absorbing needs no join. */
  each  ldr, Q
  bl    ts_ascon_split
  pop   {P, Q, R, lr}
  eors  x0e, P
  eors  x0o, Q
  eors  x1e, R
  eor   x1o, lr
  b     .Lpermute

.Lcrypt:
  bl    ts_ascon_join
  ldr   P, [R, #STREAM_MODE]
  cmp   P, #MODE_DECRYPT
  ldr   lr, [R, #STREAM_OUTPUT]
  add   P, lr, #16
  str   P, [R, #STREAM_OUTPUT]
  beq   .Ldecrypt
  .irp half, X0, X1
    ldr   P, [Q], #4
    eors  \half, P
  .endr
  each  str, lr
.Lsplit:
  bl    ts_ascon_split
.Lpermute:
  bl    ts_ascon_8_rounds
  ldr   R, [sp, #STREAM]
  b     .Lblock

.Ldecrypt:
  .irp half, X0, X1
    mov   P, \half
    ldr   \half, [Q], #4
    eors  P, \half
    str   P, [lr], #4
  .endr
  b     .Lsplit

.Lshort:  /* The last block meets the rate in memory, which frees four registers. */
  bl    ts_ascon_join
  ldr   lr, [sp, #JOB]
  add   lr, #JOB_BLOCK
  stm   lr, {X0, X1}
  ldm   R, {r0-r3}  /* input, output, size - 16, mode */
  adds  r2, #16
1:
  ldrb  P, [r0], #1
  ldrb  Q, [lr]
  eors  Q, P
  cbz   r3, 2f
  strb  Q, [r1], #1
  cmp   r3, #MODE_DECRYPT
  it    eq
  moveq Q, P
2:
  strb  Q, [lr], #1
  subs  r2, #1
  bne   1b
  ldrb  Q, [lr]
  eor   Q, #1
  strb  Q, [lr]
  ldr   P, [sp, #JOB]
  adds  P, #JOB_BLOCK
  ldm   P, {X0, X1}
  bl    ts_ascon_split
  b     .Lpadded

.Lempty:
  eor   x0e, #1
.Lpadded:
  ldr   P, [R, #STREAM_MODE]
  cbnz  P, .Ltag
  bl    ts_ascon_8_rounds
  b     .Ltext

.Ltag:
  mix_key X2, X3
  bl    ts_ascon_12_rounds
  ldr   R, [sp, #JOB]
  ldm   R!, {X0, X1}  /* the key, which the block follows */
  eor   x0e, x3e
  eor   x0o, x3o
  eor   x1e, x4e
  eor   x1o, x4o
  bl    ts_ascon_join
  stm   R!, {X0, X1}
  pop   {r0-r2, r4-r11, pc}
end_function ts_ascon_run

#endif
