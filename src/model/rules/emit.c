#include "model/rules/emit.h"

typedef struct GateName {
  bool named, defined;
  uint32_t predicate;
} GateName;

/* What `name :- other` adds. */
enum { ALIAS_SIZE = 2 };

void emitter_open(Emitter *emitter, Model *model, Graph *graph, const Meanings *meanings,
                  bool flat) {
  *emitter = (Emitter){.model = model, .meanings = meanings, .flat = flat};
  graph_expand_counts(&emitter->graph, graph);
  graph_count_uses(&emitter->graph, &emitter->graph.outputs);
  graph_measure(&emitter->graph, COUNTING_LITERALS, &emitter->sizes);
  emitter->names = NEW(GateName, emitter->graph.gates.count);
}

void emitter_close(Emitter *emitter) {
  graph_free(&emitter->graph);
  VEC_FREE(emitter->sizes);
  free(emitter->names);
  free(emitter->negated);
}

static GateName *name_of(const Emitter *emitter, Wire wire) {
  return &emitter->names[gate_index(&emitter->graph, wire)];
}

static bool folds(const Emitter *emitter, Wire wire) {
  const Graph *graph = &emitter->graph;
  return is_gate(graph, wire) && !name_of(emitter, wire)->named &&
         (emitter->flat || is_private(graph, wire));
}

static void add_rules(Emitter *emitter, Wire wire, uint32_t predicate, const Conditions *guards);

static Condition wire_condition(Emitter *emitter, Wire wire) {
  if (!is_gate(&emitter->graph, wire)) {
    const Meaning *meaning = &emitter->meanings->items[wire_node(wire)];
    return wire_negated(wire) ? meaning->fails : meaning->holds;
  }
  GateName *name = name_of(emitter, wire);
  bool negated = emitter->negated[gate_index(&emitter->graph, wire)];
  if (!name->named)
    *name = (GateName){.named = true, .predicate = model_invent(emitter->model)};
  if (!name->defined) {
    name->defined = true;
    add_rules(emitter, wire_to(wire_node(wire)) ^ negated, name->predicate, &(Conditions){0});
  }
  return concept_condition(name->predicate, wire_negated(wire) != negated);
}

static void add_conditions(Emitter *emitter, Wire conjunction, Conditions *body) {
  Gate gate = gate_at(&emitter->graph, conjunction);
  for (size_t i = 0; i < gate.count; i++) {
    Wire wire = gate_input(&emitter->graph, gate, i);
    if (!wire_negated(wire) && folds(emitter, wire))
      add_conditions(emitter, wire, body);
    else
      VEC_PUSH(*body, wire_condition(emitter, wire));
  }
}

/* One rule, which spells the wire's gate out or else names the wire. */
static void add_rule(Emitter *emitter, Wire wire, bool spelt_out, uint32_t predicate,
                     const Conditions *guards) {
  Conditions body = {0};
  if (spelt_out)
    add_conditions(emitter, wire, &body);
  else if (wire != WIRE_TRUE)
    VEC_PUSH(body, wire_condition(emitter, wire));
  VEC_APPEND(body, guards->items, guards->count);
  model_add_rule(emitter->model, predicate, body.items, body.count);
  VEC_FREE(body);
}

/* Whether a wire is shorter written out than named, when each of its rules needs the guards. */
static bool spell_out(const Emitter *emitter, Wire wire, size_t guards) {
  if (!folds(emitter, wire))
    return false;
  size_t rules = wire_negated(wire) ? gate_at(&emitter->graph, wire).count : 1;
  return emitter->flat || (rules - 1) * guards <= ALIAS_SIZE;
}

static void add_alternative(Emitter *emitter, Wire wire, uint32_t predicate,
                            const Conditions *guards) {
  if (spell_out(emitter, wire, guards->count))
    add_rules(emitter, wire, predicate, guards);
  else if (wire != WIRE_FALSE)
    add_rule(emitter, wire, false, predicate, guards);
}

static void add_rules(Emitter *emitter, Wire wire, uint32_t predicate, const Conditions *guards) {
  Gate gate = gate_at(&emitter->graph, wire);
  if (!wire_negated(wire))
    add_rule(emitter, wire, true, predicate, guards);
  for (size_t i = 0; wire_negated(wire) && i < gate.count; i++)
    add_alternative(emitter, wire_not(gate_input(&emitter->graph, gate, i)), predicate, guards);
}

void emitter_offer(Emitter *emitter, size_t output, uint32_t predicate) {
  assert(!emitter->negated);
  Wire wire = emitter->graph.outputs.items[output];
  if (emitter->flat || !is_gate(&emitter->graph, wire) || name_of(emitter, wire)->named)
    return;
  *name_of(emitter, wire) = (GateName){.named = true, .predicate = predicate};
  VEC_PUSH(emitter->offered, wire);
}

void emitter_define(Emitter *emitter, size_t output, uint32_t predicate, const Conditions *guards) {
  if (!emitter->negated)
    emitter->negated = graph_choose_signs(&emitter->graph, &emitter->sizes, &emitter->offered);
  VEC_FREE(emitter->offered);
  Wire wire = emitter->graph.outputs.items[output];
  const GateName *name = is_gate(&emitter->graph, wire) ? name_of(emitter, wire) : NULL;
  if (name && name->named && name->predicate == predicate)
    wire_condition(emitter, wire);
  else
    add_alternative(emitter, wire, predicate, guards);
}
