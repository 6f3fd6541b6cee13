/* Ascon-AEAD128 over arch/xtensa.S or arch/thumb2.S, which keep the state in registers from key to tag. */
#include "tuned.h"
#include "twinseal/ascon.h"

#if defined(TS_ASCON_XTENSA) || defined(TS_ASCON_THUMB2)

#include <string.h>

typedef struct {
  const uint8_t *input;
  uint8_t *output;
  size_t size;
  uint32_t mode;
} ts_ascon_stream;

/* The assembly may change any of it. */
typedef struct {
  uint32_t key[4];
  uint32_t block[4]; /* first the nonce, last the tag, and scratch space in between */
  ts_ascon_stream associated, text;
} ts_ascon_job;

typedef char layout_is_as_in_tuned_h[offsetof(ts_ascon_job, text.mode) == JOB_TEXT + STREAM_MODE ? 1 : -1];

void ts_ascon_run(ts_ascon_job *job);

#ifdef TS_ASCON_THUMB2
#define WORD_ALIGNMENT 1
#else
#define WORD_ALIGNMENT 4
#endif

typedef uint32_t __attribute__((may_alias, aligned(WORD_ALIGNMENT))) any_word;

static void copy_block(void *to, const void *from) {
  if (((uintptr_t)to | (uintptr_t)from) % WORD_ALIGNMENT == 0) {
    any_word *target = to;
    const any_word *source = from;
    target[0] = source[0], target[1] = source[1], target[2] = source[2], target[3] = source[3];
  } else {
    memcpy(to, from, 16);
  }
}

static inline void wipe_block(volatile uint32_t *block) {
  block[0] = 0, block[1] = 0, block[2] = 0, block[3] = 0;
}

/* Leaves the tag in the job's block. */
static void run(ts_ascon_job *job, const uint8_t *key, const uint8_t *nonce) {
  copy_block(job->key, key);
  copy_block(job->block, nonce);
  ts_ascon_run(job);
  wipe_block(job->key);
}

void ts_ascon_seal(uint8_t *sealed, const uint8_t key[TS_KEY_SIZE], const uint8_t nonce[TS_NONCE_SIZE],
                   const uint8_t *associated, size_t associated_size, const uint8_t *plain, size_t size) {
  ts_ascon_job job;
  job.associated = (ts_ascon_stream){associated, NULL, associated_size, MODE_ABSORB};
  job.text = (ts_ascon_stream){plain, sealed, size, MODE_ENCRYPT};
  run(&job, key, nonce);
  copy_block(sealed + size, job.block);
}

bool ts_ascon_open(uint8_t *plain, const uint8_t key[TS_KEY_SIZE], const uint8_t nonce[TS_NONCE_SIZE],
                   const uint8_t *associated, size_t associated_size, const uint8_t *sealed, size_t size) {
  ts_ascon_job job;
  uint32_t given[4], difference = 0;
  job.associated = (ts_ascon_stream){associated, NULL, associated_size, MODE_ABSORB};
  job.text = (ts_ascon_stream){sealed, plain, size, MODE_DECRYPT};
  run(&job, key, nonce);
  copy_block(given, sealed + size);
  for (unsigned i = 0; i < 4; i++) difference |= given[i] ^ job.block[i];
  wipe_block(job.block); /* The right tag of a forged message is a secret too. */
  if (difference != 0 && size > 0) memset(plain, 0, size);
  return difference == 0;
}

#endif
