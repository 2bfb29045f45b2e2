#include "support/naive.h"

typedef struct {
  const Toy *toy;
  VEC(NaiveLiteral) literals;
  NaiveRules rules;
} Listing;

static unsigned variables_at(const Toy *toy, const NaiveLiteral *literal, unsigned positions) {
  unsigned variables = 0;
  EACH_BIT (i, positions & low_bits(toy->predicates[literal->predicate].arity))
    variables |= 1U << literal->args[i];
  return variables;
}

/* With `directed`, a literal joins once its inputs are reached; otherwise once any variable is. */
static bool reaches_all(const Toy *toy, const NaiveRule *rule, unsigned reached, bool directed) {
  Word left = low_bits(rule->length);
  for (unsigned round = 0; round < rule->length; round++)
    EACH_BIT (i, left) {
      const NaiveLiteral *literal = &rule->body[i];
      unsigned all = variables_at(toy, literal, ~0U);
      unsigned inputs = variables_at(toy, literal, toy->predicates[literal->predicate].inputs);
      if (directed ? !(inputs & ~reached) : !all || (all & reached)) {
        reached |= all;
        left &= ~BIT(i);
      }
    }
  return !left;
}

static bool types_fit(const Toy *toy, const NaiveRule *rule) {
  unsigned types[TOY_VARS] = {0};
  memcpy(types, toy->predicates[rule->head].types, sizeof toy->predicates->types);
  for (const NaiveLiteral *literal = rule->body; literal < rule->body + rule->length; literal++)
    for (size_t i = 0; i < toy->predicates[literal->predicate].arity; i++) {
      unsigned wanted = toy->predicates[literal->predicate].types[i];
      unsigned *type = &types[literal->args[i]];
      if (wanted && *type && wanted != *type)
        return false;
      *type = wanted ? wanted : *type;
    }
  return true;
}

static unsigned count_uses(const NaiveRule *rule, unsigned predicate) {
  unsigned count = 0;
  for (size_t i = 0; i < rule->length; i++)
    count += rule->body[i].predicate == predicate;
  return count;
}

static bool in_space(const Toy *toy, const NaiveRule *rule) {
  const ToyPredicate *head = &toy->predicates[rule->head];
  unsigned head_variables = low_bits(head->arity), used = 0;
  for (size_t i = 0; i < rule->length; i++)
    used |= variables_at(toy, &rule->body[i], ~0U);
  unsigned first = count_uses(rule, 1), second = count_uses(rule, 2);
  bool violated[] = {false, first && second, first > 1, !first};
  return !violated[toy->constraint] && (toy->non_datalog || !(head_variables & ~used)) &&
         types_fit(toy, rule) && reaches_all(toy, rule, head_variables, false) &&
         reaches_all(toy, rule, head->directed ? head->inputs : head_variables, true);
}

static bool holds(const Toy *toy, const NaiveLiteral *literal, Word rows, size_t assignment) {
  size_t row = 0;
  for (size_t i = toy->predicates[literal->predicate].arity; i--;)
    row = row * toy->domain + toy_value(toy, assignment, literal->args[i]);
  return rows >> row & 1;
}

static void grow(Listing *listing, const NaiveRule *rule, size_t first) {
  const Toy *toy = listing->toy;
  for (size_t i = first; rule->length < toy->max_body && i < listing->literals.count; i++) {
    NaiveRule longer = *rule;
    const NaiveLiteral *literal = &listing->literals.items[i];
    const ToyPredicate *predicate = &toy->predicates[literal->predicate];
    longer.body[longer.length++] = *literal;
    bool wanted = in_space(toy, &longer);
    if (!predicate->in_head && (wanted || longer.length < toy->max_body))
      BITSET_EACH (assignment, rule->satisfying, ASSIGNMENT_WORDS)
        if (!holds(toy, literal, predicate->rows, assignment))
          bitset_remove(longer.satisfying, assignment);
    if (wanted)
      VEC_PUSH(listing->rules, longer);
    grow(listing, &longer, i + 1);
  }
}

static void list_literals(Listing *listing, NaiveLiteral literal, size_t position) {
  if (position == listing->toy->predicates[literal.predicate].arity)
    VEC_PUSH(listing->literals, literal);
  else
    for (; literal.args[position] < listing->toy->max_vars; literal.args[position]++)
      list_literals(listing, literal, position + 1);
}

NaiveRules naive_rules(const Toy *toy) {
  Listing listing = {.toy = toy};
  for (unsigned predicate = !toy->recursion; predicate < toy->count; predicate++)
    list_literals(&listing, (NaiveLiteral){.predicate = predicate}, 0);
  for (unsigned head = 0; head < toy->count; head++) {
    NaiveRule empty = {.head = head};
    bitset_fill(empty.satisfying, toy_rows(toy, toy->max_vars));
    if (toy->predicates[head].in_head)
      grow(&listing, &empty, 0);
  }
  VEC_FREE(listing.literals);
  return listing.rules;
}

Word naive_derive(const Toy *toy, const NaiveRule *rule, const Word *model) {
  const NaiveLiteral *calls[TOY_BODY];
  size_t count = 0, head_rows = toy_rows(toy, toy->predicates[rule->head].arity);
  for (const NaiveLiteral *literal = rule->body; literal < rule->body + rule->length; literal++)
    if (toy->predicates[literal->predicate].in_head) {
      if (!model || !model[literal->predicate])
        return 0;
      calls[count++] = literal;
    }
  Word derived = 0;
  BITSET_EACH (assignment, rule->satisfying, ASSIGNMENT_WORDS) {
    size_t held = 0;
    while (held < count && holds(toy, calls[held], model[calls[held]->predicate], assignment))
      held++;
    derived |= (Word)(held == count) << assignment % head_rows;
  }
  return derived;
}

Word naive_model(const Toy *toy, const NaiveRule *const *program, size_t count) {
  Word model[TOY_PREDICATES] = {toy->predicates[0].rows};
  for (size_t i = 0, quiet = 0; quiet < count; i = (i + 1) % count) {
    Word added = naive_derive(toy, program[i], model) & ~model[program[i]->head];
    model[program[i]->head] |= added;
    quiet = added ? 0 : quiet + 1;
  }
  return model[0];
}

/* There are two heads at most: the target, and one invented predicate. */
bool naive_allows(const Toy *toy, const NaiveRule *const *program, size_t count) {
  Word invented = 0;
  bool target_calls_invented = false, invented_calls_target = false;
  for (size_t i = 0; i < count; i++)
    for (unsigned predicate = 0; predicate < toy->count; predicate++) {
      bool called = count_uses(program[i], predicate), other = toy->predicates[predicate].invented;
      invented |= (Word)(other && (called || program[i]->head == predicate)) << predicate;
      target_calls_invented |= called && other && !program[i]->head;
      invented_calls_target |= called && !predicate && program[i]->head;
    }
  unsigned bounded = 0, base = 0, helper = invented ? lowest_bit(invented) : TOY_PREDICATES;
  for (size_t i = 0; i < count; i++) {
    unsigned recursive = count_uses(program[i], program[i]->head);
    if (target_calls_invented && invented_calls_target)
      recursive += count_uses(program[i], program[i]->head ? 0 : helper);
    if (recursive > (toy->recursion ? toy->max_recursive_calls : 0))
      return false;
    bounded += recursive || program[i]->head;
    base |= !recursive && !program[i]->head;
  }
  return count_bits(invented) <= 1 && (!toy->max_clauses || bounded + base <= toy->max_clauses);
}

void naive_note_rule(NaiveSizes *sizes, const Toy *toy, Word rows, unsigned size) {
  unsigned set = 0;
  EACH_BIT (row, toy->positives)
    set = set << 1 | (rows >> row & 1);
  if (!(rows & toy->negatives) && (!sizes->of_set[set] || size < sizes->of_set[set]))
    sizes->of_set[set] = size;
}

NaiveOptimum naive_cheapest(const NaiveSizes *sizes) {
  unsigned program[COUNT_OF(sizes->of_set)], coverable = 0;
  for (unsigned set = 0; set < COUNT_OF(program); set++) {
    program[set] = set ? NO_SIZE : 0;
    coverable |= sizes->of_set[set] ? set : 0;
  }
  for (unsigned set = 0; set <= coverable; set++)
    for (unsigned added = 0; program[set] < NO_SIZE && added <= coverable; added++)
      if (sizes->of_set[added])
        program[set | added] = MIN(program[set | added], program[set] + sizes->of_set[added]);
  return (NaiveOptimum){count_bits(coverable), program[coverable]};
}
