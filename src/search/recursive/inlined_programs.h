/* The search that inlining.h relies on: programs without invention, with or without calls, and free
 * of the bias's limits on rules. It stays one size behind the search with invention, offers
 * nothing, and ends at the first program that may fit. */
#ifndef LAKATOS_SEARCH_RECURSIVE_INLINED_PROGRAMS_H
#define LAKATOS_SEARCH_RECURSIVE_INLINED_PROGRAMS_H

#include "search/recursive/level.h"
#include "search/recursive/program_spaces.h"

/* All zeroes is one that never runs. */
typedef struct {
  unsigned least; /* no smaller program fits */

  ProgramSpaces *spaces;
  LazySpace *space;
  const GoalSet *goals;
  const Strategy *inventing;
  const Level *inventing_level;
  Level level;
  bool open, ended;
} InlinedPrograms;

/* Adds a strategy, if the task allows the argument. The caller keeps all that it passes. */
void inlined_programs_add(Scheduler *scheduler, InlinedPrograms *inlined, ProgramSpaces *spaces,
                          const GoalSet *goals, const Strategy *inventing,
                          const Level *inventing_level);
void inlined_programs_free(InlinedPrograms *inlined);

#endif
