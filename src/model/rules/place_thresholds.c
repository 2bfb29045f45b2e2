/* The search knows a rising list of cut points for each column. Afterwards, each that it chose
 * moves to the best place between the cells themselves, as far as possible from the rows that it
 * decides. */
#include "model/rules/inputs.h"

#include "base/gap.h"
#include "base/numbers.h"
#include "model/rules/circuit.h"

/* How many cut points a threshold may move past. */
enum { REACH = 3 };
enum { DRAFT_WORDS = 48, MANY_CUT_POINTS = 12 };

double threshold_between(const Column *column, double low, double high) {
  if (type_is_temporal(column->type))
    return date_between(low, high);
  /* Next to an infinity, the gap is taken to be as wide as the other number. */
  if (isinf(low))
    low = isinf(high) ? -1 : high - fmax(fabs(high), 1);
  if (isinf(high))
    high = low + fmax(fabs(low), 1);
  return 0.0 - round_between(-high, -low, low == floor(low) && high == floor(high));
}

typedef struct {
  double number;
  double gain; /* from being below the threshold rather than above */
} CellGain;
typedef VEC(CellGain) CellGains;

static int by_number(const void *a, const void *b) {
  double first = ((const CellGain *)a)->number, second = ((const CellGain *)b)->number;
  return COMPARE(first, second);
}

static void add_points(CellGains *points, const Column *column, const Word *rows, size_t words,
                       const double *weights, const double range[2], double sign) {
  BITSET_EACH (row, rows, words) {
    double number = column_number(column, row);
    if (number > range[0] && number <= range[1])
      VEC_PUSH(*points, (CellGain){number, sign * (weights ? weights[row] : 1)});
  }
}

/* Of equally good gaps, the one that holds the present bound stays. */
static double best_bound(const Column *column, const CellGains *points, double bound) {
  double best = bound;
  double gain = 0, most = 0;
  VEC_EACH (point, *points)
    most += point->number <= bound ? point->gain : 0;
  for (const CellGain *point = points->items; point + 1 < points->items + points->count; point++) {
    gain += point->gain;
    bool holds_bound = point->number <= bound && bound < point[1].number;
    if (point->number < point[1].number && (gain > most || (gain == most && holds_bound))) {
      best = threshold_between(column, point->number, point[1].number);
      most = gain;
    }
  }
  return best;
}

static double best_threshold(const Inputs *inputs, Graph *graph, const Column *column,
                             uint32_t node) {
  const Problem *problem = &inputs->problem;
  const Meaning *meanings = inputs->meanings.items;
  Group group = problem->groups.items[problem->signals.items[node].group];
  double range[] = {node >= group.first + REACH ? meanings[node - REACH].holds.number : -INFINITY,
                    node + REACH < group.first + group.count ? meanings[node + REACH].holds.number
                                                             : INFINITY};
  double sign = meanings[node].holds.kind == IS_ABOVE ? 1 : -1;
  Circuit circuit;
  circuit_init(&circuit, problem, problem->goals.items, graph);
  circuit_focus(&circuit, (Site){wire_to(node), EVERY_READER});
  CellGains points = {0};
  VEC_RESERVE(points, 1);
  add_points(&points, column, circuit.want_false, problem->words, inputs->weights, range, sign);
  add_points(&points, column, circuit.want_true, problem->words, inputs->weights, range, -sign);
  VEC_SORT(points, by_number);
  double bound = meanings[node].holds.number;
  /* An earlier move may have taken a neighbour past this one. */
  bound = range[0] < bound && bound < range[1] ? best_bound(column, &points, bound) : bound;
  VEC_FREE(points);
  circuit_free(&circuit);
  return bound;
}

static void mark_inputs(const Graph *graph, const Numbers *wires, Word *used) {
  VEC_EACH (wire, *wires)
    if (!is_gate(graph, *wire) && wire_node(*wire))
      bitset_add(used, wire_node(*wire));
}

/* The cut point that can move to this bound and leave its list rising. */
static uint32_t movable_cut_point(const Inputs *inputs, uint32_t node, double bound) {
  const Meaning *meanings = inputs->meanings.items;
  Group group = inputs->problem.groups.items[inputs->problem.signals.items[node].group];
  while (node > group.first && bound <= meanings[node - 1].holds.number)
    node--;
  while (node + 1 < group.first + group.count && bound >= meanings[node + 1].holds.number)
    node++;
  return node;
}

static void move_thresholds(Run *run, Inputs *inputs, const Dataset *dataset, Graph *graph,
                            bool keep_order) {
  Word *used = bitset_new(graph->first_gate);
  mark_inputs(graph, &graph->wires, used);
  mark_inputs(graph, &graph->outputs, used);
  BITSET_EACH (node, used, bitset_words(graph->first_gate)) {
    const Condition *test = &inputs->meanings.items[node].holds;
    if ((test->kind != IS_ABOVE && test->kind != IS_AT_MOST) || run_stopped(run))
      continue;
    const Column *column = &dataset->table->columns.items[dataset->features.items[test->subject]];
    double bound = best_threshold(inputs, graph, column, (uint32_t)node);
    size_t moved = keep_order ? movable_cut_point(inputs, (uint32_t)node, bound) : node;
    Meaning *meaning = &inputs->meanings.items[moved];
    meaning->holds.number = meaning->fails.number = bound;
    column_test(column, dataset->table->rows, &meaning->holds,
                inputs->problem.signals.items[moved].rows);
  }
  free(used);
}

void place_thresholds(Run *run, Inputs *inputs, const Dataset *dataset, Graph *graph) {
  move_thresholds(run, inputs, dataset, graph, false);
}

static bool has_many_cut_points(const Problem *problem) {
  VEC_EACH (group, problem->groups)
    if (group->ordered && group->count > MANY_CUT_POINTS)
      return true;
  return false;
}

/* In a long table, so many rows lie between a true threshold and the nearest cut point that rules
 * to patch them would pay. In the draft's sample they are too few for that. */
void align_cut_points(Run *run, Inputs *inputs, const Dataset *dataset) {
  if (inputs->problem.words <= DRAFT_WORDS || !has_many_cut_points(&inputs->problem))
    return;
  Graph draft = {0};
  draft_graph(run, &inputs->problem, DRAFT_WORDS, &draft);
  move_thresholds(run, inputs, dataset, &draft, true);
  graph_free(&draft);
}
