#include "space/literals/vocabulary.h"

#include "space/literals/reachable.h"

/* Only the background is negated here, so programs are stratified. The negation of a comparison
 * is another comparison, and that of a predicate without facts always holds. */
static bool may_be_negated(const Predicate *predicate) {
  const Signature *signature = &predicate->signature;
  return is_background(signature) && !signature->must_be_constant &&
         (!signature->facts || signature->facts->count);
}

static void derive_fixed_modes(Database *database, Predicate *predicate) {
  if (!predicate->restricted || !is_background(&predicate->signature) ||
      predicate->signature.must_be_constant || is_negated(predicate))
    return;
  for (Mode mode = 0; mode < BIT(predicate->signature.arity); mode++)
    if (predicate->modes[mode].order_dependent)
      derive_fixed_mode(database, predicate, mode);
}

void vocabulary_derive(Database *database) {
  if (database->vocabulary)
    return;
  database->vocabulary =
      arena_copy(&database->arena, &(Vocabulary){.omission = NULL}, 1, sizeof(Vocabulary));
  derive_constants(database);
  if (database->task->limits.free_heads)
    derive_head_forms(database);
  derive_lazy_constants(database);
  derive_numbers(database);
  for (size_t id = 0, end = database->predicates.count; database->task->limits.negation && id < end;
       id++)
    if (may_be_negated(database->predicates.items[id]))
      derive_negation(database, database->predicates.items[id]);
  derive_absent_constants(database);
  for (size_t id = 0, end = database->predicates.count; id < end; id++)
    derive_fixed_modes(database, database->predicates.items[id]);
}
