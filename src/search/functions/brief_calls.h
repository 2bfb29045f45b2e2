/* Calls of the background on values that were made blindly. Most are pointless, and some would be
 * very slow, so each has tight limits, and none leaves a warning or a proviso behind. */
#ifndef LAKATOS_SEARCH_FUNCTIONS_BRIEF_CALLS_H
#define LAKATOS_SEARCH_FUNCTIONS_BRIEF_CALLS_H

#include "eval/database.h"

typedef struct {
  Database *database;
  size_t most_symbols; /* in a value that is worth keeping */
  double most_number;  /* the same for a number, which may be taken for a length */
  long work;
  struct kh_brief_answers_s *known;
  FactTable found;
  Arena arena;
} BriefCalls;

/* Sets the limits from the values in the task's examples. */
BriefCalls brief_calls_new(Database *database);
void brief_calls_free(BriefCalls *calls);
/* The distinct answers. They are `unfinished` if the call throws, passes a limit, or leaves a value
 * open. A negation must have every argument bound. */
Answers brief_answers(BriefCalls *calls, Predicate *predicate, const Term *args);
size_t brief_calls_bytes(const BriefCalls *calls);

#endif
