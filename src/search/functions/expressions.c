#include "search/functions/expressions.h"

/* Nanoseconds. */
enum { UNION_WORK = 15, APPLICATION_WORK = 60, KEEPING_WORK = 150 };

/* Hashes of a type and a row of values. */
KHASH_SET_INIT_INT64(value_rows)

static size_t width(const ExpressionStore *expressions) {
  return expressions->points->points.count;
}

void expressions_start(ExpressionStore *expressions) {
  const FunctionPoints *points = expressions->points;
  const Signature *head = &points->task->signatures.items[points->target->signature];
  expressions->seen = kh_init(value_rows);
  EACH_BIT (i, points->inputs) {
    VEC_PUSH(expressions->all, (Expression){.type = head->types[i]});
    VEC_EACH (point, points->points)
      VEC_PUSH(expressions->values, point->args[i]);
    uint32_t input = (uint32_t)expressions->inputs++;
    /* Two inputs that agree at every point may differ elsewhere, and a rule must use both. */
    if (!expressions_keep(expressions, input, true))
      expressions_keep(expressions, input, false);
  }
}

void expressions_free(ExpressionStore *expressions) {
  VEC_FREE(expressions->applications);
  VEC_FREE(expressions->all);
  VEC_FREE(expressions->values);
  VEC_FREE(expressions->operands);
  VEC_FREE(expressions->digests);
  kh_destroy(value_rows, expressions->seen);
}

size_t expressions_bytes(const ExpressionStore *expressions) {
  return expressions->all.count *
         (sizeof(Expression) + sizeof(Application) + width(expressions) * sizeof(Term));
}

static void add_member(const ExpressionStore *expressions, ApplicationSet *set, uint32_t member) {
  const Operation *operation = expressions->applications.items[member].operation;
  set->digest |= BIT(hash_step(0, member) >> 58);
  set->weight += 1 + operation->surcharge;
  set->results += operation->results;
}

bool application_sets_unite(const ExpressionStore *expressions, const ApplicationSet *a,
                            const ApplicationSet *b, ApplicationSet *both) {
  expressions->calls->work += UNION_WORK;
  ApplicationSet united = {a->digest, 0, a->weight, a->results, {0}};
  for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
    if (united.count == MOST_APPLICATIONS)
      return false;
    if (j == b->count || (i < a->count && a->members[i] <= b->members[j])) {
      j += j < b->count && a->members[i] == b->members[j];
      united.members[united.count++] = a->members[i++];
    } else
      add_member(expressions, &united, united.members[united.count++] = b->members[j++]);
  }
  *both = united;
  return true;
}

uint32_t expressions_apply(ExpressionStore *expressions, Operation *operation,
                           const uint32_t *operands, ApplicationSet *needs) {
  assert(needs->count < MOST_APPLICATIONS);
  expressions->calls->work += APPLICATION_WORK;
  Application application = {operation, .first_result = (uint32_t)expressions->all.count};
  for (size_t i = 0; i < operation->operands; i++)
    application.operands[i] = operands[i];
  needs->members[needs->count] = (uint32_t)expressions->applications.count;
  VEC_PUSH(expressions->applications, application);
  add_member(expressions, needs, needs->members[needs->count++]);
  for (size_t i = 0; i < operation->results; i++) {
    VEC_PUSH(expressions->all, (Expression){*needs, .type = result_type(operation, i)});
    for (size_t point = 0; point < width(expressions); point++)
      VEC_PUSH(expressions->values, NOT_COMPUTED);
  }
  return application.first_result;
}

void expressions_retract(ExpressionStore *expressions) {
  expressions->all.count =
      expressions->applications.items[--expressions->applications.count].first_result;
  expressions->values.count = expressions->all.count * width(expressions);
}

bool expressions_keep(ExpressionStore *expressions, uint32_t expression, bool compared) {
  Expression *kept = &expressions->all.items[expression];
  int is_new = true;
  if (compared) {
    expressions->calls->work += KEEPING_WORK;
    uint64_t hash = hash_bytes(expressions->values.items + expression * width(expressions),
                               width(expressions) * sizeof(Term));
    kh_put(value_rows, expressions->seen, hash_step(hash, kept->type), &is_new);
  }
  if (is_new) {
    VEC_PUSH(expressions->operands, expression);
    VEC_PUSH(expressions->digests, kept->needs.digest);
  }
  return kept->is_operand = is_new;
}

Term fill_arguments(ExpressionStore *expressions, const Operation *operation,
                    const uint32_t *operands, int left_out, size_t point, Term *args) {
  const Term *variables = expressions->calls->database->variables;
  for (size_t i = 0; i < operation->results; i++)
    args[operation->result_at[i]] = variables[i];
  for (int i = 0; i < operation->operands; i++) {
    Term value = i == left_out ? variables[0] : expression_value(expressions, operands[i], point);
    if (i != left_out && !is_value(value))
      return value;
    args[operation->operand_at[i]] = value;
  }
  return expressions->calls->database->terms->nil;
}

Term expression_compute(ExpressionStore *expressions, uint32_t expression, size_t point) {
  const ApplicationSet *needs = &expressions->all.items[expression].needs;
  const Application *application =
      &expressions->applications.items[needs->members[needs->count - 1]];
  const Operation *operation = application->operation;
  Term args[MAX_ARITY];
  Term none = fill_arguments(expressions, operation, application->operands, -1, point, args);
  Answers answers = {0};
  if (is_value(none)) {
    answers = brief_answers(expressions->calls, operation->predicate, args);
    none = answers.unfinished || answers.count > 1 ? NOT_A_FUNCTION : NO_TERM;
  }
  Term *values = expressions->values.items + point;
  for (size_t i = 0; i < operation->results; i++)
    values[(application->first_result + i) * width(expressions)] =
        none || !answers.count ? none : answers.rows[operation->result_at[i]];
  return values[expression * width(expressions)];
}
