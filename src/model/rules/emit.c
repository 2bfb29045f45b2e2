#include "model/rules/emit.h"

typedef struct GateName {
  bool named, defined;
  bool negated; /* the concept holds where the gate does not */
  uint32_t predicate;
} GateName;

/* What `name :- \+ other` adds. */
enum { ALIAS_SIZE = 2 };

void emitter_open(Emitter *emitter, Model *model, Graph *graph, const Meanings *meanings,
                  bool flat) {
  *emitter = (Emitter){.model = model, .meanings = meanings, .flat = flat};
  graph_expand_counts(&emitter->graph, graph);
  graph_count_uses(&emitter->graph, &emitter->graph.outputs);
  graph_measure(&emitter->graph, &emitter->sizes);
  emitter->names = NEW(GateName, emitter->graph.gates.count);
}

void emitter_close(Emitter *emitter) {
  graph_free(&emitter->graph);
  VEC_FREE(emitter->sizes);
  free(emitter->names);
}

static GateName *name_of(const Emitter *emitter, Wire wire) {
  return &emitter->names[gate_index(&emitter->graph, wire)];
}

/* The literals in the rules for a gate's wire, as they would be written without an alias. */
static float rules_size(const Emitter *emitter, Wire wire) {
  GateSize size = emitter->sizes.items[gate_index(&emitter->graph, wire)];
  return wire_negated(wire) ? size.disjunction : 1 + size.body;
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
  Wire gate = wire_to(wire_node(wire));
  if (!name->named) {
    bool flip = rules_size(emitter, wire_not(wire)) < rules_size(emitter, wire);
    *name = (GateName){.named = true,
                       .negated = wire_negated(wire) != flip,
                       .predicate = model_invent(emitter->model)};
  }
  if (!name->defined) {
    name->defined = true;
    add_rules(emitter, gate ^ name->negated, name->predicate, &(Conditions){0});
  }
  return concept_condition(name->predicate, wire_negated(wire) != name->negated);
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
  float named = emitter->sizes.items[gate_index(&emitter->graph, wire)].definition + ALIAS_SIZE;
  return emitter->flat || rules_size(emitter, wire) + (float)((rules - 1) * guards) <= named;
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

uint32_t emitter_offer(Emitter *emitter, size_t output, uint32_t predicate, uint32_t opposite) {
  Wire wire = emitter->graph.outputs.items[output];
  if (emitter->flat || !is_gate(&emitter->graph, wire) || name_of(emitter, wire)->named)
    return predicate;
  float excess = rules_size(emitter, wire) - rules_size(emitter, wire_not(wire));
  if (opposite == NO_CONCEPT && excess > ALIAS_SIZE)
    return predicate;
  bool flip = opposite != NO_CONCEPT && excess > 0;
  *name_of(emitter, wire) = (GateName){.named = true,
                                       .negated = wire_negated(wire) != flip,
                                       .predicate = flip ? opposite : predicate};
  return flip ? opposite : predicate;
}

void emitter_define(Emitter *emitter, size_t output, bool negated, uint32_t predicate,
                    const Conditions *guards) {
  Wire wire = emitter->graph.outputs.items[output] ^ negated;
  const GateName *name = is_gate(&emitter->graph, wire) ? name_of(emitter, wire) : NULL;
  if (name && name->named && name->predicate == predicate)
    wire_condition(emitter, wire);
  else
    add_alternative(emitter, wire, predicate, guards);
}
