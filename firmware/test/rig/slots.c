#include "slots.h"

rig_slots slots;

static uint8_t *spare(void) {
  return slots.flash[!slots.port.running_slot];
}

/* How much of a durable step of `size` bytes takes place. */
static size_t step(size_t size) {
  if (slots.is_dark) return 0;
  slots.is_dark = slots.steps_left-- == 0;
  return slots.is_dark ? rig_random() % (size + 1) : size;
}

static bool erase_spare(void *context, uint32_t offset) {
  (void)context;
  CHECK(offset % TS_SLOT_SECTOR_SIZE == 0 && offset < RIG_SLOT_SIZE);
  memset(spare() + offset, 0xff, step(TS_SLOT_SECTOR_SIZE));
  return !slots.is_dark;
}

static bool write_spare(void *context, uint32_t offset, const uint8_t *bytes, size_t size) {
  (void)context;
  CHECK(offset % 16 == 0 && offset + size <= RIG_SLOT_SIZE);
  for (size_t i = step(size); i-- > 0;) {
    CHECK(spare()[offset + i] == 0xff);
    spare()[offset + i] = bytes[i];
  }
  return !slots.is_dark;
}

static bool read_spare(void *context, uint32_t offset, uint8_t *bytes, size_t size) {
  (void)context;
  CHECK(offset + size <= RIG_SLOT_SIZE);
  return memcpy(bytes, spare() + offset, size);
}

static bool activate(void *context, uint32_t size) {
  (void)context, (void)size;
  if (step(1)) slots.has_trial = true;
  return !slots.is_dark;
}

static bool confirm(void *context) {
  (void)context;
  if (step(1)) slots.good_slot = slots.port.running_slot;
  return !slots.is_dark;
}

static void restart(void *context) {
  (void)context;
  slots.wants_restart = true;
}

static size_t read_record(void *context, const char *name, uint8_t *bytes, size_t capacity) {
  (void)context, (void)name;
  if (slots.record.size > capacity) return 0;
  memcpy(bytes, slots.record.bytes, slots.record.size);
  return slots.record.size;
}

static bool write_record(void *context, const char *name, const uint8_t *bytes, size_t size) {
  (void)context, (void)name;
  CHECK(size <= 256);
  if (step(1)) memcpy(slots.record.bytes, bytes, slots.record.size = size);
  return !slots.is_dark;
}

static bool verify(const uint8_t key[TS_RELEASE_KEY_SIZE], const uint8_t *message, size_t size,
                   const uint8_t signature[TS_SIGNATURE_SIZE]) {
  (void)message, (void)size;
  return signature[0] == key[1];
}

void slots_sign(blob *statement, uint8_t key) {
  memset(statement->bytes + statement->size, key, TS_SIGNATURE_SIZE);
  statement->size += TS_SIGNATURE_SIZE;
}

void slots_hash(uint8_t hash[TS_SHA256_SIZE], const uint8_t *bytes, size_t size) {
  uint32_t crc = ts_crc32(0, bytes, size);
  memset(hash, 0, TS_SHA256_SIZE);
  memcpy(hash, &crc, sizeof crc);
}

static bool hash_slot(const ts_update_port *port, uint8_t hash[TS_SHA256_SIZE], uint32_t size) {
  (void)port;
  if (size > RIG_SLOT_SIZE) return false;
  slots_hash(hash, spare(), size);
  return true;
}

void slots_boot(void) {
  static const ts_storage storage = {NULL, read_record, write_record};
  const uint8_t key[TS_RELEASE_KEY_SIZE] = {4, 1};
  char hex[2 * sizeof key + 1];
  uint8_t slot = slots.has_trial ? !slots.good_slot : slots.good_slot;
  slots.has_trial = slots.wants_restart = slots.is_dark = false;
  slots.port = (ts_update_port){
      .storage = &storage,
      .board = "rig",
      .version = "cable",
      .build = {slots.flash[slot][0]},
      .running_slot = slot,
      .slot_size = RIG_SLOT_SIZE,
      .window = 4,
      .trial_ms = TS_TRIAL_MS,
      .erase = erase_spare,
      .write = write_spare,
      .read = read_spare,
      .activate = activate,
      .confirm = confirm,
      .restart = restart,
      .verify = verify,
      .hash_slot = hash_slot,
  };
#ifdef TS_WITH_MBEDTLS
  if (slots.release_key) ts_update_use_mbedtls(&slots.port);
#endif
  CHECK(rig_boot());
  ts_to_hex(hex, key, sizeof key);
  ts_use_updates(&rig.device, &slots.updater, &slots.port, slots.release_key ? slots.release_key : hex);
}

void slots_reset(void) {
  memset(&slots, 0, sizeof slots);
  slots.steps_left = -1;
  slots_boot();
}

void slots_connect(void) {
  server_open_session(RIG_IDENTITY.newer.bytes);
  server_say("86 00 00 00 f4 f6 01");
  rig_advance(0);
}

void slots_offer(uint32_t attempt, const blob *statement) {
  blob message;
  ts_writer writer = {message.bytes, sizeof message.bytes, 0};
  ts_put_head(&writer, TS_CBOR_ARRAY, 4);
  ts_put_unsigned(&writer, 7);
  ts_put_unsigned(&writer, slots.updater.serial);
  ts_put_unsigned(&writer, attempt);
  ts_put_bytes(&writer, statement->bytes, statement->size);
  message.size = writer.size;
  blob frame = server_seal(&message);
  rig_deliver(&frame, NULL);
}
