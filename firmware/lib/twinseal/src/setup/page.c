/* The set-up page over HTTP. Every path shows it, and it repeats nothing that a visitor has sent. */
#include "../internal.h"
#include "twinseal/setup.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define CODE_SIZE 32

static const char PAGE[] =
    "HTTP/1.1 %s\r\nContent-Type: text/html; charset=utf-8\r\nCache-Control: no-store\r\n"
    "Connection: close\r\n\r\n"
    "<!doctype html><html lang=en><meta name=viewport content='width=device-width'>"
    "<title>Set up this board</title><style>"
    "body{font:1.1rem/1.4 system-ui;max-width:24rem;margin:2rem auto;padding:0 1rem}"
    "input,button{font:inherit;box-sizing:border-box;width:100%%;padding:.6rem;margin:.2rem 0 1rem}"
    "</style><main><h1>Set up this board</h1><p role=status><b>%s</b></p>%s</main>";

static const char FORM[] =
    "<form method=post action=/>"
    "<label>Code on its label<input name=code required autocomplete=off autocapitalize=characters></label>"
    "<label>Wi-Fi network (2.4 GHz)<input name=ssid required autocapitalize=none></label>"
    "<label>Wi-Fi password, if it has one<input name=passphrase type=password></label>"
    "<button>Join</button></form>";

static const char AFTERWARDS[] =
    "<p>Its own network now ends. If that is back within a minute, joining failed: "
    "open this page again to see why.</p>";

static const char *explain(const char *failure) {
  static const char *const WORDS[][2] = {
      {"wifi-not-found", "That network was not found. Check its name, and that it is on 2.4 GHz."},
      {"wifi-refused", "That network turned the board away. The password is probably wrong."},
      {"wifi-open", "That network is open. Leave the password empty."},
      {"wifi-locked", "That network needs a password."},
      {"wifi-unsupported", "That network uses WEP or an enterprise login, which the board cannot do."},
      {"storage", "The board joined that network, but could not store it."},
  };
  if (failure == NULL) return "";
  for (size_t i = 0; i < TS_COUNT(WORDS); i++)
    if (strcmp(failure, WORDS[i][0]) == 0) return WORDS[i][1];
  return "The board could not join that network.";
}

static size_t respond(ts_setup *setup, const char *status, const char *notice, const char *rest) {
  ts_wipe(setup->buffer, sizeof setup->buffer); /* the request may have held a password */
  return (size_t)snprintf(setup->buffer, sizeof setup->buffer, PAGE, status, notice, rest);
}

/* Decodes one field of a form. A missing one is empty. False if it is too long or badly escaped. */
static bool read_field(char *value, size_t capacity, const char *form, const char *name) {
  size_t size = 0;
  memset(value, 0, capacity);
  while (strncmp(form, name, strlen(name)) != 0) {
    form = strchr(form, '&');
    if (form == NULL) return true;
    form++;
  }
  for (form += strlen(name); *form != '\0' && *form != '&'; form++) {
    char character = *form == '+' ? ' ' : *form;
    if (character == '%') {
      if (!isxdigit((uint8_t)form[1]) || !isxdigit((uint8_t)form[2])) return false;
      character = (char)strtol((char[]){form[1], form[2], '\0'}, NULL, 16);
      form += 2;
    }
    if (character == '\0' || size + 1 == capacity) return false;
    value[size++] = character;
  }
  return true;
}

static void normalise(char result[CODE_SIZE], const char *code) {
  memset(result, 0, CODE_SIZE);
  for (size_t size = 0; *code != '\0' && size < CODE_SIZE; code++)
    if (isalnum((uint8_t)*code)) result[size++] = (char)toupper((uint8_t)*code);
}

/* Ignores case, spaces and dashes. Its time does not tell where the two differ. */
static bool is_same_code(const char *given, const char *expected) {
  char first[CODE_SIZE], second[CODE_SIZE];
  int difference = 0;
  normalise(first, given);
  normalise(second, expected);
  for (size_t i = 0; i < CODE_SIZE; i++) difference |= first[i] ^ second[i];
  return difference == 0 && second[0] != '\0';
}

static bool is_passphrase(const char *text) {
  size_t size = strlen(text);
  return size == 0 || (size >= 8 && size <= 63) || strspn(text, "0123456789abcdefABCDEF") == 64;
}

static size_t take_form(ts_setup *setup, const char *form) {
  char code[CODE_SIZE];
  if (!read_field(code, sizeof code, form, "code=") || !is_same_code(code, setup->settings->code))
    return respond(setup, "403 Forbidden", "That is not the code on this board's label.", FORM);
  if (!read_field(setup->ssid, sizeof setup->ssid, form, "ssid=") || setup->ssid[0] == '\0')
    return respond(setup, "400 Bad Request", "A Wi-Fi name has 1 to 32 bytes.", FORM);
  if (!read_field(setup->passphrase, sizeof setup->passphrase, form, "passphrase=") ||
      !is_passphrase(setup->passphrase))
    return respond(setup, "400 Bad Request", "A Wi-Fi password has 8 to 63 characters.", FORM);
  setup->step = TS_SETUP_ANSWERED;
  setup->step_began_at = setup->now;
  return 0;
}

static unsigned long content_length(const char *request, const char *body) {
  static const char NAME[] = "\ncontent-length:";
  for (; request < body; request++)
    if (strncasecmp(request, NAME, strlen(NAME)) == 0) return strtoul(request + strlen(NAME), NULL, 10);
  return 0;
}

size_t ts_setup_answer(ts_setup *setup, size_t size) {
  char *request = setup->buffer;
  if (size >= sizeof setup->buffer) return respond(setup, "413 Content Too Large", "That is too long.", FORM);
  request[size] = '\0';
  char *body = strstr(request, "\r\n\r\n");
  if (body == NULL) return 0;
  body += 4;
  if (strlen(body) < content_length(request, body)) return 0;

  if (setup->step == TS_SETUP_OPEN) {
    if (strncmp(request, "POST ", 5) != 0) return respond(setup, "200 OK", explain(setup->failure), FORM);
    size_t refusal = take_form(setup, body);
    if (refusal > 0) return refusal;
  }
  return respond(setup, "200 OK", "The board is joining your network.", AFTERWARDS);
}
