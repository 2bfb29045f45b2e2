#include "search/open_negatives.h"

#include "base/numbers.h"
#include "verify/proved_instances.h"

enum { INSTANCES_PER_ROUND = 50 };

/* Otherwise the best programs prove no instance, so it does no harm that each one counts. */
static bool may_prove_negatives(const Search *search) {
  CostKind kind = search->cost.kind;
  return kind != COST_FIT && kind != COST_FP_FN && kind != COST_FP_FN_SIZE;
}

/* Where errors are paid for, the first instance takes the place of the one with an unknown value,
 * so that the negative still counts once. */
static bool keeps_unknown(const OpenNegatives *state, const OpenNegative *open) {
  return !open->instances.count || !may_prove_negatives(state->search);
}

static void list_negatives(const OpenNegatives *state) {
  Task *task = state->search->task;
  VEC_EACH (target, task->targets) {
    target->negatives.count = 0;
    VEC_EACH (negative, state->given[target - task->targets.items])
      if (!holds_unknown_value(task->terms, negative->atom))
        VEC_PUSH(target->negatives, *negative);
  }
  VEC_EACH (open, state->open) {
    if (open->decision == NEGATIVE_PAID)
      continue;
    Example example = open->unknown;
    if (keeps_unknown(state, open))
      VEC_PUSH(open->target->negatives, example);
    VEC_EACH (instance, open->instances) {
      example_set_atom(task->terms, &example, *instance);
      VEC_PUSH(open->target->negatives, example);
    }
  }
}

OpenNegatives open_negatives_replace(Search *search) {
  Task *task = search->task;
  OpenNegatives state = {search, .given = task_save_negatives(task)};
  VEC_EACH (target, task->targets)
    VEC_EACH (negative, target->negatives) {
      if (!holds_unknown_value(task->terms, negative->atom))
        continue;
      VEC_PUSH(state.atoms, negative->atom);
      VEC_PUSH(state.open, (OpenNegative){target, .unknown = *negative});
      example_set_atom(task->terms, &VEC_LAST(state.open).unknown,
                       with_unknown_values(task->terms, negative->atom));
    }
  list_negatives(&state);
  return state;
}

void open_negatives_put_back(OpenNegatives *state) {
  task_restore_negatives(state->search->task, state->given);
  VEC_EACH (open, state->open)
    VEC_FREE(open->instances);
  VEC_FREE(state->open);
  VEC_FREE(state->atoms);
}

void open_negatives_decide(OpenNegatives *state, OpenNegative *open, NegativeDecision decision) {
  open->decision = decision;
  list_negatives(state);
}

bool open_negative_counts_twice(const OpenNegatives *state, const OpenNegative *open) {
  return may_prove_negatives(state->search) && open->instances.count > 1;
}

bool open_negatives_add_proved(OpenNegatives *state) {
  const Search *search = state->search;
  ProvedInstances found = find_proved_instances(search->task, &search->best.program, &state->atoms,
                                                INSTANCES_PER_ROUND);
  Word *settled = bitset_new(state->open.count);
  VEC_EACH (instance, found) {
    const OpenNegative *open = &state->open.items[instance->example];
    if (open->decision == NEGATIVE_PAID || numbers_have(&open->instances, instance->atom) ||
        (instance->atom == open->unknown.atom && keeps_unknown(state, open)))
      bitset_add(settled, instance->example);
  }
  bool added = false;
  VEC_EACH (instance, found) {
    OpenNegative *open = &state->open.items[instance->example];
    if (bitset_has(settled, instance->example) || numbers_have(&open->instances, instance->atom))
      continue;
    VEC_PUSH(open->instances, instance->atom);
    added = true;
    if (may_prove_negatives(search))
      bitset_add(settled, instance->example);
  }
  list_negatives(state);
  free(settled);
  VEC_FREE(found);
  return added;
}
