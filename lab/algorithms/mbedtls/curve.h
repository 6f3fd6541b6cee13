/* A key pair on an elliptic curve. */
#ifndef LAB_CURVE_H
#define LAB_CURVE_H

#include <mbedtls/ecp.h>
#include <stdint.h>

#define SCALAR_SIZE 32

typedef struct {
  mbedtls_ecp_group group;
  mbedtls_mpi secret;
  mbedtls_ecp_point public;
} key_pair;

/* Stands in for the randomness that blinds the arithmetic, so that counts can be repeated. */
static int blinding(void *unused, unsigned char *bytes, size_t size) {
  uint32_t state = 1;
  (void)unused;
  while (size--) *bytes++ = (unsigned char)((state = state * 1664525 + 1013904223) >> 24);
  return 0;
}

/* Key set-up is the making of the public key. The group stays loaded, with any tables that it has built. */
static void derive_public(key_pair *pair, mbedtls_ecp_group_id curve) {
  if (pair->group.id != curve) {
    mbedtls_ecp_point_init(&pair->public);
    mbedtls_ecp_group_load(&pair->group, curve);
  }
  mbedtls_ecp_mul(&pair->group, &pair->public, &pair->secret, &pair->group.G, blinding, NULL);
}

#endif
