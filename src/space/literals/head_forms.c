/* The further heads of Aleph's space: those that repeat a variable, and ground base cases. Each is
 * a guard, so it adds nothing to a rule's size. */
#include "space/literals/vocabulary.h"

/* A recursive call can match any head, so none is ruled out by the examples, and their number grows
 * faster than exponentially with the arity. */
enum { MOST_REPEATING_HEADS = 2000 };

typedef struct {
  Database *database;
  Predicate *head;
  const Examples *positives;
  size_t first_guard, end_guard; /* the predicates among which the guards with constants are */
  Predicate pattern;             /* only its `fixed` and `constants` */
  size_t made;
} HeadForms;

/* Without calls, a rule that covers no positive is in no optimal program. */
static bool may_be_used(const HeadForms *forms, const Predicate *pattern) {
  VEC_EACH (positive, *forms->positives)
    if (forms->head->signature.in_body ||
        guard_matches(forms->database->terms, pattern, positive->args))
      return true;
  return forms->head->signature.in_body;
}

/* Adds the pattern beside the constants of `start`, which is the head or one of its guards. */
static void add_beside(HeadForms *forms, const Predicate *start) {
  Predicate both = forms->pattern;
  if ((start->fixed & guard_positions(forms->database->terms, &both)) ||
      (forms->head->signature.must_be_constant & ~start->fixed))
    return;
  both.fixed |= start->fixed;
  EACH_BIT (i, start->fixed)
    both.constants[i] = start->constants[i];
  if (may_be_used(forms, &both) && ++forms->made <= MOST_REPEATING_HEADS)
    derive_repeating_guard(forms->database, forms->head, both.fixed, both.constants);
}

/* Of the places of one variable, the body uses the first input, or else the first output. A caller
 * may leave outputs unbound, and then the guard could not pass one on to another. */
static bool may_repeat(const Signature *head, size_t position, size_t source) {
  bool output = head->outputs >> position & 1, from_output = head->outputs >> source & 1;
  if ((head->must_be_constant & (BIT(position) | BIT(source))) ||
      head->types[position] != head->types[source])
    return false;
  if (from_output)
    return output && source < position && !head->in_body;
  return (head->inputs >> source & 1) && (output || source < position);
}

static void choose_repeats(HeadForms *forms, size_t position, Mode sources) {
  Predicate *pattern = &forms->pattern;
  const Signature *head = &forms->head->signature;
  if (forms->made > MOST_REPEATING_HEADS || run_stopped(forms->database->task->run) ||
      !may_be_used(forms, pattern))
    return;
  if (position == head->arity && pattern->fixed) {
    add_beside(forms, forms->head);
    for (size_t id = forms->first_guard; id < forms->end_guard; id++) {
      const Predicate *guard = forms->database->predicates.items[id];
      if (is_guard(guard) && guard->base == forms->head)
        add_beside(forms, guard);
    }
  }
  if (position == head->arity)
    return;
  choose_repeats(forms, position + 1, sources);
  EACH_BIT (source, sources >> position & 1 ? 0 : low_bits(head->arity) & ~pattern->fixed)
    if (may_repeat(head, position, source)) {
      pattern->fixed |= 1U << position;
      pattern->constants[position] = forms->database->variables[source];
      choose_repeats(forms, position + 1, sources | 1U << source);
      pattern->fixed &= ~(1U << position);
    }
}

void derive_head_forms(Database *database) {
  const Task *task = database->task;
  size_t end = database->predicates.count;
  VEC_EACH (target, task->targets) {
    Predicate *head = database->predicates.items[target->signature];
    HeadForms forms = {database, head, &target->positives, task->signatures.count,
                       .end_guard = end};
    choose_repeats(&forms, 0, 0);
    if (forms.made > MOST_REPEATING_HEADS)
      database->vocabulary->omission = "a head can repeat its variables in too many ways";
    Mode all = (Mode)low_bits(head->signature.arity);
    VEC_EACH (positive, target->positives)
      if (all && head->signature.in_body && !term_is_open(positive->atom))
        derive_guard(database, head, all, positive->args);
  }
}
