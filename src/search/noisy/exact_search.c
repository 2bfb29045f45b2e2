/* Parts are listed to ever greater lengths. Until none is cut short, a program with a longer part
 * costs at least that part and a head, so a cheap trial under that ceiling raises the lower bound.
 *
 * At first the bias's constraints are ignored, beyond what the space prunes, so that bodies can
 * stand in for each other. If that yields a program that is not allowed, the search starts again,
 * strictly. */
#include "search/noisy/exact_search.h"

#include "search/noisy/list_joins.h"
#include "search/noisy/list_parts.h"
#include "search/noisy/selection.h"

enum {
  MOST_POOLED = 20000,
  TRIAL_STEPS = 200000,
  CHEAP_LEVEL = 1000000,
  LONGEST_GUESS = 8 * CHEAP_LEVEL,
  MOST_RULE_MEGABYTES = 400
};

typedef enum { WALKING, SIFTING_PARTS, JOINING, SIFTING_RULES, SELECTING } Stage;

struct ExactSearch {
  Incumbent *incumbent;
  Sample *sample;
  ExactState state;
  Stage stage;
  Cutoff cutoff;
  unsigned level;
  unsigned
      guessed_from; /* the level before a guess that the rest are cheap; MAX_BODY once it is over */
  double growth;
  bool has_all_parts, doubtful;
  Price bound;
  long walked, walked_before, tried; /* steps of this level's walk, the last's, and this trial */
  BodyPool own_parts, rules;
  PartLister *parts_lister;
  DominanceFilter filter;
  JoinLister *joins_lister;
  Selection *selection;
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
  if (exact->stage != WALKING && !exact->has_all_parts)
    exact->cutoff.ceiling =
        MIN(exact->cutoff.ceiling, exact->sample->cost.literal * (exact->level + 2));
}

static void clear_stages(ExactSearch *exact) {
  part_lister_free(exact->parts_lister);
  join_lister_free(exact->joins_lister);
  selection_free(exact->selection);
  dominance_filter_free(&exact->filter);
  body_pool_free(&exact->rules);
  exact->parts_lister = NULL;
  exact->joins_lister = NULL;
  exact->selection = NULL;
}

/* Once a level takes only a few times the last, the rest cost less together than apart. While
 * levels are cheap that is worth a guess, which is given up if it proves wrong. */
static void start_walk(ExactSearch *exact) {
  clear_stages(exact);
  exact->growth = (double)exact->walked / (double)(exact->walked_before + 1);
  bool guesses = !exact->guessed_from && exact->walked < CHEAP_LEVEL && exact->growth < 5;
  if (exact->level > 2 && (guesses || exact->growth < 3.5)) {
    exact->guessed_from =
        exact->walked < CHEAP_LEVEL && !exact->guessed_from ? exact->level : MAX_BODY;
    exact->level = MAX_BODY;
  } else
    exact->level++;
  exact->walked_before = exact->walked;
  exact->walked = exact->tried = 0;
  exact->has_all_parts = false;
  exact->stage = WALKING;
  update_ceiling(exact);
  exact->parts_lister =
      part_lister_new(exact->sample, &exact->cutoff, parts_of(exact), exact->level);
}

static void start(ExactSearch *exact, bool strict) {
  exact->cutoff.strict = strict;
  exact->own_parts.strict = strict;
  exact->level = exact->guessed_from = 0;
  start_walk(exact);
}

ExactSearch *exact_search_new(Incumbent *incumbent, bool ties) {
  Sample *sample = incumbent->sample;
  ExactSearch *exact = NEW(ExactSearch, 1);
  *exact = (ExactSearch){incumbent, sample, .cutoff.ties = ties};
  exact->own_parts = body_pool_new(sample, &exact->cutoff, false);
  start(exact, !pruning_on(sample->run, PRUNE_DOMINANCE) || sample->space->task->metarules.count ||
                   (ties && sample->space->task->constraints));
  return exact;
}

void exact_search_free(ExactSearch *exact) {
  if (!exact)
    return;
  clear_stages(exact);
  body_pool_free(&exact->own_parts);
  free(exact);
}

static void enter(ExactSearch *exact, Stage stage) {
  exact->stage = stage;
  update_ceiling(exact);
}

static long part_lister_on(ExactSearch *exact) {
  long steps = part_lister_step(exact->parts_lister);
  exact->walked += steps;
  if (part_lister_finished(exact->parts_lister)) {
    PartOmissions notes = part_lister_omissions(exact->parts_lister);
    exact->doubtful |= notes.doubtful;
    exact->has_all_parts = !notes.cut;
    enter(exact, SIFTING_PARTS);
    exact->filter = dominance_filter_new(parts_of(exact), &exact->cutoff);
  } else if (exact->guessed_from % MAX_BODY && exact->walked > LONGEST_GUESS) {
    exact->level = exact->guessed_from;
    exact->guessed_from = MAX_BODY;
    exact->walked = exact->walked_before;
    exact->walked_before = 0;
    start_walk(exact);
  }
  return steps;
}

static long sift_parts(ExactSearch *exact) {
  long steps = dominance_filter_step(&exact->filter);
  if (dominance_filter_finished(&exact->filter)) {
    enter(exact, JOINING);
    exact->rules = body_pool_new(exact->sample, &exact->cutoff, true);
    exact->joins_lister =
        join_lister_new(exact->sample, &exact->cutoff, &exact->filter.kept, &exact->rules);
  }
  return steps;
}

static long join_on(ExactSearch *exact) {
  long steps = join_lister_step(exact->joins_lister);
  if (exact->rules.arena.total >> 20 > MOST_RULE_MEGABYTES) {
    exact->state = EXACT_ABANDONED;
    clear_stages(exact);
  } else if (join_lister_finished(exact->joins_lister)) {
    exact->doubtful |= join_lister_doubtful(exact->joins_lister);
    enter(exact, SIFTING_RULES);
    dominance_filter_free(&exact->filter);
    exact->filter = dominance_filter_new(&exact->rules, &exact->cutoff);
  }
  return steps;
}

static long sift_rules(ExactSearch *exact) {
  long steps = dominance_filter_step(&exact->filter);
  if (dominance_filter_finished(&exact->filter)) {
    const Bodies *kept = &exact->filter.kept;
    for (size_t i = 0; !exact->cutoff.ties && i < MIN(kept->count, MOST_POOLED); i++)
      incumbent_pool(exact->incumbent, kept->items[i]);
    enter(exact, SELECTING);
    exact->selection = selection_new(exact->sample, &exact->cutoff, kept);
    exact->bound = MAX(exact->bound, selection_bound(exact->selection));
  }
  return steps;
}

static bool take_choice(ExactSearch *exact, const Bodies *choice) {
  Solution solution;
  if (!exact->cutoff.ties)
    return incumbent_adopt(exact->incumbent, choice);
  if (!incumbent_solution(exact->incumbent, choice, &solution))
    return false;
  if (!search_offer_tie(exact->sample->search, solution))
    exact->state = EXACT_ABANDONED;
  return true;
}

static long select_on(ExactSearch *exact) {
  Choices found = {0};
  long steps = selection_step(exact->selection, &found);
  bool allowed = true;
  VEC_EACH (choice, found) {
    allowed &= take_choice(exact, choice);
    VEC_FREE(*choice);
  }
  VEC_FREE(found);
  update_ceiling(exact);
  if (!allowed)
    start(exact, true);
  else if (selection_finished(exact->selection) && exact->state == EXACT_RUNNING) {
    exact->bound = MAX(exact->bound, exact->cutoff.ceiling);
    if (exact->cutoff.ceiling == best_ceiling(exact))
      exact->state = EXACT_PROVED;
    else
      start_walk(exact);
  }
  return steps;
}

long exact_search_step(ExactSearch *exact) {
  static long (*const STAGES[])(ExactSearch *) = {part_lister_on, sift_parts, join_on, sift_rules,
                                                  select_on};
  Run *run = exact->sample->run;
  double began = run_seconds(run);
  Stage stage = exact->stage;
  update_ceiling(exact);
  long steps = 1 + STAGES[stage](exact);
  RUN_COUNT(run, generate_microseconds, stage <= JOINING ? 1e6 * (run_seconds(run) - began) : 0);
  RUN_COUNT(run, combine_microseconds, stage > JOINING ? 1e6 * (run_seconds(run) - began) : 0);
  bool in_trial = stage != WALKING && exact->stage != WALKING && !exact->has_all_parts &&
                  exact->cutoff.ceiling < best_ceiling(exact);
  if (in_trial && exact->state == EXACT_RUNNING &&
      (exact->tried += steps) > TRIAL_STEPS + exact->walked / 2)
    start_walk(exact);
  if (run_stopped(run))
    exact->state = EXACT_ABANDONED;
  return steps;
}

ExactState exact_search_state(const ExactSearch *exact) { return exact->state; }
Price exact_search_lower_bound(const ExactSearch *exact) { return exact->bound; }
bool exact_search_is_promising(const ExactSearch *exact) {
  return exact->has_all_parts || exact->growth < 5.5;
}
bool exact_search_doubtful(const ExactSearch *exact) { return exact->doubtful; }
