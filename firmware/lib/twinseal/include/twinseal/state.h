/* The library's private state. It is in a header only so that callers can allocate it. */
#ifndef TWINSEAL_STATE_H
#define TWINSEAL_STATE_H

#include "port.h"

#define TS_SESSION_ID_SIZE 7
#define TS_BOOT_SIZE 8
#define TS_TICKET_SIZE 8
#define TS_CHALLENGE_SIZE 16
#define TS_SALT_SIZE 16
#define TS_DIGEST_SIZE 8
#define TS_LOG_ID_SIZE 8
#define TS_RECENT_TAGS 4
#define TS_OPEN_HELLOS 4 /* at the longest wait, enough for a welcome that takes 90 s */
#define TS_OPEN_REQUESTS 4
#define TS_MAX_REPLY_SIZE 64
#define TS_MAX_GROUPS 4
#define TS_MAX_GROUP_NAME 32
#define TS_MAX_SENDERS 8

/* Fields that end in _at hold the low 32 bits of `now`, and are only ever subtracted from it. */

typedef struct {
  uint32_t key_version; /* 0 in a free slot */
  uint32_t sent_at;
  uint8_t challenge[TS_CHALLENGE_SIZE];
} ts_hello;

typedef struct {
  uint8_t step; /* a ts_handshake_step */
  uint8_t hellos, confirms;
  bool is_for_silence; /* nothing else began it, so a late ack ends it */
  uint32_t sent_at, wait, backoff;
  ts_hello open[TS_OPEN_HELLOS]; /* those that may still be answered, newest first */
  uint8_t challenge[TS_CHALLENGE_SIZE], ticket[TS_TICKET_SIZE]; /* of the welcome that was taken */
} ts_handshake;

typedef struct {
  uint32_t version; /* 0 when no exchange is under way */
  uint8_t server_public[TS_X25519_SIZE], device_public[TS_X25519_SIZE];
  uint8_t key[TS_KEY_SIZE];
} ts_exchange;

/* A frame that asked for an ack. */
typedef struct {
  uint32_t counter, sent_at;
  uint8_t tag[TS_TAG_SIZE / 2];
} ts_open_request;

/* The ack that delivery waits for. On a slow link it is asked for again while it is awaited. */
typedef struct {
  bool is_awaited, is_due, server_has_more;
  uint8_t misses, open_count;
  uint32_t asked_at, asked_counter, repeated_at;
  uint32_t asked_below;                   /* the readings below this sequence were sent before asking */
  ts_open_request open[TS_OPEN_REQUESTS]; /* newest first */
} ts_ack_request;

typedef struct {
  uint32_t key_version; /* of the key that opened it; 0 when there is no session */
  bool is_confirmed, is_acknowledged, has_reported_firmware;
  uint8_t server_abilities; /* as the last ack stated them */
  uint8_t items_to_declare, tag_count;
  uint32_t up_counter, down_counter; /* the next to use, and the lowest still acceptable */
  uint32_t sent_at, heard_at;
  uint32_t told_heartbeat, told_refused; /* as last sent to the server */
  uint32_t command_number, desired_version, groups_version;
  ts_ack_request ack;
  bool may_send_logged, has_told_backlog, awaits_backlog_ack; /* for the flash log */
  uint32_t backlog_sent_at;
  uint16_t reply_status; /* 0 until the command's handler has returned */
  uint8_t reply_size;
  uint8_t id[TS_SESSION_ID_SIZE];
  uint8_t up_key[TS_KEY_SIZE], down_key[TS_KEY_SIZE];
  uint8_t recent_tags[TS_RECENT_TAGS][TS_TAG_SIZE];
  uint8_t reply[TS_MAX_REPLY_SIZE];
  ts_exchange exchange;
} ts_session;

/* Sequences: floor <= unsent <= never_sent <= next. */
typedef struct {
  uint32_t floor, unsent, never_sent, next;
  size_t used;
} ts_queue;

typedef struct {
  uint32_t serial, offset; /* of a sector, and in it */
  uint32_t mark;           /* the offset of the mark in force */
  uint32_t index;          /* the number of the next reading */
} ts_log_place;

typedef enum { TS_SERVER_UNKNOWN, TS_SERVER_TAKES_LOG, TS_SERVER_LACKS_LOG } ts_log_server;

/* The flash log. A run lasts from one cold start to the next. The log's clock counts through all runs. */
typedef struct {
  uint64_t start; /* the log's clock when this run began */
  uint64_t marked_anchor;
  uint32_t run;
  uint32_t oldest, head, used; /* two sectors' serials, and the bytes in the head */
  uint32_t since, end;         /* the first number under this handle, and the next to give */
  ts_log_place tail;           /* the first reading that the server has not acknowledged */
  bool is_mounted, has_id, has_marked;
  uint8_t faults;
  uint8_t server; /* a ts_log_server */
  uint8_t id[TS_LOG_ID_SIZE], marked_boot[TS_BOOT_SIZE];
} ts_log_state;

typedef struct {
  uint64_t logs_until;
  uint64_t switch_id; /* of the server's latest wish about the device's log */
  bool has_told_restart;
} ts_diagnostics_state;

typedef struct {
  uint64_t expires;
  uint32_t epoch, counter; /* a salt is drawn whenever `counter` is 0 */
  uint8_t id[TS_GROUP_ID_SIZE], seed[TS_KEY_SIZE], salt[TS_SALT_SIZE];
  uint8_t suite;
  char name[TS_MAX_GROUP_NAME + 1];
} ts_group;

typedef struct {
  uint64_t sent_at; /* Unix time; 0 in a free slot */
  uint32_t counter;
  uint8_t fingerprint[12];
} ts_sender;

typedef struct {
  uint64_t forgotten_until;
  uint64_t clock_set, clock_set_to; /* a value of `now`, and the Unix time then */
  uint32_t heard_at;
  bool are_in_doubt; /* the server may have dealt new seeds while the device could not hear */
  size_t count;
  ts_group joined[TS_MAX_GROUPS];
  ts_sender senders[TS_MAX_SENDERS];
} ts_groups;

/* All that outlives a deep sleep. It holds no pointer. */
typedef struct {
  uint64_t now; /* the port's clock, widened */
  uint32_t lag; /* how much longer a round trip takes than on a fast link */
  uint32_t heartbeat, refused;
  bool has_boot, has_delivered;
  uint8_t boot[TS_BOOT_SIZE];
  ts_queue queue;
  ts_session session;
  ts_handshake handshake;
  ts_groups groups;
  ts_log_state log;
  ts_diagnostics_state diagnostics;
} ts_state;

#endif
