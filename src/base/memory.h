/* Allocation that never returns NULL, growable arrays, and arenas.
 *
 * A failed allocation ends the worker process, whose parent already has the best result so far
 * (runtime/worker.h). No caller checks, and no stack is unwound through Prolog. */
#ifndef LAKATOS_BASE_MEMORY_H
#define LAKATOS_BASE_MEMORY_H

#include <assert.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum { EXIT_OUT_OF_MEMORY = 104 };
_Noreturn void out_of_memory(void);
/* The host must not end. Where it shares code that allocates, it sets a place to jump to. */
extern _Thread_local jmp_buf *memory_recovery;

/* All of these are released with free(). */
__attribute__((returns_nonnull)) void *allocate_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) void *reallocate(void *block, size_t count, size_t size);
__attribute__((returns_nonnull)) void *duplicate(const void *block, size_t count, size_t size);
__attribute__((returns_nonnull)) char *duplicate_string(const char *string);
/* Passes on what a library allocated, treating NULL as a failed allocation. */
__attribute__((returns_nonnull)) void *allocated(void *block);

/* For a block that is read at random and filled throughout. A small one is left alone. */
void prefer_large_pages(void *block, size_t bytes);
/* The same for the next blocks of this thread, in a process of our own. Page faults are otherwise a
 * tenth of a short run. */
void prefer_large_heap_pages(void);

/* For tests: if positive, it counts the allocations down to one that fails. */
extern _Atomic long allocations_until_failure;

#define NEW(Type, count) ((Type *)allocate_zeroed(count, sizeof(Type)))

/* A growable array; all zeroes is an empty one. */
#define VEC(Type)                                                                                  \
  struct {                                                                                         \
    Type *items; /* NOLINT(bugprone-macro-parentheses) */                                          \
    size_t count, capacity;                                                                        \
  }

void *vec_grow(void *items, size_t *capacity, size_t needed, size_t size);

#define VEC_RESERVE(vec, needed)                                                                   \
  ((size_t)(needed) > (vec).capacity                                                               \
       ? (void)((vec).items = vec_grow((vec).items, &(vec).capacity, needed, sizeof *(vec).items)) \
       : (void)0)
#define VEC_PUSH(vec, ...)                                                                         \
  (VEC_RESERVE(vec, (vec).count + 1), (vec).items[(vec).count] = (__VA_ARGS__), (void)(vec).count++)
#define VEC_APPEND(vec, source, length)                                                            \
  ((length) > 0 ? (VEC_RESERVE(vec, (vec).count + (length)),                                       \
                   memcpy((vec).items + (vec).count, source, (length) * sizeof *(vec).items),      \
                   (void)((vec).count += (length)))                                                \
                : (void)0)
#define VEC_LAST(vec) ((vec).items[(vec).count - 1])
#define VEC_EACH(item, vec)                                                                        \
  for (__typeof__ (&*(vec).items)(item) = (vec).items;                                             \
       (item) && (item) < (vec).items + (vec).count; (item)++)
#define VEC_SORT(vec, compare)                                                                     \
  ((vec).count > 1 ? qsort((vec).items, (vec).count, sizeof *(vec).items, compare) : (void)0)
#define VEC_FREE(vec) (free((vec).items), (vec).items = NULL, (vec).count = (vec).capacity = 0)

typedef VEC(uint32_t) Numbers;

/* Blocks that never move and are freed together; all zeroes is an empty arena. */
typedef struct {
  struct ArenaChunk *chunks;
  char *next;
  size_t left, total;
} Arena;

/* Uninitialised, and aligned for pointers and doubles. */
void *arena_allocate(Arena *arena, size_t count, size_t size);
void *arena_zeroed(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *source, size_t count, size_t size);
char *arena_string(Arena *arena, const char *bytes, size_t length);
/* Forgets every block, and keeps the newest chunk for reuse. */
void arena_clear(Arena *arena);
void arena_free(Arena *arena);

#endif
