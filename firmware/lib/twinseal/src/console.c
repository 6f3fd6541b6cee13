/* The device's side of serial provisioning. No request reads a setting back. */
#include "settings.h"

#define LEAD "twinseal/1 "
#define LEAD_SIZE (sizeof LEAD - 1)

const char *ts_link_word(ts_link link) {
  static const char *const WORDS[] = {"broker-connecting", "handshake", "online", "delivered"};
  return WORDS[link];
}

static void discard(ts_console *console) {
  ts_wipe(console->record, TS_NETWORK_RECORD_SIZE);
  ts_wipe(console->identity, sizeof console->identity);
  console->staged = (ts_writer){NULL, TS_NETWORK_RECORD_SIZE - TS_CRC_SIZE, TS_NETWORK_HEADER_SIZE};
  console->last_name = console->crc = 0;
}

/* Ends the first word of `text`, and returns what follows it. */
static char *split(char *text) {
  while (*text != '\0' && *text != ' ') text++;
  if (*text == ' ') *text++ = '\0';
  return text;
}

static bool read_hex(uint8_t *bytes, const char *hex, size_t size) {
  return strlen(hex) == 2 * size && ts_from_hex(bytes, hex, size);
}

/* A value arrives in pieces, which join while the name stays the same. */
static const char *set(ts_console *console, char *name) {
  ts_writer *staged = &console->staged;
  const char *hex = split(name);
  if (*name == '\0') return "malformed";
  if (console->last_name > 0 && strcmp((const char *)staged->bytes + console->last_name, name) == 0) {
    staged->size--;
  } else {
    console->last_name = staged->size;
    ts_put_raw(staged, name, strlen(name) + 1);
  }
  for (uint8_t byte; *hex != '\0'; hex += 2) {
    if (!ts_from_hex(&byte, hex, 1) || byte == 0) return "malformed";
    ts_put_u8(staged, byte);
  }
  ts_put_u8(staged, 0);
  return ts_fits(staged) ? NULL : "too-large";
}

static const char *commit(ts_console *console, const char *hex, uint32_t crc) {
  uint8_t given[TS_CRC_SIZE];
  if (!read_hex(given, hex, sizeof given) || ts_load(given, sizeof given) != crc) return "checksum";
  return ts_install_settings(console->storage, console->identity, &console->staged);
}

static void answer(const ts_console *console, const char *outcome, const char *word) {
  char line[TS_MAX_ANSWER_SIZE + 1] = LEAD;
  ts_writer text = {(uint8_t *)line, sizeof line - 1, LEAD_SIZE};
  ts_put_raw(&text, outcome, strlen(outcome));
  ts_put_raw(&text, word, strlen(word));
  console->print(console->context, line);
}

static void answer_with_public_key(ts_console *console) {
  char hex[2 * TS_X25519_SIZE + 1];
  const char *error = ts_draw_key_pair(&console->pair, console->port);
  ts_to_hex(hex, console->pair.public_key, TS_X25519_SIZE);
  answer(console, error ? "error " : "ok keypair ", error ? error : hex);
}

static const char *enrol(ts_console *console, const char *hex) {
  uint8_t offer[TS_ENROLMENT_SIZE];
  if (!read_hex(offer, hex, sizeof offer)) return "malformed";
  return ts_agree_identity(console->identity, &console->pair, console->port, offer);
}

static bool handle_line(ts_console *console, char *line) {
  if (strncmp(line, "twinseal/", 9) != 0) return false;
  bool is_ours = strncmp(line, LEAD, LEAD_SIZE) == 0;
  uint32_t crc_before = console->crc, crc = ts_crc32(crc_before, line, strlen(line));
  char *verb = split(line), *rest = split(verb);
  const char *error = NULL;
  bool is_commit = strcmp(verb, "commit") == 0;

  /* A line that echoes would otherwise make the device answer itself for ever. */
  if (strcmp(verb, "ok") == 0 || strcmp(verb, "error") == 0) return false;
  if (is_ours && strcmp(verb, "status") == 0) {
    answer(console, "ok status ", console->state);
    return false;
  }
  if (is_ours && strcmp(verb, "keypair") == 0) {
    answer_with_public_key(console);
    return false;
  }
  console->crc = crc;
  if (!is_ours) {
    error = "version";
  } else if (strcmp(verb, "begin") == 0) {
    discard(console);
    console->staged.bytes = console->record;
  } else if (console->staged.bytes == NULL) {
    error = "order";
  } else if (strcmp(verb, "identity") == 0) {
    error = read_hex(console->identity, rest, TS_PACKED_IDENTITY_SIZE) ? NULL : "malformed";
  } else if (strcmp(verb, "enrol") == 0) {
    error = enrol(console, rest);
  } else if (strcmp(verb, "set") == 0) {
    error = set(console, rest);
  } else {
    error = is_commit ? commit(console, rest, crc_before) : "malformed";
  }
  answer(console, error ? "error " : "ok ", error ? error : verb);
  if (error || is_commit) discard(console);
  if (is_commit && !error) ts_wipe(&console->pair, sizeof console->pair);
  return is_commit && !error;
}

bool ts_console_feed(ts_console *console, uint8_t byte) {
  if (byte != '\n' && byte != '\r') {
    /* What an overlong line loses here, the checksum catches. */
    if (console->line_size < TS_MAX_LINE_SIZE) console->line[console->line_size++] = (char)byte;
    return false;
  }
  bool is_stored = handle_line(console, console->line);
  ts_wipe(console->line, sizeof console->line);
  console->line_size = 0;
  return is_stored;
}
