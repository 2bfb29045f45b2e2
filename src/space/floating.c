/* Which literals may be added to a body before they share a variable with it. They are said to
 * float. In f(A) :- course(B), \+ passed(A,B), the first must, as the second needs B bound. */
#include "space/literals/vocabulary.h"
#include "space/space.h"

#include <math.h>

Mode needed_positions(const Space *space, const Predicate *predicate) {
  if (predicate->signature.directed && predicate_usable(predicate, predicate->signature.inputs))
    return predicate->signature.inputs;
  return predicate->restricted || mode_left_out(space, predicate, 0)
             ? (Mode)low_bits(predicate->signature.arity)
             : 0;
}

/* The arguments of a type that some literal needs bound, and the most answers of a literal that may
 * bind one before it is attached to the head. */
typedef struct {
  Term type;
  float most_answers;
} InputNeed;
typedef VEC(InputNeed) InputNeeds;

/* "Some required course is not passed" ranges over few courses. Over a large relation, the same
 * shape holds almost always and costs a scan for every example, so it is tried last, and only if
 * the best program still has errors. */
static float widest_supply(const Predicate *consumer, size_t position) {
  enum { FEW_ANSWERS = 64, TIMES_DENIED = 4 };
  Predicate *denied = consumer->called;
  if (!is_negated(consumer))
    return consumer->signature.numerical ? FEW_ANSWERS : INFINITY;
  Mode others = (Mode)(low_bits(denied->signature.arity) & ~BIT(position));
  size_t group = denied->signature.facts ? index_of(denied, others)->largest_group : 0;
  return (float)MAX(FEW_ANSWERS, TIMES_DENIED * group);
}

static void add_need(InputNeeds *needs, InputNeed need) {
  VEC_EACH (known, *needs)
    if (known->type == need.type) {
      known->most_answers = MAX(known->most_answers, need.most_answers);
      return;
    }
  VEC_PUSH(*needs, need);
}

/* Take a rule of the space and a part of its body. If no further literal is both callable and
 * attached to the part, then the literal that attaches the rest has another argument that must be
 * bound first, by a literal that starts out unattached. Only such suppliers need to float. */
static bool may_float(const InputNeeds *needs, const Predicate *supplier, float cheap) {
  VEC_EACH (need, *needs)
    for (size_t i = 0; i < supplier->signature.arity; i++)
      if (types_agree(need->type, supplier->signature.types[i]) &&
          predicate_fanout(supplier, 0) <= MAX(need->most_answers, cheap))
        return true;
  return false;
}

void space_choose_floating(Space *space) {
  InputNeeds needs = {0};
  VEC_EACH (consumer, space->database->predicates)
    if ((*consumer)->signature.arity >= 2 && space->roles.items[(*consumer)->id].in_body)
      EACH_BIT (i, needed_positions(space, *consumer))
        add_need(&needs, (InputNeed){(*consumer)->signature.types[i], widest_supply(*consumer, i)});
  /* With few examples, a scan for each of them is cheap even over a large relation. */
  enum { CHEAP_SCANS = 100000 };
  size_t examples = 1;
  VEC_EACH (target, space->task->targets)
    examples += target->positives.count + target->negatives.count;
  Vocabulary *vocabulary = space->database->vocabulary;
  float cheap = vocabulary->starts_from_large ? INFINITY : CHEAP_SCANS / (float)examples;
  VEC_EACH (supplier, space->database->predicates) {
    Role *role = &space->roles.items[(*supplier)->id];
    role->may_float = may_float(&needs, *supplier, cheap);
    if (!role->may_float && role->in_body && !needed_positions(space, *supplier) &&
        may_float(&needs, *supplier, INFINITY))
      vocabulary->large_supplier = &(*supplier)->base->signature;
  }
  VEC_FREE(needs);
}
