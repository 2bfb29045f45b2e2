#include "model/parts/part_program.h"

#include "eval/threshold.h"
#include "search/noisy/big_clause.h"
#include "source/unfold.h"

typedef struct {
  const Database *database;
  Terms *terms;
  const char *points, *total, *node; /* the names of the helper predicates */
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

static void add_score_rule(PartWriter *writer, const PartModel *model, const PartRule *rule) {
  Terms *terms = writer->terms;
  VEC(ProgramClause) parts = {0};
  VEC_PUSH(parts, (ProgramClause){target_pattern(writer->database, model->target), terms->nil, 1});
  for (int expense = 0; expense <= 2; expense++)
    VEC_EACH (sign, rule->body)
      if (expense == test_expense(model, *sign)) {
        bool is_last = parts.count == rule->body.count;
        VEC_PUSH(parts, part_test_clause(writer->database, &model->tests.items[test_number(*sign)],
                                         test_is_negated(*sign), !is_last));
      }
  ProgramClause clause = clauses_conjoin(terms, parts.items, parts.count);
  clause.head = COMPOUND(terms, writer->points, term_integer(terms, rule - model->rules.items),
                         clause.head, term_integer(terms, (int64_t)rule->value));
  VEC_PUSH(writer->program.clauses, clause);
  VEC_FREE(parts);
}

/* The subtree at `depth` whose first leaf is `*leaf`, which moves past its last. Returns the goal
 * that gives its probability. Nodes are numbered from 1 for each target, by their clauses. */
static Term add_subtree(PartWriter *writer, const PartModel *model, const PartRule **leaf,
                        size_t depth, size_t first_clause) {
  Terms *terms = writer->terms;
  Term value = term_variable(terms, MAX_VARS + 1);
  if ((*leaf)->body.count == depth)
    return COMPOUND(terms, "=", value, term_float(terms, (*leaf)++->value));
  const PartTest *test = &model->tests.items[test_number((*leaf)->body.items[depth])];
  size_t place = writer->program.clauses.count;
  Term head =
      COMPOUND(terms, writer->node, term_integer(terms, (int64_t)(place - first_clause + 1)),
               target_pattern(writer->database, model->target), value);
  VEC_PUSH(writer->program.clauses, (ProgramClause){0});
  Term yes = add_subtree(writer, model, leaf, depth + 1, first_clause);
  Term no = add_subtree(writer, model, leaf, depth + 1, first_clause);
  Term choice =
      COMPOUND(terms, ";", COMPOUND(terms, "->", part_test_goal(writer->database, test), yes), no);
  writer->program.clauses.items[place] = clause_from_literals(terms, (Term[]){head, choice}, 2);
  return head;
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
  ADD_CLAUSE(
      writer, COMPOUND(terms, "probability", atom, value), total,
      COMPOUND(terms, "is", value, COMPOUND(terms, "/", one, COMPOUND(terms, "+", one, odds))));
  ADD_CLAUSE(writer, atom, total, COMPOUND(terms, ">", sum, number_term(terms, model->threshold)));
}

static void add_tree_clauses(PartWriter *writer, const PartModel *model) {
  Terms *terms = writer->terms;
  const PartRule *leaf = model->rules.items;
  Term root = add_subtree(writer, model, &leaf, 0, writer->program.clauses.count);
  Term atom = target_pattern(writer->database, model->target);
  Term value = term_variable(terms, MAX_VARS + 1);
  Term probability = COMPOUND(terms, "probability", atom, value);
  ADD_CLAUSE(writer, probability, root);
  ADD_CLAUSE(writer, atom, probability,
             COMPOUND(terms, ">", value, term_float(terms, model->threshold)));
}

Program part_program(const Database *database, const PartModels *models) {
  const Task *task = database->task;
  PartWriter writer = {database, database->terms, free_name(task, "points", 3),
                       free_name(task, "total_points", 2), .node = free_name(task, "node", 3)};
  VEC_EACH (model, *models)
    for (size_t i = 0; model->shape == SHAPE_SCORE && i < model->rules.count; i++)
      add_score_rule(&writer, model, &model->rules.items[i]);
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
