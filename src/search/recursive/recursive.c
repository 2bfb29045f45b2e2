/* Lanes search their part of the space size by size, and take turns by counted work, so that a
 * hard part never holds up an easy one. */
#include "search/recursive/recursive.h"

#include "search/recursive/target_order.h"

enum { FIRST_SLICE = 50000, SMALLEST_PROGRAM = 2, SEED_STEPS = 20 };

typedef enum { FAULTLESS, IMPATIENT, PAYING, CLIMBING } Manner;

typedef struct {
  Manner manner;
  bool invents, exhausted, open;
  unsigned share;
  long work;
  Level level;
} Lane;

struct RecursiveSearch {
  Search *search;
  Probes probes;
  Ladder ladder;
  Shaping shapings[2]; /* without and with invention */
  VEC(Lane) lanes;
};

bool recursive_possible(const Task *task) {
  bool calls_targets = false;
  VEC_EACH (target, task->targets)
    calls_targets |= task->targets.count > 1 && task->signatures.items[target->signature].in_body;
  return calls_targets || task->limits.recursion ||
         (task->limits.invention && task->limits.max_invented);
}

static void add_lanes(RecursiveSearch *recursive, bool invents) {
  /* Where a program should have no errors, one with errors is a fallback, and can wait. */
  static const unsigned SHARES[2][CLIMBING] = {{2, 8, 4}, {16, 0, 1}};
  const Search *search = recursive->search;
  bool fit = search->cost.kind == COST_FIT;
  for (Manner manner = 0; manner < CLIMBING; manner++) {
    unsigned share = SHARES[fit][manner] * (invents ? 1 : 2);
    if (share)
      VEC_PUSH(recursive->lanes, (Lane){manner, invents, .share = share,
                                        .work = fit && manner == PAYING ? FIRST_SLICE : 0,
                                        .level = {.size = SMALLEST_PROGRAM}});
  }
}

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
  if (task->limits.recursion || task->targets.count > 1)
    add_lanes(recursive, false);
  recursive->ladder = ladder_new(&recursive->probes);
  if (count_bits(recursive->probes.needy) > 1)
    VEC_PUSH(recursive->lanes, (Lane){CLIMBING, .share = 2 * recursive->lanes.items->share});
  if (task->limits.invention && task->limits.max_invented)
    add_lanes(recursive, true);
  return recursive;
}

void recursive_free(RecursiveSearch *recursive) {
  if (!recursive)
    return;
  VEC_EACH (lane, recursive->lanes)
    seeds_free(&lane->level.seeds);
  VEC_FREE(recursive->lanes);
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

static Price to_beat(const Search *search) { return cost_to_beat(&search->cost, search->price); }

/* What the lane has not searched costs at least this. Faultless programs have their own lane. */
static Price lane_bound(const RecursiveSearch *recursive, const Lane *lane) {
  const Cost *cost = &recursive->search->cost;
  if (lane->exhausted)
    return NO_PRICE;
  return recursive->probes.floor + cost->literal * lane->level.size +
         (lane->manner == FAULTLESS ? 0 : MIN(cost->fn, cost->fp));
}

static bool lane_finished(const RecursiveSearch *recursive, const Lane *lane) {
  if (lane->manner == CLIMBING)
    return lane->exhausted || recursive_lower_bound(recursive) >= to_beat(recursive->search);
  return lane_bound(recursive, lane) >= to_beat(recursive->search);
}

Price recursive_lower_bound(const RecursiveSearch *recursive) {
  Price bound = recursive->search->price;
  VEC_EACH (lane, recursive->lanes)
    if (lane->manner == FAULTLESS || lane->manner == PAYING)
      bound = MIN(bound, lane_bound(recursive, lane));
  return bound;
}

bool recursive_has_fit(const RecursiveSearch *recursive) {
  const Search *search = recursive->search;
  Confusion score = search->best.score;
  return cost_price(&search->cost, 0, score.fn, score.fp) <= recursive->probes.floor;
}

unsigned recursive_least_fit(const RecursiveSearch *recursive) {
  unsigned size = NOT_ALLOWED;
  VEC_EACH (lane, recursive->lanes)
    if (lane->manner == FAULTLESS && !lane->exhausted)
      size = MIN(size, lane->level.size);
  return size < NOT_ALLOWED ? size : 0;
}

bool recursive_finished(RecursiveSearch *recursive) {
  Search *search = recursive->search;
  if (recursive_lower_bound(recursive) < to_beat(search))
    return false;
  RunLimits least = {UINT32_MAX, UINT32_MAX, UINT32_MAX, 0};
  VEC_EACH (probe, recursive->probes.all)
    least = (RunLimits){MIN(least.depth, probe->limits.depth),
                        MIN(least.symbols, probe->limits.symbols),
                        MIN(least.digits, probe->limits.digits), probe->limits.steps};
  if (!strstr(text_string(&search->proviso), "diverging"))
    text_printf(&search->proviso,
                "%sa run counted as diverging past depth %u, %u symbols or %u digits (more for "
                "larger examples), or %ld steps",
                search->proviso.count ? "; " : "", least.depth, least.symbols, least.digits,
                least.steps);
  return true;
}

static const Shaping *shaping_for(RecursiveSearch *recursive, bool invents) {
  Shaping *shaping = &recursive->shapings[invents];
  if (!shaping->space) {
    Database *database = recursive->search->database;
    shaping->inventions = inventions_add(database, recursive->shapings[0].space->any_restricted);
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
                 .bound = to_beat(search)};
}

static bool open_level(RecursiveSearch *recursive, Lane *lane) {
  const Shaping *known = shaping_for(recursive, lane->invents);
  if (!known)
    return false;
  Shaping shaping = *known;
  shaping.needy = lane->manner == FAULTLESS ? recursive->probes.needy : 0;
  Seeds earlier = lane->level.seeds;
  lane->level = level_new(recursive, shaping, lane->level.size);
  unsigned size =
      lane->manner == CLIMBING ? ladder_open(&recursive->ladder, &lane->level) : lane->level.size;
  lane->level.seeds = earlier.all.count ? earlier : seeds_new(&lane->level.shaping, size);
  lane->level.pays = lane->manner == IMPATIENT || lane->manner == PAYING;
  lane->level.impatient = lane->manner == IMPATIENT;
  lane->work += earlier.all.count ? 0 : SEED_STEPS * lane->level.seeds.nodes;
  return lane->open = true;
}

static void close_level(RecursiveSearch *recursive, Lane *lane, const Findings *findings) {
  Level *level = &lane->level;
  /* Once the seeds are all there, they serve every larger level. */
  if (level->seeds.cut || lane->manner == CLIMBING)
    seeds_free(&level->seeds);
  lane->open = false;
  lane->exhausted = lane->manner == CLIMBING ? !ladder_climb(&recursive->ladder, level, findings)
                                             : !level->cut || level->size >= level->most_size;
  level->size++;
}

static Lane *neediest_lane(const RecursiveSearch *recursive) {
  Lane *neediest = NULL;
  VEC_EACH (lane, recursive->lanes)
    if (!lane_finished(recursive, lane) && lane->level.size <= 2 * MOST_RULES &&
        (!neediest || lane->work * neediest->share < neediest->work * lane->share))
      neediest = lane;
  return neediest;
}

long recursive_step(RecursiveSearch *recursive) {
  Search *search = recursive->search;
  double start = run_seconds(search->run);
  Lane *lane = neediest_lane(recursive);
  if (!lane)
    return 0;
  long before = lane->work++;
  if (!lane->open && !open_level(recursive, lane))
    return 0;
  Findings findings = {0};
  lane->work += level_run(&lane->level, MAX(FIRST_SLICE, lane->work),
                          lane->manner == CLIMBING ? NO_PRICE : to_beat(search), &findings);
  if (lane->level.finished || (lane->manner == CLIMBING && findings.count))
    close_level(recursive, lane, &findings);
  VEC_EACH (finding, findings) {
    search_offer(search, finding->solution);
    finding->solution = (Solution){0};
  }
  findings_free(&findings);
  RUN_TIME(search->run, recurse, start);
  return lane->work - before;
}

bool recursive_list(RecursiveSearch *recursive, unsigned size, Price bound, Findings *findings,
                    long *steps) {
  Level level = level_new(recursive, recursive->shapings[0], MIN(size, 2 * MOST_RULES));
  level.seeds = seeds_new(&level.shaping, level.size);
  level.bound = bound;
  level.pays = level.lists = true;
  *steps += level_run(&level, INT64_MAX / 1024, bound, findings);
  seeds_free(&level.seeds);
  return level.cut || !level.finished;
}
