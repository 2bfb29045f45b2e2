/* A proof leaves a `_` unbound, or binds it to a value of the example or of some answer. So the
 * candidates are an unknown value, all answers of the predicates that can list them, and the values
 * that the example leads to through the others. */
#include "search/positive_instances.h"

#include "base/numbers.h"
#include "source/examples.h"
#include "space/literals/reachable.h"

typedef struct {
  Database *database;
  Term type;
  Numbers values;
  bool all_listed;   /* every predicate has listed its answers */
  bool all_followed; /* every answer that is within a rule's reach was followed, and is ground */
} Candidates;

Term first_blank(const Terms *terms, Term term) {
  for (size_t arity; (arity = term_arity(terms, term)); term = term_args(terms, term)[arity - 1])
    for (size_t i = 0; i + 1 < arity; i++) {
      Term blank = first_blank(terms, term_args(terms, term)[i]);
      if (blank)
        return blank;
    }
  return term_kind(terms, term) == TERM_BLANK ? term : NO_TERM;
}

static Term substitute(Terms *terms, Term term, Term blank, Term value) {
  size_t arity = term_arity(terms, term);
  if (!arity)
    return term == blank ? value : term;
  Term *args = duplicate(term_args(terms, term), arity, sizeof *args);
  for (size_t i = 0; i < arity; i++)
    args[i] = substitute(terms, args[i], blank, value);
  term = term_compound(terms, term_name(terms, term), args, arity);
  free(args);
  return term;
}

static void propose(Candidates *candidates, Term value, Term type) {
  if (types_agree(type, candidates->type) && !first_blank(candidates->database->terms, value))
    numbers_include(&candidates->values, value);
}

static void propose_reached(Candidates *candidates, const Target *target, const Example *positive) {
  const Task *task = candidates->database->task;
  size_t number = (size_t)(positive - target->positives.items);
  for (const Target *earlier = task->targets.items; earlier < target; earlier++)
    number += earlier->positives.count;
  Reachable reachable = reachable_new(candidates->database, SIZE_MAX);
  VEC_EACH (reached, reachable.values)
    if (reached->example.number == number)
      propose(candidates, reached->value, reached->type);
  candidates->all_followed = !reachable.cut_short;
  for (size_t id = 0; id < task->signatures.count; id++) {
    candidates->all_followed &= !reachable.answers[id].unfinished;
    VEC_EACH (cell, reachable.answers[id].rows.cells)
      candidates->all_followed &= !term_is_open(*cell);
  }
  reachable_free(&reachable);
}

static void propose_answers(Candidates *candidates, Predicate *predicate) {
  enum { MOST_ANSWERS = 2000, MOST_SYMBOLS = 10000 };
  Database *database = candidates->database;
  const Signature *signature = &predicate->signature;
  FactTable rows = {.name = signature->name, .arity = signature->arity};
  CallLimits limits = {call_inferences(database->task->run), MOST_ANSWERS, MOST_SYMBOLS};
  bool listed = background_try(database, predicate, database->variables, limits, &rows,
                               &(long){0}) == CALL_FINISHED;
  VEC_EACH (cell, rows.cells)
    listed &= !term_is_open(*cell);
  size_t known = candidates->values.count;
  for (size_t i = 0; listed && i < rows.cells.count; i++)
    propose(candidates, rows.cells.items[i], signature->types[i % rows.arity]);
  candidates->all_listed &= listed;
  candidates->all_followed &= candidates->values.count == known &&
                              (long)rows.count <= database->task->run->tuning.listable_fanout;
  VEC_FREE(rows.cells);
}

Numbers list_positive_instances(Database *database, const Target *target, const Example *positive,
                                bool *complete) {
  const Task *task = database->task;
  Terms *terms = task->terms;
  const Signature *head = &task->signatures.items[target->signature];
  Term blank = first_blank(terms, positive->atom);
  Candidates candidates = {database, ANY_TYPE, .all_listed = true};
  for (size_t i = 0; i < head->arity; i++)
    candidates.type = positive->args[i] == blank ? head->types[i] : candidates.type;
  propose_reached(&candidates, target, positive);
  for (size_t id = 0; id < task->signatures.count; id++) {
    const Signature *signature = &task->signatures.items[id];
    if (!signature->facts && !signature->numerical)
      propose_answers(&candidates, database->predicates.items[id]);
    /* A sum or a product may be any number, and a head's constant any value of an example. */
    *complete &= signature->numerical < NUMERICAL_ADD;
  }
  VEC_EACH (other, target->positives)
    EACH_BIT (i, head->may_be_constant | head->must_be_constant)
      propose(&candidates, other->args[i], head->types[i]);
  propose(&candidates, with_unknown_values(terms, blank), ANY_TYPE);
  *complete &= candidates.all_listed || candidates.all_followed;
  VEC_EACH (value, candidates.values)
    *value = substitute(terms, positive->atom, blank, *value);
  return candidates.values;
}
