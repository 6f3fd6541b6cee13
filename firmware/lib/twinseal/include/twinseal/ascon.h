/* Ascon-AEAD128 and Ascon-CXOF128, as in NIST SP 800-232. Buffers need no alignment. */
#ifndef TWINSEAL_ASCON_H
#define TWINSEAL_ASCON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TS_KEY_SIZE 16
#define TS_TAG_SIZE 16
#define TS_NONCE_SIZE 16

/* Writes `size` bytes of ciphertext, then the tag. `sealed` may be `plain`. */
void ts_ascon_seal(uint8_t *sealed, const uint8_t key[TS_KEY_SIZE], const uint8_t nonce[TS_NONCE_SIZE],
                   const uint8_t *associated, size_t associated_size, const uint8_t *plain, size_t size);

/* Opens `size` bytes of ciphertext that the tag follows. `plain` may be `sealed`, and is zeroed on failure.
 */
bool ts_ascon_open(uint8_t *plain, const uint8_t key[TS_KEY_SIZE], const uint8_t nonce[TS_NONCE_SIZE],
                   const uint8_t *associated, size_t associated_size, const uint8_t *sealed, size_t size);

/* `customization` is at most 256 bytes. `output` may overlap the inputs. */
void ts_ascon_cxof(uint8_t *output, size_t output_size, const uint8_t *customization,
                   size_t customization_size, const uint8_t *input, size_t input_size);

/* Whether this build of the three functions above gives the known answers. */
bool ts_ascon_self_test(void);

#ifdef __cplusplus
}
#endif
#endif
