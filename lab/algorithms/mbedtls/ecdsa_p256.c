/* Sealing appends a signature (RFC 6979, with SHA-256) to the message, and opening verifies it. */
#include "../algorithm.h"
#include "curve.h"
#include "sha256.h"

#include <mbedtls/ecdsa.h>
#include <string.h>

static key_pair pair;

static void set_key(const uint8_t *key) {
  mbedtls_mpi_free(&pair.secret);
  mbedtls_mpi_init(&pair.secret);
  mbedtls_mpi_read_binary(&pair.secret, key, SCALAR_SIZE);
  derive_public(&pair, MBEDTLS_ECP_DP_SECP256R1);
}

static void sign(uint8_t *sealed, const lab_message *m) {
  uint8_t digest[32];
  mbedtls_mpi r, s;
  mbedtls_mpi_init(&r), mbedtls_mpi_init(&s);
  mbedtls_sha256(m->input, m->size, digest, 0);
  mbedtls_ecdsa_sign_det_ext(&pair.group, &r, &s, &pair.secret, digest, sizeof digest, MBEDTLS_MD_SHA256,
                             blinding, NULL);
  memcpy(sealed, m->input, m->size);
  mbedtls_mpi_write_binary(&r, sealed + m->size, SCALAR_SIZE);
  mbedtls_mpi_write_binary(&s, sealed + m->size + SCALAR_SIZE, SCALAR_SIZE);
  mbedtls_mpi_free(&r), mbedtls_mpi_free(&s);
}

static bool verify(uint8_t *plain, const lab_message *m) {
  uint8_t digest[32];
  mbedtls_mpi r, s;
  mbedtls_mpi_init(&r), mbedtls_mpi_init(&s);
  mbedtls_sha256(m->input, m->size, digest, 0);
  mbedtls_mpi_read_binary(&r, m->input + m->size, SCALAR_SIZE);
  mbedtls_mpi_read_binary(&s, m->input + m->size + SCALAR_SIZE, SCALAR_SIZE);
  bool genuine = mbedtls_ecdsa_verify(&pair.group, digest, sizeof digest, &pair.public, &r, &s) == 0;
  memcpy(plain, m->input, m->size);
  mbedtls_mpi_free(&r), mbedtls_mpi_free(&s);
  return genuine;
}

const lab_algorithm lab_ecdsa_p256 = {2 * SCALAR_SIZE, set_key, sign, verify};
