/* A board that takes updates, with two slots and a bootloader.
 * Follows update/updater.c, download.c and statement.c.
 *
 * The server may offer any release under any attempt, at any time. That covers whatever the broker repeats
 * or holds back, and a server that was restored or is in the wrong hands. */
#include "common.pml"

/* Each with the guarantee that fails without it. */
mtype:safeguard = {
  one_try_an_attempt,            /* G10 */
  signature,                     /* G10 */
  name_of_the_board,             /* G10 */
  security_version,              /* G10 */
  fresh_start_for_another_image, /* G10 */
  new_key_stops_the_loading,     /* G10 */
  offset_after_the_write,        /* G10 */
  erase_before_the_write,        /* G10 */
  hash_of_the_slot,              /* G10 */
  record_before_the_switch,      /* G10 */
  trial_boot,                    /* G10 */
  no_offers_on_trial             /* G10 */
}

#define CHUNKS 3
#define ATTEMPTS 2

/* The board starts with CABLE, and trusts key 0. The step leads to key 1, which signs NEXT. */
#define CABLE 0
#define OLD 1
#define NEW 2
#define CRASHES 3
#define NEXT 4
#define FORGED 5
#define OTHER_BOARD 6
#define SIGNER(release) (release == FORGED -> 2 : release == NEXT)
#define SECURITY(release) (release > OLD)

/* A sector holds one chunk: of a release, or one of these. */
#define BLANK 7
#define GARBAGE 8

mtype = { idle, loading, on_trial, installed, failed };

typedef Record { mtype state = idle; byte attempt, release, offset; bit key, floor, loaded_from }
/* In memory, and in storage. */
Record record, saved;

typedef Slot { byte sector[CHUNKS] }
Slot slots[2];
bit good_slot, running_slot, has_trial;
#define SPARE slots[1 - running_slot].sector
#define RUNNING slots[running_slot].sector[0]
#define HOLDS(sectors, release) (sectors[0] == release && sectors[1] == release && sectors[2] == release)

bit is_offered, is_switching;

/* For the checks. */
bit has_lied, highest_installed;
byte failed_attempt;

/* The power may fail before each durable step. A torn step is a step of its own. */
#define POWER_MAY_FAIL MAYBE(goto reset)

inline copy(to, from) {
  to.state = from.state; to.attempt = from.attempt; to.release = from.release; to.offset = from.offset;
  to.key = from.key; to.floor = from.floor; to.loaded_from = from.loaded_from
}

inline save() {
  POWER_MAY_FAIL;
  copy(saved, record);
  failed_attempt = (record.state == failed -> record.attempt : 0)
}

inline set_state(new_state) {
  record.state = new_state;
  is_offered = 0;
  save()
}

inline pause_loading() {
  IF (record.state == loading) record.attempt = 0; set_state(idle) FI
}

inline take_manifest(offered, number) {
  if
  :: number != record.attempt || (record.state == failed && !HAS(one_try_an_attempt)) ->
    record.attempt = number;
    IF ((SIGNER(offered) != record.key && HAS(signature)) ||
        (offered == OTHER_BOARD && HAS(name_of_the_board)) ||
        (SECURITY(offered) < record.floor && HAS(security_version)))
      set_state(failed)
    ELSE
      CHECK(G10, number != failed_attempt);
      IF (offered != record.release && HAS(fresh_start_for_another_image)) record.offset = 0 FI;
      record.release = offered;
      record.loaded_from = running_slot;
      set_state(loading);
      is_offered = 1
    fi
  :: else -> is_offered = (record.state == loading)
  fi
}

inline take_key_step() {
  IF (HAS(new_key_stops_the_loading)) pause_loading() FI;
  record.key = 1;
  save()
}

/* The offset is saved only now and then. */
inline take_chunk(content) {
  IF (!HAS(offset_after_the_write)) record.offset++; save(); record.offset-- FI;
  IF (HAS(erase_before_the_write)) POWER_MAY_FAIL; SPARE[record.offset] = BLANK FI;
  POWER_MAY_FAIL;
  MAYBE(SPARE[record.offset] = GARBAGE; goto reset);
  SPARE[record.offset] = (SPARE[record.offset] == BLANK -> content : GARBAGE);
  record.offset++;
  MAYBE(save())
}

inline finish() {
  IF (HOLDS(SPARE, record.release) || !HAS(hash_of_the_slot))
    IF (HAS(record_before_the_switch)) save() FI;
    POWER_MAY_FAIL;
    has_trial = 1;
    is_switching = 1;
    set_state(on_trial)
  ELSE
    CHECK(G10, has_lied); /* no power cut spoils a download */
    record.offset = 0;
    set_state(failed)
  fi
}

inline keep_the_image() {
  POWER_MAY_FAIL;
  good_slot = running_slot;
  highest_installed = highest_installed | SECURITY(RUNNING);
  record.floor = record.floor | SECURITY(record.release);
  record.offset = 0;
  set_state(installed)
}

inline start() {
  running_slot = good_slot ^ has_trial;
  IF (has_trial)
    CHECK(G10, HOLDS(slots[running_slot].sector, RUNNING));
    CHECK(G10, RUNNING < OTHER_BOARD && SIGNER(RUNNING) == saved.key);
    CHECK(G10, SECURITY(RUNNING) >= highest_installed)
  FI;
  IF (!HAS(trial_boot)) good_slot = running_slot FI;
  CHECK(G10, slots[good_slot].sector[0] != CRASHES); /* there is always an image to go back to */
  has_trial = 0; is_offered = 0; is_switching = 0;
  copy(record, saved)
}

inline review_boot() {
  if
  :: record.state == on_trial && running_slot == record.loaded_from -> record.offset = 0; set_state(failed)
  :: record.state == loading && record.offset == CHUNKS && running_slot != record.loaded_from ->
    set_state(on_trial)
  :: else ->
    IF (running_slot != record.loaded_from && record.state != on_trial)
      record.offset = 0;
      record.loaded_from = running_slot
    FI
  fi;
  /* An image that does not know that it is on trial would overwrite the one to go back to. */
  CHECK(G10, running_slot == good_slot || record.state == on_trial)
}

#define IS_UP (RUNNING != CRASHES)
#define TAKES_OFFERS (IS_UP && (record.state != on_trial || !HAS(no_offers_on_trial)))

active proctype link() {
  byte any, attempt;
  READ_WITHOUT;
reset:
  atomic { any = 0; attempt = 0; start(); review_boot() }
  do
  :: atomic { TAKES_OFFERS ->
      select(any : OLD .. OTHER_BOARD);
      select(attempt : 1 .. ATTEMPTS);
      take_manifest(any, attempt);
      any = 0; attempt = 0 }
  :: atomic { TAKES_OFFERS -> pause_loading() }
  :: atomic { TAKES_OFFERS && record.key == 0 -> take_key_step() }
  :: atomic { is_offered && record.offset < CHUNKS ->
      any = record.release;
      MAYBE(any = GARBAGE; has_lied = 1);
      take_chunk(any);
      any = 0 }
  :: atomic { is_offered && record.offset == CHUNKS -> finish() }
  :: atomic { /* an ack */ IS_UP && record.state == on_trial && !is_switching -> keep_the_image() }
  :: /* a new session */ is_offered = 0
  :: goto reset
  od
}
