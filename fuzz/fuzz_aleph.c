/* Aleph's modes and settings. The input is read as a list of declarations, and does not run. */
#include "harness.h"

#include "prolog/fast/plain_facts.h"
#include "source/aleph/aleph.h"

/* A mode that may be a threshold is called, so only the comparisons may be built-in. */
static bool is_harmless(const Terms *terms, Term declaration) {
  if (term_arity(terms, declaration) != 2)
    return true;
  const char *name = term_string(terms, term_name(terms, term_args(terms, declaration)[1]));
  return prolog_name_status(name, 2) == NAME_FREE || strspn(name, "<=>") == strlen(name);
}

void fuzz(Run *run, const Text *input) {
  Task *task = task_new(run);
  task->prolog = prolog_new(run, task->terms);
  task->background_path = duplicate_string("input");
  Aleph aleph = {.task = task};
  Clauses clauses = {0};
  Numbers examples = {0};
  bool read = prolog_read(task->prolog, "input", input, &clauses);
  VEC_EACH (clause, clauses)
    if (term_is(task->terms, clause->term, "pos", 1))
      VEC_PUSH(examples, *term_args(task->terms, clause->term));
    else if (is_harmless(task->terms, clause->term))
      VEC_PUSH(aleph.declarations, (Declaration){clause->term, "input", clause->line});
  read = read && aleph_read_modes(&aleph, &examples) && aleph_read_settings(&aleph);
  REQUIRE(read == !run->error);
  REQUIRE(task->limits.max_vars <= MAX_VARS && task->limits.max_body <= MAX_BODY);
  aleph_free(&aleph);
  VEC_FREE(examples);
  VEC_FREE(clauses);
  task_free(task);
}
