/* Sealing computes the shared secret. The peer's public key takes the place of the nonce. */
#include "../algorithm.h"
#include "curve.h"

#include <mbedtls/ecdh.h>
#include <string.h>

static key_pair pair;

static void set_key(const uint8_t *key) {
  uint8_t clamped[SCALAR_SIZE];
  memcpy(clamped, key, sizeof clamped);
  clamped[0] &= 0xf8;
  clamped[31] = (clamped[31] & 0x7f) | 0x40;
  mbedtls_mpi_free(&pair.secret);
  mbedtls_mpi_init(&pair.secret);
  mbedtls_mpi_read_binary_le(&pair.secret, clamped, sizeof clamped);
  derive_public(&pair, MBEDTLS_ECP_DP_CURVE25519);
}

static void agree(uint8_t *output, const lab_message *m) {
  mbedtls_ecp_point peer;
  mbedtls_mpi shared;
  mbedtls_ecp_point_init(&peer), mbedtls_mpi_init(&shared);
  mbedtls_ecp_point_read_binary(&pair.group, &peer, m->nonce, SCALAR_SIZE);
  mbedtls_ecdh_compute_shared(&pair.group, &shared, &peer, &pair.secret, blinding, NULL);
  mbedtls_mpi_write_binary_le(&shared, output, SCALAR_SIZE);
  mbedtls_ecp_point_free(&peer), mbedtls_mpi_free(&shared);
}

const lab_algorithm lab_x25519 = {SCALAR_SIZE, set_key, agree, NULL};
