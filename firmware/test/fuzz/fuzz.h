/* Fuzzes every parser. An input's first byte picks the target. Messages are sealed, records get their CRC and
 * statements their signature after they are mutated, or none would reach a parser. */
#ifndef FUZZ_H
#define FUZZ_H

#include "../rig/slots.h"

#define MAX_INPUT_SIZE 4000
#define MAX_SEEDS 10
#define BYTES_16 "000102030405060708090a0b0c0d0e0f"
/* Parts the pieces of an input that holds several. */
#define THEN " fffe "

typedef struct {
  const char *name;
  void (*run)(const uint8_t *bytes, size_t size);
  /* Seeds are as from_hex takes them, or text with ~ for a zero byte. */
  bool is_text;
  const char *seeds[MAX_SEEDS];
} fuzz_target;

extern const fuzz_target FRAME, MESSAGES, GROUP_MESSAGE, DIAGNOSTICS, CBOR;    /* link.c */
extern const fuzz_target LOG_RECORDS;                                          /* log.c */
extern const fuzz_target STATEMENT, UPDATE_MESSAGES, UPDATE_RECORD;            /* update.c */
extern const fuzz_target CONSOLE, NETWORK_RECORD, SETUP_PAGE, SETUP_DNS, JSON; /* setup.c */

/* targets.c */
extern const fuzz_target *const TARGETS[];
extern const size_t TARGET_COUNT;
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

blob blob_of(const uint8_t *bytes, size_t size);
/* Takes the next piece off the front of an input. False at its end. */
bool take_piece(blob *piece, const uint8_t **bytes, size_t *size);
/* Seals each piece as a message. Whatever it is told, the device must send only well-formed ones. */
void tell(const uint8_t *bytes, size_t size);

#endif
