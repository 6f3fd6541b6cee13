#include "tls.h"

#ifdef TS_WITH_MBEDTLS

#include "system.h"

#include <arpa/inet.h>
#include <mbedtls/error.h>
#include <mbedtls/net_sockets.h>
#include <mbedtls/ssl.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#ifdef MBEDTLS_PSA_CRYPTO_C
#include <psa/crypto.h>
#endif

#define IP_ADDRESS_TAG (MBEDTLS_ASN1_CONTEXT_SPECIFIC | 7)

static mbedtls_net_context network;
static mbedtls_ssl_context session;
static mbedtls_ssl_config config;
static mbedtls_x509_crt authorities;

static int draw(void *context, unsigned char *bytes, size_t size) {
  return system_random(context, bytes, size) ? 0 : -1;
}

/* Before version 3.5, mbedTLS does not match a host against a certificate's IP addresses. */
static int match_ip_address(void *host, mbedtls_x509_crt *certificate, int depth, uint32_t *flags) {
  uint8_t address[16];
  size_t size = inet_pton(AF_INET, host, address) == 1 ? 4 : inet_pton(AF_INET6, host, address) == 1 ? 16 : 0;
  if (depth > 0 || size == 0) return 0;
  for (const mbedtls_x509_sequence *name = &certificate->subject_alt_names; name; name = name->next)
    if (name->buf.tag == IP_ADDRESS_TAG && name->buf.len == size && memcmp(name->buf.p, address, size) == 0)
      *flags &= ~(uint32_t)MBEDTLS_X509_BADCERT_CN_MISMATCH;
  return 0;
}

static bool load_authorities(const char *ca) {
  if (ca) return mbedtls_x509_crt_parse(&authorities, (const unsigned char *)ca, strlen(ca) + 1) >= 0;
  return mbedtls_x509_crt_parse_file(&authorities, "/etc/ssl/certs/ca-certificates.crt") >= 0 ||
         mbedtls_x509_crt_parse_file(&authorities, "/etc/ssl/cert.pem") >= 0;
}

static bool must_wait(int result) {
  return result == MBEDTLS_ERR_SSL_WANT_READ || result == MBEDTLS_ERR_SSL_WANT_WRITE;
}

static int shake_hands(uint32_t patience_ms) {
  uint32_t started = system_clock(NULL);
  int result;
  while (must_wait(result = mbedtls_ssl_handshake(&session))) {
    struct pollfd wanted = {network.fd, result == MBEDTLS_ERR_SSL_WANT_READ ? POLLIN : POLLOUT, 0};
    if (system_clock(NULL) - started > patience_ms) return MBEDTLS_ERR_SSL_TIMEOUT;
    poll(&wanted, 1, 100);
  }
  return result;
}

const char *tls_start(int socket, const stream_address *address, uint32_t patience_ms) {
  static char host[sizeof address->host], fault[200];
  memcpy(host, address->host, sizeof host);
  network.fd = socket;
  mbedtls_ssl_init(&session);
  mbedtls_ssl_config_init(&config);
  mbedtls_x509_crt_init(&authorities);
#ifdef MBEDTLS_PSA_CRYPTO_C
  psa_crypto_init(); /* TLS 1.3 needs it */
#endif
  if (!load_authorities(address->ca)) return "\"broker.ca\" holds no certificate to trust";

  int result = mbedtls_ssl_config_defaults(&config, MBEDTLS_SSL_IS_CLIENT, MBEDTLS_SSL_TRANSPORT_STREAM,
                                           MBEDTLS_SSL_PRESET_DEFAULT);
  mbedtls_ssl_conf_authmode(&config, MBEDTLS_SSL_VERIFY_REQUIRED);
  mbedtls_ssl_conf_ca_chain(&config, &authorities, NULL);
  mbedtls_ssl_conf_verify(&config, match_ip_address, host);
  mbedtls_ssl_conf_rng(&config, draw, NULL);
  if (result == 0) result = mbedtls_ssl_setup(&session, &config);
  if (result == 0) result = mbedtls_ssl_set_hostname(&session, host);
  mbedtls_ssl_set_bio(&session, &network, mbedtls_net_send, mbedtls_net_recv, NULL);
  if (result == 0) result = shake_hands(patience_ms);
  if (result == 0) return NULL;
  mbedtls_strerror(result, fault, sizeof fault);
  return fault;
}

void tls_end(void) {
  mbedtls_ssl_free(&session);
  mbedtls_ssl_config_free(&config);
  mbedtls_x509_crt_free(&authorities);
}

static long count_of(int result) {
  return result > 0 ? result : must_wait(result) ? 0 : -1;
}

long tls_write(const uint8_t *bytes, size_t size) {
  return count_of(mbedtls_ssl_write(&session, bytes, size));
}

long tls_read(uint8_t *bytes, size_t capacity) {
  return count_of(mbedtls_ssl_read(&session, bytes, capacity));
}

#else /* port.c refuses an mqtts address before any of these is reached. */

const char *tls_start(int socket, const stream_address *address, uint32_t patience_ms) {
  (void)socket, (void)address, (void)patience_ms;
  return "this build has no TLS";
}

void tls_end(void) {}

long tls_write(const uint8_t *bytes, size_t size) {
  (void)bytes, (void)size;
  return -1;
}

long tls_read(uint8_t *bytes, size_t capacity) {
  return tls_write(bytes, capacity);
}

#endif
