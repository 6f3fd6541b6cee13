/* An NVS that cannot be opened is erased only when the board is provisioned anew. */
#include "../../lib/twinseal/src/esp32/parts.h"

static esp_err_t state;
static unsigned erasures, writes;

#define nvs_flash_init() state
#define nvs_flash_erase() (erasures++, state = ESP_OK)
#define nvs_open(name, mode, handle) (assert(strcmp(name, "twinseal") == 0), ESP_OK)
#define nvs_get_blob(handle, name, bytes, size) ESP_OK
#define nvs_set_blob(handle, name, bytes, size) (writes++, ESP_OK)
#define nvs_commit(handle) ESP_OK

#include "../../lib/twinseal/src/esp32/storage.c"

static void check(esp_err_t found, unsigned erasures_wanted) {
  uint8_t bytes[4];
  state = found;
  erasures = writes = 0;
  const ts_storage *storage = ts_esp32_open_storage();
  assert(storage->read(NULL, "identity", bytes, sizeof bytes) == (found == ESP_OK ? sizeof bytes : 0));
  assert(erasures == 0);
  assert(storage->write(NULL, "network", bytes, sizeof bytes));
  assert(erasures == erasures_wanted && writes == 1);
}

int main(void) {
  check(ESP_OK, 0);
  check(ESP_ERR_NVS_NO_FREE_PAGES, 1);
  check(ESP_ERR_NVS_NEW_VERSION_FOUND, 1);
}
