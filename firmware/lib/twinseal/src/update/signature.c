/* The signature and the hash of an update, from mbedTLS 2.28 or 3. These use the heap. */
#include "twinseal/update.h"

#if defined(ESP_PLATFORM) || defined(TS_WITH_MBEDTLS)

#include "../mbedtls/configured.h"

#include <mbedtls/ecdsa.h>
#include <mbedtls/md.h>

#define SCALAR_SIZE (TS_SIGNATURE_SIZE / 2)

static bool verify(const uint8_t key[TS_RELEASE_KEY_SIZE], const uint8_t *message, size_t size,
                   const uint8_t signature[TS_SIGNATURE_SIZE]) {
  uint8_t hash[TS_SHA256_SIZE];
  mbedtls_ecp_group curve;
  mbedtls_ecp_point point;
  mbedtls_mpi r, s;
  mbedtls_ecp_group_init(&curve);
  mbedtls_ecp_point_init(&point);
  mbedtls_mpi_init(&r);
  mbedtls_mpi_init(&s);

  bool is_valid = mbedtls_md(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), message, size, hash) == 0 &&
                  mbedtls_ecp_group_load(&curve, MBEDTLS_ECP_DP_SECP256R1) == 0 &&
                  mbedtls_ecp_point_read_binary(&curve, &point, key, TS_RELEASE_KEY_SIZE) == 0 &&
                  mbedtls_mpi_read_binary(&r, signature, SCALAR_SIZE) == 0 &&
                  mbedtls_mpi_read_binary(&s, signature + SCALAR_SIZE, SCALAR_SIZE) == 0 &&
                  mbedtls_ecdsa_verify(&curve, hash, sizeof hash, &point, &r, &s) == 0;

  mbedtls_mpi_free(&s);
  mbedtls_mpi_free(&r);
  mbedtls_ecp_point_free(&point);
  mbedtls_ecp_group_free(&curve);
  return is_valid;
}

static bool hash_slot(const ts_update_port *port, uint8_t hash[TS_SHA256_SIZE], uint32_t size) {
  uint8_t piece[512];
  mbedtls_md_context_t digest;
  mbedtls_md_init(&digest);
  bool is_good = mbedtls_md_setup(&digest, mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), 0) == 0 &&
                 mbedtls_md_starts(&digest) == 0;
  for (uint32_t offset = 0, length; is_good && offset < size; offset += length) {
    length = size - offset < sizeof piece ? size - offset : sizeof piece;
    is_good =
        port->read(port->context, offset, piece, length) && mbedtls_md_update(&digest, piece, length) == 0;
  }
  is_good = is_good && mbedtls_md_finish(&digest, hash) == 0;
  mbedtls_md_free(&digest);
  return is_good;
}

void ts_update_use_mbedtls(ts_update_port *port) {
  port->verify = verify;
  port->hash_slot = hash_slot;
}

#endif
