/* The predicates that a program may invent. */
#include "space/call_graph.h"

/* The order of an invented predicate's arguments is free, so its inputs come first, unless a
 * metarule fixes that order. */
static bool is_variant(const Task *task, const Signature *signature) {
  VEC_EACH (metarule, task->metarules)
    if (metarule->shape.head.arity == signature->arity)
      return true;
  return !task->metarules.count && !(signature->inputs & (signature->inputs + 1));
}

Predicate *add_invented_head(Database *database, Signature signature, size_t number) {
  FactTable none = {.name = signature.name, .arity = signature.arity};
  signature.facts = arena_copy(&database->arena, &none, 1, sizeof none);
  signature.in_head = signature.in_body = true;
  Predicate *predicate = database_add(database, &signature);
  predicate->head_number = (uint8_t)number;
  return predicate;
}

static void add_variants(Database *database, Signature signature, size_t widest, size_t number) {
  for (signature.arity = 1; signature.arity <= widest; signature.arity++) {
    Mode modes = (Mode)BIT(signature.directed ? signature.arity : 0);
    for (signature.inputs = 0; signature.inputs < modes; signature.inputs++)
      if (is_variant(database->task, &signature))
        add_invented_head(database, signature, number);
  }
}

void inventions_add(Database *database, bool directed) {
  const Task *task = database->task;
  size_t first = database->predicates.count, widest = task_invented_arity(task);
  VEC_EACH (predicate, database->predicates)
    if (is_invention(task, *predicate) && !(*predicate)->called->is_argument)
      return;
  unsigned suffix = 0;
  for (size_t n = 0; n < task->limits.max_invented; n++) {
    Signature signature = {unused_name(task, &suffix), .directed = directed};
    add_variants(database, signature, widest, task->targets.count + n);
  }
  for (size_t id = first, end = database->predicates.count; task->limits.negation && id < end; id++)
    derive_negation(database, database->predicates.items[id]);
}

Predicate *invention_add_on_request(Database *database, bool directed, unsigned arity,
                                    Mode inputs) {
  inventions_add(database, directed);
  Signature signature = {unused_name(database->task, &(unsigned){0}), arity, .directed = directed,
                         .inputs = directed ? inputs : 0};
  Predicate *predicate = add_invented_head(database, signature, database->task->targets.count);
  predicate->on_request = true;
  return predicate;
}
