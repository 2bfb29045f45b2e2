/* A weighted sum as a decision diagram. Each gate asks whether the remaining votes reach some
 * weight, and serves the whole range of weights for which the answer is the same. */
#include "base/numbers.h"
#include "rewrite/convert/rule_set.h"

enum { MOST_GATES = 200000 };
static const int64_t ENDLESS = INT64_MAX / 2;

typedef struct {
  int64_t least, most;
  Wire wire;
} WeightRange;
typedef VEC(WeightRange) WeightRanges;

typedef struct {
  Graph *graph;
  const Vote *votes;
  int64_t *remaining;  /* the weight of each vote and those after it */
  WeightRanges *known; /* for each vote, in rising order */
  size_t ranges;
} Diagram;

static size_t first_reaching(const WeightRanges *ranges, int64_t needed) {
  size_t low = 0, high = ranges->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (ranges->items[middle].most < needed)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static WeightRange reach(Diagram *diagram, size_t index, int64_t needed) {
  if (needed <= 0 || diagram->ranges > MOST_GATES)
    return (WeightRange){-ENDLESS, 0, WIRE_TRUE};
  if (needed > diagram->remaining[index])
    return (WeightRange){diagram->remaining[index] + 1, ENDLESS, WIRE_FALSE};
  WeightRanges *known = &diagram->known[index];
  size_t place = first_reaching(known, needed);
  if (place < known->count && known->items[place].least <= needed)
    return known->items[place];
  Vote vote = diagram->votes[index];
  WeightRange with = reach(diagram, index + 1, needed - vote.weight);
  WeightRange without = reach(diagram, index + 1, needed);
  WeightRange range = {MAX(without.least, with.least + vote.weight),
                       MIN(without.most, with.most + vote.weight), without.wire};
  if (with.wire != without.wire)
    range.wire =
        graph_or(diagram->graph, without.wire, graph_and(diagram->graph, vote.wire, with.wire));
  assert((range.least <= needed && needed <= range.most) || diagram->ranges > MOST_GATES);
  VEC_PUSH(*known, range);
  memmove(known->items + place + 1, known->items + place,
          (known->count - 1 - place) * sizeof range);
  diagram->ranges++;
  return known->items[place] = range;
}

static int heaviest_first(const void *a, const void *b) {
  const Vote *first = a, *second = b;
  return first->weight != second->weight ? COMPARE(second->weight, first->weight)
                                         : COMPARE(first->wire, second->wire);
}

bool graph_threshold(Graph *graph, Vote *votes, size_t count, int64_t needed, Wire *reached) {
  Diagram diagram = {graph, votes, NEW(int64_t, count + 1), NEW(WeightRanges, count), 0};
  if (count)
    qsort(votes, count, sizeof *votes, heaviest_first);
  for (size_t i = count; i--;)
    diagram.remaining[i] = diagram.remaining[i + 1] + votes[i].weight;
  *reached = reach(&diagram, 0, needed).wire;
  for (size_t i = 0; i < count; i++)
    VEC_FREE(diagram.known[i]);
  free(diagram.known);
  free(diagram.remaining);
  return diagram.ranges <= MOST_GATES && graph->gates.count <= MOST_GATES;
}
