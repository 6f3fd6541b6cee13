/* State that members publish to each other, under a seed that the server deals. */
#include "internal.h"

#define HEADER_SIZE (1 + 4 + TS_SALT_SIZE + 4)
#define FRESH_MS 60000
#define LEAST_SLACK_MS 1000 /* a smaller one is not worth its bytes */
#define SILENT_LISTENS 3    /* a server that stays silent for this many is taken to be down */

static uint64_t unix_time(const ts_state *state) {
  return state->groups.clock_set_to + (state->now - state->groups.clock_set);
}

/* How far off that time may be, together with the delay of a slow link. */
static uint64_t slack(const ts_device *device) {
  const ts_state *state = &device->state;
  return (state->now - state->groups.clock_set) * device->port->drift_ppm / 500000 + state->lag;
}

void ts_set_group_clock(ts_device *device, uint64_t time) {
  device->state.groups.clock_set = device->state.now;
  device->state.groups.clock_set_to = time;
}

/* Moves no further than the answer proves, so that a broker cannot set the clock back by holding it. */
void ts_correct_group_clock(ts_device *device, uint64_t server_time, uint32_t round_trip) {
  uint64_t time = unix_time(&device->state), latest = server_time + round_trip;
  ts_set_group_clock(device, time < server_time ? server_time : time > latest ? latest : time);
}

/* A member may have left while the device could not hear, and would still read the seed that it has. */
bool ts_are_seeds_in_doubt(const ts_device *device) {
  const ts_groups *groups = &device->state.groups;
  return groups->count > 0 && groups->are_in_doubt &&
         ts_since(device, groups->heard_at) < SILENT_LISTENS * ts_patience(device);
}

static const ts_group *find_group(const ts_groups *groups, const uint8_t *id) {
  for (size_t i = 0; i < groups->count; i++)
    if (memcmp(groups->joined[i].id, id, TS_GROUP_ID_SIZE) == 0) return &groups->joined[i];
  return NULL;
}

void ts_subscribe_groups(const ts_device *device) {
  const ts_groups *groups = &device->state.groups;
  for (size_t i = 0; i < groups->count; i++)
    device->port->subscribe(device->port->context, groups->joined[i].id, true);
}

/* A membership that is malformed, or of a suite that the port lacks, is left out. */
static void join(ts_device *device, ts_value membership) {
  ts_groups *groups = &device->state.groups;
  ts_group *group = &groups->joined[groups->count];
  ts_take_head(&membership, TS_CBOR_ARRAY);
  const uint8_t *id = ts_take_bytes(&membership, TS_GROUP_ID_SIZE);
  bool is_named = ts_as_text(group->name, sizeof group->name, ts_take(&membership));
  group->epoch = ts_take_unsigned(&membership);
  const uint8_t *seed = ts_take_bytes(&membership, TS_KEY_SIZE);
  group->expires = ts_take_head(&membership, TS_CBOR_UNSIGNED);
  uint32_t suite = ts_take_unsigned(&membership);
  if (membership.at == NULL || !is_named || !ts_has_suite(device->port, suite)) return;
  group->suite = (uint8_t)suite;
  memcpy(group->id, id, TS_GROUP_ID_SIZE);
  memcpy(group->seed, seed, TS_KEY_SIZE);
  groups->count++;
}

/* The senders are kept: a seed that is dealt again must not let their frames in twice. So are the
 * subscriptions that still apply, since a broker may reorder an unsubscribe and a subscribe. */
static void replace_memberships(ts_device *device, ts_value memberships, size_t count) {
  ts_groups *groups = &device->state.groups;
  uint8_t former[TS_MAX_GROUPS][TS_GROUP_ID_SIZE];
  size_t former_count = groups->count;
  for (size_t i = 0; i < former_count; i++) memcpy(former[i], groups->joined[i].id, TS_GROUP_ID_SIZE);
  ts_wipe(groups->joined, sizeof groups->joined);
  groups->count = 0;
  while (count-- > 0) join(device, ts_take(&memberships));
  for (size_t i = 0; i < former_count; i++)
    if (find_group(groups, former[i]) == NULL)
      device->port->subscribe(device->port->context, former[i], false);
  ts_subscribe_groups(device);
}

bool ts_on_groups(ts_device *device, ts_value items) {
  ts_session *session = &device->state.session;
  uint32_t version = ts_take_unsigned(&items);
  size_t count = (size_t)ts_take_head(&items, TS_CBOR_ARRAY);
  if (items.at == NULL || count > TS_MAX_GROUPS || device->port->subscribe == NULL) return false;
  if (version < session->groups_version) return true;

  device->state.groups.are_in_doubt = false;
  if (version > session->groups_version) {
    session->groups_version = version;
    replace_memberships(device, items, count);
  }
  ts_writer frame = ts_start_message(device, TS_GROUPS_RESULT, 1);
  ts_put_unsigned(&frame, version);
  ts_send(device, &frame);
  return true;
}

/* The header starts with the epoch and the salt, in the order in which the derivation takes them. */
static ts_sealing sealing_for(uint8_t key[TS_KEY_SIZE], const ts_group *group, const uint8_t *header) {
  uint8_t context[TS_GROUP_ID_SIZE + 4 + TS_SALT_SIZE];
  memcpy(context, group->id, TS_GROUP_ID_SIZE);
  memcpy(context + TS_GROUP_ID_SIZE, header + 1, 4 + TS_SALT_SIZE);
  ts_derive(key, "group", group->seed, context, sizeof context);
  ts_sealing sealing = {key,          group->id, (uint32_t)ts_load(header + HEADER_SIZE - 4, 4),
                        group->suite, TS_ACROSS, HEADER_SIZE};
  return sealing;
}

ts_status ts_publish_to_group(ts_device *device, const char *name, const ts_field *fields, size_t count) {
  const ts_port *port = device->port;
  ts_group *group = device->state.groups.joined, *end = group + device->state.groups.count;
  ts_now(device);
  uint64_t time = unix_time(&device->state), own_slack = slack(device);
  bool states_slack = own_slack >= LEAST_SLACK_MS;
  while (group < end && strcmp(group->name, name) != 0) group++;
  if (group == end || time >= group->expires) return TS_NOT_A_MEMBER;
  if (!device->is_connected || device->is_receiving || ts_are_seeds_in_doubt(device)) return TS_NOT_NOW;
  if (group->counter >= TS_COUNTER_LIMIT) group->counter = 0;
  if (group->counter == 0 && !port->random(port->context, group->salt, TS_SALT_SIZE)) return TS_NOT_NOW;

  ts_writer frame = ts_start_frame(device, TS_GROUP);
  ts_put_u32(&frame, group->epoch);
  ts_put_raw(&frame, group->salt, TS_SALT_SIZE);
  ts_put_u32(&frame, group->counter++);
  ts_put_head(&frame, TS_CBOR_ARRAY, states_slack ? 4 : 3);
  ts_put_head(&frame, TS_CBOR_UNSIGNED, time);
  ts_put_bytes(&frame, device->identity.handle, TS_HANDLE_SIZE);
  ts_put_fields(&frame, fields, count);
  if (states_slack) ts_put_head(&frame, TS_CBOR_UNSIGNED, own_slack);
  if (!ts_fits(&frame)) return TS_TOO_LARGE;

  uint8_t key[TS_KEY_SIZE];
  ts_sealing sealing = sealing_for(key, group, frame.bytes);
  bool is_sent = ts_seal_and_publish(device, &sealing, &frame);
  ts_wipe(key, sizeof key);
  return is_sent ? TS_OK : TS_NOT_NOW;
}

static bool is_fresh(const ts_device *device, uint64_t sent_at, uint64_t sender_slack) {
  uint64_t time = unix_time(&device->state), gap = time > sent_at ? time - sent_at : sent_at - time;
  return gap <= FRESH_MS + slack(device) + sender_slack;
}

/* Records a sender's frame, or returns false if it may have been seen before. */
static bool admit(ts_groups *groups, const uint8_t *fingerprint, uint32_t counter, uint64_t sent_at) {
  ts_sender *sender = groups->senders, *stalest = sender, *end = sender + TS_MAX_SENDERS;
  for (; sender < end && memcmp(sender->fingerprint, fingerprint, sizeof sender->fingerprint) != 0; sender++)
    if (sender->sent_at < stalest->sent_at) stalest = sender;

  if (sender == end) {
    if (sent_at <= groups->forgotten_until) return false;
    sender = stalest;
    if (sender->sent_at > groups->forgotten_until) groups->forgotten_until = sender->sent_at;
    memcpy(sender->fingerprint, fingerprint, sizeof sender->fingerprint);
  } else if (counter <= sender->counter) {
    return false;
  }
  sender->counter = counter;
  if (sent_at > sender->sent_at) sender->sent_at = sent_at;
  return true;
}

bool ts_on_group_frame(ts_device *device, const uint8_t *id, uint8_t *frame, size_t size) {
  ts_groups *groups = &device->state.groups;
  const ts_group *group = find_group(groups, id);
  if (group == NULL || size < HEADER_SIZE + TS_TAG_SIZE || frame[0] != TS_GROUP) return false;
  if (ts_load(frame + 1, 4) != group->epoch || unix_time(&device->state) >= group->expires) return false;

  uint8_t key[TS_KEY_SIZE];
  ts_sealing sealing = sealing_for(key, group, frame);
  bool is_authentic = ts_open(device, &sealing, frame, size);
  /* A hash of the key names the sender, so that a salt copied into another group cannot stand in for it. */
  ts_derive(key, "sender", key, id, 0);
  if (!is_authentic) return false;

  ts_value message = ts_parse(frame + HEADER_SIZE, size - HEADER_SIZE - TS_TAG_SIZE);
  ts_take_head(&message, TS_CBOR_ARRAY);
  uint64_t sent_at = ts_take_head(&message, TS_CBOR_UNSIGNED);
  const uint8_t *sender = ts_take_bytes(&message, TS_HANDLE_SIZE);
  ts_value state = ts_take(&message);
  uint64_t sender_slack = ts_take_head(&message, TS_CBOR_UNSIGNED); /* 0 if there is none */
  if (state.at == NULL || !is_fresh(device, sent_at, sender_slack)) return false;
  if (memcmp(sender, device->identity.handle, TS_HANDLE_SIZE) == 0) return true; /* the broker's echo */
  if (!admit(groups, key, sealing.counter, sent_at)) return false;
  if (device->application->on_group_state)
    device->application->on_group_state(device, group->name, sender, state);
  return true;
}
