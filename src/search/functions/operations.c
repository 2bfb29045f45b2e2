#include "search/functions/operations.h"

#include "base/numbers.h"

#include <math.h>

/* A call of more inferences has a surcharge, and one more for each factor of ten. */
enum { QUICK_INFERENCES = 2000 };

static void add_operation(Operations *operations, Predicate *predicate, Mode inputs) {
  size_t arity = predicate->signature.arity;
  if (!predicate_callable(predicate, inputs) || count_bits(inputs) > MOST_OPERANDS ||
      arity - count_bits(inputs) > MOST_RESULTS)
    return;
  Operation operation = {predicate, .solvable = -1};
  for (size_t i = 0; i < arity; i++)
    if (inputs >> i & 1)
      operation.operand_at[operation.operands++] = (uint8_t)i;
    else
      operation.result_at[operation.results++] = (uint8_t)i;
  const Predicate *base = predicate->base;
  if (base->relation == &PROLOG_CALLS && base->steps_per_call > QUICK_INFERENCES)
    operation.surcharge = (uint8_t)(1 + log10f(base->steps_per_call / QUICK_INFERENCES));
  VEC_PUSH(*operations, operation);
}

/* Without directions, any argument may be the result. The values show whether it is a function. */
static void add_modes(Operations *operations, Predicate *predicate) {
  const Signature *signature = &predicate->signature;
  Mode all = (Mode)low_bits(signature->arity);
  if (signature->directed) {
    add_operation(operations, predicate, signature->inputs);
    return;
  }
  for (size_t result = signature->arity; result--;)
    add_operation(operations, predicate, all & ~(Mode)BIT(result));
  add_operation(operations, predicate, all);
}

typedef struct {
  Operation *operation;
  double magnitude;
  size_t introduced; /* the points that have it in an output and in no input */
} RankedConstant;

static int smaller_first(const void *first, const void *second) {
  const RankedConstant *a = first, *b = second;
  return a->magnitude != b->magnitude ? COMPARE(a->magnitude, b->magnitude)
                                      : COMPARE(a->operation, b->operation);
}

static int introduced_first(const void *first, const void *second) {
  const RankedConstant *a = first, *b = second;
  return a->introduced != b->introduced ? COMPARE(b->introduced, a->introduced)
                                        : smaller_first(a, b);
}

static uint8_t surcharge_at(const Tuning *tuning, size_t rank) {
  uint8_t surcharge = 0;
  for (size_t free = (size_t)tuning->likely_constants; rank >= free; free *= 4)
    surcharge++;
  return surcharge;
}

static RankedConstant rank_constant(Database *database, const FunctionPoints *points,
                                    Operation *operation) {
  RankedConstant ranked = {.operation = operation};
  const FactTable *facts = operation->predicate->signature.facts;
  if (facts && facts->count == 1) {
    Term value = facts->cells.items[0];
    if (term_to_number(database->terms, value, &ranked.magnitude))
      ranked.magnitude = fabs(ranked.magnitude);
    ranked.introduced = points_introducing(points, value);
  }
  return ranked;
}

/* A hundred constants would give a million calls of each predicate with three numbers. So the small
 * ones come first, with those that the outputs have and the inputs cannot explain. */
static void surcharge_constants(Database *database, const FunctionPoints *points,
                                Operations *operations) {
  const Tuning *tuning = &database->task->run->tuning;
  VEC(RankedConstant) constants = {0};
  VEC_EACH (operation, *operations) {
    const FactTable *facts = operation->predicate->signature.facts;
    if (!operation->operands && operation->results && (!facts || facts->count == 1))
      VEC_PUSH(constants, rank_constant(database, points, operation));
  }
  VEC_SORT(constants, smaller_first);
  for (size_t rank = 0; rank < constants.count; rank++)
    constants.items[rank].operation->surcharge = surcharge_at(tuning, rank);
  VEC_SORT(constants, introduced_first);
  for (size_t rank = 0; rank < constants.count && constants.items[rank].introduced > 1; rank++) {
    Operation *operation = constants.items[rank].operation;
    operation->surcharge = MIN(operation->surcharge, surcharge_at(tuning, 3 * rank));
  }
  VEC_FREE(constants);
}

Operations operations_of(const Space *space, const FunctionPoints *points) {
  Operations operations = {0};
  for (size_t id = 0; id < space->roles.count; id++) {
    Predicate *predicate = space->database->predicates.items[id];
    if (space->roles.items[id].in_body && predicate->signature.arity &&
        !predicate->signature.in_head && !is_threshold(predicate) && !has_fixed_mode(predicate))
      add_modes(&operations, predicate);
  }
  surcharge_constants(space->database, points, &operations);
  return operations;
}
