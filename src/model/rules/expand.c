/* Turns counting gates into ands, which can be written as rules. */
#include "model/rules/graph.h"

typedef struct {
  uint32_t count, accepts;
  Wire wire;
} PartialCount;

typedef struct {
  Graph *graph;
  const Wire *wires;
  VEC(PartialCount) known;
} Expansion;

/* Splits on the last wire: with it true, the others need to count one less. */
static Wire expand(Expansion *expansion, uint32_t count, uint32_t accepts) {
  uint32_t counts = (2U << count) - 1;
  if (!accepts || accepts == counts)
    return accepts ? WIRE_TRUE : WIRE_FALSE;
  VEC_EACH (partial, expansion->known)
    if (partial->count == count &&
        (partial->accepts == accepts || partial->accepts == (accepts ^ counts)))
      return partial->wire ^ (partial->accepts != accepts);
  Graph *graph = expansion->graph;
  uint32_t with = accepts >> 1, without = accepts & counts >> 1;
  Wire last = expansion->wires[count - 1];
  Wire high = expand(expansion, count - 1, with), low = expand(expansion, count - 1, without);
  /* A case that implies the other needs no test of the wire. */
  Wire if_true = with & ~without ? graph_and(graph, last, high) : high;
  Wire if_false = without & ~with ? graph_and(graph, wire_not(last), low) : low;
  Wire wire = graph_or(graph, if_true, if_false);
  VEC_PUSH(expansion->known, (PartialCount){count, accepts, wire});
  return wire;
}

static Wire translate(const Graph *source, const Numbers *images, Wire wire) {
  return is_gate(source, wire) ? images->items[gate_index(source, wire)] ^ wire_negated(wire)
                               : wire;
}

static Wire expand_gate(Graph *graph, const Graph *source, const Numbers *images, Gate gate,
                        bool negated) {
  Wire wires[MOST_COUNTED];
  size_t mark = graph->stack.count;
  for (size_t i = 0; i < gate.count; i++)
    graph_push(graph, translate(source, images, gate_input(source, gate, i)));
  if (!gate.accepts)
    return graph_pop_and(graph, mark);
  memcpy(wires, graph->stack.items + mark, gate.count * sizeof *wires);
  graph->stack.count = mark;
  Expansion expansion = {graph, wires, {0}};
  uint32_t accepts = negated ? ~gate.accepts & ((2U << gate.count) - 1) : gate.accepts;
  Wire wire = expand(&expansion, gate.count, accepts) ^ negated;
  VEC_FREE(expansion.known);
  return wire;
}

/* A count expands into a disjunction with the sign that it will be printed with. */
void graph_expand_counts(Graph *graph, Graph *source) {
  GateSizes sizes = {0};
  graph_count_uses(source, &source->outputs);
  graph_measure(source, COUNTING_LITERALS, &sizes);
  bool *negated = graph_choose_signs(source, &sizes, &(Numbers){0});
  Graph expanded = {0};
  Numbers images = {0};
  graph_reset(&expanded, source->first_gate - 1);
  VEC_RESERVE(images, source->gates.count + 1);
  for (size_t g = 0; g < source->gates.count; g++)
    images.items[g] = expand_gate(&expanded, source, &images, source->gates.items[g], negated[g]);
  VEC_EACH (output, source->outputs)
    VEC_PUSH(expanded.outputs, translate(source, &images, *output));
  graph_copy(graph, &expanded);
  graph_free(&expanded);
  VEC_FREE(images);
  VEC_FREE(sizes);
  free(negated);
}
