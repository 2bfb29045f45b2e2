/* Each strategy searches its part of the space by iterative deepening on the program's size. The
 * parts are separate strategies so that a hard one never holds up an easy one. */
#include "search/recursive/recursive.h"

#include "search/recursive/target_order.h"

enum { SMALLEST_PROGRAM = 2 };
/* Nanoseconds for a node of the search for minimal rules. */
enum { SEED_WORK = 1000 };

/* FEW_ERRORS gives up early on programs that err often, and TARGET_BY_TARGET keeps the rules of
 * each target that it has learned. Neither proves anything. */
typedef enum { NO_ERRORS, FEW_ERRORS, ANY_ERRORS, TARGET_BY_TARGET } Method;

typedef struct {
  RecursiveSearch *recursive;
  Method method;
  bool invents, exhausted, open;
  double weight;
  long steps;
  Level level;
} Deepening;

struct RecursiveSearch {
  Search *search;
  Probes probes;
  Ladder ladder;
  Shaping shapings[2]; /* without and with invention */
  size_t users;        /* the strategies that share it */
};

RecursiveSearch *recursive_new(Search *search) {
  const Task *task = search->task;
  if (task->targets.count > MOST_TARGETS) {
    run_fail(search->run, LAKATOS_BAD_INPUT, "at most %d targets may call each other",
             MOST_TARGETS);
    return NULL;
  }
  Space *space = space_new(search->database, true);
  if (!space)
    return NULL;
  RecursiveSearch *recursive = NEW(RecursiveSearch, 1);
  *recursive = (RecursiveSearch){search, probes_new(search), .shapings = {{.space = space}}};
  VEC_EACH (target, task->targets)
    if (!target->positives.count && !task->signatures.items[target->signature].in_body)
      recursive->shapings->idle |= BIT(target->signature);
  seeds_measure(recursive->shapings);
  recursive->ladder = ladder_new(&recursive->probes);
  return recursive;
}

void recursive_free(RecursiveSearch *recursive) {
  if (!recursive)
    return;
  for (size_t i = 0; i < COUNT_OF(recursive->shapings); i++)
    space_free((Space *)recursive->shapings[i].space);
  ladder_free(&recursive->ladder);
  probes_free(&recursive->probes);
  free(recursive);
}

void findings_free(Findings *findings) {
  VEC_EACH (finding, *findings) {
    program_free(&finding->solution.program);
    free(finding->proved);
    VEC_FREE(finding->drafts);
  }
  VEC_FREE(*findings);
}

static const Shaping *shaping_for(RecursiveSearch *recursive, bool invents) {
  Shaping *shaping = &recursive->shapings[invents];
  if (!shaping->space) {
    Database *database = recursive->search->database;
    inventions_add(database, recursive->shapings[0].space->any_restricted);
    shaping->space = space_new(database, true);
    shaping->must_invent = true;
    if (shaping->space)
      seeds_measure(shaping);
  }
  return shaping->space ? shaping : NULL;
}

static Level level_new(const RecursiveSearch *recursive, Shaping shaping, unsigned size) {
  const Search *search = recursive->search;
  const Options *options = &search->run->options;
  return (Level){shaping,
                 &recursive->probes,
                 &search->cost,
                 size,
                 options->max_literals ? MIN(options->max_literals, NOT_ALLOWED - 1)
                                       : NOT_ALLOWED - 1,
                 options->max_rules ? MIN(options->max_rules, MOST_RULES) : MOST_RULES,
                 .pays = false};
}

static bool open_level(Deepening *deepening) {
  RecursiveSearch *recursive = deepening->recursive;
  Method method = deepening->method;
  Level *level = &deepening->level;
  const Shaping *known = shaping_for(recursive, deepening->invents);
  if (!known)
    return false;
  Shaping shaping = *known;
  shaping.needy = method == NO_ERRORS ? recursive->probes.needy : 0;
  Seeds earlier = level->seeds;
  *level = level_new(recursive, shaping, level->size);
  unsigned size = method == TARGET_BY_TARGET ? ladder_open(&recursive->ladder, level) : level->size;
  level->seeds = earlier.all.count ? earlier : seeds_new(&level->shaping, size);
  level->pays = method == FEW_ERRORS || method == ANY_ERRORS;
  level->impatient = method == FEW_ERRORS;
  deepening->steps += earlier.all.count ? 0 : SEED_WORK * level->seeds.nodes;
  return deepening->open = true;
}

static void close_level(Deepening *deepening, const Findings *findings) {
  Level *level = &deepening->level;
  bool by_target = deepening->method == TARGET_BY_TARGET;
  level_stop(level);
  /* Once the seeds are all there, they serve every larger level. */
  if (level->seeds.cut || by_target)
    seeds_free(&level->seeds);
  deepening->open = false;
  deepening->exhausted = by_target ? !ladder_climb(&deepening->recursive->ladder, level, findings)
                                   : !level->cut || level->size >= level->most_size;
  level->size++;
}

/* Every smaller program has been searched. */
static void review(Strategy *strategy, const Strategy *leader) {
  (void)leader;
  const Deepening *deepening = strategy->state;
  const Search *search = deepening->recursive->search;
  Price error = deepening->method == NO_ERRORS ? 0 : MIN(search->cost.fn, search->cost.fp);
  strategy->bound = deepening->exhausted ? NO_PRICE
                                         : deepening->recursive->probes.floor + error +
                                               search->cost.literal * deepening->level.size;
  bool useful = deepening->method == TARGET_BY_TARGET ? !deepening->exhausted
                                                      : strategy->bound < search_to_beat(search);
  strategy->weight = useful && deepening->level.size <= 2 * MOST_RULES ? deepening->weight : 0;
}

static long take_turn(Strategy *strategy) {
  Deepening *deepening = strategy->state;
  Search *search = deepening->recursive->search;
  const Tuning *tuning = &search->run->tuning;
  double start = run_seconds(search->run);
  long before = deepening->steps;
  if (!deepening->open && !open_level(deepening))
    return 0;
  bool by_target = deepening->method == TARGET_BY_TARGET;
  Findings findings = {0};
  deepening->steps += level_run(&deepening->level, tuning->exact_turn,
                                by_target ? NO_PRICE : search_to_beat(search), &findings);
  if (deepening->level.finished || (by_target && findings.count))
    close_level(deepening, &findings);
  VEC_EACH (finding, findings) {
    search_offer(search, finding->solution);
    finding->solution = (Solution){0};
  }
  findings_free(&findings);
  RUN_TIME(search->run, recurse, start);
  return deepening->steps - before;
}

static void state_limits(Strategy *strategy) {
  const RecursiveSearch *recursive = ((Deepening *)strategy->state)->recursive;
  RunLimits least = {UINT32_MAX, UINT32_MAX, UINT32_MAX, 0};
  if (recursive->search->whole &&
      strstr(text_string(&recursive->search->whole->proviso), "diverging"))
    return;
  VEC_EACH (probe, recursive->probes.all)
    least = (RunLimits){MIN(least.depth, probe->limits.depth),
                        MIN(least.symbols, probe->limits.symbols),
                        MIN(least.digits, probe->limits.digits), probe->limits.steps};
  search_add_proviso(recursive->search,
                     "a run counted as diverging past depth %u, %u symbols or %u digits (more for "
                     "larger examples), or %ld steps",
                     least.depth, least.symbols, least.digits, least.steps);
}

/* Where size only breaks ties, they have the size of the best. */
static SpaceParts list_ties(Strategy *strategy) {
  RecursiveSearch *recursive = ((Deepening *)strategy->state)->recursive;
  Search *search = recursive->search;
  unsigned largest = cost_trades_size(&search->cost)
                         ? (unsigned)MIN(search->price / search->cost.literal, UINT16_MAX)
                         : program_size(&search->best.program);
  Findings findings = {0};
  recursive_list(recursive, largest, search->price + 1, &findings, &(long){0});
  bool room = true;
  VEC_EACH (finding, findings) {
    room &= search_offer_tie(search, finding->solution);
    finding->solution = (Solution){0};
  }
  findings_free(&findings);
  return room ? PARTS_CALLS : 0;
}

static void release(void *state) {
  Deepening *deepening = state;
  level_stop(&deepening->level);
  seeds_free(&deepening->level.seeds);
  if (!--deepening->recursive->users)
    recursive_free(deepening->recursive);
  free(deepening);
}

static double weight_of(const Search *search, Method method, bool invents) {
  const Tuning *tuning = &search->run->tuning;
  const long fit[] = {tuning->fitting_weight, 0, tuning->fallback_weight,
                      2 * tuning->fitting_weight};
  const long noisy[] = {tuning->no_errors_weight, tuning->few_errors_weight,
                        tuning->any_errors_weight, 2 * tuning->no_errors_weight};
  return (double)(search->cost.kind == COST_FIT ? fit : noisy)[method] / (invents ? 2 : 1) /
         (double)(search->run->options.join ? tuning->calls_divisor_with_joins : 1);
}

/* Joins and calls together are a part of their own, and demands on each rule only remove programs,
 * so the bounds hold under both. */
static Strategy *add_method(Scheduler *scheduler, RecursiveSearch *recursive, Method method,
                            bool invents) {
  static const char *const NAMES[][TARGET_BY_TARGET + 1] = {
      {"calls without errors", "calls with few errors", "calls with errors", "target by target"},
      {"invention without errors", "invention with few errors", "invention with errors"}};
  SpaceParts fitting = invents ? PART_INVENTION_FITTING : PART_CALLS_FITTING,
             erring = invents ? PART_INVENTION_WITH_ERRORS : PART_CALLS_WITH_ERRORS;
  const SpaceParts parts[] = {fitting, erring, erring, PARTS_CALLS | PARTS_INVENTION};
  Deepening deepening = {recursive, method, invents,
                         .weight = weight_of(scheduler->search, method, invents),
                         .level = {.size = SMALLEST_PROGRAM}};
  recursive->users++;
  return scheduler_add(
      scheduler, (Strategy){NAMES[invents][method], parts[method],
                            method == NO_ERRORS || method == ANY_ERRORS ? parts[method] : 0,
                            FEATURES_OF_REFINEMENT | FEATURE_SIZE_BOUNDS | FEATURE_RULE_PRECISION |
                                FEATURE_RULE_SUPPORT | FEATURE_JOINS,
                            .state = duplicate(&deepening, 1, sizeof deepening), review, take_turn,
                            recursive->users == 1 ? state_limits : NULL, .release = release});
}

void recursive_add(Scheduler *scheduler) {
  Search *search = scheduler->search;
  RecursiveSearch *recursive = scheduler->parts == PART_FLAT ? NULL : recursive_new(search);
  for (int invents = 0; recursive && invents < 2; invents++) {
    if (!(scheduler->parts & (invents ? PARTS_INVENTION : PARTS_CALLS)))
      continue;
    add_method(scheduler, recursive, NO_ERRORS, invents)->list_ties = invents ? NULL : list_ties;
    add_method(scheduler, recursive, FEW_ERRORS, invents);
    /* Where a program should have no errors, one with errors is a fallback, and can wait. */
    add_method(scheduler, recursive, ANY_ERRORS, invents)->work =
        search->cost.kind == COST_FIT ? search->run->tuning.fallback_delay : 0;
  }
  if (recursive && count_bits(recursive->probes.needy) > 1)
    add_method(scheduler, recursive, TARGET_BY_TARGET, false);
}

bool recursive_list(RecursiveSearch *recursive, unsigned size, Price bound, Findings *findings,
                    long *steps) {
  Level level = level_new(recursive, recursive->shapings[0], MIN(size, 2 * MOST_RULES));
  level.seeds = seeds_new(&level.shaping, level.size);
  level.pays = level.lists = true;
  *steps += level_run(&level, INT64_MAX, bound, findings);
  seeds_free(&level.seeds);
  return level.cut || !level.finished;
}
