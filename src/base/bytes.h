/* Plain data in a row, for another process of the same program. Every piece is aligned, and so is
 * read where it lies. */
#ifndef LAKATOS_BASE_BYTES_H
#define LAKATOS_BASE_BYTES_H

#include "base/memory.h"

typedef VEC(char) Bytes;

static inline size_t bytes_padded(size_t size) { return (size + 7) & ~(size_t)7; }

static inline void bytes_add(Bytes *bytes, const void *piece, size_t size) {
  static const char PADDING[8];
  VEC_APPEND(*bytes, (const char *)piece, size);
  VEC_APPEND(*bytes, PADDING, bytes_padded(size) - size);
}

/* Returns the piece at `*offset`, and moves that past it. */
static inline void *bytes_take(const Bytes *bytes, size_t *offset, size_t size) {
  assert(*offset + size <= bytes->count);
  void *piece = size ? bytes->items + *offset : NULL;
  *offset += bytes_padded(size);
  return piece;
}

#define BYTES_TAKE(Type, bytes, offset, count)                                                     \
  ((Type *)bytes_take(bytes, offset, (count) * sizeof(Type)))

/* Visits pieces that are all of one type, each through a pointer. */
#define BYTES_EACH(Type, item, bytes)                                                              \
  for (Type * (item) = (Type *)(bytes).items; /* NOLINT(bugprone-macro-parentheses) */             \
       (item) && (char *)(item) < (bytes).items + (bytes).count;                                   \
       (item) = (Type *)((char *)(item) + bytes_padded(sizeof(Type))))

#endif
