/* A program that fits the sample is run on every example. If it errs, some of its errors join the
 * sample, and the search starts again. Several targets are learned one after another. */
#include "search/invention/nested_tests.h"

#include "base/numbers.h"
#include "search/invention/kept_rules.h"
#include "search/invention/sketch_search.h"
#include "search/recursive/program_spaces.h"

typedef struct {
  const Scheduler *scheduler;
  Search *search;
  bool tolerant; /* of errors; otherwise it looks for programs that fit */
  unsigned max_vars;
  bool ended;
  ProgramSpaces spaces;
  LazySpace *space;
  GoalSet goals;

  Word targets;      /* those that are left, the present one first */
  Drafts kept, best; /* the rules of the earlier targets; and with the present one's, if it fits */
  long work, work_at_best; /* on the present target */
  Word *chosen;            /* the goals in the sample */
  SketchSearch sketches;
} NestedTests;

static const Space *space_of(const NestedTests *nested) { return nested->space->programs.space; }
static bool is_last_target(const NestedTests *nested) { return count_bits(nested->targets) == 1; }

/* Whether it is the present target's, and only a learned rule can prove it. */
static bool is_open_goal(const NestedTests *nested, size_t index) {
  const Goal *goal = &nested->goals.all.items[index];
  Database *database = nested->search->database;
  Predicate *target = database->predicates.items[goal->head];
  return goal->head == lowest_bit(nested->targets) && !bitset_has(nested->goals.conceded, index) &&
         (target->signature.definition == UNDEFINED ||
          !database_call(database, target, goal->args).count);
}

/* Spreads the choice over the goals from `first` to `end`. With a program's `proved`, they are
 * only those that it gets wrong. Returns how many it has added. */
static size_t choose_goals(NestedTests *nested, size_t first, size_t end, const Word *proved,
                           size_t wanted) {
  Numbers open = {0};
  for (size_t i = first; i < end; i++)
    if (!bitset_has(nested->chosen, i) &&
        !(proved &&
          bitset_has(proved, nested->goals.all.items[i].number) == (i < nested->goals.positives)) &&
        is_open_goal(nested, i))
      VEC_PUSH(open, (uint32_t)i);
  wanted = MIN(wanted, open.count);
  for (size_t i = 0; i < wanted; i++)
    bitset_add(nested->chosen, open.items[i * open.count / wanted]);
  VEC_FREE(open);
  return wanted;
}

static size_t choose_from_each_class(NestedTests *nested, const Word *proved, size_t wanted) {
  const GoalSet *goals = &nested->goals;
  return choose_goals(nested, 0, goals->positives, proved, wanted) +
         choose_goals(nested, goals->positives, goals->all.count, proved, wanted);
}

/* An error in the sample stands for as many as its class has examples for each one chosen. */
static Price sample_price(const NestedTests *nested, size_t index) {
  if (!nested->tolerant)
    return NO_PRICE;
  const GoalSet *goals = &nested->goals;
  bool positive = index < goals->positives;
  size_t first = positive ? 0 : goals->positives,
         end = positive ? goals->positives : goals->all.count;
  size_t count = MIN(end - first, (size_t)nested->search->run->tuning.noisy_sample / 2);
  return (Price)((double)goals->all.items[index].price * (double)(end - first) / (double)count);
}

/* An atom that is in both classes counts as a positive. */
static void load_sample(NestedTests *nested) {
  Listing *listing = &nested->sketches.listing;
  SketchSample *sample = &nested->sketches.sample;
  size_t head = lowest_bit(nested->targets), words = bitset_words(nested->goals.all.count);
  const Signature *signature = &nested->search->task->signatures.items[head];
  Price *prices =
      arena_allocate(&listing->arena, bitset_count(nested->chosen, words), sizeof *prices);
  Numbers args = {0}, atoms = {0};
  BITSET_EACH (i, nested->chosen, words) {
    const Goal *goal = &nested->goals.all.items[i];
    if (!numbers_include(&atoms, goal->atom))
      continue;
    VEC_APPEND(args, goal->args, signature->arity);
    prices[atoms.count - 1] = sample_price(nested, i);
    sample->positives += i < nested->goals.positives;
  }
  sample->calls = call_set_new(listing, head, signature->types, args.items, atoms.count);
  sample->prices = prices;
  VEC_FREE(args);
  VEC_FREE(atoms);
}

static unsigned rules_of_inventions(const NestedTests *nested, unsigned *inventions) {
  size_t targets = nested->search->task->targets.count;
  unsigned rules = *inventions = 0;
  VEC_EACH (draft, nested->kept) {
    size_t head = head_number(nested->search->database, &draft->rule.head);
    rules += head >= targets;
    *inventions = MAX(*inventions, head >= targets ? (unsigned)(head - targets + 1) : 0);
  }
  return rules;
}

/* The limits are what the earlier targets have left. */
static void start_search(NestedTests *nested) {
  const Options *options = &nested->search->run->options;
  const Limits *limits = &nested->search->task->limits;
  SketchSearch *sketches = &nested->sketches;
  unsigned inventions, bounded = rules_of_inventions(nested, &inventions);
  sketch_search_free(sketches);
  *sketches = (SketchSearch){
      listing_new(space_of(nested)),
      .literal = nested->search->cost.literal,
      .bound = NO_PRICE,
      .most_size =
          (options->max_literals ? MIN(options->max_literals, 2 * MOST_RULES) : 2 * MOST_RULES) -
          drafts_size(&nested->kept),
      .most_rules = (options->max_rules ? MIN(options->max_rules, MOST_RULES) : MOST_RULES) -
                    nested->kept.count,
      .most_bounded_rules = limits->max_clauses ? limits->max_clauses - 1 - bounded : MOST_RULES,
      .first_invented = inventions,
      .most_invented = limits->max_invented - inventions,
      .allows_flat = count_bits(nested->goals.need_rules) > 1};
  load_sample(nested);
  sketch_search_start(sketches);
}

static void start_target(NestedTests *nested) {
  const Tuning *tuning = &nested->search->run->tuning;
  size_t head = lowest_bit(nested->targets);
  const Signature *signature = &nested->search->task->signatures.items[head];
  nested->work = nested->work_at_best = 0;
  nested->best.count = 0;
  memset(nested->chosen, 0, bitset_words(nested->goals.all.count) * sizeof(Word));
  nested->ended = !signature->arity || signature->must_be_constant ||
                  !choose_from_each_class(
                      nested, NULL,
                      (size_t)(nested->tolerant ? tuning->noisy_sample : tuning->first_sample) / 2);
  if (!nested->ended)
    start_search(nested);
}

static long build_space(NestedTests *nested) {
  const Task *task = nested->search->task;
  Narrowing narrowing = nested->scheduler->space->narrowing;
  if (!nested->space) {
    if (!program_spaces_start(&nested->spaces, nested->search, narrowing))
      return 0;
    narrowing.invented = task->limits.max_invented;
    narrowing.invented_arity = MIN(task_invented_arity(task), WIDEST_LISTED);
    narrowing.only_tests = true;
    narrowing.max_vars = nested->max_vars;
    nested->space = program_spaces_add(&nested->spaces, narrowing, false);
    nested->goals = goals_new(nested->search);
    nested->chosen = bitset_new(nested->goals.all.count);
    nested->targets = nested->goals.need_rules;
  }
  long steps = program_spaces_build(&nested->spaces, nested->space);
  nested->ended =
      nested->space->too_wide || !nested->targets || (nested->tolerant && !is_last_target(nested));
  if (space_of(nested) && !nested->ended)
    start_target(nested);
  return steps;
}

/* Returns whether the program fits the present target; if not, the search has started again. */
static bool fits_beyond_sample(NestedTests *nested, const FoundProgram *finding) {
  size_t count = bitset_count(nested->chosen, bitset_words(nested->goals.all.count));
  if (!choose_from_each_class(nested, finding->proved, 1 + count / 8))
    return true;
  nested->ended = 2 * (count + 2) > listing_most_rows(&nested->sketches.listing);
  if (!nested->ended)
    start_search(nested);
  return false;
}

static long judge_found(NestedTests *nested) {
  SketchSearch *sketches = &nested->sketches;
  Drafts drafts = {0};
  VEC_APPEND(drafts, nested->kept.items, nested->kept.count);
  sketch_drafts(&sketches->listing, &sketches->found, sketches->first_invented, &drafts);
  FoundPrograms findings = {0};
  long steps = judge_drafts(nested->search, space_of(nested), &nested->goals, &drafts, &findings);
  if (findings.count && nested->tolerant)
    sketches->bound = sketches->found_price;
  else if (findings.count && fits_beyond_sample(nested, &VEC_LAST(findings)) &&
           !is_last_target(nested)) {
    nested->best.count = 0;
    VEC_APPEND(nested->best, drafts.items, drafts.count);
    nested->work_at_best = nested->work;
  }
  offer_findings(nested->search, &findings);
  VEC_FREE(drafts);
  return steps;
}

/* What the present target's rules must cost less than. */
static Price own_bound(const NestedTests *nested) {
  const Search *search = nested->search;
  Price kept = search->cost.literal * drafts_size(&nested->kept);
  Price bound = search_to_beat(search) - nested->goals.conceded_price - kept;
  if (nested->best.count)
    bound = MIN(bound, search->cost.literal * drafts_size(&nested->best) - kept);
  return MIN(bound, nested->sketches.bound);
}

/* A target that fits gets some more time for smaller rules, before the next has its turn. */
static void leave_target(NestedTests *nested) {
  const Tuning *tuning = &nested->search->run->tuning;
  nested->ended |= !nested->sketches.jobs.count || listing_bytes(&nested->sketches.listing) >> 20 >=
                                                       (size_t)tuning->sketch_megabytes;
  if (nested->best.count &&
      (nested->ended || nested->work > 2 * nested->work_at_best + tuning->first_answer)) {
    nested->kept.count = 0;
    VEC_APPEND(nested->kept, nested->best.items, nested->best.count);
    nested->targets &= nested->targets - 1;
    start_target(nested);
  }
  if (nested->ended)
    sketch_search_free(&nested->sketches);
}

static long take_turn(Strategy *strategy) {
  NestedTests *nested = strategy->state;
  if (!nested->space || !space_of(nested))
    return build_space(nested);
  nested->sketches.bound = own_bound(nested);
  long steps = sketch_search_run(&nested->sketches, nested->search->run->tuning.exact_turn);
  nested->work += steps;
  if (nested->sketches.has_found)
    steps += judge_found(nested);
  leave_target(nested);
  return steps;
}

/* Negation makes such programs likely. Once a small one fits, most of the work should go to the
 * proof. */
static void review(Strategy *strategy, const Strategy *leader) {
  (void)leader;
  enum { SMALL_PROGRAM = 16 };
  const NestedTests *nested = strategy->state;
  const Search *search = nested->search;
  const Tuning *tuning = &search->run->tuning;
  bool fits = search_error_price(search) <= nested->goals.conceded_price &&
              program_size(&search->best.program) <= SMALL_PROGRAM;
  double weight =
      (double)(nested->scheduler->space->narrowing.negation ? tuning->nested_weight
                                                            : tuning->positive_nested_weight);
  if (fits || (search->cost.kind != COST_FIT && !nested->tolerant))
    weight /= 4;
  if (fits && nested->max_vars < nested->scheduler->space->narrowing.max_vars)
    weight /= 4;
  strategy->weight = nested->ended || nested->scheduler->work < tuning->narrow_delay ? 0 : weight;
}

static void release(void *state) {
  NestedTests *nested = state;
  sketch_search_free(&nested->sketches);
  program_spaces_free(&nested->spaces);
  goals_free(&nested->goals);
  VEC_FREE(nested->kept);
  VEC_FREE(nested->best);
  free(nested->chosen);
  free(nested);
}

static void add_search(Scheduler *scheduler, bool tolerant, unsigned max_vars) {
  static const char *const NAMES[][2] = {
      {"nested tests", "nested tests with fewer variables"},
      {"nested tests with errors", "nested tests with errors and fewer variables"}};
  NestedTests nested = {scheduler, scheduler->search, tolerant, .max_vars = max_vars};
  scheduler_add(scheduler,
                (Strategy){NAMES[tolerant][max_vars < scheduler->space->narrowing.max_vars],
                           tolerant ? SUBSPACE_INVENTION_WITH_ERRORS : SUBSPACE_INVENTION_FITTING,
                           .state = duplicate(&nested, 1, sizeof nested), review, take_turn,
                           .release = release, .stage = STAGE_INVENTION});
}

/* "Every x has some y" takes one or two variables beyond the head's, and each further one
 * multiplies the rules. So with negation, those limits have searches of their own. */
void nested_tests_add(Scheduler *scheduler) {
  enum { BEYOND_HEAD = 2 };
  const Search *search = scheduler->search;
  const Narrowing *whole = &scheduler->space->narrowing;
  if (!(scheduler->subspaces & SUBSPACES_INVENTION) || search->task->has_blanks)
    return;
  unsigned head = 0;
  VEC_EACH (target, search->task->targets)
    head = MAX(head, search->task->signatures.items[target->signature].arity);
  unsigned end = whole->negation ? MIN(head + BEYOND_HEAD + 1, whole->max_vars) : 0;
  for (int tolerant = 0; tolerant <= (search->cost.kind != COST_FIT); tolerant++) {
    for (unsigned max_vars = head + 1; max_vars < end; max_vars++)
      add_search(scheduler, tolerant, max_vars);
    add_search(scheduler, tolerant, whole->max_vars);
  }
}
