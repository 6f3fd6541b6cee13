/* Skinny-128-384+, the tweakable block cipher of Romulus. A row is a little-endian word. */
#ifndef LAB_SKINNY_H
#define LAB_SKINNY_H

#include "words.h"

#define SKINNY_ROUNDS 40

/* Two rows of a tweakey. Each half takes part in every second round. */
typedef struct {
  uint32_t first, second;
} skinny_half;

static inline skinny_half load_half(const uint8_t bytes[8]) {
  return (skinny_half){load_le32(bytes), load_le32(bytes + 4)};
}

/* Takes cells 1, 7, 0, 5, 2, 6, 4, 3. */
static inline skinny_half shuffle(skinny_half half) {
  uint32_t a = half.first, b = half.second;
  return (skinny_half){(a >> 8 & 0xff) | (b >> 16 & 0xff00) | (a << 16 & 0xff0000) | (b << 16 & 0xff000000),
                       (a >> 16 & 0xff) | (b >> 8 & 0xff00) | (b << 16 & 0xff0000) | (a & 0xff000000)};
}

static inline uint32_t tweak_lfsr(uint32_t row) {
  return (row << 1 & 0xfefefefe) | ((row >> 7 ^ row >> 5) & 0x01010101);
}

static inline uint32_t key_lfsr(uint32_t row) {
  return (row >> 1 & 0x7f7f7f7f) | ((row << 7 ^ row << 1) & 0x80808080);
}

/* The third tweakey and the round constants, which no message changes. */
static void skinny_expand(skinny_half schedule[SKINNY_ROUNDS], const uint8_t key[16]) {
  skinny_half top = load_half(key), bottom = load_half(key + 8);
  unsigned constant = 0;
  for (unsigned round = 0; round < SKINNY_ROUNDS; round++) {
    constant = (constant << 1 & 0x3f) | ((constant >> 5 ^ constant >> 4 ^ 1) & 1);
    schedule[round] = (skinny_half){top.first ^ (constant & 0xf), top.second ^ constant >> 4};
    skinny_half next = shuffle(bottom);
    bottom = top;
    top = (skinny_half){key_lfsr(next.first), key_lfsr(next.second)};
  }
}

static inline void exchange(uint32_t *high, uint32_t *low, uint32_t mask, unsigned distance) {
  uint32_t differing = (*high >> distance ^ *low) & mask;
  *low ^= differing, *high ^= differing << distance;
}

/* Afterwards word k holds bits k and k + 4 of all sixteen cells. It is its own inverse. */
static inline void transpose(uint32_t rows[4]) {
  exchange(&rows[0], &rows[1], 0x55555555, 1), exchange(&rows[2], &rows[3], 0x55555555, 1);
  exchange(&rows[0], &rows[2], 0x33333333, 2), exchange(&rows[1], &rows[3], 0x33333333, 2);
}

static inline uint32_t join_planes(uint32_t high, uint32_t low) {
  return (high << 4 & 0xf0f0f0f0) | (low & 0x0f0f0f0f);
}

/* The S-box on all cells at once: eight NOR gates, with its bit permutations done by naming. */
static inline void substitute(uint32_t rows[4]) {
  transpose(rows);
  uint32_t x0 = rows[0], x1 = rows[1], x2 = rows[2], x3 = rows[3];
  uint32_t x4 = x0 >> 4, x5 = x1 >> 4, x6 = x2 >> 4, x7 = x3 >> 4;
  x4 ^= ~(x7 | x6), x0 ^= ~(x3 | x2);
  x6 ^= ~(x2 | x1), x5 ^= ~(x4 | x0);
  x1 ^= ~(x0 | x3), x7 ^= ~(x6 | x5);
  x3 ^= ~(x5 | x4), x2 ^= ~(x1 | x7);
  rows[0] = join_planes(x3, x2), rows[1] = join_planes(x0, x7);
  rows[2] = join_planes(x4, x6), rows[3] = join_planes(x5, x1);
  transpose(rows);
}

/* Romulus leaves the bottom half of the first tweakey zero, so `counter` is all of it. */
static void skinny_encrypt(uint32_t state[4], const skinny_half schedule[SKINNY_ROUNDS], skinny_half counter,
                           const uint8_t tweak[16]) {
  uint32_t rows[4] = {state[0], state[1], state[2], state[3]};
  skinny_half top = load_half(tweak), bottom = load_half(tweak + 8);
  for (unsigned round = 0; round < SKINNY_ROUNDS; round++) {
    substitute(rows);
    rows[0] ^= schedule[round].first ^ top.first, rows[1] ^= schedule[round].second ^ top.second;
    if (round % 2 == 0) {
      rows[0] ^= counter.first, rows[1] ^= counter.second;
      counter = shuffle(counter);
    }
    uint32_t second = rotate_left32(rows[1], 8), third = rotate_left32(rows[2] ^ 2, 16);
    uint32_t fourth = rotate_left32(rows[3], 24);
    rows[3] = rows[0] ^ third, rows[2] = second ^ third, rows[1] = rows[0], rows[0] = rows[3] ^ fourth;
    skinny_half next = shuffle(bottom);
    bottom = top;
    top = (skinny_half){tweak_lfsr(next.first), tweak_lfsr(next.second)};
  }
  state[0] = rows[0], state[1] = rows[1], state[2] = rows[2], state[3] = rows[3];
}

#endif
