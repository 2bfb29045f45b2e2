/* Relations whose rows are all at hand. */
#include "eval/relation.h"

static Answers answer(const Call *call) {
  return indexed_facts_find(&call->predicate->stored, call->args);
}

const Relation STORED_FACTS = {answer, .goal = plain_goal};
/* Its one fact holds the constants of a head, which is where they are printed. */
const Relation GUARD = {.answer = answer};
