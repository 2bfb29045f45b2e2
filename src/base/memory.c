#include "base/memory.h"

#include <malloc.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SMALLEST_CHUNK = 4096, LARGEST_CHUNK = 4 << 20, ALIGNMENT = 8, LARGE_PAGE = 2 << 20 };

struct ArenaChunk {
  struct ArenaChunk *previous;
  size_t size;
  char bytes[];
};

atomic_long allocations_until_failure;

_Thread_local jmp_buf *memory_recovery;

void out_of_memory(void) {
  if (memory_recovery)
    longjmp(*memory_recovery, 1);
  _exit(EXIT_OUT_OF_MEMORY);
}

static bool failure_injected(void) {
  return atomic_load_explicit(&allocations_until_failure, memory_order_relaxed) > 0 &&
         --allocations_until_failure == 0;
}

void *allocated(void *block) {
  if (!block || failure_injected())
    out_of_memory();
  return block;
}

static size_t checked_product(size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
    out_of_memory();
  return bytes;
}

void *allocate_zeroed(size_t count, size_t size) {
  return allocated(calloc(1, MAX(checked_product(count, size), 1)));
}

void *reallocate(void *block, size_t count, size_t size) {
  return allocated(realloc(block, MAX(checked_product(count, size), 1)));
}

void *duplicate(const void *block, size_t count, size_t size) {
  void *copy = reallocate(NULL, count, size);
  return count ? memcpy(copy, block, count * size) : copy;
}

char *duplicate_string(const char *string) { return allocated(strdup(string)); }

void prefer_large_pages(void *block, size_t bytes) {
  size_t skipped = -(uintptr_t)block % LARGE_PAGE;
  if (bytes >= skipped + LARGE_PAGE)
    madvise((char *)block + skipped, (bytes - skipped) / LARGE_PAGE * LARGE_PAGE, MADV_HUGEPAGE);
}

/* The limits are the highest that glibc would reach by itself. The block gives back all but what
 * lies before its first large page, which so becomes the top of the heap. */
void prefer_large_heap_pages(void) {
  enum { LARGEST_IN_HEAP = 32 << 20, FIRST_BYTES = 24 << 20 };
  static void *volatile last_padding; /* each points to the one before, so none is a leak */
  bool is_glibcs = mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP) == 1 &&
                   mallopt(M_TRIM_THRESHOLD, 2 * LARGEST_IN_HEAP) == 1;
  void **block = is_glibcs ? malloc(FIRST_BYTES) : NULL;
  if (!block)
    return;
  prefer_large_pages(block, FIRST_BYTES);
  *block = last_padding;
  last_padding = reallocate(block, 1, MAX(sizeof *block, -(uintptr_t)block % LARGE_PAGE));
}

void *vec_grow(void *items, size_t *capacity, size_t needed, size_t size) {
  size_t doubled = MAX(2 * *capacity, 8);
  *capacity = MAX(doubled, needed);
  return reallocate(items, *capacity, size);
}

static void add_chunk(Arena *arena, size_t needed) {
  size_t size = MIN(arena->total + SMALLEST_CHUNK, LARGEST_CHUNK);
  size = MAX(size, needed);
  struct ArenaChunk *chunk = reallocate(NULL, 1, sizeof *chunk + size);
  *chunk = (struct ArenaChunk){arena->chunks, size};
  *arena = (Arena){chunk, chunk->bytes, size, arena->total + size};
}

void *arena_allocate(Arena *arena, size_t count, size_t size) {
  size_t bytes = (checked_product(count, size) + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
  if (bytes > arena->left || !arena->chunks)
    add_chunk(arena, bytes);
  void *block = arena->next;
  arena->next += bytes;
  arena->left -= bytes;
  return block;
}

void *arena_zeroed(Arena *arena, size_t count, size_t size) {
  return memset(arena_allocate(arena, count, size), 0, count * size);
}

void *arena_copy(Arena *arena, const void *source, size_t count, size_t size) {
  void *copy = arena_allocate(arena, count, size);
  return count ? memcpy(copy, source, count * size) : copy;
}

char *arena_string(Arena *arena, const char *bytes, size_t length) {
  char *copy = memcpy(arena_allocate(arena, length + 1, 1), bytes, length);
  copy[length] = '\0';
  return copy;
}

static void free_chunks(struct ArenaChunk *chunk) {
  while (chunk) {
    struct ArenaChunk *previous = chunk->previous;
    free(chunk);
    chunk = previous;
  }
}

void arena_clear(Arena *arena) {
  struct ArenaChunk *newest = arena->chunks;
  if (!newest)
    return;
  free_chunks(newest->previous);
  newest->previous = NULL;
  *arena = (Arena){newest, newest->bytes, newest->size, newest->size};
}

void arena_free(Arena *arena) {
  free_chunks(arena->chunks);
  *arena = (Arena){0};
}
