#include "model/rules/graph.h"

#include "base/hash.h"

void graph_reset(Graph *graph, size_t inputs) {
  graph->first_gate = (uint32_t)inputs + 1;
  graph->gates.count = graph->wires.count = graph->outputs.count = 0;
  memset(graph->cache, 0, sizeof graph->cache);
}

void graph_free(Graph *graph) {
  VEC_FREE(graph->gates);
  VEC_FREE(graph->wires);
  VEC_FREE(graph->outputs);
  VEC_FREE(graph->stack);
  VEC_FREE(graph->uses);
  VEC_FREE(graph->images);
}

void graph_truncate(Graph *graph, size_t gates) {
  if (gates < graph->gates.count)
    graph->wires.count = graph->gates.items[gates].first;
  graph->gates.count = gates;
}

static void sort_wires(Wire *wires, size_t count) {
  for (size_t i = 1; i < count; i++) {
    Wire wire = wires[i];
    size_t j = i;
    for (; j && wires[j - 1] > wire; j--)
      wires[j] = wires[j - 1];
    wires[j] = wire;
  }
}

static Wire intern(Graph *graph, const Wire *wires, size_t count, uint32_t accepts) {
  assert(count && (!accepts || count <= MOST_COUNTED));
  uint64_t hash = accepts;
  for (size_t i = 0; i < count; i++)
    hash = hash_step(hash, wires[i]);
  uint32_t *cached = &graph->cache[(hash >> 32) % GATE_CACHE];
  const Gate *known = *cached < graph->gates.count ? &graph->gates.items[*cached] : NULL;
  if (!known || known->count != count || known->accepts != accepts ||
      memcmp(graph->wires.items + known->first, wires, count * sizeof *wires) != 0) {
    *cached = (uint32_t)graph->gates.count;
    VEC_PUSH(graph->gates, (Gate){(uint32_t)graph->wires.count, (uint32_t)count, accepts});
    VEC_APPEND(graph->wires, wires, count);
  }
  return wire_to(graph->first_gate + *cached);
}

Wire graph_pop_and(Graph *graph, size_t mark) {
  size_t pushed = graph->stack.count - mark, count = 0;
  if (!pushed)
    return WIRE_TRUE;
  Wire *wires = graph->stack.items + mark, previous = WIRE_TRUE;
  graph->stack.count = mark;
  sort_wires(wires, pushed);
  for (size_t i = 0; i < pushed; i++) {
    if (wires[i] == wire_not(previous))
      return WIRE_FALSE;
    if (wires[i] != previous)
      previous = wires[count++] = wires[i];
  }
  return count < 2 ? previous : intern(graph, wires, count, 0);
}

/* All or none of the wires is an and. */
static Wire pop_uniform(Graph *graph, size_t mark, bool none) {
  for (size_t i = mark; i < graph->stack.count; i++)
    graph->stack.items[i] ^= none;
  return graph_pop_and(graph, mark);
}

Wire graph_pop_count(Graph *graph, size_t mark, uint32_t accepts) {
  size_t count = 0;
  for (size_t i = mark; i < graph->stack.count; i++) {
    Wire wire = graph->stack.items[i];
    accepts >>= wire == WIRE_TRUE;
    if (wire_node(wire))
      graph->stack.items[mark + count++] = wire;
  }
  graph->stack.count = mark + count;
  /* A gate rejects the count of zero, which leaves one way to write each function. */
  uint32_t counts = (2U << count) - 1, negated = accepts & 1;
  accepts = (negated ? ~accepts : accepts) & counts;
  if (accepts && accepts == 1U << count)
    return pop_uniform(graph, mark, false) ^ negated;
  if (accepts && accepts == counts - 1)
    return pop_uniform(graph, mark, true) ^ !negated;
  graph->stack.count = mark;
  if (!accepts)
    return WIRE_FALSE ^ negated;
  sort_wires(graph->stack.items + mark, count);
  return intern(graph, graph->stack.items + mark, count, accepts) ^ negated;
}

Wire graph_and(Graph *graph, Wire a, Wire b) {
  graph_push(graph, a);
  graph_push(graph, b);
  return graph_pop_and(graph, graph->stack.count - 2);
}

Wire graph_or(Graph *graph, Wire a, Wire b) {
  return wire_not(graph_and(graph, wire_not(a), wire_not(b)));
}

Wire graph_xor(Graph *graph, Wire a, Wire b) {
  graph_push(graph, wire_to(wire_node(a)));
  graph_push(graph, wire_to(wire_node(b)));
  return graph_pop_count(graph, graph->stack.count - 2, 2) ^ wire_negated(a ^ b);
}

static Wire pop_like(Graph *graph, size_t mark, Gate gate) {
  return gate.accepts ? graph_pop_count(graph, mark, gate.accepts) : graph_pop_and(graph, mark);
}

void graph_count_uses(Graph *graph, const Numbers *outputs) {
  VEC_RESERVE(graph->uses, graph->gates.count + 1);
  uint32_t *uses = memset(graph->uses.items, 0, graph->gates.count * sizeof *uses);
  VEC_EACH (output, *outputs)
    if (is_gate(graph, *output))
      uses[gate_index(graph, *output)]++;
  for (size_t g = graph->gates.count; g--;)
    for (size_t i = 0; uses[g] && i < graph->gates.items[g].count; i++) {
      Wire wire = gate_input(graph, graph->gates.items[g], i);
      if (is_gate(graph, wire))
        uses[gate_index(graph, wire)]++;
    }
}

#define NOT_COPIED UINT32_MAX

static Wire copy_wire(Graph *graph, Graph *source, Wire wire);

static void push_copies(Graph *graph, Graph *source, Gate gate) {
  for (size_t i = 0; i < gate.count; i++) {
    Wire wire = gate_input(source, gate, i);
    if (!gate.accepts && is_conjunction(source, wire) && is_private(source, wire))
      push_copies(graph, source, gate_at(source, wire));
    else
      graph_push(graph, copy_wire(graph, source, wire));
  }
}

static Wire copy_wire(Graph *graph, Graph *source, Wire wire) {
  if (!is_gate(source, wire))
    return wire;
  Wire *image = &source->images.items[gate_index(source, wire)];
  if (*image == NOT_COPIED) {
    size_t mark = graph->stack.count;
    push_copies(graph, source, gate_at(source, wire));
    *image = pop_like(graph, mark, gate_at(source, wire));
  }
  return *image ^ wire_negated(wire);
}

void graph_append(Graph *graph, Graph *source) {
  graph_count_uses(source, &source->outputs);
  VEC_RESERVE(source->images, source->gates.count + 1);
  memset(source->images.items, 0xFF, source->gates.count * sizeof(Wire));
  VEC_EACH (output, source->outputs) {
    Wire copy = copy_wire(graph, source, *output);
    VEC_PUSH(graph->outputs, copy);
  }
}

void graph_copy(Graph *graph, Graph *source) {
  graph_reset(graph, source->first_gate - 1);
  graph_append(graph, source);
}

static inline Wire image_of(const Graph *graph, Wire wire, int reader, const Edit *edits,
                            size_t count) {
  for (const Edit *edit = edits; edit < edits + count; edit++)
    if (wire_node(wire) == wire_node(edit->site.wire) &&
        (edit->site.reader == reader || edit->site.reader == EVERY_READER))
      return edit->wire ^ wire_negated(wire ^ edit->site.wire);
  return is_gate(graph, wire) ? graph->images.items[gate_index(graph, wire)] ^ wire_negated(wire)
                              : wire;
}

void graph_replace(Graph *graph, size_t gates, const Edit *edits, size_t count, Numbers *outputs) {
  VEC_RESERVE(graph->images, gates);
  for (size_t g = 0; g < gates; g++) {
    Gate gate = graph->gates.items[g];
    size_t mark = graph->stack.count;
    bool changed = false;
    for (size_t i = 0; (int)g >= edits->site.reader && i < gate.count; i++) {
      graph_push(graph, image_of(graph, gate_input(graph, gate, i), (int)g, edits, count));
      changed |= VEC_LAST(graph->stack) != gate_input(graph, gate, i);
    }
    graph->images.items[g] = changed ? pop_like(graph, mark, gate) : wire_to(graph->first_gate + g);
    graph->stack.count = mark;
  }
  outputs->count = 0;
  VEC_EACH (output, graph->outputs)
    VEC_PUSH(*outputs, image_of(graph, *output, OUTPUT_READER, edits, count));
}
