#include "search/recursive/rule_by_rule.h"

#include "search/recursive/level.h"
#include "search/recursive/program_spaces.h"

/* A rule is sought for each of so many unproved positives, and so many are compared for each. */
enum { SEEDS = 4, MOST_FINDINGS = 32 };
enum { LARGEST_REPLACEMENT = 5 };
/* Where it is unlikely to help, it waits so many times as long. */
enum { UNLIKELY_DELAY = 8 };

typedef struct {
  const Scheduler *scheduler;
  ProgramSpaces spaces; /* without a search until the first turn */
  GoalSet all, goals;   /* the second concedes all positives but the seed */
  FoundProgram current, best_addition;
  Numbers unproved; /* in `all` */
  unsigned added;   /* the size on trial */
  size_t attempt;   /* the seed, or the pair of rules to replace */
  size_t findings;
  Drafts kept;
  Level level;
  bool open, finished;
} RuleByRule;

static unsigned size_of(const FoundProgram *program) {
  return program_size(&program->solution.program);
}

static void replace(FoundProgram *program, FoundProgram *other) {
  found_program_free(program);
  *program = *other;
  *other = (FoundProgram){0};
}

static void list_unproved(RuleByRule *search) {
  const Word *proved = search->current.proved;
  search->unproved.count = 0;
  for (uint32_t i = 0; i < search->all.positives; i++)
    if (!bitset_has(search->all.conceded, i) &&
        !(proved && bitset_has(proved, search->all.all.items[i].number)))
      VEC_PUSH(search->unproved, i);
  search->added = SMALLEST_RULE;
  search->attempt = 0;
}

static void adopt(RuleByRule *search, FoundProgram *program) {
  replace(&search->current, program);
  Solution copy = {0};
  solution_add(&copy, &search->current.solution);
  search_offer(search->scheduler->search, copy);
  list_unproved(search);
}

static size_t seed_count(const RuleByRule *search) { return MIN(search->unproved.count, SEEDS); }

/* Chooses the goals and the kept rules, and returns the size that may be added to those. */
static unsigned pose_question(RuleByRule *search) {
  GoalSet *goals = &search->goals;
  const Drafts *rules = &search->current.drafts;
  memcpy(goals->conceded, search->all.conceded, bitset_words(goals->all.count) * sizeof(Word));
  goals->conceded_price = search->all.conceded_price;
  for (size_t i = 0; i < search->unproved.count; i++)
    if (i != search->attempt * search->unproved.count / seed_count(search))
      goals_concede(goals, search->unproved.items[i]);
  unsigned removed = 0;
  search->kept.count = 0;
  for (size_t i = 0; i < rules->count; i++) {
    size_t first = search->attempt % rules->count,
           second = (first + search->attempt / rules->count) % rules->count;
    if (!search->unproved.count && (i == first || i == second))
      removed += rule_size(&rules->items[i].rule);
    else
      VEC_PUSH(search->kept, rules->items[i]);
  }
  return removed ? MIN(removed - 1, LARGEST_REPLACEMENT) : search->added;
}

static void open_level(RuleByRule *search) {
  unsigned added = pose_question(search), size = added;
  VEC_EACH (draft, search->kept)
    size += rule_size(&draft->rule);
  Level *level = &search->level;
  *level = level_new(search->scheduler->search, &search->goals,
                     (*search->spaces.all.items)->programs, size);
  level->kept = &search->kept;
  level->programs.smallest_caller = 0;
  level->allows_errors = level->lists = search->unproved.count;
  level->minimal_rules = minimal_rules_new(&level->programs, added + level->programs.smallest_base);
  search->findings = 0;
  search->open = true;
}

static void close_level(RuleByRule *search) {
  level_stop(&search->level);
  minimal_rules_free(&search->level.minimal_rules);
  search->open = false;
}

static long gain(const RuleByRule *search, const FoundProgram *program) {
  return program->solution.score.tp - search->current.solution.score.tp;
}

static double gain_per_literal(const RuleByRule *search, const FoundProgram *program) {
  return program->proved
             ? (double)gain(search, program) / MAX(size_of(program) - size_of(&search->current), 1)
             : 0;
}

/* A rule that proves little may be chance, so those with one more literal are seen first. */
static void next_addition(RuleByRule *search) {
  FoundProgram *best = &search->best_addition;
  bool proves_much = 2 * gain(search, best) >= (long)search->unproved.count;
  if (!proves_much && ++search->attempt < seed_count(search))
    return;
  search->attempt = 0;
  if (proves_much || (best->proved && size_of(best) < size_of(&search->current) + search->added))
    adopt(search, best);
  else
    search->added++;
  unsigned largest = search->scheduler->search->task->limits.max_body + 2;
  search->finished = search->unproved.count &&
                     (search->added > largest || search->current.drafts.count + 1 >= MOST_RULES ||
                      size_of(&search->current) + search->added > 2 * MOST_RULES);
}

static void use_findings(RuleByRule *search, FoundPrograms *findings) {
  bool fits = !search->unproved.count;
  VEC_EACH (finding, *findings)
    if (!fits &&
        gain_per_literal(search, finding) > gain_per_literal(search, &search->best_addition))
      replace(&search->best_addition, finding);
  search->findings += findings->count;
  if (!search->level.finished && search->findings < (fits ? 1 : MOST_FINDINGS))
    return;
  close_level(search);
  size_t rules = search->current.drafts.count;
  if (!fits)
    next_addition(search);
  else if (findings->count)
    adopt(search, findings->items);
  else
    search->finished = ++search->attempt >= rules * (rules / 2 + 1);
}

static void start(RuleByRule *search) {
  const Scheduler *scheduler = search->scheduler;
  search->finished =
      !program_spaces_start(&search->spaces, scheduler->search, scheduler->space->narrowing);
  if (search->finished) {
    search->spaces = (ProgramSpaces){0};
    return;
  }
  search->goals = search->all = goals_new(scheduler->search);
  search->goals.conceded = bitset_new(search->all.all.count);
  list_unproved(search);
  search->finished = !search->unproved.count;
}

static long take_turn(Strategy *strategy) {
  RuleByRule *search = strategy->state;
  const Search *whole = search->scheduler->search;
  if (!search->spaces.search) {
    start(search);
    return 0;
  }
  if (!search->open)
    open_level(search);
  FoundPrograms findings = {0};
  Price bound = search->goals.conceded_price + whole->cost.literal * (search->level.size + 1);
  long steps = level_run(&search->level, whole->run->tuning.exact_turn, bound, &findings);
  if (!run_stopped(whole->run))
    use_findings(search, &findings);
  found_programs_free(&findings);
  return steps;
}

/* A small program that fits is the exact search's to improve. Where rules without calls prove most
 * positives, a few recursive ones are likely to prove the rest. */
static void review(Strategy *strategy, const Strategy *leader) {
  (void)leader;
  const RuleByRule *own = strategy->state;
  const Search *search = own->scheduler->search;
  const Tuning *tuning = &search->run->tuning;
  bool is_small = !confusion_errors(search->best.score) &&
                  program_size(&search->best.program) <= tuning->small_program;
  bool is_likely = search->best.score.tp > search->best.score.fn;
  long delay = tuning->rule_by_rule_delay * (is_likely ? 1 : UNLIKELY_DELAY);
  bool idle = own->finished || is_small || search->earlier_work + own->scheduler->work < delay;
  strategy->weight =
      idle ? 0 : (double)(is_likely ? tuning->rule_by_rule_weight : tuning->fallback_weight);
}

static void release(void *state) {
  RuleByRule *search = state;
  close_level(search);
  program_spaces_free(&search->spaces);
  goals_free(&search->all);
  free(search->goals.conceded);
  found_program_free(&search->current);
  found_program_free(&search->best_addition);
  VEC_FREE(search->unproved);
  VEC_FREE(search->kept);
  free(search);
}

void rule_by_rule_add(Scheduler *scheduler) {
  const Search *search = scheduler->search;
  if (!(scheduler->subspaces & SUBSPACES_CALLS) || search->cost.kind != COST_FIT ||
      search->run->options.search == SEARCH_EXACT)
    return;
  scheduler_add(scheduler,
                (Strategy){"rule by rule", SUBSPACES_CALLS, .assists = true,
                           duplicate(&(RuleByRule){.scheduler = scheduler}, 1, sizeof(RuleByRule)),
                           review, take_turn, .release = release});
}
