/* Random rules on random backgrounds: native coverage against SWI-Prolog's, example by example. */
#include "support/testing.h"

#include "base/hash.h"
#include "eval/coverage.h"
#include "space/space.h"
#include "verify/judge.h"

enum { TASKS = 4, RULES = 120, VARIABLES = 4, LONGEST = 4 };

static const char *const VALUES[] = {"0", "1", "2", "3", "a", "1.0", "[]", "[1,2]", "[a]", "g(1)"};

/* Cuts, negation, answers with variables, tests that need bound arguments, and errors. */
static const char RULES_TEXT[] = "first(X,Y) :- edge(X,Y), !.\n"
                                 "lonely(X) :- \\+ edge(X,_).\n"
                                 "same(X,X).\n"
                                 "differs(X,Y) :- X \\== Y.\n"
                                 "split([H|T],H,T).\n"
                                 "boxed(X,g(X)).\n"
                                 "next(X,Y) :- number(X), Y is X + 1.\n"
                                 "share(X,Y) :- integer(X), Y is 6 // X.\n";
static const char BIAS[] = "head_pred(f,2). body_pred((mark;lonely;atom),1). "
                           "body_pred((edge;first;same;differs;boxed;next;share),2). "
                           "body_pred((triple;split),3).";

static const char *any_value(Random *random) {
  return VALUES[random_below(random, COUNT_OF(VALUES))];
}

static Task *random_task(Run *run, Random *random) {
  Text background = {0}, examples = {0};
  for (int i = 0; i < 20; i++) {
    const char *values[] = {any_value(random), any_value(random), any_value(random)};
    text_printf(&background, "edge(%s,%s). triple(%s,%s,%s).\n", values[0], values[1], values[2],
                values[0], any_value(random));
    if (i < 4)
      text_printf(&background, "mark(%s).\n", values[2]);
  }
  text_add(&background, RULES_TEXT);
  for (size_t i = 0; i < COUNT_OF(VALUES); i++)
    for (int repeat = 0; repeat < 3; repeat++)
      text_printf(&examples, "pos(f(%s,%s)).\n", VALUES[i], any_value(random));
  test_provide(run, "t/bk.pl", background.items);
  test_provide(run, "t/exs.pl", examples.items);
  test_provide(run, "t/bias.pl", BIAS);
  VEC_FREE(background);
  VEC_FREE(examples);
  return task_read(run, "t");
}

static Rule random_rule(const Task *task, Random *random) {
  Rule rule = {.length = (uint8_t)(1 + random_below(random, LONGEST)), 2, head_literal(0, 2)};
  for (Literal *literal = rule.body; literal < rule.body + rule.length; literal++) {
    literal->predicate = 1 + random_below(random, task->signatures.count - 1);
    literal->arity = task->signatures.items[literal->predicate].arity;
    for (size_t i = 0; i < literal->arity; i++) {
      literal->args[i] = (uint8_t)random_below(random, MIN(rule.variables + 1, VARIABLES));
      rule.variables += literal->args[i] == rule.variables;
    }
  }
  return rule;
}

/* (Example = Head, Body) */
static Term as_goal(Terms *terms, const ProgramClause *clause, Term example) {
  Term goal = term_compound(terms, term_atom(terms, "="), (Term[]){example, clause->head}, 2);
  for (Term list = clause->goals; list != terms->nil; list = term_args(terms, list)[1])
    goal = term_compound(terms, term_atom(terms, ","), (Term[]){goal, *term_args(terms, list)}, 2);
  return goal;
}

typedef struct {
  size_t proved, refuted, unfinished, given_up;
} Seen;

static void compare(Database *database, const Judge *judge, const Rule *rule, Seen *seen) {
  const Examples *examples = &database->task->targets.items->positives;
  ProgramClause clause = rule_clause(database, rule);
  Word covered = 0;
  bool finished = rule_coverage(database, rule, examples, &covered), ran = true, agreed = true;
  for (size_t i = 0; ran && i < examples->count; i++) {
    CallEnd end;
    Term goal = as_goal(judge->terms, &clause, examples->items[i].atom);
    bool proved = prolog_prove(judge->prolog, goal, JUDGE_INFERENCES, &end, NULL);
    ran = end == CALL_FINISHED;
    agreed &= proved == bitset_has(&covered, i);
    ++*(!ran ? &seen->unfinished : proved ? &seen->proved : &seen->refuted);
  }
  /* Giving up is safe. It happens where Prolog builds a cyclic term. */
  seen->given_up += ran && !finished;
  if (!finished || (ran && agreed))
    return;
  Text text = {0};
  write_program_clause(&text, judge->terms, &clause);
  fail_msg("%s %s", text.items, ran ? "covers other examples in Prolog" : "throws in Prolog");
}

static void coverage_is_prologs(void **state) {
  (void)state;
  Random random = {11};
  Seen seen = {0};
  for (int trial = 0; trial < TASKS; trial++) {
    Run *run = test_run();
    Task *task = random_task(run, &random);
    assert_non_null(task);
    Database *database = database_new(task);
    Judge judge;
    assert_true(judge_open(&judge, run, task, &(Source){.path = "empty.pl"}));
    for (int i = 0; i < RULES; i++) {
      Rule rule = random_rule(task, &random);
      compare(database, &judge, &rule, &seen);
    }
    judge_close(&judge);
    database_free(database);
    task_free(task);
    run_free(run);
  }
  assert_true(seen.proved > 500 && seen.refuted > 500 && seen.unfinished > 10);
  assert_true(seen.given_up < TASKS * RULES / 20);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(coverage_is_prologs)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
