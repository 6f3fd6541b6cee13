/* Ascon's S-box for processors without an and-not instruction. Assembly, for riscv.S and xtensa.S.
 *
 * With a = x1 ^ x2, b = x3 ^ x4 and c = x0 ^ x4, it takes fifteen operations and two negations:
 *
 *   y0 = b ^ (x1 | (x2 ^ c))    y1 = c ^ (a | (x1 ^ x3))    y2 = a ^ (x3 | ~x4)
 *   y3 = a ^ (x0 | b)           y4 = b ^ (x1 & ~c)
 *
 * The negations vanish when the right words come in inverted. Others then come out inverted, and stay so
 * through the linear layer. Two such patterns nearly lead to each other, so rounds go in pairs:
 *
 *            inverted going in   coming out     so invert
 *   first    x1                  x0 x1 x3 x4    x3
 *   second   x0 x1 x4            x1 x2          x2
 *
 * The first round takes `and, or` for `op2, op3`, and the second `or, and`. */

#define X0 x0l, x0h
#define X1 x1l, x1h
#define X2 x2l, x2h
#define X3 x3l, x3h
#define X4 x4l, x4h

.macro substitute_half op2, op3, w0, w1, w2, w3, w4
  xor   P, \w1, \w2     /* a */
  xor   Q, \w3, \w4     /* b */
  \op2  \w2, Q, \w4
  xor   \w2, \w2, P
  xor   \w4, \w4, \w0   /* c */
  xor   R, \w3, \w1
  and   R, R, P
  \op3  \w3, Q, \w0
  xor   \w3, \w3, P
  xor   P, P, \w4
  and   P, P, \w1
  xor   \w0, P, Q
  or    P, \w1, \w4
  xor   \w1, R, \w4
  xor   \w4, P, Q
.endm

.macro substitute op2, op3
  substitute_half \op2, \op3, x0l, x1l, x2l, x3l, x4l
  substitute_half \op2, \op3, x0h, x1h, x2h, x3h, x4h
.endm
