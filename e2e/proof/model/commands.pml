/* Commands, their deadlines and their replies.
 * Follows envelope's server/commands.ts, server/device-clock.ts and device/answers.ts, and the dispatcher. */
#include "common.pml"

/* Each with the guarantee that fails without it. */
mtype:safeguard = {
  marking_before_sending,   /* G4 */
  allowance_for_drift,      /* G4 */
  command_numbers,          /* G4 */
  deadline_check,           /* G4 */
  reply_matched_by_number,  /* G4 */
  no_queue_after_a_restore  /* G4 */
}

#define COMMANDS 2
/* True time goes in steps of 2, in which the device's clock gains 1 or 2: its drift is a half. A faster
 * clock only makes deadlines come sooner. Every command is due at DEADLINE. */
#define DEADLINE 6

mtype = { queued, sent, replied, not_run, unknown };

byte now, device_clock;
byte runs[COMMANDS];

/* On the server's disk. */
mtype state[COMMANDS] = queued;

/* The server's session: the uplink that anchors the device's clock, and the command under way. */
byte confirm_sealed_at, sealed_at, arrived_at, last_number, under_way;
bit is_waiting;

/* What the command with each number says. The broker may hold it after the server's session has ended. */
typedef Command { byte command, deadline }
Command numbered[COMMANDS + 1];

/* The device's session. */
byte highest;
bit was_too_late;

#define REPLY(number, too_late) (2 * (number) + (too_late))

inline device_forgets_session() {
  highest = 0;
  was_too_late = 0;
  for (each : 1 .. COMMANDS) { numbered[each].command = 0; numbered[each].deadline = 0 }
  each = 0
}

inline server_forgets_session() {
  IF (is_waiting && state[under_way] == sent) state[under_way] = unknown FI;
  is_waiting = 0; under_way = 0; last_number = 0; sealed_at = 0; arrived_at = 0
}

inline server_opens_session() {
  sealed_at = confirm_sealed_at;
  arrived_at = now;
  confirm_sealed_at = 0
}

#include "session.pml"

/* A crash between the mark and the frame is the same as a lost frame. */
inline send(c) {
  IF (HAS(marking_before_sending)) state[c] = sent FI;
  last_number++;
  under_way = c;
  is_waiting = 1;
  IF (is_shared)
    numbered[last_number].command = c;
    numbered[last_number].deadline = sealed_at + (DEADLINE - arrived_at) / 2;
    IF (!HAS(allowance_for_drift)) numbered[last_number].deadline = sealed_at + DEADLINE - arrived_at FI
  FI;
  SEND_DOWN(last_number)
}

inline take_command(number) {
  IF (number > highest || !HAS(command_numbers))
    highest = number;
    was_too_late = device_clock >= numbered[number].deadline;
    IF (!was_too_late || !HAS(deadline_check))
      runs[numbered[number].command]++;
      CHECK(G4, runs[numbered[number].command] == 1 && now <= DEADLINE)
    FI
  FI;
  IF (number == highest) SEND_UP(REPLY(number, was_too_late)) FI
}

/* A reply still counts after the wait for it was given up. */
inline take_reply(number, too_late) {
  IF (number == last_number || !HAS(reply_matched_by_number))
    state[under_way] = (too_late -> not_run : replied);
    is_waiting = 0;
    CHECK(G4, runs[under_way] == 1 - too_late)
  FI
}

/* The worst copy is the one in which every command still waits. */
inline restore() {
  restart_server();
  for (each : 0 .. COMMANDS - 1) {
    state[each] = (HAS(no_queue_after_a_restore) -> unknown : queued)
  }
  each = 0
}

active proctype link() {
  byte any, each;
  READ_WITHOUT;
  do
  :: atomic { now <= DEADLINE -> now = now + 2; device_clock++; MAYBE(device_clock++) }
  :: d_step { take_welcome(); confirm_sealed_at = device_clock }
  :: d_step { confirm != none -> take_confirm() }
  :: atomic { server_has_session && !is_waiting && now < DEADLINE && last_number < COMMANDS ->
      select(any : 0 .. COMMANDS - 1);
      d_step { IF (state[any] == queued) send(any) FI; any = 0 } }
  :: d_step { /* the wait is given up */ is_waiting -> is_waiting = 0; state[under_way] = unknown }
  :: atomic { down != 0 ->
      select(any : 1 .. COMMANDS);
      d_step { IF (IN(down, any)) take_command(any) FI; any = 0 } }
  :: atomic { up != 0 ->
      select(any : 2 .. REPLY(COMMANDS, 1));
      d_step { IF (IN(up, any)) take_reply(any / 2, any % 2) FI; any = 0 } }
  :: d_step { /* a reboot */ end_device_session(); device_clock = 0 }
  :: d_step { restart_server() }
  :: d_step { restore() }
  od
}
