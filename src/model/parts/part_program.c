#include "model/parts/part_program.h"

#include "eval/threshold.h"
#include "search/noisy/big_clause.h"
#include "source/unfold.h"

typedef struct {
  const Database *database;
  Terms *terms;
  const char *points, *total, *leaf; /* the names of the helper predicates */
  Program program;
} PartWriter;

bool task_uses_name(const Task *task, const char *name, size_t arity) {
  Term atom = term_atom(task->terms, name);
  return task_signature(task, atom, arity) || facts_find(&task->background, atom, arity) ||
         (task->prolog && prolog_definition(task->prolog, atom, arity) != UNDEFINED);
}

static const char *free_name(const Task *task, const char *wanted, size_t arity) {
  char *name = duplicate_string(wanted);
  for (unsigned number = 2; task_uses_name(task, name, arity); number++) {
    free(name);
    name = format_string("%s%u", wanted, number);
  }
  const char *kept = term_string(task->terms, term_atom(task->terms, name));
  free(name);
  return kept;
}

static void add_clause(PartWriter *writer, const Term *literals, size_t count) {
  VEC_PUSH(writer->program.clauses, clause_from_literals(writer->terms, literals, count));
}
#define ADD_CLAUSE(writer, ...)                                                                    \
  add_clause(writer, (Term[]){__VA_ARGS__}, COUNT_OF(((Term[]){__VA_ARGS__})))

/* Tests of the head's variables alone are the cheapest, and counts the dearest. */
static int test_expense(const PartModel *model, SignedTest sign) {
  const PartTest *test = &model->tests.items[test_number(sign)];
  return test->least > 1 ? 2 : test->rule.variables > test->rule.head.arity;
}

/* A leaf's tests stay in the order of its path. */
static ProgramClause rule_body(const PartWriter *writer, const PartModel *model,
                               const PartRule *rule) {
  VEC(ProgramClause) parts = {0};
  VEC_PUSH(parts, (ProgramClause){target_pattern(writer->database, model->target),
                                  writer->terms->nil, 1});
  for (int expense = 0; expense <= 2; expense++)
    VEC_EACH (sign, rule->body)
      if (expense == (model->shape == SHAPE_TREE ? 0 : test_expense(model, *sign))) {
        bool is_last = parts.count == rule->body.count;
        VEC_PUSH(parts, part_test_clause(writer->database, &model->tests.items[test_number(*sign)],
                                         test_is_negated(*sign), !is_last));
      }
  ProgramClause clause = clauses_conjoin(writer->terms, parts.items, parts.count);
  VEC_FREE(parts);
  return clause;
}

static void add_rules(PartWriter *writer, const PartModel *model) {
  Terms *terms = writer->terms;
  VEC_EACH (rule, model->rules) {
    ProgramClause clause = rule_body(writer, model, rule);
    clause.head =
        model->shape == SHAPE_TREE
            ? COMPOUND(terms, writer->leaf, clause.head, term_float(terms, rule->value))
            : COMPOUND(terms, writer->points, term_integer(terms, rule - model->rules.items),
                       clause.head, term_integer(terms, (int64_t)rule->value));
    VEC_PUSH(writer->program.clauses, clause);
  }
}

/* The rules are numbered so that each counts once, however many proofs it has. */
static void add_score_clauses(PartWriter *writer, const PartModel *model) {
  Terms *terms = writer->terms;
  Term atom = target_pattern(writer->database, model->target), one = term_integer(terms, 1);
  uint32_t next = term_arity(terms, atom);
  Term sum = term_variable(terms, next), value = term_variable(terms, next + 1);
  Term number = term_variable(terms, next + 2), total = COMPOUND(terms, writer->total, atom, sum);
  Term numbers = COMPOUND(terms, "between", term_integer(terms, 0),
                          term_integer(terms, (int64_t)model->rules.count - 1), number);
  Term applies = COMPOUND(terms, "once", COMPOUND(terms, writer->points, number, atom, value));
  ADD_CLAUSE(writer, total,
             COMPOUND(terms, "aggregate_all", COMPOUND(terms, "sum", value),
                      COMPOUND(terms, ",", numbers, applies), sum));
  Term odds = COMPOUND(terms, "exp", COMPOUND(terms, "*", term_float(terms, -model->unit), sum));
  ADD_CLAUSE(writer, COMPOUND(terms, "probability", atom, value), total,
             COMPOUND(terms, "is", value, COMPOUND(terms, "/", one, COMPOUND(terms, "+", one, odds))));
  ADD_CLAUSE(writer, atom, total, COMPOUND(terms, ">", sum, number_term(terms, model->threshold)));
}

static void add_tree_clauses(PartWriter *writer, const PartModel *model) {
  Terms *terms = writer->terms;
  Term atom = target_pattern(writer->database, model->target);
  Term value = term_variable(terms, term_arity(terms, atom));
  Term probability = COMPOUND(terms, "probability", atom, value);
  ADD_CLAUSE(writer, probability, COMPOUND(terms, "once", COMPOUND(terms, writer->leaf, atom, value)));
  ADD_CLAUSE(writer, atom, probability, COMPOUND(terms, ">", value, term_float(terms, model->threshold)));
}

Program part_program(const Database *database, const PartModels *models) {
  const Task *task = database->task;
  PartWriter writer = {database, database->terms, free_name(task, "points", 3),
                       free_name(task, "total_points", 2), .leaf = free_name(task, "leaf", 2)};
  VEC_EACH (model, *models)
    add_rules(&writer, model);
  VEC_EACH (model, *models)
    (model->shape == SHAPE_TREE ? add_tree_clauses : add_score_clauses)(&writer, model);
  return writer.program;
}

Program part_program_tests(const Database *database, const PartModels *models) {
  Program program = {0};
  VEC_EACH (model, *models)
    VEC_EACH (test, model->tests)
      if (test->rule.length)
        VEC_PUSH(program.clauses, rule_clause(database, &test->rule));
  task_unfold(database->task, &program);
  return program;
}
