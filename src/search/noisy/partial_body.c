#include "search/noisy/partial_body.h"

void partial_body_start(const Sample *sample, size_t head, PartialBody *partial, Moves *moves) {
  *partial = (PartialBody){.head = head, .ready = true};
  draft_start(sample->space, sample->heads.items[head].start, &partial->draft);
  partial->bound = rule_head_vars(&partial->draft.rule);
  const Moves *first_moves = &space_root(sample->space, &partial->draft)->moves;
  moves->count = 0;
  VEC_APPEND(*moves, first_moves->items,
             sample->heads.items[head].max_body ? first_moves->count : 0);
}

bool order_by_readiness(const Space *space, Rule *rule, size_t first, VarSet *safe) {
  for (Literal *next = rule->body + first, *end = rule->body + rule->length; next < end; next++) {
    Literal *ready = next;
    while (!literal_ready(space, rule, ready, *safe))
      if (++ready == end)
        return false;
    Literal chosen = *ready;
    memmove(next + 1, next, (size_t)(ready - next) * sizeof *next);
    *next = chosen;
    *safe |= literal_vars(next);
  }
  return true;
}

static bool runs_from(const Space *space, const Rule *rule, size_t first, VarSet *safe) {
  return literals_can_run(space, rule, low_bits(rule->length) & ~low_bits(first), safe);
}

/* Facts can be read in any direction. That prunes early, but going backwards through a common value
 * gives too many bindings to list. */
static void note_listable(const Space *space, const PartialBody *partial, PartialBody *child) {

  const Rule *before = &partial->draft.rule;
  const Literal *last = &child->draft.rule.body[before->length];
  const Predicate *predicate = database_predicate(space->database, last);
  Mode mode = literal_mode(last, (VarSet)low_bits(before->variables));
  child->testable =
      child->ready || (partial->listable == before->length && predicate->signature.facts);
  bool listable =
      child->ready || (child->testable && predicate_fanout(predicate, mode) <=
                                              (float)space->task->run->tuning.listable_fanout);
  child->listable = listable ? before->length + 1U : partial->listable;
}

void partial_body_extend(const Sample *sample, const PartialBody *partial, const Move *move,
                         PartialBody *child) {
  const Space *space = sample->space;
  Draft *draft = &child->draft;
  draft_extend(space, &partial->draft, move, draft);
  child->head = partial->head;
  child->bound = space->any_restricted ? partial->bound : partial->bound | draft->used;
  size_t first = partial->ready ? partial->draft.rule.length : 0;
  bool ready = !space->any_restricted || runs_from(space, &draft->rule, first, &child->bound);
  child->ready = ready;
  note_listable(space, partial, child);
  child->needed = ready ? draft->unread : draft->used & ~child->bound;
  draft->safe = child->bound;
  if (sample->heads.items[partial->head].outputs) {
    draft->safe = partial->draft.safe;
    runs_from(space, &draft->rule, 0, &draft->safe);
  }
}

/* In a whole part, some literal that the partial body lacks is the first to bind one of its unbound
 * variables, and does so through an argument that is not an input. */
VarSet literal_may_bind(const Space *space, const Literal *literal, VarSet lacking) {
  const Signature *signature = &database_predicate(space->database, literal)->signature;
  Word bound = 0;
  EACH_BIT (i, literal_mode(literal, lacking) & ~(signature->directed ? signature->inputs : 0))
    bound |= BIT(literal->args[i]);
  return (VarSet)bound;
}

bool partial_body_accepts(const Sample *sample, const PartialBody *partial, const Move *move) {
  const Rule *rule = &partial->draft.rule;
  if (!rule->length)
    return move->uses || !move->fresh;
  if (!partial->ready)
    return literal_may_bind(sample->space, &move->literal, partial->needed);
  return move->uses & (partial->needed ? partial->needed : ~rule_head_vars(rule));
}

void partial_body_follow(const Sample *sample, SpaceScratch *scratch, const PartialBody *parent,
                         const PartialBody *child, const Move *moves, size_t count,
                         Moves *followers) {
  size_t kept = followers->count;
  space_follow(sample->space, scratch, &parent->draft, &child->draft, moves, count, followers);
  /* A literal over head variables alone is a part of its own. */
  VarSet head = rule_head_vars(&parent->draft.rule);
  for (size_t i = kept; i < followers->count; i++)
    if (followers->items[i].fresh || (followers->items[i].uses & ~head))
      followers->items[kept++] = followers->items[i];
  followers->count = kept;
}

/* Another part could only help with Aleph's depth by binding an output of the head. */
bool partial_body_is_part(const Sample *sample, const PartialBody *partial) {
  const Draft *draft = &partial->draft;
  return !draft->unread && ((draft->used & sample->heads.items[partial->head].outputs) ||
                            rule_keeps_modes(sample->space, &draft->rule));
}

Body partial_body_body(const Sample *sample, const PartialBody *partial, const Word *cover,
                       CoverCounts tally) {
  const HeadPattern *head = &sample->heads.items[partial->head];
  const Draft *draft = &partial->draft;
  assert(partial->ready && !draft->unread);
  Traits traits = {(uint32_t)partial->head,
                   rule_size(&draft->rule) - 1,
                   draft->rule.length,
                   draft->rule.variables - head->arity,
                   draft->constants - head->constants,
                   draft->numerical,
                   draft->used & head->required,
                   draft->used & head->outputs,
                   .waiting = RUNS_ALONE};
  if (head->outputs && !runs_from(sample->space, &draft->rule, 0, &(VarSet){draft->safe})) {
    traits.waiting = count_bits(head->outputs) == 1 ? AWAITS_THE_OUTPUT : AWAITS_SOME_OUTPUTS;
    traits.supplies = traits.waiting == AWAITS_THE_OUTPUT ? 0 : traits.supplies;
  }
  return (Body){traits, tally, cover, .literals = draft->rule.body};
}
