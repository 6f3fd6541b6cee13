/* The algorithms of this build, each with its published vectors. */
#include "harness.h"

/* The build may name fewer. */
#ifndef LAB_ALGORITHMS
/* clang-format off */
#define LAB_ALGORITHMS \
  X(none) X(ascon_aead128) X(ascon_128) X(ascon_128a) X(aes_128_gcm) X(gift_cofb) X(romulus_n) \
  X(tinyjambu_128) X(aes_128_ctr) X(speck_128_128) X(speck_128_192) X(speck_128_256) \
  X(ascon_hash256) X(sha_256) X(ecdsa_p256) X(x25519)
/* clang-format on */
#endif

#define VECTORS_none ONE_VECTOR, ",,,0123,0123"

#define VECTORS_ascon_aead128 STAGGERED_AEAD_PATTERN, NULL
#define VECTORS_ascon_128 AEAD_PATTERN, NULL
#define VECTORS_ascon_128a AEAD_PATTERN, NULL
#define VECTORS_ascon_hash256 HASH_PATTERN, NULL
#define VECTORS_gift_cofb AEAD_PATTERN, NULL
#define VECTORS_romulus_n AEAD_PATTERN, NULL
#define VECTORS_tinyjambu_128 AEAD_PATTERN, NULL

/* Test case 4 of the GCM specification. */
#define VECTORS_aes_128_gcm                                                                                  \
  ONE_VECTOR,                                                                                                \
      "feffe9928665731c6d6a8f9467308308,cafebabefacedbaddecaf888,feedfacedeadbeeffeedfacedeadbeefabaddad2,"  \
      "d9313225f88406e5a55909c5aff5269a86a7a9531534f7da2e4c303d8a318a72"                                     \
      "1c3c0c95956809532fcf0e2449a6b525b16aedf5aa0de657ba637b39,"                                            \
      "42831ec2217774244b7221b784d0d49ce3aa212f2c02a4e035c17e2329aca12e"                                     \
      "21d514b25466931c7d8f6a5aac84aa051ba30b396a0aac973d58e091"                                             \
      "5bc94fbc3221a5db94fae95ae7121a47"

/* NIST SP 800-38A, F.5.1: the first two blocks. */
#define VECTORS_aes_128_ctr                                                                                  \
  ONE_VECTOR, "2b7e151628aed2a6abf7158809cf4f3c,f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff,,"                          \
              "6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51,"                            \
              "874d6191b620e3261bef6864990db6ce9806f66b7970fdff8617187bb9fffdff"

/* "abc", from FIPS 180. */
#define VECTORS_sha_256                                                                                      \
  ONE_VECTOR, ",,,616263,ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"

/* RFC 6979, A.2.5: "sample", with SHA-256. */
#define VECTORS_ecdsa_p256                                                                                   \
  ONE_VECTOR, "c9afa9d845ba75166b5c215767b1d6934e50c3db36e89b127b8a622b120f6721,,,73616d706c65,"             \
              "73616d706c65efd48b2aacb6a8fd1140dd9cd45e81d69d2c877b56aaf991c34d0ea84eaf3716"                 \
              "f7cb1c942d657c41d436c7a1b6e29f65f3e900dbb9aff4064dc4ab2f843acda8"

/* RFC 7748, 6.1. */
#define VECTORS_x25519                                                                                       \
  ONE_VECTOR, "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a,"                            \
              "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f,,,"                          \
              "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742"

/* The designers' vectors. Counter mode over zeros gives the encrypted nonce. */
#define SPECK(key_end, block, encrypted)                                                                     \
  ONE_VECTOR,                                                                                                \
      "000102030405060708090a0b0c0d0e0f" key_end "," block ",,00000000000000000000000000000000," encrypted
#define VECTORS_speck_128_128                                                                                \
  SPECK("", "206d616465206974206571756976616c", "180d575cdffe60786532787951985da6")
#define VECTORS_speck_128_192                                                                                \
  SPECK("1011121314151617", "656e7420746f20436869656620486172", "86183ce05d18bcf9665513133acfe41b")
#define VECTORS_speck_128_256                                                                                \
  SPECK("101112131415161718191a1b1c1d1e1f", "706f6f6e65722e20496e2074686f7365",                              \
        "438f189c8db4ee4e3ef5c00504010941")

#define X(name) extern const lab_algorithm lab_##name;
LAB_ALGORITHMS
#undef X

#define X(name) {#name, &lab_##name, VECTORS_##name},
const lab_entry lab_entries[] = {LAB_ALGORITHMS};
const size_t lab_entry_count = sizeof lab_entries / sizeof *lab_entries;
