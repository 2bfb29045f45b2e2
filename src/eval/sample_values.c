#include "eval/sample_values.h"

#include "base/hash.h"

static void add_value(TypedValues *values, const Terms *terms, TypedValue added, int depth) {
  enum { WIDEST = 4 };
  if (!term_is_open(added.value))
    VEC_PUSH(*values, added);
  for (size_t i = 0; depth && i < MIN(term_arity(terms, added.value), WIDEST); i++)
    add_value(values, terms, (TypedValue){term_args(terms, added.value)[i], ANY_TYPE}, depth - 1);
}

void add_row_values(TypedValues *values, const Terms *terms, const Signature *signature,
                    const Term *row) {
  for (size_t i = 0; i < signature->arity; i++)
    add_value(values, terms, (TypedValue){row[i], signature->types[i]}, 2);
}

/* Every one of `count` if they are no more than wanted, and otherwise any. */
static size_t pick(Random *random, size_t turn, size_t wanted, size_t count) {
  return count <= wanted ? turn : random_below(random, count);
}

void add_task_values(TypedValues *values, const Task *task, size_t rows, Random *random) {
  VEC_EACH (target, task->targets)
    for (int positive = 0; positive < 2; positive++) {
      const Examples *examples = positive ? &target->positives : &target->negatives;
      values->is_sample |= examples->count > rows;
      for (size_t n = 0; n < MIN(rows, examples->count); n++)
        add_row_values(values, task->terms, &task->signatures.items[target->signature],
                       examples->items[pick(random, n, rows, examples->count)].args);
    }
  VEC_EACH (signature, task->signatures) {
    size_t count = signature->facts ? signature->facts->count : 0;
    values->is_sample |= count > rows;
    for (size_t n = 0; n < MIN(rows, count); n++)
      add_row_values(values, task->terms, signature,
                     fact_table_row(signature->facts, pick(random, n, rows, count)));
  }
  for (int64_t small = 0; small < 3; small++)
    VEC_PUSH(*values, (TypedValue){term_integer(task->terms, small), ANY_TYPE});
}

KHASH_SET_INIT_INT64(typed_values)

static void remove_repeats(TypedValues *values) {
  khash_t(typed_values) *seen = kh_init(typed_values);
  size_t kept = 0;
  VEC_EACH (value, *values) {
    int added;
    kh_put(typed_values, seen, (uint64_t)value->type << 32 | value->value, &added);
    if (added)
      values->items[kept++] = *value;
  }
  values->count = kept;
  kh_destroy(typed_values, seen);
}

void add_answer_values(TypedValues *values, const Terms *terms, const Predicate *predicate,
                       size_t most_rows) {
  const Signature *signature = &predicate->signature;
  size_t cursor = 0, rows = 0;
  for (const Term *args; rows < most_rows && (args = memo_next(predicate, &cursor));) {
    const Answers *answers = memo_find(predicate, args);
    for (size_t row = 0; row < answers->count && rows < most_rows; row++, rows++)
      add_row_values(values, terms, signature, answers->rows + row * signature->arity);
  }
  values->is_sample |= rows == most_rows;
}

TypedValues candidate_values(Database *database, size_t most_rows) {
  TypedValues values = {0};
  add_task_values(&values, database->task, most_rows, &(Random){0});
  VEC_EACH (each, database->predicates)
    if (was_asked(*each))
      add_answer_values(&values, database->terms, *each, most_rows);
  remove_repeats(&values);
  return values;
}
