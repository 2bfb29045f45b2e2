/* The plan of the search. Each goal is first learned alone; then all are annealed as one graph, so
 * that they come to share gates; a long table begins on a sample of its rows.
 *
 * Work goes in rounds of chains with fixed seeds and counted steps, so the result does not depend
 * on the threads or the clock. */
#include "model/rules/circuit.h"

#include "model/rules/chains.h"
#include "model/rules/distillation.h"

#include <math.h>

enum { CHAINS = 2, FIRST_SAMPLE_WORDS = 512, SAMPLE_GROWTH = 6 };
/* In steps, for one goal at an effort of 1. */
static const double USUAL_WORK = 4.5e8;
static const double FIRST_ROUND_WORK = 2e6;
static const double WORK_PER_SQUARED_BIT = 300;
static const double ROUND_GROWTH = 1.5;
/* The search for some goals ends after this many rounds that each save less than this share of its
 * cost. */
static const double PATIENCE = 5;
static const double PROGRESS = 0.005;
/* The part of the work that goes to all the goals together. */
static const double JOINT_SHARE = 0.4;
/* The work on the rows that a forest labels, against that on the real ones. */
static const double DISTILLED_SHARE = 0.7;
static const BlendAmount BLENDS = {.copies = 12, .weight = 2};
/* And that on a last search for shorter rules that fit as well. */
static const double POLISH_SHARE = 0.2;
/* And that at each price of a size past the bounds, up to one that no errors outweigh. */
static const double SHRINKING_SHARE = 0.1;
static const double PROHIBITIVE_BITS = 1e5;

/* Consecutive goals that are searched as one, and their best graph. */
typedef struct {
  const OutputGoal *goals;
  Graph best;
  double cost;
  double work;        /* for each chain of its next round */
  size_t idle_rounds; /* since it last improved */
} GoalSearch;

typedef struct {
  Run *run;
  const Problem *problem;
  Random random;
  double effort;
  VEC(AnnealingChain) chains; /* their owners are GoalSearches */
  const Problem *shown;       /* the whole problem, if progress on it is reported */
  double least_shown;
  double spent;
} GraphSearch;

static void start_empty(Graph *graph, const Problem *problem, size_t outputs) {
  graph_reset(graph, problem->signals.count - 1);
  while (graph->outputs.count < outputs)
    VEC_PUSH(graph->outputs, WIRE_FALSE);
}

static void add_chains(GraphSearch *search, GoalSearch *part, bool may_restart) {
  for (size_t i = 0; i < CHAINS; i++) {
    VEC_PUSH(search->chains,
             (AnnealingChain){part, part->goals, .seed = random_next(&search->random),
                              .cost = INFINITY});
    if (may_restart && i == 0)
      start_empty(&VEC_LAST(search->chains).best, search->problem, part->best.outputs.count);
    else
      graph_copy(&VEC_LAST(search->chains).best, &part->best);
  }
  part->idle_rounds++;
}

static void take_result(AnnealingChain *chain) {
  GoalSearch *part = chain->owner;
  if (chain->cost < (1 - PROGRESS) * part->cost)
    part->idle_rounds = 0;
  if (chain->cost < part->cost) {
    graph_copy(&part->best, &chain->best);
    part->cost = chain->cost;
  }
  graph_free(&chain->best);
}

/* A search's own costs are on samples and blends, so the graphs are measured again on all rows. */
static void show_progress(GraphSearch *search, GoalSearch *parts, size_t count) {
  if (!search->shown)
    return;
  double cost = 0;
  for (GoalSearch *part = parts; part < parts + count; part++) {
    Circuit circuit;
    size_t first = (size_t)(part->goals - search->problem->goals.items);
    circuit_init(&circuit, search->shown, search->shown->goals.items + first, &part->best);
    cost += circuit.cost;
    circuit_free(&circuit);
  }
  search->least_shown = fmin(search->least_shown, cost);
  run_progress(search->run, round(search->least_shown), 0, -1);
}

/* A graph that costs few bits can only be beaten by a small one, and those are few. */
static double worthwhile_work(const GraphSearch *search, const GoalSearch *part) {
  double length = 1 + (double)search->problem->words / 64;
  return WORK_PER_SQUARED_BIT * length * fmax(1, search->effort) * (1 + part->cost) *
         (1 + part->cost);
}

/* Rounds grow longer, until the budget is spent or no part still improves. */
static void refine(GraphSearch *search, GoalSearch *parts, size_t count, double budget,
                   bool may_restart) {
  while (budget >= 1 && !run_stopped(search->run)) {
    double work = 0;
    search->chains.count = 0;
    for (GoalSearch *part = parts; part < parts + count; part++)
      if ((double)part->idle_rounds < PATIENCE + 2 * log2(fmax(1, search->effort))) {
        add_chains(search, part, may_restart);
        part->work = fmin(part->work * ROUND_GROWTH, worthwhile_work(search, part));
        work += CHAINS * part->work;
      }
    if (work == 0)
      return;
    /* The last round takes all that is left. */
    double scale = budget < work * (1 + ROUND_GROWTH / 2) ? budget / work : 1;
    for (GoalSearch *part = parts; part < parts + count; part++)
      part->work *= scale;
    budget -= work * scale;
    search->spent += work * scale;
    VEC_EACH (chain, search->chains)
      chain->work = (uint64_t)((const GoalSearch *)chain->owner)->work;
    run_chains(search->run, search->problem, search->chains.items, search->chains.count);
    VEC_EACH (chain, search->chains)
      take_result(chain);
    show_progress(search, parts, count);
  }
}

static void copy_output(Graph *graph, Graph *source, size_t index) {
  Numbers outputs = source->outputs;
  source->outputs = (Numbers){outputs.items + index, 1, 1};
  graph_copy(graph, source);
  source->outputs = outputs;
}

/* Improves each output of `best` on its own, or only those that are distilled. */
static void learn_apart(GraphSearch *search, double budget, bool distilled, Graph *best,
                        double *costs) {
  const Problem *problem = search->problem;
  size_t count = problem->goals.count;
  GoalSearch *parts = NEW(GoalSearch, count);
  for (size_t i = 0; i < count; i++) {
    parts[i].goals = &problem->goals.items[i];
    parts[i].cost = INFINITY;
    parts[i].work =
        fmin(FIRST_ROUND_WORK * (1 + (double)problem->words / 64), budget / (double)count / 30);
    parts[i].idle_rounds = distilled && parts[i].goals->copies == 1 ? SIZE_MAX : 0;
    copy_output(&parts[i].best, best, i);
  }
  refine(search, parts, count, budget, !distilled);
  graph_reset(best, problem->signals.count - 1);
  for (size_t i = 0; i < count; i++) {
    graph_append(best, &parts[i].best);
    graph_free(&parts[i].best);
    if (costs)
      costs[i] = parts[i].cost;
  }
  free(parts);
}

static void learn_together(GraphSearch *search, double budget, bool may_restart, Graph *best) {
  GoalSearch part = {search->problem->goals.items, *best, INFINITY, budget / 30, 0};
  refine(search, &part, 1, budget, may_restart);
  *best = part.best;
}

Problem problem_copy(const Problem *problem, size_t words, Arena *arena) {
  Problem copy = *problem;
  copy.words = words;
  copy.signals.items =
      arena_copy(arena, problem->signals.items, problem->signals.count, sizeof(Signal));
  copy.goals.items =
      arena_copy(arena, problem->goals.items, problem->goals.count, sizeof(OutputGoal));
  return copy;
}

static Word *sample_rows(const Word *rows, size_t all, size_t words, Arena *arena) {
  Word *sample = arena_allocate(arena, words, sizeof *sample);
  for (size_t w = 0; w < words; w++)
    sample[w] = rows[w * all / words];
  return sample;
}

/* Evenly spaced words of the problem's rows. */
static Problem sample_problem(const Problem *problem, size_t words, Arena *arena) {
  if (words >= problem->words)
    return *problem;
  Problem sample = problem_copy(problem, words, arena);
  VEC_EACH (signal, sample.signals)
    signal->rows = sample_rows(signal->rows, problem->words, words, arena);
  VEC_EACH (goal, sample.goals) {
    goal->judged = sample_rows(goal->judged, problem->words, words, arena);
    goal->wanted = sample_rows(goal->wanted, problem->words, words, arena);
    goal->count = bitset_count(goal->judged, words);
  }
  return sample;
}

/* Returns whether it used distillation. */
static bool learn_first(GraphSearch *search, const Problem *problem, double budget, Graph *best) {
  Arena arena = {0};
  Problem sample = sample_problem(problem, FIRST_SAMPLE_WORDS, &arena), blended;
  bool joint = problem->goals.count > 1 && !problem->flat;
  search->problem = &sample;
  learn_apart(search, budget * (joint ? 1 - JOINT_SHARE : 1), false, best, NULL);
  double spent = search->spent;
  Word *predicted = arena_allocate(&arena, sample.goals.count * sample.words, sizeof(Word));
  graph_output_rows(&sample, best, predicted);
  bool distilled = distil(search->run, &sample, predicted, BLENDS, &arena, &blended);
  if (distilled) {
    search->problem = &blended;
    learn_apart(search, spent * DISTILLED_SHARE, true, best, NULL);
  }
  if (joint)
    learn_together(search, spent * JOINT_SHARE / (1 - JOINT_SHARE), false, best);
  (distilled ? &blended : &sample)->polishing = true;
  learn_together(search, spent * POLISH_SHARE, false, best);
  arena_free(&arena);
  return distilled;
}

bool search_graph(Run *run, const Problem *problem, double share, Graph *best) {
  GraphSearch search = {
      run, problem, {(uint64_t)run->options.seed}, run->options.effort, .least_shown = INFINITY};
  Problem whole = *problem;
  search.shown = share == 1 ? &whole : NULL;
  double budget = USUAL_WORK * share * search.effort * pow((double)problem->goals.count, 0.3);
  start_empty(best, problem, problem->goals.count);
  bool distilled = problem->goals.count && learn_first(&search, problem, budget, best);
  for (size_t words = FIRST_SAMPLE_WORDS;
       problem->goals.count && words < problem->words && !run_stopped(run);) {
    Arena arena = {0};
    Problem sample = sample_problem(problem, words * SAMPLE_GROWTH, &arena);
    search.problem = &sample;
    words = sample.words;
    learn_together(&search, budget * cbrt((double)words / FIRST_SAMPLE_WORDS), false, best);
    arena_free(&arena);
  }
  VEC_FREE(search.chains);
  return distilled;
}

static SizeBounds size_of(Graph *graph, const Problem *problem) {
  GateSizes sizes = {0};
  SizeBounds size = graph_size(graph, &graph->outputs, problem->goals.items, problem, &sizes);
  VEC_FREE(sizes);
  return size;
}

static bool is_too_large(Graph *graph, const Problem *problem) {
  return size_excess(size_of(graph, problem), problem->bounds) > 0;
}

/* The last resort, which needs no search: the commoner answer, or false if even that is too much.
 */
static void drop_outputs(Graph *graph, const Problem *problem) {
  bool any_room = problem->bounds.literals >= 0 && problem->bounds.rules >= 0;
  for (size_t o = graph->outputs.count; o-- && is_too_large(graph, problem);) {
    const OutputGoal *goal = &problem->goals.items[o];
    bool usual = 2 * bitset_count(goal->wanted, problem->words) > goal->count;
    graph->outputs.items[o] = any_room && usual ? WIRE_TRUE : WIRE_FALSE;
  }
}

static double reduced(double size, double share) {
  return isinf(share) ? share : share < 1 ? fmin(size - 1, ceil(size * share)) : size * share;
}

/* The price of the excess doubles, so that what mends the fewest errors goes first. */
void shrink_graph(Run *run, const Problem *problem, SizeBounds shares, Graph *graph) {
  Arena arena = {0};
  Problem sample = sample_problem(problem, FIRST_SAMPLE_WORDS * SAMPLE_GROWTH, &arena);
  sample.bounds.rules = shares.rules; /* only bounded rules are counted */
  SizeBounds size = size_of(graph, &sample);
  sample.bounds.literals = reduced(size.literals, shares.literals);
  sample.bounds.rules = reduced(size.rules, shares.rules);
  GraphSearch search = {run, &sample, {(uint64_t)run->options.seed}, .effort = run->options.effort};
  double budget = USUAL_WORK * search.effort;
  for (sample.excess_bits = 1;
       sample.excess_bits < PROHIBITIVE_BITS && is_too_large(graph, &sample);
       sample.excess_bits *= 2)
    learn_together(&search, budget * SHRINKING_SHARE, false, graph);
  sample.excess_bits = PROHIBITIVE_BITS;
  learn_together(&search, budget * JOINT_SHARE, true, graph);
  drop_outputs(graph, &sample);
  VEC_FREE(search.chains);
  arena_free(&arena);
}

static void search_briefly(Run *run, const Problem *problem, size_t words, Graph *best,
                           double *costs) {
  Arena arena = {0};
  Problem sample = sample_problem(problem, words, &arena);
  GraphSearch search = {run, &sample, {(uint64_t)run->options.seed}, .effort = 1};
  start_empty(best, problem, problem->goals.count);
  learn_apart(&search, USUAL_WORK / 12, false, best, costs);
  VEC_FREE(search.chains);
  arena_free(&arena);
}

void estimate_goals(Run *run, const Problem *problem, double *costs) {
  Graph best = {0};
  search_briefly(run, problem, FIRST_SAMPLE_WORDS, &best, costs);
  graph_free(&best);
}

void draft_graph(Run *run, const Problem *problem, size_t words, Graph *best) {
  search_briefly(run, problem, words, best, NULL);
}
