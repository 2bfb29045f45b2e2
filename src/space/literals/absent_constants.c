/* With a constant that is in none of its facts, \+ colour(A,mauve) always holds. Only a metarule or
 * a constraint can make that worth its size, and then one such constant is as good as another. */
#include "bias/constraints.h"
#include "space/literals/reachable.h"
#include "space/literals/vocabulary.h"

/* Among one more choices than there are facts, one is absent. */
static bool find_absent_row(const Reachable *reachable, Predicate *base, Mode fixed, Term *row) {
  const Index *index = index_of(base, fixed);
  Numbers domains[MAX_ARITY] = {0};
  size_t choices = 1;
  EACH_BIT (i, fixed) {
    domains[i] = reachable_values(reachable, base->signature.types[i]);
    choices = MIN(choices * domains[i].count, base->signature.facts->count + 1);
  }
  bool absent = false;
  for (size_t n = 0; !absent && n < choices; n++) {
    size_t choice = n;
    EACH_BIT (i, fixed) {
      row[i] = domains[i].items[choice % domains[i].count];
      choice /= domains[i].count;
    }
    absent = !index_find(index, row, index->positions).count;
  }
  EACH_BIT (i, fixed)
    VEC_FREE(domains[i]);
  return absent;
}

static void negate_absent(const Reachable *reachable, Predicate *base, Mode fixed) {
  Term row[MAX_ARITY] = {0};
  if (!find_absent_row(reachable, base, fixed, row))
    return;
  Predicate *empty = derive_with_constants(reachable->database, base, fixed, row, (Answers){0});
  derive_negation(reachable->database, empty);
  empty->signature.in_body = false;
}

void derive_absent_constants(Database *database) {
  const Task *task = database->task;
  if (!task->limits.negation || (!task->metarules.count && !task->constraints))
    return;
  Reachable reachable = reachable_new(database, 0);
  for (size_t id = 0; id < task->signatures.count; id++) {
    const Signature *signature = &task->signatures.items[id];
    if (!is_background(signature) || !signature->facts || !signature->facts->count ||
        !(task->metarules.count || constraints_may_ask_for(task->constraints, signature->name) ||
          constraints_measure_rules(task->constraints)))
      continue;
    for (Mode fixed = 1; fixed < low_bits(signature->arity); fixed++)
      if (!(fixed & ~signature->may_be_constant) && count_bits(fixed) <= task->limits.max_magic)
        negate_absent(&reachable, database->predicates.items[id], fixed);
  }
  reachable_free(&reachable);
}
