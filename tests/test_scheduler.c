/* The scheduler's shares and proofs, with strategies that only count. */
#include "search/scheduler.h"
#include "support/testing.h"

#include <math.h>

enum { BEST = 10, TURN = 100 };

/* Its bound reaches the best price after this much work. */
typedef struct {
  double weight;
  long needed;
  bool leads;
} Counter;

static void review(Strategy *strategy, const Strategy *leader) {
  (void)leader;
  const Counter *counter = strategy->state;
  strategy->bound = MIN(BEST, BEST * strategy->work / counter->needed);
  strategy->weight = strategy->bound < BEST ? counter->weight : 0;
  strategy->leads = counter->leads;
}

static long take_turn(Strategy *strategy) {
  (void)strategy;
  return TURN;
}

typedef struct {
  Search search;
  Scheduler scheduler;
} Fixture;

static int set_up(void **state) {
  Fixture *fixture = *state = NEW(Fixture, 1);
  Run *run = test_run();
  test_provide(run, "task/bias.pl", "head_pred(f,1). body_pred(p,1).");
  test_provide(run, "task/bk.pl", "p(a).");
  test_provide(run, "task/exs.pl", "pos(f(a)). neg(f(b)).");
  Task *task = task_read(run, "task");
  assert_non_null(task);
  fixture->search = (Search){task->run, task, database_new(task), .price = BEST};
  assert_true(cost_of_task(task, &fixture->search.cost));
  fixture->scheduler = scheduler_new(&fixture->search, NULL);
  fixture->scheduler.subspaces = SUBSPACE_FLAT | SUBSPACE_CALLS_FITTING;
  fixture->scheduler.features = FEATURE_NEGATION;
  return 0;
}

static int tear_down(void **state) {
  Fixture *fixture = *state;
  scheduler_free(&fixture->scheduler);
  search_free(&fixture->search);
  task_free(fixture->search.task);
  run_free(fixture->search.run);
  free(fixture);
  return 0;
}

static Strategy *add(Fixture *fixture, Subspaces subspaces, TaskFeatures features,
                     Counter *counter) {
  return scheduler_add(&fixture->scheduler, (Strategy){"a counter", subspaces, subspaces, features,
                                                       .state = counter, review, take_turn});
}

static SearchStatus outcome(Fixture *fixture) {
  scheduler_run(&fixture->scheduler);
  return fixture->search.status;
}

static void work_follows_the_weights(void **state) {
  Counter slow = {1, 1L << 40, false}, quick = {4, 1000L * TURN, false};
  const Strategy *other = add(*state, SUBSPACE_FLAT, FEATURE_NEGATION, &slow);
  add(*state, SUBSPACE_FLAT | SUBSPACE_CALLS_FITTING, FEATURE_NEGATION, &quick);
  assert_int_equal(outcome(*state), OPTIMAL);
  assert_in_range(other->work, 245 * TURN, 255 * TURN);
}

static void stages_share_equally_whatever_their_weights(void **state) {
  Counter usual = {1, 1000L * TURN, false}, endless = {100, 1L << 40, false};
  Fixture *fixture = *state;
  const Strategy *finder =
      add(fixture, SUBSPACE_FLAT | SUBSPACE_CALLS_FITTING, FEATURE_NEGATION, &usual);
  for (int i = 0; i < 3; i++)
    add(fixture, SUBSPACE_FLAT, FEATURE_NEGATION, &endless)->stage = STAGE_INVENTION;
  assert_int_equal(outcome(fixture), OPTIMAL);
  assert_in_range(fixture->scheduler.work, 2 * finder->work - 2L * TURN, 2 * finder->work);
}

static void a_leader_has_its_parts_to_itself(void **state) {
  Counter leading = {1, 9L * TURN, true}, following = {100, TURN, false};
  add(*state, SUBSPACE_FLAT, FEATURE_NEGATION, &leading);
  const Strategy *follower = add(*state, SUBSPACE_FLAT, FEATURE_NEGATION, &following);
  add(*state, SUBSPACE_CALLS_FITTING, FEATURE_NEGATION, &following);
  assert_int_equal(outcome(*state), OPTIMAL);
  assert_int_equal(follower->work, 0);
}

static void a_part_without_a_strategy_has_no_proof(void **state) {
  add(*state, SUBSPACE_FLAT, FEATURE_NEGATION, &(Counter){1, TURN, false});
  assert_int_equal(outcome(*state), HEURISTIC);
}

static void a_feature_that_is_not_declared_has_no_proof(void **state) {
  add(*state, SUBSPACE_FLAT | SUBSPACE_CALLS_FITTING, FEATURE_CONSTANTS,
      &(Counter){1, TURN, false});
  assert_int_equal(outcome(*state), HEURISTIC);
  assert_int_equal(((Fixture *)*state)->search.lower_bound, 0);
}

/* Each depth takes twice the work of the one before. */
static void review_doubling(Strategy *strategy, const Strategy *leader) {
  (void)leader;
  strategy->bound = (Price)log2(1 + (double)strategy->work / (double)*(long *)strategy->state);
  strategy->weight = 1;
}

static long take_long_turn(Strategy *strategy) { return *(long *)strategy->state / 16; }

/* A program of one rule is at hand, and its proof takes about this long on the one thread. */
static SearchStatus outcome_of_proof(Fixture *fixture, long seconds) {
  Search *search = &fixture->search;
  Term head = term_atom(search->task->terms, "f");
  VEC_PUSH(search->best.program.clauses, clause_from_term(search->task->terms, head));
  search->run->options.timeout = 60;
  search->run->options.threads = 1;
  long first_depth = seconds * 1000000000 >> BEST;
  Subspaces all = fixture->scheduler.subspaces;
  scheduler_add(&fixture->scheduler,
                (Strategy){"doubling", all, all, FEATURE_NEGATION, .state = &first_depth,
                           review_doubling, take_long_turn});
  return outcome(fixture);
}

static void a_proof_out_of_reach_is_given_up(void **state) {
  Fixture *fixture = *state;
  Run *run = fixture->search.run;
  run->options.end_early = true;
  assert_int_equal(outcome_of_proof(fixture, 1000), HEURISTIC);
  assert_in_range(fixture->scheduler.work, run->tuning.least_patience,
                  4 * run->tuning.least_patience);
  double total = (double)fixture->scheduler.work / run->estimate.share_done;
  assert_in_range(total / 1e9, 100, 10000);
}

static void a_proof_within_reach_is_waited_for(void **state) {
  ((Fixture *)*state)->search.run->options.end_early = true;
  assert_int_equal(outcome_of_proof(*state, 40), OPTIMAL);
}

static void an_explicit_limit_is_used_up(void **state) {
  assert_int_equal(outcome_of_proof(*state, 1000), OPTIMAL);
}

static void a_program_that_does_not_fit_is_not_settled_for(void **state) {
  Fixture *fixture = *state;
  fixture->search.run->options.end_early = true;
  fixture->search.best.score.fn = 1;
  assert_int_equal(outcome_of_proof(fixture, 1000), NO_SOLUTION);
}

static void a_late_improvement_buys_more_time(void **state) {
  Fixture *fixture = *state;
  const Tuning *tuning = &fixture->search.run->tuning;
  fixture->search.run->options.end_early = true;
  fixture->scheduler.work_at_best = tuning->least_patience;
  assert_int_equal(outcome_of_proof(fixture, 1000), HEURISTIC);
  assert_true(fixture->scheduler.work > tuning->patience * tuning->least_patience);
}

#define WITH_FIXTURE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {WITH_FIXTURE(work_follows_the_weights),
                                     WITH_FIXTURE(stages_share_equally_whatever_their_weights),
                                     WITH_FIXTURE(a_leader_has_its_parts_to_itself),
                                     WITH_FIXTURE(a_part_without_a_strategy_has_no_proof),
                                     WITH_FIXTURE(a_feature_that_is_not_declared_has_no_proof),
                                     WITH_FIXTURE(a_proof_out_of_reach_is_given_up),
                                     WITH_FIXTURE(a_proof_within_reach_is_waited_for),
                                     WITH_FIXTURE(an_explicit_limit_is_used_up),
                                     WITH_FIXTURE(a_program_that_does_not_fit_is_not_settled_for),
                                     WITH_FIXTURE(a_late_improvement_buys_more_time)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
