/* A heap for mbedTLS that remembers its peak: a free list for each size, and no merging. */
#include "../../harness/harness.h"

#include <stdlib.h>
#include <string.h>

#define GRAIN 8
#define LARGEST_BLOCK 4096

typedef struct block {
  size_t grains;
  struct block *next_free;
} block;

/* The arena is the emulator's stack far below what is in use, so that it does not count as static RAM. */
#define ARENA_DEPTH 0x100000
#define ARENA_SIZE 0x80000

typedef struct {
  block *free_lists[LARGEST_BLOCK / GRAIN + 1];
  size_t carved, in_use, peak;
} arena;

static arena *heap;

void *calloc(size_t count, size_t size) {
  size_t grains = (count * size + GRAIN - 1) / GRAIN;
  if (!heap) heap = (arena *)(((uintptr_t)__builtin_frame_address(0) - ARENA_DEPTH) / GRAIN * GRAIN);
  if (grains > LARGEST_BLOCK / GRAIN || heap->carved > ARENA_SIZE) return NULL;
  block *found = heap->free_lists[grains];
  if (found) heap->free_lists[grains] = found->next_free;
  else {
    found = (block *)((uint8_t *)(heap + 1) + heap->carved);
    found->grains = grains;
    heap->carved += sizeof *found + grains * GRAIN;
  }
  heap->in_use += grains * GRAIN;
  if (heap->in_use > heap->peak) heap->peak = heap->in_use;
  return memset(found + 1, 0, grains * GRAIN);
}

void free(void *bytes) {
  if (!bytes) return;
  block *freed = (block *)bytes - 1;
  freed->next_free = heap->free_lists[freed->grains];
  heap->free_lists[freed->grains] = freed;
  heap->in_use -= freed->grains * GRAIN;
}

size_t lab_heap_peak(void) {
  return heap ? heap->peak : 0;
}
