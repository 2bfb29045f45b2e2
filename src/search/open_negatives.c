#include "search/open_negatives.h"

#include "base/numbers.h"
#include "verify/proved_instances.h"

enum { INSTANCES_PER_ROUND = 50 };

/* Otherwise the best programs prove no instance, so it does no harm that each one counts. */
static bool may_prove_negatives(const Search *search) {
  CostKind kind = search->cost.kind;
  return kind != COST_FIT && kind != COST_FP_FN && kind != COST_FP_FN_SIZE;
}

OpenNegatives open_negatives_replace(Search *search) {
  Task *task = search->task;
  OpenNegatives state = {.search = search};
  VEC_EACH (target, task->targets)
    VEC_EACH (negative, target->negatives) {
      if (!holds_unknown_value(task->terms, negative->atom))
        continue;
      VEC_PUSH(state.open, (OpenNegative){&target->negatives,
                                          .place = (size_t)(negative - target->negatives.items)});
      VEC_PUSH(state.atoms, negative->atom);
      example_set_atom(task->terms, negative, with_unknown_values(task->terms, negative->atom));
    }
  return state;
}

void open_negatives_put_back(OpenNegatives *state) {
  bool first_replaces = may_prove_negatives(state->search);
  for (size_t i = 0; i < state->open.count; i++) {
    OpenNegative *open = &state->open.items[i];
    example_set_atom(state->search->task->terms, &open->negatives->items[open->place],
                     state->atoms.items[i]);
    open->negatives->count -= open->instances.count - (first_replaces && open->instances.count);
    VEC_FREE(open->instances);
  }
  VEC_FREE(state->open);
  VEC_FREE(state->atoms);
}

/* Where errors are paid for, the first instance takes the place of the one with an unknown value,
 * so that the negative still counts once. */
static void add_instance(OpenNegatives *state, OpenNegative *open, Term atom) {
  const Search *search = state->search;
  Example instance = open->negatives->items[open->place];
  example_set_atom(search->task->terms, &instance, atom);
  bool is_paid = may_prove_negatives(search);
  state->counts_twice |= is_paid && open->instances.count;
  if (is_paid && !open->instances.count)
    open->negatives->items[open->place] = instance;
  else
    VEC_PUSH(*open->negatives, instance);
  VEC_PUSH(open->instances, atom);
}

bool open_negatives_add_proved(OpenNegatives *state) {
  const Search *search = state->search;
  ProvedInstances found = find_proved_instances(search->task, &search->best.program, &state->atoms,
                                                INSTANCES_PER_ROUND);
  Word *settled = bitset_new(state->open.count);
  VEC_EACH (instance, found) {
    const OpenNegative *open = &state->open.items[instance->example];
    if (numbers_have(&open->instances, instance->atom) ||
        instance->atom == open->negatives->items[open->place].atom)
      bitset_add(settled, instance->example);
  }
  bool added = false;
  VEC_EACH (instance, found) {
    OpenNegative *open = &state->open.items[instance->example];
    if (bitset_has(settled, instance->example) || numbers_have(&open->instances, instance->atom))
      continue;
    add_instance(state, open, instance->atom);
    added = true;
    if (may_prove_negatives(search))
      bitset_add(settled, instance->example);
  }
  free(settled);
  VEC_FREE(found);
  return added;
}
