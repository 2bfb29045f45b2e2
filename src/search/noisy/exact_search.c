/* Iterative deepening on the length of a part. A program with a longer part than those listed costs
 * at least that part and a head, so a brief search for programs below that cost raises the lower
 * bound. Once no part is cut short, the search is for any program that beats the best.
 *
 * At first the bias's constraints are ignored, beyond what the space prunes, so that bodies can
 * stand in for each other. If that yields a program that is not allowed, the search starts again,
 * strictly. */
#include "search/noisy/exact_search.h"

#include "search/noisy/list_joins.h"
#include "search/noisy/list_parts.h"
#include "search/noisy/selection.h"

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
  unsigned longest;
  unsigned resume_at; /* the length to go back to if skipping to the last is slow, or 0 */
  bool skipped;
  double growth; /* the work of the last length, over that of the one before */
  bool has_all_parts, doubtful;
  Price bound;
  long listed, listed_before, tried; /* steps on this length's parts, on the last's, and since */
  BodyPool own_parts, rules;
  PartLister *part_lister;
  DominanceFilter filter;
  JoinLister *join_lister;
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
  if (exact->stage != LISTING_PARTS && !exact->has_all_parts)
    exact->cutoff.ceiling =
        MIN(exact->cutoff.ceiling, exact->sample->cost.literal * (exact->longest + 2));
}

static void clear_stages(ExactSearch *exact) {
  part_lister_free(exact->part_lister);
  join_lister_free(exact->join_lister);
  selection_free(exact->selection);
  dominance_filter_free(&exact->filter);
  body_pool_free(&exact->rules);
  exact->part_lister = NULL;
  exact->join_lister = NULL;
  exact->selection = NULL;
}

/* Once a length takes only a few times the last, the rest cost less together than apart. While
 * lengths are cheap that is worth trying sooner, and is given up if it proves slow. */
static void choose_length(ExactSearch *exact) {
  const Tuning *tuning = &exact->sample->run->tuning;
  exact->growth = (double)exact->listed / (double)(exact->listed_before + 1);
  bool tries = !exact->skipped && exact->listed < tuning->cheap_length;
  long percent = tries ? tuning->trial_growth : tuning->slow_growth;
  bool skips = exact->longest > 2 && 100 * exact->growth < (double)percent;
  exact->resume_at = skips && tries ? exact->longest : 0;
  exact->skipped |= skips;
  exact->longest = skips ? MAX_BODY : exact->longest + 1;
}

static void start_length(ExactSearch *exact) {
  clear_stages(exact);
  choose_length(exact);
  exact->listed_before = exact->listed;
  exact->listed = exact->tried = 0;
  exact->has_all_parts = false;
  exact->stage = LISTING_PARTS;
  update_ceiling(exact);
  exact->part_lister =
      part_lister_new(exact->sample, &exact->cutoff, parts_of(exact), exact->longest);
}

static void start(ExactSearch *exact, bool strict) {
  exact->cutoff.strict = strict;
  exact->own_parts.strict = strict;
  exact->longest = 0;
  exact->skipped = false;
  start_length(exact);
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

static void enter(ExactSearch *exact, ExactStage stage) {
  exact->stage = stage;
  update_ceiling(exact);
}

static long list_parts(ExactSearch *exact) {
  long steps = part_lister_step(exact->part_lister);
  exact->listed += steps;
  if (part_lister_finished(exact->part_lister)) {
    PartOmissions omissions = part_lister_omissions(exact->part_lister);
    exact->doubtful |= omissions.doubtful;
    exact->has_all_parts = !omissions.cut;
    enter(exact, FILTERING_PARTS);
    exact->filter = dominance_filter_new(parts_of(exact), &exact->cutoff);
  } else if (exact->resume_at && exact->listed > exact->sample->run->tuning.longest_skip) {
    exact->longest = exact->resume_at;
    exact->listed = exact->listed_before;
    exact->listed_before = 0;
    start_length(exact);
  }
  return steps;
}

static long filter_parts(ExactSearch *exact) {
  long steps = dominance_filter_step(&exact->filter);
  if (dominance_filter_finished(&exact->filter)) {
    enter(exact, LISTING_JOINS);
    exact->rules = body_pool_new(exact->sample, &exact->cutoff, true);
    exact->join_lister =
        join_lister_new(exact->sample, &exact->cutoff, &exact->filter.kept, &exact->rules);
  }
  return steps;
}

static long list_joins(ExactSearch *exact) {
  long steps = join_lister_step(exact->join_lister);
  if (exact->rules.arena.total >> 20 > (size_t)exact->sample->run->tuning.rule_megabytes) {
    exact->state = EXACT_ABANDONED;
    clear_stages(exact);
  } else if (join_lister_finished(exact->join_lister)) {
    exact->doubtful |= join_lister_doubtful(exact->join_lister);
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
    exact->selection = selection_new(exact->sample, &exact->cutoff, kept);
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

static long select_rules(ExactSearch *exact) {
  Choices found = {0};
  long steps = selection_step(exact->selection, &found);
  exact->bound = MAX(exact->bound, selection_bound(exact->selection));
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
  long steps = 1 + STAGES[stage](exact);
  RUN_COUNT(run, generate_microseconds,
            stage <= LISTING_JOINS ? 1e6 * (run_seconds(run) - began) : 0);
  RUN_COUNT(run, combine_microseconds,
            stage > LISTING_JOINS ? 1e6 * (run_seconds(run) - began) : 0);
  bool bounding = stage != LISTING_PARTS && exact->stage != LISTING_PARTS &&
                  !exact->has_all_parts && exact->cutoff.ceiling < best_ceiling(exact);
  if (bounding && exact->state == EXACT_RUNNING &&
      (exact->tried += steps) > run->tuning.bounding_steps + exact->listed / 2)
    start_length(exact);
  if (run_stopped(run))
    exact->state = EXACT_ABANDONED;
  return steps;
}

ExactState exact_search_state(const ExactSearch *exact) { return exact->state; }
Price exact_search_lower_bound(const ExactSearch *exact) { return exact->bound; }
bool exact_search_is_promising(const ExactSearch *exact) {
  return exact->has_all_parts ||
         100 * exact->growth < (double)exact->sample->run->tuning.promising_growth;
}
bool exact_search_doubtful(const ExactSearch *exact) { return exact->doubtful; }
