#include "search/proof_scope.h"

#include "bias/higher_order.h"

/* A recursive part is the target under another name, so the background must not add to that. */
static bool has_recursive_parts(const Task *task) {
  return task->limits.recursion && task->targets.count == 1 && !task->metarules.count &&
         task->signatures.items[0].definition == UNDEFINED &&
         !task->signatures.items[0].must_be_constant;
}

Subspaces task_subspaces(const Task *task) {
  bool calls = some_target_may_be_called(task);
  bool invents = task->limits.invention && task->limits.max_invented;
  Subspaces joins = calls * SUBSPACE_BIG_CALLS | invents * SUBSPACE_BIG_INVENTION |
                    has_recursive_parts(task) * SUBSPACE_RECURSIVE_PARTS;
  bool passes = task_invents_arguments(task) || (calls && task_has_opaque_form(task));
  return SUBSPACE_FLAT | passes * SUBSPACES_ARGUMENTS | calls * SUBSPACES_CALLS |
         invents * SUBSPACES_INVENTION | task->run->options.join * joins;
}

TaskFeatures task_features(const Task *task) {
  const Options *options = &task->run->options;
  RuleQuality quality = task->quality;
  TaskFeatures features =
      task->limits.negation * FEATURE_NEGATION | (task->metarules.count > 0) * FEATURE_METARULES |
      (task->constraints != NULL) * FEATURE_CONSTRAINTS |
      (options->max_rules || options->max_literals) * FEATURE_SIZE_BOUNDS |
      (quality.caps_negatives || quality.least_precision > 0) * FEATURE_RULE_PRECISION |
      (quality.least_positives > 1) * FEATURE_RULE_SUPPORT | options->join * FEATURE_JOINS |
      task->limits.free_heads * FEATURE_FREE_HEADS | task_has_hooks(task) * FEATURE_HOOKS;
  VEC_EACH (signature, task->signatures)
    features |= (signature->may_be_constant || signature->must_be_constant) * FEATURE_CONSTANTS |
                (signature->numerical != NOT_NUMERICAL) * FEATURE_NUMBERS |
                (signature->recall || task->limits.max_depth) * FEATURE_MODE_LIMITS;
  /* A rule answers for a negative that the background proves too, though it adds no error. */
  VEC_EACH (target, task->targets)
    if (task_judges_each_rule(task) &&
        task->signatures.items[target->signature].definition != UNDEFINED)
      features |= FEATURE_RULE_SUPPORT;
  return features;
}

const char *subspace_name(Subspaces subspaces) {
  if (subspaces & (SUBSPACE_FLAT | SUBSPACES_CALLS))
    return subspaces & SUBSPACE_FLAT ? "programs without calls"
                                     : "programs whose rules call each other";
  if (subspaces & SUBSPACES_INVENTION)
    return "programs with invention";
  if (subspaces & SUBSPACES_ARGUMENTS)
    return "programs that pass their own predicates";
  return subspaces == SUBSPACE_RECURSIVE_PARTS ? "joins of recursive parts"
                                               : "programs with calls and big rules";
}

const char *feature_name(TaskFeatures features) {
  static const char *const NAMES[] = {
      "constants",     "numerical literals", "negation",         "metarules", "constraints",
      "recall and i",  "bounds on size",     "noise and minacc", "minpos",    "joins",
      "Aleph's heads", "prune/1 and false/0"};
  return NAMES[lowest_bit(features)];
}
