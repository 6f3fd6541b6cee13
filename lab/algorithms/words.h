/* Byte order, rotations and tag comparison, so that every algorithm pays the same for them. */
#ifndef LAB_WORDS_H
#define LAB_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline uint32_t load_le32(const uint8_t *bytes) {
  return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline uint32_t load_be32(const uint8_t *bytes) {
  return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static inline uint64_t load_le64(const uint8_t *bytes) {
  return (uint64_t)load_le32(bytes + 4) << 32 | load_le32(bytes);
}

static inline uint64_t load_be64(const uint8_t *bytes) {
  return (uint64_t)load_be32(bytes) << 32 | load_be32(bytes + 4);
}

static inline void store_le32(uint8_t *bytes, uint32_t word) {
  bytes[0] = (uint8_t)word, bytes[1] = (uint8_t)(word >> 8);
  bytes[2] = (uint8_t)(word >> 16), bytes[3] = (uint8_t)(word >> 24);
}

static inline void store_be32(uint8_t *bytes, uint32_t word) {
  bytes[0] = (uint8_t)(word >> 24), bytes[1] = (uint8_t)(word >> 16);
  bytes[2] = (uint8_t)(word >> 8), bytes[3] = (uint8_t)word;
}

static inline void store_le64(uint8_t *bytes, uint64_t word) {
  store_le32(bytes, (uint32_t)word);
  store_le32(bytes + 4, (uint32_t)(word >> 32));
}

static inline void store_be64(uint8_t *bytes, uint64_t word) {
  store_be32(bytes, (uint32_t)(word >> 32));
  store_be32(bytes + 4, (uint32_t)word);
}

static inline uint32_t rotate_left32(uint32_t word, unsigned bits) {
  return word << bits | word >> (32 - bits);
}

static inline uint64_t rotate_right64(uint64_t word, unsigned bits) {
  return word >> bits | word << (64 - bits);
}

static inline size_t at_most(size_t size, size_t limit) {
  return size < limit ? size : limit;
}

/* Takes the same time wherever the tags differ. */
static inline bool same_tag(const uint8_t *left, const uint8_t *right, size_t size) {
  unsigned difference = 0;
  for (size_t i = 0; i < size; i++) difference |= left[i] ^ right[i];
  return difference == 0;
}

#endif
