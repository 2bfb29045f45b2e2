/* Guards for heads that repeat a variable, as in f(A,B,A). Such a guard is over the fixed positions
 * and those that they repeat, and has one answer at most. */
#include "eval/derived.h"

static CallEnd compute(const Call *call, FactTable *rows, long *work) {
  const Predicate *guard = call->predicate;
  Terms *terms = call->database->terms;
  Mode positions = guard_positions(terms, guard);
  Term head[MAX_ARITY], row[MAX_ARITY];
  const Term *next = call->args;
  EACH_BIT (i, positions)
    head[i] = *next++;
  *work += count_bits(positions);
  EACH_BIT (i, guard->fixed) {
    Term value = guard_value(terms, guard, head, i);
    /* What a position repeats is an input, and a variable there would need unification. */
    if (term_is_open(value) ||
        (term_is_open(head[i]) && term_kind(terms, head[i]) != TERM_VARIABLE))
      return CALL_THREW;
    if (!term_is_open(head[i]) && head[i] != value)
      return CALL_FINISHED;
    head[i] = value;
  }
  fact_table_add(rows, select_cells(head, positions, row));
  return CALL_FINISHED;
}

const Relation REPEATING_GUARD = {memo_answer, .compute = compute};

Predicate *derive_repeating_guard(Database *database, Predicate *head, Mode fixed,
                                  const Term *row) {
  Predicate pattern = {.fixed = fixed};
  EACH_BIT (i, fixed)
    pattern.constants[i] = row[i];
  Signature signature = {head->signature.name,
                         .arity = count_bits(guard_positions(database->terms, &pattern))};
  Predicate *guard = database_add(database, &signature);
  guard->relation = &REPEATING_GUARD;
  guard->base = head;
  guard->fixed = fixed;
  memcpy(guard->constants, pattern.constants, sizeof guard->constants);
  for (Mode mode = 0; mode < BIT(signature.arity); mode++)
    guard->modes[mode] = (ModeProfile){.usable = true, .fanout = 0.5F};
  return guard;
}
