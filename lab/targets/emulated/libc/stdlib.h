/* What mbedTLS asks for. heap.c has both. */
#include <stddef.h>

void *calloc(size_t count, size_t size);
void free(void *bytes);
