/* The log of readings, beside live delivery.
 * Follows flash_log/keep.c, backlog.c and ring.c, and envelope's backlog/ledger.ts and ledger.ts. */
#include "common.pml"

/* Each with the guarantee that fails without it. */
mtype:safeguard = {
  copy_of_the_ledger,          /* G3 */
  ledger_of_readings,          /* G3 */
  sequence_in_the_record,      /* G3 */
  making_up_for_a_failed_note, /* G3 */
  new_id_for_a_new_log,        /* G3 */
  numbers_of_records,          /* G3 */
  originals_go_first,          /* G3 */
  ack_after_the_commit         /* G3 */
}

#define READINGS 2
#define BOOTS 3
/* Of how many boots the twin's ledger knows which readings came live. The server's number is 4. */
#define BOOTS_KEPT 2
#define TORN READINGS
#define EVERY(index, count) for (index : 0 .. (count) - 1)

/* A reading's number stands for its sequence too. */
byte readings, boot_of[READINGS];

/* The device's memory. `queue` holds this boot's readings that go live, and `was_sent` those that have. */
byte boot, queue, was_sent, logged, tail;

/* The device's flash. `delivered` is where the next boot starts to send. */
typedef Record { byte content; bit has_sequence }
Record records[READINGS];
byte log_id = 1, end, delivered;

/* The server's disk. */
typedef Disk {
  byte history, lost;
  /* The twin's ledger: the readings that came live, and the boots that it remembers, the latest first. */
  byte settled, boots[BOOTS_KEPT];
  /* The log's ledger, with its copy of `settled`. */
  byte id, next, copied
}
Disk disk, backup, blank;
byte server_boot, confirm_boot;
/* What the backlog messages in the broker say. They may outlive an erased log. */
Record told[READINGS];
byte told_id;

/* A run has at most one of these three rare events, beside any number of the others. */
mtype = { no_event, failed_note, erased_flash, backed_up, restored };
mtype event = no_event;
#define WAS_RESTORED (event == restored)

/* Up. A backlog message has the record at `index`, unless that is the end. */
#define READING(reading) (reading)
#define BACKLOG(index, end) (READINGS + (end) * (READINGS + 1) + (index))
/* Down. */
#define ACK(reading) (reading)
#define BACKLOG_ACK(next) (READINGS + (next))

inline copy_ledger() {
  IF (HAS(copy_of_the_ledger)) disk.copied = disk.copied | disk.settled FI
}

inline device_forgets_session() { skip }

inline server_forgets_session() {
  server_boot = 0; told_id = 0;
  EVERY(each, READINGS) { told[each].content = 0; told[each].has_sequence = 0 }
  each = 0
}

inline server_opens_session() {
  server_boot = confirm_boot;
  confirm_boot = 0;
  IF (!is_failing) copy_ledger() FI
}

#include "session.pml"

inline store(reading) {
  CHECK(G3, !IN(disk.history, reading));
  ADD(disk.history, reading)
}

inline send_reading(reading) {
  ADD(was_sent, reading);
  SEND_UP(READING(reading))
}

inline take_reading(reading) {
  IF (!IN(disk.settled, reading) || !HAS(ledger_of_readings)) store(reading) FI;
  ADD(disk.settled, reading);
  IF (disk.boots[0] != server_boot + 1)
    EVERY(each, readings) {
      IF (boot_of[each] + 1 == disk.boots[1]) disk.settled = disk.settled & ~(1 << each) FI
    }
    each = 0;
    disk.boots[1] = disk.boots[0];
    disk.boots[0] = server_boot + 1
  FI;
  SEND_DOWN(ACK(reading))
}

inline take_ack(reading) {
  queue = queue & ~(1 << reading);
  was_sent = was_sent & queue;
  logged = logged & queue
}

/* One that was sent may have arrived, and stays in the queue. Any other is left to the log. */
inline keep(kept) {
  records[end].content = kept;
  records[end].has_sequence = IN(was_sent, kept) && HAS(sequence_in_the_record);
  end++;
  IF (IN(was_sent, kept)) ADD(logged, kept) ELSE queue = queue & ~(1 << kept) fi
}

inline reboot() {
  end_device_session();
  boot++;
  queue = 0; was_sent = 0; logged = 0;
  tail = delivered
}

inline skip_torn_records() {
  READ_WITHOUT;
  do
  :: tail < end && records[tail].content == TORN -> tail++
  :: else -> break
  od
}

inline send_backlog() {
  skip_torn_records();
  IF (is_shared && server_has_session)
    told_id = log_id;
    IF (tail < end)
      told[tail].content = records[tail].content;
      told[tail].has_sequence = records[tail].has_sequence
    FI;
    ADD(up, BACKLOG(tail, end))
  FI
}

#define CAME_LIVE(record) \
  (record.has_sequence && (boot_of[record.content] == server_boot || IN(disk.copied, record.content)))

inline take_backlog(index, told_end) {
  IF (HAS(making_up_for_a_failed_note)) copy_ledger() FI;
  IF (told_end > 0 && told_id != disk.id && (disk.id == 0 || HAS(new_id_for_a_new_log)))
    disk.id = told_id;
    disk.next = 0
  FI;
  IF (told_end > 0 && index > disk.next) disk.lost = 1; disk.next = index FI;
  IF (index < told_end && (index >= disk.next || !HAS(numbers_of_records)))
    IF (!CAME_LIVE(told[index])) store(told[index].content) FI;
    disk.next = index + 1
  FI;
  IF (disk.next >= told_end) disk.copied = 0 FI;
  SEND_DOWN(BACKLOG_ACK((told_end > 0 -> disk.next : 0)))
}

inline take_backlog_ack(below) {
  READ_WITHOUT;
  do
  :: tail < end && tail < below ->
    CHECK(G3, records[tail].content == TORN || IN(disk.history, records[tail].content) || WAS_RESTORED);
    tail++
  :: else -> break
  od
}

inline copy_disk(to, from) {
  to.history = from.history; to.lost = from.lost; to.settled = from.settled;
  to.boots[0] = from.boots[0]; to.boots[1] = from.boots[1];
  to.id = from.id; to.next = from.next; to.copied = from.copied
}

/* Whatever has happened, an orderly broker drains the queue and the log. */
inline recover() {
  take_welcome();
  confirm_boot = boot;
  take_confirm();
  EVERY(any, READINGS) { IF (IN(queue, any)) take_reading(any); take_ack(any) FI }
  EVERY(any, READINGS + 1) {
    send_backlog();
    take_backlog(tail, end);
    take_backlog_ack(disk.next)
  }
  CHECK(G6, tail == end);
  EVERY(any, end) {
    each = records[any].content;
    CHECK(G3, (each == TORN -> disk.lost : IN(disk.history, each)) || WAS_RESTORED)
  }
  any = 0; each = 0
}

active proctype link() {
  byte any, each;
  bit is_failing;
  READ_WITHOUT;
  do
  :: d_step { readings < READINGS -> boot_of[readings] = boot; ADD(queue, readings); readings++ }
  :: atomic { queue != 0 ->
      select(any : 0 .. READINGS - 1);
      if
      :: !IN(queue, any)
      :: IN(queue, any) -> send_reading(any)
      :: IN(queue & ~logged, any) -> keep(any)
      :: /* a power cut tears the record */ IN(queue & ~logged, any) && boot + 1 < BOOTS ->
        records[end].content = TORN; end++; reboot()
      :: IN(queue, any) && IN(down, ACK(any)) -> take_ack(any)
      fi;
      any = 0 }
  :: d_step { logged == 0 || !HAS(originals_go_first) -> send_backlog() }
  :: atomic { up != 0 ->
      select(any : 0 .. BACKLOG(READINGS, READINGS));
      d_step {
        if
        :: IN(up, any) && any < READINGS -> take_reading(any)
        :: IN(up, any) && any >= READINGS ->
          take_backlog((any - READINGS) % (READINGS + 1), (any - READINGS) / (READINGS + 1))
        :: else
        fi;
        any = 0 } }
  :: d_step { /* an ack for a write that failed */ !HAS(ack_after_the_commit) && IN(up, BACKLOG(0, 1)) ->
      SEND_DOWN(BACKLOG_ACK(1)) }
  :: atomic { down != 0 ->
      select(any : 0 .. READINGS);
      d_step { IF (IN(down, BACKLOG_ACK(any))) take_backlog_ack(any) FI; any = 0 } }
  :: d_step { /* the record that says so */ tail == end -> delivered = end }
  :: d_step { take_welcome(); confirm_boot = boot }
  :: d_step { confirm != none -> take_confirm() }
  :: d_step { /* the write at a session's start fails */ confirm != none && event == no_event ->
      event = failed_note; is_failing = 1; take_confirm(); is_failing = 0 }
  :: d_step { boot + 1 < BOOTS -> reboot() }
  :: d_step { /* the flash is erased */ boot + 1 < BOOTS && event == no_event && end > 0 ->
      EVERY(each, READINGS) { records[each].content = 0; records[each].has_sequence = 0 }
      each = 0; event = erased_flash; log_id = 2; end = 0; delivered = 0; reboot() }
  :: d_step { restart_server(); confirm_boot = 0 }
  :: d_step { event == no_event -> event = backed_up; copy_disk(backup, disk) }
  :: d_step { event == backed_up ->
      restart_server(); confirm_boot = 0; event = restored;
      copy_disk(disk, backup); copy_disk(backup, blank) }
  :: d_step { event != backed_up -> recover() } -> break
  od
}
