/* Just enough JSON to read a key bundle. A value is a pointer into terminated text; NULL is a missing one. */
#ifndef JSON_H
#define JSON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The document's value, or NULL unless all of `text` is JSON of at most 32 levels. */
const char *json_parse(const char *text);
const char *json_member(const char *object, const char *name);
const char *json_element(const char *array, size_t index);
/* False for another type, for text that holds a zero character, and when it does not fit. */
bool json_text(char *result, size_t capacity, const char *value);
bool json_u32(uint32_t *result, const char *value);

#endif
