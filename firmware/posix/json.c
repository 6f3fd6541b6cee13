#include "json.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DEPTH 32

static const char ESCAPES[] = "\"\\/bfnrt", ESCAPED[] = "\"\\/\b\f\n\r\t";

static const char *skip_space(const char *at) {
  return at + strspn(at, " \t\r\n");
}

/* Reads the four digits after \u, or returns -1. */
static long read_unit(const char *at) {
  char digits[5] = "";
  for (size_t i = 0; i < 4; i++) {
    if (!isxdigit((unsigned char)at[i])) return -1;
    digits[i] = at[i];
  }
  return strtol(digits, NULL, 16);
}

static const char *skip_text(const char *at) {
  if (*at++ != '"') return NULL;
  for (; *at != '"'; at++) {
    if ((unsigned char)*at < ' ') return NULL;
    if (*at != '\\') continue;
    at++;
    if (*at == 'u' ? read_unit(at + 1) < 0 : *at == '\0' || !strchr(ESCAPES, *at)) return NULL;
  }
  return at + 1;
}

static const char *skip_scalar(const char *at) {
  if (*at == '"') return skip_text(at);
  if (strncmp(at, "true", 4) == 0 || strncmp(at, "null", 4) == 0) return at + 4;
  if (strncmp(at, "false", 5) == 0) return at + 5;
  return isdigit((unsigned char)at[*at == '-']) ? at + strspn(at, "0123456789+-.eE") : NULL;
}

/* From an object's key to its value. */
static const char *skip_key(const char *at) {
  at = skip_text(at);
  if (at == NULL || *(at = skip_space(at)) != ':') return NULL;
  return skip_space(at + 1);
}

/* To the first character after the value and any space. */
static const char *skip_value(const char *at, unsigned depth) {
  if (at == NULL || depth > MAX_DEPTH) return NULL;
  if (*at != '{' && *at != '[') return (at = skip_scalar(at)) ? skip_space(at) : NULL;
  char closer = *at == '{' ? '}' : ']';
  if (*skip_space(at + 1) == closer) return skip_space(skip_space(at + 1) + 1);
  do {
    at = skip_space(at + 1);
    at = skip_value(closer == '}' ? skip_key(at) : at, depth + 1);
  } while (at && *at == ',');
  return at && *at == closer ? skip_space(at + 1) : NULL;
}

const char *json_parse(const char *text) {
  if (strncmp(text, "\xef\xbb\xbf", 3) == 0) text += 3;
  const char *start = skip_space(text), *end = skip_value(start, 1);
  return end && *end == '\0' ? start : NULL;
}

const char *json_member(const char *object, const char *name) {
  if (object == NULL || *object != '{') return NULL;
  for (const char *at = object; at && *at != '}';) {
    char key[32];
    at = skip_space(at + 1);
    const char *value = skip_key(at);
    if (value && json_text(key, sizeof key, at) && strcmp(key, name) == 0) return value;
    at = skip_value(value, 1);
  }
  return NULL;
}

const char *json_element(const char *array, size_t index) {
  if (array == NULL || *array != '[') return NULL;
  for (const char *at = array; at && *at != ']'; at = skip_value(at, 1)) {
    at = skip_space(at + 1);
    if (*at != ']' && index-- == 0) return at;
  }
  return NULL;
}

static size_t encode_utf8(char bytes[4], long point) {
  static const unsigned char LEADS[] = {0, 0, 0xc0, 0xe0, 0xf0};
  size_t size = point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
  for (size_t i = size - 1; i > 0; i--, point >>= 6) bytes[i] = (char)(0x80 | (point & 0x3f));
  bytes[0] = (char)(LEADS[size] | point);
  return size;
}

/* Decodes the character at `*cursor` and moves past it. */
static size_t read_character(char bytes[4], const char **cursor) {
  const char *at = *cursor;
  if (at[0] != '\\' || at[1] != 'u') {
    bytes[0] = at[0] == '\\' ? ESCAPED[strchr(ESCAPES, at[1]) - ESCAPES] : at[0];
    *cursor += at[0] == '\\' ? 2 : 1;
    return 1;
  }
  long point = read_unit(at + 2), low = strncmp(at + 6, "\\u", 2) == 0 ? read_unit(at + 8) : 0;
  bool is_pair = (point & 0xfc00) == 0xd800 && (low & 0xfc00) == 0xdc00;
  *cursor += is_pair ? 12 : 6;
  return encode_utf8(bytes, is_pair ? 0x10000 + ((point & 0x3ff) << 10 | (low & 0x3ff)) : point);
}

bool json_text(char *result, size_t capacity, const char *value) {
  if (value == NULL || *value++ != '"') return false;
  size_t used = 0;
  while (*value != '"') {
    char bytes[4];
    size_t size = read_character(bytes, &value);
    if (bytes[0] == '\0' || used + size >= capacity) return false;
    memcpy(result + used, bytes, size);
    used += size;
  }
  result[used] = '\0';
  return true;
}

bool json_u32(uint32_t *result, const char *value) {
  if (value == NULL || !isdigit((unsigned char)*value)) return false;
  char *end;
  unsigned long long number = strtoull(value, &end, 10);
  *result = (uint32_t)number;
  return number <= UINT32_MAX && end == skip_scalar(value);
}
