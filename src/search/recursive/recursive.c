/* Each strategy searches its subspace by iterative deepening on the program's size. The
 * subspaces have separate strategies so that a hard one never holds up an easy one. */
#include "search/recursive/recursive.h"

#include "search/recursive/needless_inventions.h"
#include "search/recursive/program_spaces.h"
#include "search/recursive/target_order.h"

/* One that invents has a target's rule and an invented one. */
enum { SMALLEST_PROGRAM = 2, SMALLEST_INVENTION = 2 * SMALLEST_RULE };

/* FEW_ERRORS gives up early on programs that err often, and TARGET_BY_TARGET keeps the rules of
 * each target that it has learned. Neither proves anything. */
typedef enum { NO_ERRORS, FEW_ERRORS, ANY_ERRORS, TARGET_BY_TARGET } Method;

typedef struct Deepening {
  RecursiveSearch *recursive;
  Method method;
  LazySpace *space;
  const Strategy *wider;            /* if it searches only a narrow part of this one's programs */
  const struct Deepening *narrower; /* the part before it, if any */
  bool exhausted, open;
  double weight;
  Level level;
} Deepening;

struct RecursiveSearch {
  Search *search;
  GoalSet goals;
  TargetOrder order;
  ProgramSpaces spaces;
  size_t users; /* the strategies that share it */
};

static RecursiveSearch *recursive_within(Search *search, Narrowing narrowing) {
  const Task *task = search->task;
  size_t most = MOST_TARGETS - count_reserved(task);
  if (task->targets.count > most) {
    run_fail(search->run, LAKATOS_BAD_INPUT, "at most %zu targets may call each other", most);
    return NULL;
  }
  ProgramSpaces spaces;
  if (!program_spaces_start(&spaces, search, narrowing))
    return NULL;
  RecursiveSearch *recursive = NEW(RecursiveSearch, 1);
  *recursive = (RecursiveSearch){search, goals_new(search), .spaces = spaces};
  recursive->order = target_order_new(&recursive->goals);
  return recursive;
}

RecursiveSearch *recursive_new(Search *search) {
  return recursive_within(search, narrowing_of(search->task));
}

void recursive_free(RecursiveSearch *recursive) {
  if (!recursive)
    return;
  program_spaces_free(&recursive->spaces);
  target_order_free(&recursive->order);
  goals_free(&recursive->goals);
  free(recursive);
}

void found_program_free(FoundProgram *finding) {
  program_free(&finding->solution.program);
  free(finding->proved);
  VEC_FREE(finding->drafts);
}

void found_programs_free(FoundPrograms *findings) {
  VEC_EACH (finding, *findings)
    found_program_free(finding);
  VEC_FREE(*findings);
}

static void open_level(Deepening *deepening) {
  RecursiveSearch *recursive = deepening->recursive;
  Method method = deepening->method;
  Level *level = &deepening->level;
  if (deepening->wider)
    level->size = MAX(level->size, ((const Deepening *)deepening->wider->state)->level.size);
  ProgramSpace programs = deepening->space->programs;
  programs.need_rules = method == NO_ERRORS ? recursive->goals.need_rules : 0;
  programs.needs_its_inventions = programs.must_invent &&
                                  inventions_may_be_rewritten(programs.space) &&
                                  pruning_on(recursive->search->run, PRUNE_NEEDLESS);
  MinimalRules earlier = level->minimal_rules;
  *level = level_new(recursive->search, &recursive->goals, programs, level->size);
  unsigned size =
      method == TARGET_BY_TARGET ? target_order_open(&recursive->order, level) : level->size;
  level->minimal_rules = earlier.all.count ? earlier : minimal_rules_new(&level->programs, size);
  level->allows_errors = method == FEW_ERRORS || method == ANY_ERRORS;
  level->few_errors = method == FEW_ERRORS;
  deepening->open = true;
}

static void close_level(Deepening *deepening, const FoundPrograms *findings) {
  Level *level = &deepening->level;
  bool by_target = deepening->method == TARGET_BY_TARGET;
  level_stop(level);
  /* Once the minimal rules are all there, they serve every larger level. */
  if (level->minimal_rules.cut || by_target)
    minimal_rules_free(&level->minimal_rules);
  deepening->open = false;
  deepening->exhausted = by_target
                             ? !target_order_advance(&deepening->recursive->order, level, findings)
                             : !level->cut || level->size >= level->most_size;
  level->size++;
}

/* Without invention the wider search is quick on most tasks, which a narrow one would only slow. */
static long narrow_start(const Deepening *deepening) {
  enum { LONGER_WITHOUT_INVENTION = 15 };
  long delay = deepening->recursive->search->run->tuning.narrow_delay;
  return narrowing_invents(&deepening->space->request.narrowing) ? delay
                                                                 : LONGER_WITHOUT_INVENTION * delay;
}

static bool is_live(const Deepening *deepening) {
  return !deepening->exhausted && !deepening->space->too_wide;
}

/* A narrow search that does not get ahead of the wider one is hardly narrower, and only repeats it.
 * Of those that are behind, the narrowest is the likeliest to get ahead, and alone is on trial. The
 * narrowest of all, once it is ahead, gets as much as the wider search and the others together.
 * With invention, where limits matter most, it does so from the start until a program fits. */
static double weight_now(const Deepening *deepening) {
  const Tuning *tuning = &deepening->recursive->search->run->tuning;
  const Strategy *wider = deepening->wider;
  const Deepening *whole = wider ? wider->state : NULL;
  if (!wider || whole->space->too_wide)
    return deepening->weight;
  if (!wider->weight || wider->work < narrow_start(deepening))
    return 0;
  bool narrowest = true, on_trial = true;
  for (const Deepening *narrower = deepening->narrower; narrower; narrower = narrower->narrower) {
    narrowest &= !is_live(narrower);
    on_trial &= !is_live(narrower) || narrower->level.size > whole->level.size;
  }
  bool needs_no_trial = narrowest && deepening->space->request.narrowing.invented &&
                        confusion_errors(deepening->recursive->search->best.score);
  if (deepening->level.size > whole->level.size || needs_no_trial)
    return narrowest ? 2 * whole->weight - deepening->weight : deepening->weight;
  /* A limit on the body only tells at the larger sizes, so that search gets no trial. */
  if (narrowest && deepening->space->request.narrowing.max_body)
    return whole->weight;
  return on_trial ? whole->weight / (double)tuning->narrow_trial_divisor : 0;
}

/* Every smaller program has been searched. */
static void review(Strategy *strategy, const Strategy *leader) {
  (void)leader;
  const Deepening *deepening = strategy->state;
  const Search *search = deepening->recursive->search;
  Price error = deepening->method == NO_ERRORS || deepening->space->request.joins
                    ? 0
                    : MIN(search->cost.fn, search->cost.fp);
  strategy->bound = deepening->exhausted ? NO_PRICE
                                         : deepening->recursive->goals.conceded_price + error +
                                               search->cost.literal * deepening->level.size;
  bool useful = deepening->method == TARGET_BY_TARGET ? !deepening->exhausted
                                                      : strategy->bound < search_to_beat(search);
  useful &= deepening->level.size <= 2 * MOST_RULES && !deepening->space->too_wide;
  strategy->weight = useful ? weight_now(deepening) : 0;
}

static long take_turn(Strategy *strategy) {
  Deepening *deepening = strategy->state;
  Search *search = deepening->recursive->search;
  const Tuning *tuning = &search->run->tuning;
  double start = run_seconds(search->run);
  if (!deepening->space->programs.space)
    return program_spaces_build(&deepening->recursive->spaces, deepening->space);
  if (!deepening->open)
    open_level(deepening);
  bool by_target = deepening->method == TARGET_BY_TARGET;
  FoundPrograms findings = {0};
  long steps = level_run(&deepening->level, tuning->exact_turn,
                         by_target ? NO_PRICE : search_to_beat(search), &findings);
  if (deepening->level.finished || (by_target && findings.count))
    close_level(deepening, &findings);
  VEC_EACH (finding, findings) {
    search_offer(search, finding->solution);
    finding->solution = (Solution){0};
  }
  found_programs_free(&findings);
  RUN_TIME(search->run, recurse, start);
  return steps;
}

static void state_limits(Strategy *strategy) {
  const RecursiveSearch *recursive = ((Deepening *)strategy->state)->recursive;
  RunLimits least = {UINT32_MAX, UINT32_MAX, UINT32_MAX, 0};
  if (recursive->search->whole &&
      strstr(text_string(&recursive->search->whole->proviso), "diverging"))
    return;
  VEC_EACH (goal, recursive->goals.all)
    least =
        (RunLimits){MIN(least.depth, goal->limits.depth), MIN(least.symbols, goal->limits.symbols),
                    MIN(least.digits, goal->limits.digits), goal->limits.steps};
  search_add_proviso(recursive->search,
                     "a run counted as diverging past depth %u, %u symbols or %u digits (more for "
                     "larger examples), or %ld steps",
                     least.depth, least.symbols, least.digits, least.steps);
}

/* Where size only breaks ties, they have the size of the best. */
static Subspaces list_ties(Strategy *strategy) {
  RecursiveSearch *recursive = ((Deepening *)strategy->state)->recursive;
  Search *search = recursive->search;
  unsigned largest = cost_trades_size(&search->cost)
                         ? (unsigned)MIN(search->price / search->cost.literal, UINT16_MAX)
                         : program_size(&search->best.program);
  FoundPrograms findings = {0};
  recursive_list(recursive, largest, search->price + 1, &findings, &(long){0});
  bool room = true;
  VEC_EACH (finding, findings) {
    room &= search_offer_tie(search, finding->solution);
    finding->solution = (Solution){0};
  }
  found_programs_free(&findings);
  return room ? SUBSPACES_CALLS : 0;
}

static void release(void *state) {
  Deepening *deepening = state;
  level_stop(&deepening->level);
  minimal_rules_free(&deepening->level.minimal_rules);
  if (!--deepening->recursive->users)
    recursive_free(deepening->recursive);
  free(deepening);
}

static double weight_of(const Search *search, Method method) {
  const Tuning *tuning = &search->run->tuning;
  const long fit[] = {tuning->fitting_weight, 0, tuning->fallback_weight,
                      2 * tuning->fitting_weight};
  const long noisy[] = {tuning->no_errors_weight, tuning->few_errors_weight,
                        tuning->any_errors_weight, 2 * tuning->no_errors_weight};
  return (double)(search->cost.kind == COST_FIT ? fit : noisy)[method] /
         (double)(search->run->options.join ? tuning->calls_divisor_with_joins : 1);
}

/* Programs with big rules are a subspace of their own, so the bounds hold under --join. A threshold
 * is tightened for the program's errors, and never to meet a demand on its own rule. */
static TaskFeatures proved_features(const Task *task) {
  TaskFeatures features = FEATURES_OF_REFINEMENT | FEATURE_SIZE_BOUNDS | FEATURE_RULE_PRECISION |
                          FEATURE_RULE_SUPPORT | FEATURE_JOINS;
  bool tolerates_some = (task->quality.caps_negatives && task->quality.most_negatives) ||
                        task->quality.least_precision > 0;
  return tolerates_some ? features & ~FEATURE_NUMBERS : features;
}

/* With enable_pi, a program may both pass predicates and call others by name. */
static bool has_every_argument(const Task *task, const Narrowing *narrowing) {
  return !task_has_opaque_form(task) &&
         (!task->limits.invention || narrowing->invented == task->limits.max_invented);
}

static Strategy *add_method(Scheduler *scheduler, RecursiveSearch *recursive, Method method,
                            LazySpace *space) {
  static const char *const NAMES[][TARGET_BY_TARGET + 1] = {
      {"calls without errors", "calls with few errors", "calls with errors", "target by target"},
      {"invention without errors", "invention with few errors", "invention with errors"},
      {"higher order without errors", "higher order with few errors", "higher order with errors"}};
  static const Subspaces FITTING[] = {SUBSPACE_CALLS_FITTING, SUBSPACE_INVENTION_FITTING,
                                      SUBSPACE_ARGUMENTS_FITTING};
  static const Subspaces ERRING[] = {SUBSPACE_CALLS_WITH_ERRORS, SUBSPACE_INVENTION_WITH_ERRORS,
                                     SUBSPACE_ARGUMENTS_WITH_ERRORS};
  const Narrowing *narrowing = &space->request.narrowing;
  bool invents = narrowing_invents(narrowing);
  size_t kind = invents + narrowing->passes_invented;
  Subspaces fitting = FITTING[kind], erring = ERRING[kind];
  bool proves =
      (method == NO_ERRORS || method == ANY_ERRORS) &&
      (!narrowing->passes_invented || has_every_argument(scheduler->search->task, narrowing));
  const Subspaces subspaces[] = {fitting, erring, erring, SUBSPACES_CALLS | SUBSPACES_INVENTION};
  Deepening deepening = {recursive, method, space, .weight = weight_of(scheduler->search, method),
                         .level = {.size = invents ? SMALLEST_INVENTION : SMALLEST_PROGRAM}};
  recursive->users++;
  return scheduler_add(
      scheduler, (Strategy){NAMES[kind][method], subspaces[method], proves ? subspaces[method] : 0,
                            proved_features(scheduler->search->task),
                            .state = duplicate(&deepening, 1, sizeof deepening), review, take_turn,
                            recursive->users == 1 ? state_limits : NULL, .release = release,
                            .stage = narrowing->invented ? STAGE_INVENTION : STAGE_USUAL});
}

/* One search finds such programs with or without errors, and a quicker one only those without. They
 * repeat the others' work on smaller rules, so they get less time. */
static void add_big_rules(Scheduler *scheduler, RecursiveSearch *recursive, Narrowing narrowing) {
  LazySpace *space = program_spaces_add(&recursive->spaces, narrowing, true);
  bool invents = narrowing.invented;
  for (int proves = 0; proves < 2; proves++) {
    Strategy *strategy = add_method(scheduler, recursive, proves ? ANY_ERRORS : NO_ERRORS, space);
    Deepening *deepening = strategy->state;
    deepening->weight = weight_of(scheduler->search, NO_ERRORS) /
                        (double)scheduler->search->run->tuning.big_calls_divisor;
    strategy->name = invents ? "invention with big rules" : "calls with big rules";
    strategy->subspaces = invents ? SUBSPACE_BIG_INVENTION : SUBSPACE_BIG_CALLS;
    strategy->proves = proves ? strategy->subspaces : 0;
  }
}

static void add_narrower(Scheduler *scheduler, RecursiveSearch *recursive, const Strategy *wider) {
  const Deepening *whole = wider->state;
  Narrowing parts[MOST_NARROWINGS];
  size_t count =
      list_narrowings(scheduler->search->database, whole->space->request.narrowing, parts);
  const Deepening *narrower = NULL;
  for (size_t i = 0; i < count; i++) {
    Strategy *strategy = add_method(scheduler, recursive, whole->method,
                                    program_spaces_add(&recursive->spaces, parts[i], false));
    Deepening *deepening = strategy->state;
    deepening->wider = wider;
    deepening->narrower = narrower;
    narrower = deepening;
    deepening->weight /= (double)count;
    strategy->name = parts[i].passes_invented ? "higher order within narrow limits"
                     : parts[i].invented      ? "invention within narrow limits"
                                              : "calls within narrow limits";
    strategy->proves = 0;
  }
}

static void add_methods(Scheduler *scheduler, RecursiveSearch *recursive, LazySpace *space) {
  const Search *search = scheduler->search;
  bool must_fit = search->cost.kind == COST_FIT;
  Strategy *fitting = add_method(scheduler, recursive, NO_ERRORS, space);
  fitting->list_ties = narrowing_invents(&space->request.narrowing) ? NULL : list_ties;
  const Strategy *erring = add_method(scheduler, recursive, FEW_ERRORS, space);
  /* Where a program should have no errors, one with errors is a fallback, and can wait. */
  add_method(scheduler, recursive, ANY_ERRORS, space)->work =
      must_fit ? search->run->tuning.fallback_delay : 0;
  add_narrower(scheduler, recursive, must_fit ? fitting : erring);
  if (search->run->options.join)
    add_big_rules(scheduler, recursive, space->request.narrowing);
}

/* Without calls by name, the predicates that a program invents have known arities and directions,
 * so that search is much the quicker. */
static void add_higher_order(Scheduler *scheduler, RecursiveSearch *recursive,
                             Narrowing narrowing) {
  const Task *task = scheduler->search->task;
  narrowing.passes_invented = true;
  VEC_EACH (form, task->forms)
    narrowing.arguments = form_is_hoppers(form) ? narrowing.arguments : task->limits.max_invented;
  Narrowing only_passed = narrowing;
  only_passed.invented = only_passed.invented_arity = 0;
  add_methods(scheduler, recursive, program_spaces_add(&recursive->spaces, only_passed, false));
  if (scheduler->subspaces & SUBSPACES_INVENTION)
    add_methods(scheduler, recursive, program_spaces_add(&recursive->spaces, narrowing, false));
}

static bool has_runnable_form(const Task *task) {
  VEC_EACH (form, task->forms)
    if (!form->opaque)
      return true;
  return false;
}

void recursive_add(Scheduler *scheduler) {
  Search *search = scheduler->search;
  Narrowing narrowing = scheduler->space->narrowing;
  bool calls = scheduler->subspaces & SUBSPACES_CALLS,
       invents = scheduler->subspaces & SUBSPACES_INVENTION,
       passes = scheduler->subspaces & SUBSPACES_ARGUMENTS && has_runnable_form(search->task);
  RecursiveSearch *recursive =
      calls || invents || passes ? recursive_within(search, narrowing) : NULL;
  if (!recursive)
    return;
  LazySpace *plain = *recursive->spaces.all.items;
  if (calls)
    add_methods(scheduler, recursive, plain);
  narrowing.invented = search->task->limits.max_invented;
  narrowing.invented_arity = task_invented_arity(search->task);
  if (invents)
    add_methods(scheduler, recursive, program_spaces_add(&recursive->spaces, narrowing, false));
  if (passes)
    add_higher_order(scheduler, recursive, narrowing);
  if (calls && count_bits(recursive->goals.need_rules) > 1)
    add_method(scheduler, recursive, TARGET_BY_TARGET, plain);
}

bool recursive_list(RecursiveSearch *recursive, unsigned size, Price bound, FoundPrograms *findings,
                    long *steps) {
  Level level = level_new(recursive->search, &recursive->goals,
                          (*recursive->spaces.all.items)->programs, MIN(size, 2 * MOST_RULES));
  level.minimal_rules = minimal_rules_new(&level.programs, level.size);
  level.allows_errors = level.lists = true;
  *steps += level_run(&level, INT64_MAX, bound, findings);
  minimal_rules_free(&level.minimal_rules);
  return level.cut || !level.finished;
}
