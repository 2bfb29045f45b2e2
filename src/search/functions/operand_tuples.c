#include "search/functions/operand_tuples.h"

/* Nanoseconds. */
enum { DIGEST_WORK = 1, PARTNER_WORK = 3, OPERATION_WORK = 20 };

static bool has_room(const ExpressionStore *expressions, const ApplicationSet *needs,
                     size_t results) {
  return needs->count <= expressions->most_applications &&
         needs->results + results <= expressions->most_results;
}

/* The places whose digests have at most `slack` bits that the pivot's lacks. */
VECTOR_KERNEL static size_t next_near(const Word *digests, size_t place, size_t end, Word pivot,
                                      unsigned slack) {
  while (place < end && count_bits(digests[place] & ~pivot) > slack)
    place++;
  return place;
}

void tuples_choose_pivot(OperandTuples *tuples, size_t place) {
  const ExpressionStore *expressions = tuples->expressions;
  tuples->pivot = expressions->operands.items[place];
  tuples->partners.count = 0;
  const ApplicationSet *needs = &expressions->all.items[tuples->pivot].needs;
  if (needs->weight >= tuples->weight || needs->count >= expressions->most_applications ||
      needs->results >= expressions->most_results)
    return;
  const Word *digests = expressions->digests.items;
  unsigned slack =
      MIN(tuples->weight - needs->weight, expressions->most_applications - 1 - needs->count);
  expressions->calls->work += DIGEST_WORK * (long)place;
  for (size_t at = 0; (at = next_near(digests, at, place + 1, needs->digest, slack)) <= place;
       at++) {
    PivotPartner partner = {.expression = expressions->operands.items[at]};
    const Expression *other = &expressions->all.items[partner.expression];
    partner.type = other->type;
    if (application_sets_unite(expressions, needs, &other->needs, &partner.with_pivot) &&
        partner.with_pivot.weight <= tuples->weight &&
        has_room(expressions, &partner.with_pivot, 0))
      VEC_PUSH(tuples->partners, partner);
  }
}

typedef struct {
  OperandTuples *tuples;
  unsigned weight;    /* without the surcharge */
  size_t pivot_at;    /* the first operand that is the pivot */
  uint8_t own_weight; /* the pivot's */
} TupleChoice;

static void choose_from(const TupleChoice *choice, size_t operand, const ApplicationSet *needs);

static bool may_stand_at(const TupleChoice *choice, size_t operand, uint32_t expression,
                         Term type) {
  const OperandTuples *tuples = choice->tuples;
  return expression < tuples->pivot + (operand > choice->pivot_at) &&
         types_agree(type, operand_type(tuples->operation, operand));
}

static void choose_known(const TupleChoice *choice, size_t operand, const ApplicationSet *needs,
                         uint32_t first, size_t count) {
  for (uint32_t id = first; id < first + count; id++) {
    const Expression *expression = &choice->tuples->expressions->all.items[id];
    if (expression->is_operand && may_stand_at(choice, operand, id, expression->type)) {
      choice->tuples->operands[operand] = id;
      choose_from(choice, operand + 1, needs);
    }
  }
}

/* With no weight to spare, only the inputs and the results of the set itself are left. */
static void choose_within(const TupleChoice *choice, size_t operand, const ApplicationSet *needs) {
  const ExpressionStore *expressions = choice->tuples->expressions;
  expressions->calls->work += PARTNER_WORK * (long)(needs->count + 1);
  choose_known(choice, operand, needs, 0, expressions->inputs);
  for (size_t i = 0; i < needs->count; i++) {
    const Application *application = &expressions->applications.items[needs->members[i]];
    choose_known(choice, operand, needs, application->first_result,
                 application->operation->results);
  }
}

static void choose_partner(const TupleChoice *choice, size_t operand, const ApplicationSet *needs) {
  OperandTuples *tuples = choice->tuples;
  tuples->expressions->calls->work += PARTNER_WORK * (long)tuples->partners.count;
  VEC_EACH (partner, tuples->partners) {
    ApplicationSet united;
    const ApplicationSet *more =
        needs->weight == choice->own_weight ? &partner->with_pivot : &united;
    if (!may_stand_at(choice, operand, partner->expression, partner->type) ||
        (more == &united &&
         !application_sets_unite(tuples->expressions, needs, &partner->with_pivot, &united)) ||
        more->weight > choice->weight)
      continue;
    tuples->operands[operand] = partner->expression;
    choose_from(choice, operand + 1, more);
  }
}

static void choose_from(const TupleChoice *choice, size_t operand, const ApplicationSet *needs) {
  OperandTuples *tuples = choice->tuples;
  const ExpressionStore *expressions = tuples->expressions;
  if (needs->count >= expressions->most_applications ||
      !has_room(expressions, needs, tuples->operation->results))
    return;
  while (operand == choice->pivot_at || (int)operand == tuples->left_out)
    operand++;
  if (operand < tuples->operation->operands)
    (needs->weight == choice->weight ? choose_within : choose_partner)(choice, operand, needs);
  else if (needs->weight == choice->weight && !run_stopped(expressions->points->task->run))
    tuples->visit(tuples, needs);
}

void tuples_visit(OperandTuples *tuples, Operation *operation, int left_out) {
  tuples->expressions->calls->work += OPERATION_WORK;
  Expression pivot = tuples->expressions->all.items[tuples->pivot];
  if (pivot.needs.weight + operation->surcharge > tuples->weight)
    return;
  tuples->operation = operation;
  tuples->left_out = left_out;
  TupleChoice choice = {tuples, tuples->weight - operation->surcharge, SIZE_MAX,
                        pivot.needs.weight};
  if (operation->operands == (left_out >= 0) && !tuples->pivot)
    choose_from(&choice, 0, &pivot.needs);
  for (choice.pivot_at = 0; choice.pivot_at < operation->operands; choice.pivot_at++)
    if ((int)choice.pivot_at != left_out &&
        types_agree(pivot.type, operand_type(operation, choice.pivot_at))) {
      tuples->operands[choice.pivot_at] = tuples->pivot;
      choose_from(&choice, 0, &pivot.needs);
    }
}
