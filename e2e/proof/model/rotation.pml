/* Key rotation. Sessions are spelled out here, since the key that opens one matters.
 * Follows envelope's server/rotations.ts, device/answers.ts and device/keyring.ts, and rotation.c. */
#include "common.pml"

/* Each with the guarantee that fails without it. */
mtype:safeguard = {
  silence_until_promoted,     /* G7 */
  versions_above_the_pending, /* G7 */
  erasing_the_older_key,      /* G7 */
  same_answer_to_a_repeat,    /* G7 */
  storing_before_the_commit,  /* G7 */
  check_of_the_basis,         /* G7 */
  keeping_the_proven_key,     /* G7 */
  fallback_to_the_older_key   /* G7 */
}

#define OFFERS 4

/* A key is named by its version and by the offer that led to it. */
#define KEY(version, offer) ((version) * 16 + (offer) * 2)
#define VERSION(key) ((key) / 16)
#define OFFER(key) ((key) / 2 % 8)
#define FIRST KEY(1, 0)

/* The server's vault, and the device's flash. 0 is no key. */
byte key = FIRST, pending, newer = FIRST, older;
bit wants_rotation = 1, was_restored;
byte offers;

/* The server's session, and the key that opened it. */
mtype = { ended, promoting, live, storing };
mtype stage = ended;
byte server_key, offered_version, open_offer;

/* Writes on their way to the vault, which land in order: a pending key, with the key that it is meant to
 * follow, and the version to promote. */
byte unstored, basis, unpromoted;
bit promotion_is_first;

/* The device's session. */
byte device_key, exchange;
bit is_shared;

/* The broker: the keys of the last two confirms, and the frames that the receivers would take. */
byte late_confirm, confirm;
bit is_confirm_current, has_ack;
byte offer_version[OFFERS + 2], answers, commits;

/* One promotion is under way at a time. */
#define CAN_OPEN(under) (under != 0 && (under == key || unpromoted == 0))
#define IS_ON_ONE_KEY (newer == key && older == 0 && pending == 0)

inline end_device_session() {
  device_key = 0; exchange = 0; is_shared = 0; is_confirm_current = 0; has_ack = 0; commits = 0;
  for (each : 1 .. OFFERS + 1) { offer_version[each] = 0 }
  each = 0
}

inline end_server_session() {
  stage = ended; server_key = 0; offered_version = 0; open_offer = 0; answers = 0
}

inline take_welcome(under) {
  end_device_session();
  device_key = under;
  IF (confirm != 0) late_confirm = confirm FI;
  confirm = under;
  is_confirm_current = 1
}

inline begin() {
  stage = live;
  has_ack = is_shared
}

inline open_session(under, is_current) {
  IF (under == key || under == pending)
    end_server_session();
    server_key = under;
    is_shared = is_current;
    IF (under == key) begin()
    ELSE
      stage = promoting;
      unpromoted = VERSION(under);
      promotion_is_first = (unstored == 0);
      IF (!HAS(silence_until_promoted)) has_ack = is_shared FI
    fi
  FI
}

inline take_confirm() {
  open_session(confirm, is_confirm_current);
  confirm = 0; late_confirm = 0; is_confirm_current = 0
}

inline promote() {
  IF (VERSION(pending) == unpromoted) key = pending; pending = 0; wants_rotation = 0 FI;
  unpromoted = 0; promotion_is_first = 0;
  if
  :: server_key != key -> end_server_session()
  :: server_key == key && stage == promoting -> begin()
  :: else
  fi
}

inline make_offer() {
  offers++;
  open_offer = offers;
  IF (offered_version < VERSION(key)) offered_version = VERSION(key) FI;
  IF (offered_version < VERSION(pending) && HAS(versions_above_the_pending))
    offered_version = VERSION(pending)
  FI;
  offered_version++;
  IF (is_shared) offer_version[offers] = offered_version FI
}

/* Any data frame of a session under the newer key shows that the server has erased the older. */
inline take_data() {
  IF (device_key == newer && HAS(erasing_the_older_key)) older = 0 FI
}

inline take_offer(offer) {
  take_data();
  if
  :: offer_version[offer] > VERSION((exchange != 0 -> exchange : device_key)) ->
    exchange = KEY(offer_version[offer], offer)
  :: offer == OFFER(exchange) && !HAS(same_answer_to_a_repeat) ->
    exchange = exchange | 1 /* from another key pair */
  :: else
  fi;
  IF (offer == OFFER(exchange) && is_shared && stage != ended) ADD(answers, offer) FI
}

inline take_answer() {
  unstored = KEY(offered_version, open_offer);
  basis = server_key;
  open_offer = 0;
  stage = storing;
  IF (!HAS(storing_before_the_commit) && is_shared) ADD(commits, offered_version) FI
}

inline store_pending() {
  IF ((key == basis || !HAS(check_of_the_basis)) && VERSION(unstored) > VERSION(pending))
    pending = unstored;
    IF (stage == storing && is_shared) ADD(commits, offered_version) FI
  ELSE
    IF (stage == storing) stage = live FI
  fi;
  unstored = 0; basis = 0
}

inline take_commit() {
  take_data();
  IF (exchange != newer)
    CHECK(G7, exchange == pending || was_restored);
    newer = exchange;
    older = (HAS(keeping_the_proven_key) -> device_key : 0)
  FI
}

inline restart_server() {
  end_server_session();
  unstored = 0; basis = 0; unpromoted = 0; promotion_is_first = 0;
  confirm = 0; late_confirm = 0; is_confirm_current = 0
}

inline connect(under) {
  take_welcome(under);
  take_confirm();
  IF (unpromoted != 0) promote() FI;
  IF (has_ack) take_data() FI
}

/* Whatever has happened, an orderly broker ends the rotation on one key. */
inline recover() {
  IF (promotion_is_first) promote() FI;
  IF (unstored != 0) store_pending() FI;
  IF (unpromoted != 0) promote() FI;
  connect(newer);
  IF (!has_ack && older != 0 && HAS(fallback_to_the_older_key)) connect(older) FI;
  IF (has_ack && wants_rotation)
    make_offer();
    take_offer(offers);
    take_answer();
    store_pending();
    IF (commits != 0) take_commit() FI;
    connect(newer)
  FI;
  CHECK(G7, has_ack && IS_ON_ONE_KEY && key != FIRST)
}

active proctype link() {
  byte any, each;
  READ_WITHOUT;
  do
  :: d_step { take_welcome(newer) }
  :: d_step { older != 0 -> take_welcome(older) }
  :: d_step { CAN_OPEN(confirm) -> take_confirm() }
  :: d_step { CAN_OPEN(late_confirm) -> open_session(late_confirm, 0); late_confirm = 0 }
  :: d_step { unpromoted != 0 && (unstored == 0 || promotion_is_first) -> promote() }
  :: d_step { stage == live && wants_rotation && open_offer == 0 && offers < OFFERS -> make_offer() }
  :: d_step { has_ack -> take_data() }
  :: atomic { offers > 0 ->
      select(any : 1 .. offers);
      d_step { IF (offer_version[any] != 0) take_offer(any) FI; any = 0 } }
  :: d_step { open_offer != 0 && unstored == 0 && IN(answers, open_offer) -> take_answer() }
  :: d_step { unstored != 0 && !promotion_is_first -> store_pending() }
  :: d_step { exchange != 0 && IN(commits, VERSION(exchange)) -> take_commit() }
  :: d_step { /* a write fails */ unstored != 0 ->
      unstored = 0; basis = 0;
      IF (stage == storing) stage = live FI }
  :: d_step { /* a promotion fails */ unpromoted != 0 ->
      unpromoted = 0; promotion_is_first = 0;
      IF (stage == promoting) end_server_session() FI }
  :: d_step { /* a power cut, before or after any write */ end_device_session() }
  :: d_step { /* a restart, or a restore of the data */ restart_server() }
  :: d_step { /* a restore of the vault, before the first promotion */ key == FIRST ->
      restart_server(); pending = 0; was_restored = 1 }
  :: d_step { /* a user asks for another rotation */ wants_rotation = 1 }
  :: d_step { recover() } -> break
  od
}
