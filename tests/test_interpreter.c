/* Background rules run natively, against the same calls in SWI-Prolog. */
#include "base/hash.h"
#include "eval/database.h"
#include "logic/write.h"
#include "prolog/fast/interpreter_internal.h"
#include "support/testing.h"

static const char BACKGROUND[] =
    "p0([H|_], H). p0([_|T], X) :- p0(T, X).\n"
    "p1([H|_], H) :- !. p1(_, none).\n"
    "p2(A, B) :- append(B, [_], A).\n"
    "p3(A, B) :- B is A * A - 3 // 2 + abs(A) + -(A).\n"
    "p4(A, B) :- ( integer(A), A > 2 -> B = big ; number(A) -> B = small ; atom(A), B = A ).\n"
    "p5(A, B) :- succ(A, B).\n"
    "p6(A, B) :- ( member(B, A), B \\== 1, ! ; B = cut ).\n"
    "p7(A, B) :- \\+ ( member(X, A), !, X = B ), nonvar(B).\n"
    "p8(A, B) :- 1 =:= A mod B ; A =< B, max(A, B) >= min(B, 7) ; 0 is A // B.\n"
    "p9(A, B) :- is_list(A), length(A, B) ; atomic(A), A \\= B.\n"
    "p10(A, B) :- link(A, C), link(C, B), C =\\= B.\n"
    "p11(A, B) :- A = [B|A] ; var(B), B is A / 2.0 + 0.5.\n"
    "p12(A, B) :- last(A, B), B == 3.\n"
    "p13(A, B) :- reverse(A, B) ; A < B.\n";
enum { PREDICATES = 14, CALLS = 400, LINKS = 40 };

static const char VALUES[] = "v(0,1,2,3,-4,7,2.5,-0.0,3.0,4294967296,9223372036854775807,"
                             "100000000000000000000,a,big,\"s\",[],[1],[1,2,3],[a,[b]],f(1),1+2).";

static Task *load(Run *run) {
  Text background = {0}, bias = {0};
  text_add(&background, BACKGROUND);
  for (int i = 0; i < LINKS; i++)
    text_printf(&background, "link(%d,%d).\n", i % 8, i * i % 11);
  text_add(&bias, "head_pred(f,1).\n");
  for (int i = 0; i < PREDICATES; i++)
    text_printf(&bias, "body_pred(p%d,2). direction(p%d,(in,out)).\n", i, i);
  test_provide(run, "t/bk.pl", background.items);
  test_provide(run, "t/bias.pl", bias.items);
  test_provide(run, "t/exs.pl", "pos(f([1])).");
  VEC_FREE(background);
  VEC_FREE(bias);
  return task_read(run, "t");
}

/* Returns whether the native call finished. */
static bool compare_call(Database *database, Predicate *predicate, const Term *args) {
  FactTable ours = {.name = predicate->signature.name, .arity = 2}, theirs = ours;
  NativePredicate *callee = interpreter_find(database->interpreter, ours.name, 2);
  bool finished = interpreter_call(callee, args, &ours).end == CALL_FINISHED;
  if (finished) {
    CallLimits limits = {100000, 1000, 1000};
    CallEnd end = prolog_call(database->task->prolog, args, limits, &theirs, NULL).end;
    if (end != CALL_FINISHED || ours.count != theirs.count ||
        (ours.count &&
         memcmp(ours.cells.items, theirs.cells.items, 2 * ours.count * sizeof(Term)) != 0)) {
      Text goal = {0};
      write_term(&goal, database->terms, term_compound(database->terms, ours.name, args, 2));
      fail_msg("%s: %zu answers, but Prolog has %zu and ends with %d", goal.items, ours.count,
               theirs.count, end);
    }
  }
  callee->credit = 0;
  VEC_FREE(ours.cells);
  VEC_FREE(theirs.cells);
  return finished;
}

static void answers_are_prologs(void **state) {
  (void)state;
  Run *run = test_run();
  Task *task = load(run);
  assert_non_null(task);
  Database *database = database_new(task);
  Clauses read = {0};
  assert_true(
      prolog_read(task->prolog, "values", &(Text){(char *)VALUES, strlen(VALUES), 0}, &read));
  const Term *values = term_args(task->terms, read.items->term);
  size_t count = term_arity(task->terms, read.items->term);
  Random random = {1};
  for (size_t id = 1; id <= PREDICATES; id++) {
    size_t finished = 0;
    for (size_t n = 0; n < CALLS; n++) {
      Term args[2] = {n ? values[random_below(&random, count)] : database->variables[0],
                      n % 3 ? values[random_below(&random, count)] : database->variables[0]};
      finished += compare_call(database, database->predicates.items[id], args);
    }
    assert_true(finished > CALLS / 20);
  }
  VEC_FREE(read);
  database_free(database);
  task_free(task);
  run_free(run);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(answers_are_prologs)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
