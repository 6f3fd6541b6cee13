/* The optional primitives, from mbedTLS 2.28 or 3. Unlike the library, these use the heap. */
#include "twinseal/port.h"

#if defined(ESP_PLATFORM) || defined(TS_WITH_MBEDTLS)

#include "configured.h"

#include <mbedtls/ecdh.h>
#include <mbedtls/gcm.h>
#include <stdlib.h>
#include <string.h>

#define GCM_NONCE_SIZE 12

#ifdef MBEDTLS_ECP_DP_CURVE25519_ENABLED
static int draw(void *context, unsigned char *bytes, size_t size) {
  const ts_port *port = *(const ts_port **)context;
  return port->random(port->context, bytes, size) ? 0 : MBEDTLS_ERR_ECP_RANDOM_FAILED;
}

static bool x25519(const ts_port *port, uint8_t result[TS_X25519_SIZE], const uint8_t secret[TS_X25519_SIZE],
                   const uint8_t point[TS_X25519_SIZE]) {
  mbedtls_ecp_group curve;
  mbedtls_ecp_point peer;
  mbedtls_mpi scalar, shared;
  mbedtls_ecp_group_init(&curve);
  mbedtls_ecp_point_init(&peer);
  mbedtls_mpi_init(&scalar);
  mbedtls_mpi_init(&shared);

  uint8_t clamped[TS_X25519_SIZE]; /* RFC 7748, section 5 */
  memcpy(clamped, secret, sizeof clamped);
  clamped[0] &= 248;
  clamped[31] = (clamped[31] & 127) | 64;

  bool is_done = mbedtls_ecp_group_load(&curve, MBEDTLS_ECP_DP_CURVE25519) == 0 &&
                 mbedtls_mpi_read_binary_le(&scalar, clamped, sizeof clamped) == 0 &&
                 mbedtls_ecp_point_read_binary(&curve, &peer, point, TS_X25519_SIZE) == 0 &&
                 mbedtls_ecdh_compute_shared(&curve, &shared, &peer, &scalar, draw, &port) == 0 &&
                 mbedtls_mpi_write_binary_le(&shared, result, TS_X25519_SIZE) == 0;

  ts_wipe(clamped, sizeof clamped);
  mbedtls_mpi_free(&shared);
  mbedtls_mpi_free(&scalar);
  mbedtls_ecp_point_free(&peer);
  mbedtls_ecp_group_free(&curve);
  return is_done;
}
#endif

static bool gcm_seal(uint8_t *text, size_t size, const uint8_t key[TS_KEY_SIZE], const uint8_t *nonce,
                     const uint8_t *associated, size_t associated_size) {
  mbedtls_gcm_context gcm;
  mbedtls_gcm_init(&gcm);
  bool is_done = mbedtls_gcm_setkey(&gcm, MBEDTLS_CIPHER_ID_AES, key, 8 * TS_KEY_SIZE) == 0 &&
                 mbedtls_gcm_crypt_and_tag(&gcm, MBEDTLS_GCM_ENCRYPT, size, nonce, GCM_NONCE_SIZE, associated,
                                           associated_size, text, text, TS_TAG_SIZE, text + size) == 0;
  mbedtls_gcm_free(&gcm);
  return is_done;
}

/* mbedTLS does not promise to decrypt in place, only into a buffer at least 8 bytes before the input. So
 * this goes through a copy. */
static bool gcm_open(uint8_t *text, size_t size, const uint8_t key[TS_KEY_SIZE], const uint8_t *nonce,
                     const uint8_t *associated, size_t associated_size) {
  uint8_t *sealed = malloc(size + TS_TAG_SIZE);
  if (sealed == NULL) return false;
  memcpy(sealed, text, size + TS_TAG_SIZE);
  mbedtls_gcm_context gcm;
  mbedtls_gcm_init(&gcm);
  bool is_authentic = mbedtls_gcm_setkey(&gcm, MBEDTLS_CIPHER_ID_AES, key, 8 * TS_KEY_SIZE) == 0 &&
                      mbedtls_gcm_auth_decrypt(&gcm, size, nonce, GCM_NONCE_SIZE, associated, associated_size,
                                               sealed + size, TS_TAG_SIZE, sealed, text) == 0;
  mbedtls_gcm_free(&gcm);
  free(sealed);
  return is_authentic;
}

void ts_use_mbedtls(ts_port *port) {
#ifdef MBEDTLS_ECP_DP_CURVE25519_ENABLED
  port->x25519 = x25519;
#endif
  port->gcm_seal = gcm_seal;
  port->gcm_open = gcm_open;
}

#endif
