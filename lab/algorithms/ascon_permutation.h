/* The permutation that Ascon v1.2 and Ascon-Hash256 share: section 3 of NIST SP 800-232. */
#ifndef LAB_ASCON_PERMUTATION_H
#define LAB_ASCON_PERMUTATION_H

#include "words.h"

static void ascon_permute(uint64_t state[5], unsigned rounds) {
  uint64_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
  for (unsigned round = 12 - rounds; round < 12; round++) {
    c ^= b ^ (0xf0 - 0x0f * round), a ^= e, e ^= d;
    uint64_t p = a ^ (~b & c), q = b ^ (~c & d), r = c ^ (~d & e), s = d ^ (~e & a), t = e ^ (~a & b);
    q ^= p, p ^= t, s ^= r, r = ~r;
    a = p ^ rotate_right64(p, 19) ^ rotate_right64(p, 28);
    b = q ^ rotate_right64(q, 61) ^ rotate_right64(q, 39);
    c = r ^ rotate_right64(r, 1) ^ rotate_right64(r, 6);
    d = s ^ rotate_right64(s, 10) ^ rotate_right64(s, 17);
    e = t ^ rotate_right64(t, 7) ^ rotate_right64(t, 41);
  }
  state[0] = a, state[1] = b, state[2] = c, state[3] = d, state[4] = e;
}

#endif
