/* Hello, welcome, confirm and hint, with the first data frame each way.
 * Follows envelope's device/dialler.ts, device/device-end.ts, server/server-end.ts and server/tickets.ts. */
#include "common.pml"

/* Each with the guarantee that fails without it. */
mtype:safeguard = {
  welcome_bound_to_challenge,  /* G2 */
  one_welcome_a_challenge,     /* G2 */
  rising_tickets,              /* G2 */
  forgetting_later_challenges, /* G6 */
  hints,                       /* G6 */
  replay_window,               /* G1 */
  hint_bound_to_session,       /* G6 */
  new_secret_at_start          /* G2 */
}

#define HELLOS 3
#define WELCOMES 4
#define NONE 0

/* A session's id and keys derive from these three, so equal terms are one session. Numbered from 1. */
typedef Session {
  byte secret, challenge, ticket;
  /* What has been published in it. */
  bit confirm, ack, reading, hint;
  /* For the checks. */
  bit device_sealed, server_sealed, reading_taken
}
Session sessions[WELCOMES + 3];
byte welcomes, hellos;

/* The device's memory. */
byte open_challenges, device_session;
bit is_established, is_dialling = 1;

/* The server's memory. */
byte secret = 1, last_ticket, server_session;
bit has_restarted, has_seen_reading;

#define IS_LIVE (is_established && !is_dialling && device_session == server_session)

inline say_hello() {
  hellos++;
  ADD(open_challenges, hellos)
}

/* The server forgets in time which hellos it has answered, so a recorded one may draw another welcome. */
inline answer_hello(hello) {
  last_ticket++;
  for (other : 1 .. welcomes + 1) {
    IF (other > welcomes || (sessions[other].secret == secret && sessions[other].challenge == hello &&
                             sessions[other].ticket == last_ticket)) break FI
  }
  IF (other > welcomes) welcomes++ FI;
  sessions[other].secret = secret;
  sessions[other].challenge = hello;
  sessions[other].ticket = last_ticket;
  other = 0
}

inline take_welcome(s) {
  IF (IN(open_challenges, sessions[s].challenge) || (!HAS(welcome_bound_to_challenge) && is_dialling))
    IF (HAS(one_welcome_a_challenge)) open_challenges = 0 FI;
    device_session = s;
    is_established = 0;
    CHECK(G2, !sessions[s].device_sealed);
    sessions[s].device_sealed = 1;
    sessions[s].confirm = 1
  FI
}

inline take_confirm(s) {
  IF (sessions[s].confirm && s != server_session && sessions[s].secret == secret &&
      (sessions[s].ticket > sessions[server_session].ticket || !HAS(rising_tickets)))
    server_session = s;
    has_seen_reading = 0;
    CHECK(G2, !sessions[s].server_sealed);
    sessions[s].server_sealed = 1;
    sessions[s].ack = 1
  FI
}

/* A late ack also ends a handshake that silence began. */
inline take_ack(s) {
  IF (sessions[s].ack && s == device_session && is_dialling)
    is_established = 1;
    is_dialling = 0;
    IF (HAS(forgetting_later_challenges)) open_challenges = 0 FI;
    sessions[s].reading = 1
  FI
}

inline take_reading(s) {
  if
  :: !sessions[s].reading
  :: sessions[s].reading && s != server_session ->
    IF (HAS(hints)) sessions[s].hint = 1 FI
  :: else ->
    IF (!has_seen_reading || !HAS(replay_window))
      has_seen_reading = 1;
      CHECK(G1, !sessions[s].reading_taken);
      sessions[s].reading_taken = 1
    FI
  fi
}

inline dial() {
  is_dialling = 1;
  open_challenges = 0
}

inline take_hint(s) {
  IF (sessions[s].hint && !is_dialling && (s == device_session || !HAS(hint_bound_to_session))) dial() FI
}

/* Whatever has happened, one orderly exchange brings the link back, with no wait for silence. */
inline recover() {
  IF (!is_dialling)
    take_reading(device_session);
    take_hint(device_session)
  FI;
  IF (is_dialling)
    say_hello();
    answer_hello(hellos);
    take_welcome(welcomes);
    take_confirm(welcomes);
    take_ack(welcomes)
  FI;
  CHECK(G6, IS_LIVE)
}

active proctype link() {
  byte any, other;
  bit was_live;
  READ_WITHOUT;
  do
  :: d_step { is_dialling && hellos < HELLOS -> say_hello() }
  :: atomic { hellos > 0 && welcomes < WELCOMES && last_ticket < WELCOMES ->
      select(any : 1 .. hellos);
      d_step { answer_hello(any); any = 0 } }
  :: atomic { welcomes > 0 ->
      select(any : 1 .. welcomes);
      was_live = IS_LIVE;
      if
      :: true -> take_welcome(any)
      :: sessions[any].confirm -> take_confirm(any)
      :: sessions[any].ack -> take_ack(any)
      :: sessions[any].reading -> take_reading(any)
      :: sessions[any].hint -> take_hint(any)
      fi;
      CHECK(G6, IS_LIVE || !was_live); /* no recorded frame disturbs a live session */
      any = 0;
      was_live = 0 }
  :: d_step { /* silence */ !is_dialling -> dial() }
  :: d_step { /* a reboot */ device_session = NONE; is_established = 0; dial() }
  :: d_step { /* a restart, or a restore */ !has_restarted ->
      has_restarted = 1;
      server_session = NONE;
      last_ticket = 0;
      IF (HAS(new_secret_at_start)) secret++ FI }
  :: d_step { recover() } -> break
  od
}
