#include "../rig/slots.h"
#include "unit.h"

#define UPDATER (&slots.updater)
#define STATE ts_update_state_of(UPDATER)
#define IMAGE_SIZE 37001
#define CHUNK_SIZE 4048

static uint8_t image[RIG_SLOT_SIZE];
static const blob NOTHING = {{0}, 0};

static void start(void) {
  for (size_t i = 0; i < sizeof image; i++) image[i] = (uint8_t)(1 + i % 251);
  slots_reset();
  slots_connect();
}

static blob manifest(const char *board, uint32_t security_version, uint32_t size, uint8_t key) {
  blob statement;
  uint8_t hash[TS_SHA256_SIZE];
  ts_writer writer = {statement.bytes, sizeof statement.bytes, 0};
  slots_hash(hash, image, IMAGE_SIZE);
  ts_put_head(&writer, TS_CBOR_ARRAY, 6);
  ts_put_text(&writer, "twinseal/1/release");
  ts_put_text(&writer, board);
  ts_put_text(&writer, "2.0");
  ts_put_unsigned(&writer, security_version);
  ts_put_unsigned(&writer, size);
  ts_put_bytes(&writer, hash, sizeof hash);
  statement.size = writer.size;
  slots_sign(&statement, key);
  return statement;
}

static ts_update_state offer(uint32_t attempt, blob statement) {
  server_say("81 09");
  rig_advance(0);
  slots_offer(attempt, &statement);
  return STATE;
}

static void send_chunk(uint32_t offset) {
  blob message;
  ts_writer writer = {message.bytes, sizeof message.bytes, 0};
  ts_put_head(&writer, TS_CBOR_ARRAY, 4);
  ts_put_unsigned(&writer, 8);
  ts_put_bytes(&writer, UPDATER->record.manifest.sha256, 8);
  ts_put_unsigned(&writer, offset);
  ts_put_bytes(&writer, image + offset, IMAGE_SIZE - offset < CHUNK_SIZE ? IMAGE_SIZE - offset : CHUNK_SIZE);
  message.size = writer.size;
  blob frame = server_seal(&message);
  rig_deliver(&frame, NULL);
}

/* The offset that the last frame pulls. */
static uint32_t pulled(void) {
  blob items = server_hear((ts_uplink)9);
  ts_value cursor = {items.bytes, items.bytes + items.size};
  ts_take(&cursor);
  return ts_take_unsigned(&cursor);
}

static void load_rest(void) {
  while (STATE == TS_UPDATE_LOADING && !slots.is_dark) {
    if (UPDATER->record.offset < IMAGE_SIZE) send_chunk(UPDATER->record.offset);
    rig_advance(0);
  }
}

static void boot_on_trial(uint32_t security_version) {
  start();
  CHECK(offer(1, manifest("rig", security_version, IMAGE_SIZE, 1)) == TS_UPDATE_LOADING);
  load_rest();
  slots_boot();
  CHECK(ts_update_is_on_trial(UPDATER) && slots.port.running_slot == 1);
}

TEST(refuses_a_manifest_with_its_reason_and_writes_nothing) {
  start();
  CHECK(offer(1, manifest("rig", 0, IMAGE_SIZE, 2)) == TS_UPDATE_BAD_SIGNATURE);
  CHECK(offer(2, manifest("other", 0, IMAGE_SIZE, 1)) == TS_UPDATE_WRONG_BOARD);
  CHECK(offer(3, manifest("rig", 0, RIG_SLOT_SIZE + 1, 1)) == TS_UPDATE_TOO_LARGE);
  CHECK(offer(4, manifest("rig", 0, 0, 1)) == TS_UPDATE_BAD_MANIFEST);
  send_chunk(0);
  CHECK(slots.flash[1][0] == 0 && !slots.has_trial);
}

TEST(does_not_start_an_image_that_reads_back_wrong) {
  start();
  offer(1, manifest("rig", 0, IMAGE_SIZE, 1));
  send_chunk(0);
  slots.flash[1][100] ^= 1;
  load_rest();
  CHECK(STATE == TS_UPDATE_WRONG_HASH && !slots.has_trial);
  CHECK(offer(1, manifest("rig", 0, IMAGE_SIZE, 1)) == TS_UPDATE_WRONG_HASH);
  CHECK(offer(2, manifest("rig", 0, IMAGE_SIZE, 1)) == TS_UPDATE_LOADING && UPDATER->record.offset == 0);
}

TEST(pulls_again_once_after_a_gap_and_again_after_silence) {
  start();
  offer(1, manifest("rig", 0, IMAGE_SIZE, 1));
  rig_advance(0);
  slots_offer(1, &(blob){{0}, 1});
  CHECK(pulled() == 0);
  send_chunk(0);
  send_chunk(2 * CHUNK_SIZE);
  rig_advance(0);
  size_t sent = rig.sent;
  CHECK(pulled() == CHUNK_SIZE);
  send_chunk(3 * CHUNK_SIZE);
  rig_advance(999);
  CHECK(rig.sent == sent);
  rig_advance(1);
  CHECK(rig.sent == sent + 1 && pulled() == CHUNK_SIZE && !ts_may_sleep(DEVICE));
}

TEST(pauses_when_the_offer_is_withdrawn_and_keeps_what_it_has) {
  start();
  offer(1, manifest("rig", 0, IMAGE_SIZE, 1));
  for (uint32_t i = 0; i < 5; i++) send_chunk(i * CHUNK_SIZE);
  CHECK(offer(0, NOTHING) == TS_UPDATE_IDLE && offer(0, NOTHING) == TS_UPDATE_IDLE && ts_may_sleep(DEVICE));
  slots_boot();
  slots_connect();
  offer(1, manifest("rig", 0, IMAGE_SIZE, 1));
  rig_advance(0);
  CHECK(pulled() == 4 * TS_SLOT_SECTOR_SIZE);
}

TEST(restarts_only_once_the_readings_are_stored) {
  start();
  offer(1, manifest("rig", 0, IMAGE_SIZE, 1));
  rig_report(20);
  load_rest();
  offer(0, NOTHING);
  rig_advance(0);
  CHECK(slots.has_trial && !slots.wants_restart);
  server_say("86 00 00 01 f4 f6 01");
  rig_advance(0);
  CHECK(slots.wants_restart);
}

TEST(raises_the_security_version_only_after_a_sealed_ack) {
  boot_on_trial(5);
  rig_advance(0);
  rig_advance(TS_TRIAL_MS);
  CHECK(slots.wants_restart);
  slots_boot();
  CHECK(STATE == TS_UPDATE_ROLLED_BACK && strcmp(ts_update_version(UPDATER), "cable") == 0);
  slots_connect();
  CHECK(offer(1, manifest("rig", 5, IMAGE_SIZE, 1)) == TS_UPDATE_ROLLED_BACK);
  CHECK(offer(2, manifest("rig", 4, IMAGE_SIZE, 1)) == TS_UPDATE_LOADING);
  load_rest();

  slots_boot();
  rig_advance(0);
  slots_connect();
  slots_boot();
  CHECK(STATE == TS_UPDATE_INSTALLED && strcmp(ts_update_version(UPDATER), "2.0") == 0);
  slots_connect();
  CHECK(offer(3, manifest("rig", 3, IMAGE_SIZE, 1)) == TS_UPDATE_OLDER_SECURITY);
}

TEST(forgets_its_version_when_a_cable_brings_another_image) {
  boot_on_trial(0);
  rig_advance(0);
  slots_connect();
  slots.flash[1][0]++;
  slots_boot();
  CHECK(strcmp(ts_update_version(UPDATER), "cable") == 0);
}

TEST(starts_no_key_rotation_on_trial) {
  boot_on_trial(0);
  CHECK(ts_are_keys_held(DEVICE));
  rig_advance(0);
  slots_connect();
  CHECK(!ts_are_keys_held(DEVICE));
}

TEST(does_not_take_a_resumed_session_for_a_passed_trial) {
  ts_snapshot snapshot;
  start();
  offer(1, manifest("rig", 0, IMAGE_SIZE, 1));
  load_rest();
  ts_suspend(DEVICE, &snapshot);
  slots_boot();
  CHECK(ts_resume(DEVICE, &snapshot, 1000));
  rig_advance(0);
  CHECK(ts_update_is_on_trial(UPDATER) && slots.good_slot == 0);
}

TEST(follows_a_signed_step_to_another_key) {
  blob step = from_hex("82 'twinseal/1/release-key' 5841 0402"), forged;
  step.size += TS_RELEASE_KEY_SIZE - 2;
  memset(step.bytes + step.size - 63, 0, 63);
  forged = step;
  slots_sign(&step, 1);
  slots_sign(&forged, 2);
  start();
  offer(0, forged);
  CHECK(offer(1, manifest("rig", 0, IMAGE_SIZE, 1)) == TS_UPDATE_LOADING);
  CHECK(offer(0, step) == TS_UPDATE_IDLE);
  slots_boot();
  slots_connect();
  CHECK(offer(2, manifest("rig", 0, IMAGE_SIZE, 1)) == TS_UPDATE_BAD_SIGNATURE);
  CHECK(offer(3, manifest("rig", 0, IMAGE_SIZE, 2)) == TS_UPDATE_LOADING);
}

TEST(says_nothing_of_updates_to_a_server_without_them) {
  slots_reset();
  server_open_session(DEVICE_KEY);
  rig_advance(0);
  server_ack(0);
  size_t sent = rig.sent;
  rig_advance(5000);
  CHECK(rig.sent == sent && ts_may_sleep(DEVICE));
}

TEST(reads_version_1_of_its_record) {
  const ts_update_record *record = &UPDATER->record;
  slots_reset();
  slots.record = from_hex("018d4801000000000000005841040200000000000000000000000000000000000000000000000000"
                          "00000000000000000000000000000000000000000000000000000000000000000000000000000563"
                          "312e3048000000000000000007010019400063322e30061990005820abababababababababababab"
                          "abababababababababababababababababababab870f7695");
  slots_boot();
  CHECK(strcmp(ts_update_version(UPDATER), "1.0") == 0 && record->security_version == 5 &&
        record->key[1] == 2);
  CHECK(STATE == TS_UPDATE_LOADING && record->attempt == 7 && record->offset == 16384);
  CHECK(strcmp(record->manifest.version, "2.0") == 0 && record->manifest.size == 36864);
}

/* False once the update needs no more than `steps`. A cut on trial rolls back, so the server tries again. */
static bool survives_cut_after(int steps, uint32_t seed) {
  bool was_cut = false;
  start();
  rig.seed = seed;
  slots.steps_left = steps;
  for (uint32_t attempt = 1, boots = 0;; boots++) {
    CHECK(boots < 6);
    if (STATE == TS_UPDATE_ROLLED_BACK) attempt++;
    if (!slots.is_dark && offer(attempt, manifest("rig", 1, IMAGE_SIZE, 1)) == TS_UPDATE_INSTALLED) break;
    load_rest();
    was_cut |= slots.is_dark;
    slots_boot();
    if (slots.port.running_slot == 1) CHECK(memcmp(slots.flash[1], image, IMAGE_SIZE) == 0);
    else CHECK(UPDATER->record.security_version == 0 && STATE <= TS_UPDATE_ROLLED_BACK);
    rig_advance(0);
    slots_connect();
  }
  slots_boot();
  CHECK(slots.port.running_slot == 1 && STATE == TS_UPDATE_INSTALLED &&
        UPDATER->record.security_version == 1);
  return was_cut;
}

TEST(ends_on_the_new_image_after_a_power_cut_at_any_step) {
  for (uint32_t seed = 0; seed < 4; seed++) {
    int steps = 0;
    while (survives_cut_after(steps, seed * 1000 + (uint32_t)steps)) steps++;
    CHECK(steps > 25);
  }
}
