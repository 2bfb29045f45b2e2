/* Iterative deepening on the length of a part. A program with a longer part than those listed costs
 * at least that part and a head, so a brief search for programs below that cost raises the lower
 * bound. Once no part is cut short, the search is for any program that beats the best.
 *
 * At first the bias's constraints are ignored, beyond what the space prunes, so that bodies can
 * stand in for each other. If that yields a program that is not allowed, the search starts again,
 * strictly. */
#include "search/noisy/exact_search.h"

#include "search/noisy/exact_tree.h"
#include "search/noisy/join_clause.h"

#include <math.h>

typedef enum {
  LISTING_PARTS,
  FILTERING_PARTS,
  LISTING_JOINS,
  FILTERING_RULES,
  SELECTING
} ExactStage;

struct ExactSearch {
  Incumbent *incumbent;
  Sample *sample;
  ExactState state;
  ExactStage stage;
  Cutoff cutoff;
  unsigned resume_at;           /* the length to go back to if skipping to the last is slow, or 0 */
  double expected;              /* the steps of a trial where the variables run out, or infinity */
  long trial_steps;             /* what counts as slow */
  bool skipped, used_variables; /* each kind of trial is made once */
  double growth;                /* the work of the last length, over that of the one before */
  bool has_all_parts;
  Price bound;
  long listed, listed_before, tried; /* steps on this length's parts, on the last's, and since */
  BodyPool own_parts, rules;
  ExactTree tree;
  DominanceFilter filter;
  Bodies found;
};

static BodyPool *parts_of(ExactSearch *exact) {
  return exact->cutoff.strict || exact->cutoff.ties ? &exact->own_parts : &exact->incumbent->parts;
}

static Price best_ceiling(const ExactSearch *exact) {
  const Sample *sample = exact->sample;
  Price best = sample->search->price - sample_given_price(sample);
  return exact->cutoff.ties ? best + 1 : cost_to_beat(&sample->cost, best);
}

static void update_ceiling(ExactSearch *exact) {
  exact->cutoff.ceiling = best_ceiling(exact);
  if (exact->stage != LISTING_PARTS && !exact->has_all_parts)
    exact->cutoff.ceiling =
        MIN(exact->cutoff.ceiling, exact->sample->cost.literal * (exact->tree.longest + 2));
}

static void clear_stages(ExactSearch *exact) {
  driver_free(&exact->tree.driver);
  dominance_filter_free(&exact->filter);
  body_pool_free(&exact->rules);
}

/* Whether longer parts add little but tests, which are cheap, and the proof needs them all. */
static bool has_used_its_variables(const ExactSearch *exact) {
  Price literals = best_ceiling(exact) / exact->sample->cost.literal;
  VEC_EACH (head, exact->sample->heads)
    if (exact->tree.longest < head->max_variables || literals <= head->max_body + 2)
      return false;
  return true;
}

/* Once a length takes only a few times the last, the rest cost less together than apart. That is
 * worth trying sooner while lengths are cheap, and where the variables run out. Such a trial is
 * given up if it proves slow. */
static void choose_length(ExactSearch *exact) {
  const Tuning *tuning = &exact->sample->run->tuning;
  exact->growth = (double)exact->listed / (double)(exact->listed_before + 1);
  bool tries = !exact->skipped && exact->listed < tuning->cheap_length;
  long percent = tries ? tuning->trial_growth : tuning->slow_growth;
  bool skips = exact->tree.longest > 2 && 100 * exact->growth < (double)percent;
  exact->trial_steps = skips && tries ? tuning->longest_skip : 0;
  exact->skipped |= skips;
  exact->expected = INFINITY;
  if (exact->listed && exact->listed_before && !exact->used_variables && (!skips || tries) &&
      has_used_its_variables(exact)) {
    double next = (double)exact->listed * MIN(exact->growth, (double)tuning->most_growth);
    exact->trial_steps = tuning->longest_skip + (long)next * tuning->lengths_in_a_skip;
    exact->expected = 2 * next;
    exact->skipped = exact->used_variables = skips = true;
  }
  exact->resume_at = exact->trial_steps ? exact->tree.longest : 0;
  exact->tree.longest = skips ? MAX_BODY : exact->tree.longest + 1;
}

static void start_length(ExactSearch *exact) {
  clear_stages(exact);
  choose_length(exact);
  exact->listed_before = exact->listed;
  exact->listed = exact->tried = 0;
  exact->has_all_parts = false;
  exact->stage = LISTING_PARTS;
  exact->tree.pool = parts_of(exact);
  exact_tree_start(&exact->tree, expand_part, exact->sample->heads.count);
}

static void start(ExactSearch *exact, bool strict) {
  exact->cutoff.strict = strict;
  exact->own_parts.strict = strict;
  /* Another strategy lists the recursive parts. */
  VEC_EACH (part, exact->incumbent->parts.bodies)
    if (strict && (*part)->definition)
      body_pool_add(&exact->own_parts,
                    &(Body){(*part)->traits, (*part)->tally, (*part)->cover,
                            .identity = (*part)->identity, .definition = (*part)->definition});
  exact->tree.longest = 0;
  exact->skipped = exact->used_variables = false;
  start_length(exact);
}

ExactSearch *exact_search_new(Incumbent *incumbent, bool ties) {
  Sample *sample = incumbent->sample;
  ExactSearch *exact = NEW(ExactSearch, 1);
  *exact = (ExactSearch){incumbent, sample, .cutoff.ties = ties};
  exact_tree_init(&exact->tree, sample);
  exact->tree.given = &exact->filter.kept;
  exact->own_parts = body_pool_new(sample, &exact->cutoff, false);
  const Task *task = sample->space->task;
  start(exact, !pruning_on(sample->run, PRUNE_DOMINANCE) || task->metarules.count ||
                   (ties && (task->constraints || task_has_hooks(task))));
  return exact;
}

void exact_search_free(ExactSearch *exact) {
  if (!exact)
    return;
  clear_stages(exact);
  exact_tree_free(&exact->tree);
  body_pool_free(&exact->own_parts);
  VEC_FREE(exact->found);
  free(exact);
}

static void enter(ExactSearch *exact, ExactStage stage) {
  exact->stage = stage;
  update_ceiling(exact);
}

static long fill_pool(ExactSearch *exact, BodyPool *pool) {
  long steps = exact_tree_round(&exact->tree, &exact->cutoff, &exact->found);
  VEC_EACH (body, exact->found)
    body_pool_add(pool, *body);
  return steps;
}

static long list_parts(ExactSearch *exact) {
  long steps = fill_pool(exact, parts_of(exact));
  exact->listed += steps;
  if (driver_finished(&exact->tree.driver)) {
    exact->has_all_parts = !exact->tree.cut;
    enter(exact, FILTERING_PARTS);
    exact->filter = dominance_filter_new(parts_of(exact), &exact->cutoff);
  } else if (exact->resume_at && exact->listed > exact->trial_steps) {
    exact->tree.longest = exact->resume_at;
    exact->listed = exact->listed_before;
    exact->listed_before = 0;
    start_length(exact);
  }
  return steps;
}

static bool some_part_throws(const Sample *sample, const Bodies *parts) {
  VEC_EACH (part, *parts) {
    const Body *only = *part;
    Body alone = {only->traits, only->tally, only->cover, .parts = &only, .part_count = 1};
    if (only->traits.waiting == RUNS_ALONE && !join_clause(sample, &alone, NULL))
      return true;
  }
  return false;
}

static long filter_parts(ExactSearch *exact) {
  long steps = dominance_filter_step(&exact->filter);
  if (dominance_filter_finished(&exact->filter)) {
    enter(exact, LISTING_JOINS);
    exact->rules = body_pool_new(exact->sample, &exact->cutoff, true);
    VEC_EACH (rule, exact->incumbent->bodiless)
      body_pool_add(&exact->rules, *rule);
    exact->tree.pool = &exact->rules;
    exact->tree.needs_guards = exact->cutoff.strict && exact->sample->run->options.join &&
                               some_part_throws(exact->sample, &exact->filter.kept);
    exact_tree_start(&exact->tree, expand_join, exact->sample->heads.count);
  }
  return steps;
}

static long list_joins(ExactSearch *exact) {
  long steps = fill_pool(exact, &exact->rules);
  if (exact->rules.arena.total >> 20 > (size_t)exact->sample->run->tuning.rule_megabytes) {
    exact->state = EXACT_ABANDONED;
    clear_stages(exact);
  } else if (driver_finished(&exact->tree.driver)) {
    enter(exact, FILTERING_RULES);
    dominance_filter_free(&exact->filter);
    exact->filter = dominance_filter_new(&exact->rules, &exact->cutoff);
  }
  return steps;
}

static long filter_rules(ExactSearch *exact) {
  long steps = dominance_filter_step(&exact->filter);
  if (dominance_filter_finished(&exact->filter)) {
    const Bodies *kept = &exact->filter.kept;
    size_t shared = exact->cutoff.ties ? 0 : (size_t)exact->sample->run->tuning.rules_shared;
    for (size_t i = 0; i < MIN(kept->count, shared); i++)
      incumbent_pool(exact->incumbent, kept->items[i]);
    enter(exact, SELECTING);
    exact_tree_start(&exact->tree, expand_selection, 1);
  }
  return steps;
}

static bool take_choice(ExactSearch *exact, const Body *program) {
  const Bodies *choice = &(Bodies){(Body **)program->parts, .count = program->part_count};
  Solution solution;
  if (!exact->cutoff.ties)
    return incumbent_adopt(exact->incumbent, choice);
  if (!incumbent_solution(exact->incumbent, choice, &solution))
    return false;
  if (!search_offer_tie(exact->sample->search, solution))
    exact->state = EXACT_ABANDONED;
  return true;
}

static long select_rules(ExactSearch *exact) {
  long steps = exact_tree_round(&exact->tree, &exact->cutoff, &exact->found);
  exact->bound = MAX(exact->bound, exact->tree.bound);
  bool allowed = true;
  VEC_EACH (program, exact->found)
    allowed &= take_choice(exact, *program);
  update_ceiling(exact);
  if (!allowed)
    start(exact, true);
  else if (driver_finished(&exact->tree.driver) && exact->state == EXACT_RUNNING) {
    exact->bound = MAX(exact->bound, exact->cutoff.ceiling);
    if (exact->cutoff.ceiling == best_ceiling(exact))
      exact->state = EXACT_PROVED;
    else
      start_length(exact);
  }
  return steps;
}

long exact_search_step(ExactSearch *exact) {
  static long (*const STAGES[])(ExactSearch *) = {list_parts, filter_parts, list_joins,
                                                  filter_rules, select_rules};
  assert(exact->state == EXACT_RUNNING);
  Run *run = exact->sample->run;
  double began = run_seconds(run);
  ExactStage stage = exact->stage;
  update_ceiling(exact);
  exact->found.count = 0;
  long steps = 1 + STAGES[stage](exact);
  if (stage <= LISTING_JOINS)
    RUN_TIME(run, generate, began);
  else
    RUN_TIME(run, combine, began);
  bool bounding = stage != LISTING_PARTS && exact->stage != LISTING_PARTS &&
                  !exact->has_all_parts && exact->cutoff.ceiling < best_ceiling(exact);
  if (bounding && exact->state == EXACT_RUNNING &&
      (exact->tried += steps) > run->tuning.bounding_steps + exact->listed / 2)
    start_length(exact);
  if (run_stopped(run))
    exact->state = EXACT_ABANDONED;
  return steps;
}

void exact_search_depths(const ExactSearch *exact, unsigned *depth, unsigned *last_depth) {
  unsigned longest = 1;
  VEC_EACH (head, exact->sample->heads)
    longest = MAX(longest, head->max_body);
  *depth = MIN(exact->tree.longest, longest);
  *last_depth = exact->has_all_parts ? *depth : longest;
}

ExactState exact_search_state(const ExactSearch *exact) { return exact->state; }
Price exact_search_lower_bound(const ExactSearch *exact) { return exact->bound; }
bool exact_search_is_promising(const ExactSearch *exact) {
  const Tuning *tuning = &exact->sample->run->tuning;
  return exact->has_all_parts ||
         exact->expected * (double)tuning->exact_step < (double)tuning->least_patience ||
         100 * exact->growth < (double)tuning->promising_growth;
}
bool exact_search_has_all_parts(const ExactSearch *exact) {
  return exact->has_all_parts && !exact->cutoff.strict;
}
bool exact_search_doubtful(const ExactSearch *exact) { return exact->tree.doubtful; }
bool exact_search_is_strict(const ExactSearch *exact) { return exact->cutoff.strict; }
