/* Sessions as handshake.pml shows them to be: each end opens one at most once, and a frame is good only in
 * its own. So the broker need only hold the frames of the receiver's session, and there is no bound on how
 * many sessions, reboots and restarts there are.
 *
 * A message may arrive any number of times, which covers the sender's repeats. A model defines what each end
 * does in device_forgets_session, server_forgets_session and server_opens_session. */

bit server_has_session;
/* The two ends hold the same session. */
bit is_shared;
/* The broker holds a confirm that the server would take: of the device's session, or of one that has gone. */
mtype = { none, current, orphaned };
mtype confirm = none;

/* Sets of messages. */
int up, down;

#define SEND_UP(message) IF (is_shared && server_has_session) ADD(up, message) FI
#define SEND_DOWN(message) IF (is_shared && server_has_session) ADD(down, message) FI

inline end_device_session() {
  is_shared = 0;
  down = 0;
  IF (confirm == current) confirm = orphaned FI;
  device_forgets_session()
}

inline take_welcome() {
  end_device_session();
  confirm = current
}

inline take_confirm() {
  up = 0;
  server_forgets_session();
  server_has_session = 1;
  is_shared = (confirm == current);
  confirm = none;
  server_opens_session()
}

/* The device knows nothing of it, and still takes what the broker holds for it. */
inline restart_server() {
  up = 0;
  server_has_session = 0;
  confirm = none;
  server_forgets_session()
}
