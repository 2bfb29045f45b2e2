/* The spaces that the searches for programs with calls work in. Each is built when a strategy first
 * needs it, in counted turns, since invention beside a wide relation makes a very large one. */
#ifndef LAKATOS_SEARCH_RECURSIVE_PROGRAM_SPACES_H
#define LAKATOS_SEARCH_RECURSIVE_PROGRAM_SPACES_H

#include "search/recursive/size_bound.h"
#include "search/search.h"

typedef struct {
  SpaceRequest request;
  ProgramSpace programs; /* without a `space` until it is built */
  bool too_wide;         /* so it never will be */
} LazySpace;

typedef struct {
  const Search *search;
  VEC(LazySpace *) all; /* the first has no invention and no big rules, and is always built */
} ProgramSpaces;

/* False if the run failed or was stopped. */
bool program_spaces_start(ProgramSpaces *spaces, const Search *search, Narrowing narrowing);
void program_spaces_free(ProgramSpaces *spaces);
LazySpace *program_spaces_add(ProgramSpaces *spaces, Narrowing narrowing, bool joins);
/* Makes one try, and returns the steps taken. */
long program_spaces_build(const ProgramSpaces *spaces, LazySpace *lazy);

enum { MOST_NARROWINGS = 5 };
/* The parts of a space that are worth a search of their own, narrowest first. Returns how many. */
size_t list_narrowings(const Database *database, Narrowing whole, Narrowing *parts);

#endif
