/* Pruning relations that hold for all values of their types.
 *
 * Such a literal excludes nothing. What it alone connects to the head does not depend on the
 * example, so holds always or never, and can go with it. Its one use is to mention head variables,
 * and for a single variable, one such literal without other variables is as good as any, unless
 * every optimal program is wanted. */
#include "space/space.h"

typedef struct {
  Term type;
  size_t values; /* 0 where Prolog may give others */
} TypeDomain;
typedef VEC(TypeDomain) TypeDomains;

static void add_examples(const Task *task, Term type, Word *values) {
  VEC_EACH (target, task->targets) {
    const Signature *signature = &task->signatures.items[target->signature];
    for (size_t i = 0; i < 2 * signature->arity; i++)
      if (signature->types[i / 2] == type)
        VEC_EACH (example, *(i % 2 ? &target->positives : &target->negatives))
          bitset_add(values, example->args[i / 2]);
  }
}

static size_t count_values(const Task *task, Term type) {
  size_t terms = task->terms->count;
  Word *values = bitset_new(terms);
  bool known = true;
  add_examples(task, type, values);
  VEC_EACH (signature, task->signatures)
    for (size_t i = 0; !signature->in_head && i < signature->arity; i++) {
      known &= signature->types[i] != type || signature->facts;
      for (size_t row = 0; known && signature->types[i] == type && row < signature->facts->count;
           row++)
        bitset_add(values, fact_table_row(signature->facts, row)[i]);
    }
  size_t count = known ? bitset_count(values, bitset_words(terms)) : 0;
  free(values);
  return count;
}

static size_t domain_size(const Task *task, TypeDomains *domains, Term type) {
  VEC_EACH (domain, *domains)
    if (domain->type == type)
      return domain->values;
  VEC_PUSH(*domains, (TypeDomain){type, count_values(task, type)});
  return VEC_LAST(*domains).values;
}

static bool is_universal(const Space *space, TypeDomains *domains, Predicate *predicate) {
  const Signature *signature = &predicate->signature;
  Mode all = (Mode)low_bits(signature->arity);
  /* In a full product, the columns are independent, so the estimate is exact. */
  if (!signature->facts || !all || predicate_fanout(predicate, all) < 0.99)
    return false;
  double product = 1;
  for (size_t i = 0; i < signature->arity; i++)
    product *= (double)domain_size(space->task, domains, signature->types[i]);
  if (!product || product > (double)signature->facts->count)
    return false;
  const Index *index = index_of(predicate, all);
  for (size_t row = 0; row < signature->facts->count; product--)
    row += index_find(index, index->rows + row * index->arity, index->positions).count;
  return !product;
}

static void find_universal(Space *space) {
  TypeDomains domains = {0};
  space->universal = bitset_new(space->roles.count);
  VEC_EACH (id, space->body_predicates)
    if (is_universal(space, &domains, space->database->predicates.items[*id]))
      bitset_add(space->universal, *id);
  VEC_FREE(domains);
}

/* The constraints may count the variables of a type, if only the head's can have it. */
static bool body_variables_may_go(const Space *space, const Draft *empty) {
  const Constraints *constraints = space->task->constraints;
  if (!constraints)
    return true;
  size_t pinned = 0;
  VEC_EACH (cap, space_root(space, empty)->caps) {
    unsigned in_head = 0;
    for (size_t v = 0; v < empty->rule.variables; v++)
      in_head += empty->types[v] == cap->type;
    pinned += cap->most == in_head;
  }
  return pinned == constraints_seen_types(constraints)->count &&
         constraints_survive_merging(constraints, ANY_TYPE);
}

void space_drop_universal(Space *space, const Draft *empty, Moves *moves) {
  if (!pruning_on(space->task->run, PRUNE_VACUOUS) || space->clauses > 1 || space->extended ||
      space->any_restricted || space->partly_typed || task_sees_shapes(space->task) ||
      !body_variables_may_go(space, empty))
    return;
  if (!space->universal)
    find_universal(space);
  const Word *universal = space->universal;
  Literal fillers[MAX_ARITY] = {0};
  bool lists_ties = space->task->run->options.all_opt;
  VEC_EACH (move, *moves)
    if (!lists_ties && bitset_has(universal, move->literal.predicate) && !move->fresh &&
        count_bits(move->uses) == 1 && !fillers[lowest_bit(move->uses)].arity)
      fillers[lowest_bit(move->uses)] = move->literal;
  size_t kept = 0;
  VEC_EACH (move, *moves) {
    const Literal *filler = count_bits(move->uses) == 1 ? &fillers[lowest_bit(move->uses)] : NULL;
    bool needless =
        !move->uses || (filler && filler->arity && !literal_equal(filler, &move->literal));
    if (!needless || !bitset_has(universal, move->literal.predicate))
      moves->items[kept++] = *move;
  }
  count_pruned(space->task->run, PRUNE_VACUOUS, moves->count - kept);
  moves->count = kept;
}
