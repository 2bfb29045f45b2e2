#include "prolog/fast/plain_facts.h"

#include <stdio.h>

/* Fixed-width rows need no relocation when the process starts. names.pl keeps to this width. */
enum { WIDTH = 48 };

static const char NAMES[][WIDTH] = {
#include "prolog_names.inc"
};

static int compare_key(const void *key, const void *row) { return strncmp(key, row, strlen(key)); }

NameStatus prolog_name_status(const char *name, size_t arity) {
  char key[WIDTH];
  int length = snprintf(key, sizeof key, "%s/%zu ", name, arity);
  const char *row =
      length < WIDTH ? bsearch(key, NAMES, COUNT_OF(NAMES), WIDTH, compare_key) : NULL;
  return !row ? NAME_FREE : row[length] == 'r' ? NAME_RESERVED : NAME_IN_LIBRARY;
}
