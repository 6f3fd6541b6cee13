/* The one interface of the cipher lab. For measuring only: nothing here is meant to protect data. */
#ifndef LAB_ALGORITHM_H
#define LAB_ALGORITHM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  const uint8_t *nonce;
  const uint8_t *associated;
  size_t associated_size;
  const uint8_t *input; /* when opening, the tag follows it */
  size_t size;          /* without the tag */
} lab_message;

/* Each algorithm keeps its key in a static variable, which therefore counts as its static RAM. */
typedef struct {
  uint8_t tag_size;
  /* Does all that depends on the key alone. NULL where there is no key. */
  void (*set_key)(const uint8_t *key);
  /* Writes the ciphertext and then the tag; or only the tag, where `open` is NULL. */
  void (*seal)(uint8_t *sealed, const lab_message *message);
  bool (*open)(uint8_t *plain, const lab_message *message);
} lab_algorithm;

#endif
