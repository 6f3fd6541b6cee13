/* The puppet inside Node's process, for long runs. The pipes and mbedTLS's curves would take most of the
 * time.
 */
#include "puppet.h"

#include <node_api.h>
#include <openssl/evp.h>

#define VERDICTS_KEPT 64

typedef struct {
  uint8_t key[TS_RELEASE_KEY_SIZE], message[256], signature[TS_SIGNATURE_SIZE];
  size_t size;
} claim;

static bool (*check_signature)(const uint8_t *, const uint8_t *, size_t, const uint8_t *);

/* The schedules offer the same few statements again and again, so mbedTLS judges each only once. */
static bool verify_once(const uint8_t key[TS_RELEASE_KEY_SIZE], const uint8_t *message, size_t size,
                        const uint8_t signature[TS_SIGNATURE_SIZE]) {
  static claim claims[VERDICTS_KEPT];
  static bool verdicts[VERDICTS_KEPT];
  static size_t count;
  claim asked;
  CHECK(size <= sizeof asked.message);
  memset(&asked, 0, sizeof asked);
  memcpy(asked.key, key, sizeof asked.key);
  memcpy(asked.message, message, asked.size = size);
  memcpy(asked.signature, signature, sizeof asked.signature);
  for (size_t i = 0; i < count; i++)
    if (memcmp(&claims[i], &asked, sizeof asked) == 0) return verdicts[i];
  CHECK(count < VERDICTS_KEPT);
  memcpy(&claims[count], &asked, sizeof asked);
  return verdicts[count++] = check_signature(key, message, size, signature);
}

static bool x25519_by_openssl(const ts_port *port, uint8_t result[TS_X25519_SIZE],
                              const uint8_t secret[TS_X25519_SIZE], const uint8_t point[TS_X25519_SIZE]) {
  size_t size = TS_X25519_SIZE;
  EVP_PKEY *own = EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, NULL, secret, size);
  EVP_PKEY *peer = EVP_PKEY_new_raw_public_key(EVP_PKEY_X25519, NULL, point, size);
  EVP_PKEY_CTX *exchange = EVP_PKEY_CTX_new(own, NULL);
  bool is_done = EVP_PKEY_derive_init(exchange) == 1 && EVP_PKEY_derive_set_peer(exchange, peer) == 1 &&
                 EVP_PKEY_derive(exchange, result, &size) == 1;
  (void)port;
  EVP_PKEY_CTX_free(exchange);
  EVP_PKEY_free(peer);
  EVP_PKEY_free(own);
  return is_done;
}

void puppet_adjust_ports(void) {
  rig.port.x25519 = x25519_by_openssl;
  if (slots.port.verify == NULL || slots.port.verify == verify_once) return;
  check_signature = slots.port.verify;
  slots.port.verify = verify_once;
}

static napi_value serve(napi_env env, napi_callback_info call) {
  static char line[PUPPET_LINE_SIZE];
  napi_value request, answer;
  size_t count = 1;
  CHECK(napi_get_cb_info(env, call, &count, &request, NULL, NULL) == napi_ok);
  CHECK(napi_get_value_string_latin1(env, request, line, sizeof line, NULL) == napi_ok);
  CHECK(napi_create_string_latin1(env, puppet_serve(line), NAPI_AUTO_LENGTH, &answer) == napi_ok);
  return answer;
}

NAPI_MODULE_INIT() {
  napi_value function;
  CHECK(napi_create_function(env, "serve", NAPI_AUTO_LENGTH, serve, NULL, &function) == napi_ok);
  CHECK(napi_set_named_property(env, exports, "serve", function) == napi_ok);
  return exports;
}
