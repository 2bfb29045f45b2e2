/* Pruning by discovered properties.
 *
 * Each rule here drops a literal for one of two reasons. Either no binding satisfies it beside the
 * body, so every rule that contains both covers nothing. Or each such rule has an equivalent that
 * is no larger, and that the search does visit. The second kind must also keep types, directions
 * and the bias's constraints, which space_choose_pruning() checks. */
#include "space/space.h"

static bool same_declaration(const Signature *a, const Signature *b) {
  return !memcmp(a->types, b->types, sizeof a->types) && a->inputs == b->inputs &&
         !b->must_be_constant && !b->recall;
}

/* Renaming a duplicate to the earlier predicate changes no coverage, and may only remove a
 * repeated literal. */
static bool has_earlier_duplicate(const Space *space, size_t id) {
  const Task *task = space->task;
  const Signature *signature = &task->signatures.items[id];
  VEC_EACH (earlier, space->discovered[id].same_as) {
    const Signature *other = &task->signatures.items[*earlier];
    if (same_declaration(signature, other) && constraints_survive_shrinking(task->constraints) &&
        !constraints_see_predicate(task->constraints, signature->name) &&
        !constraints_see_predicate(task->constraints, other->name))
      return true;
  }
  return false;
}

static bool may_be_computed(const Task *task, Term type) {
  VEC_EACH (signature, task->signatures)
    if (signature->numerical >= NUMERICAL_ADD && types_agree(signature->types[2], type))
      return true;
  return false;
}

/* Two variables of one type can be merged, unless that could put a threshold on a product, make
 * arithmetic circular, bind an output that a fixed mode needs unbound, or make a part too big. */
bool space_merges(const Space *space, Term type) {
  return (type != ANY_TYPE || !space->partly_typed) && !task_sees_shapes(space->task) &&
         !space->joins && !space->has_fixed_modes && !may_be_computed(space->task, type) &&
         constraints_survive_merging(space->task->constraints, type);
}

static Mode mergeable_columns(const Space *space, const Signature *signature) {
  Mode columns = 0;
  for (size_t i = 0; i < signature->arity; i++)
    columns |= (Mode)space_merges(space, signature->types[i]) << i;
  return columns;
}

/* Whether the bias allows a literal of this predicate in one order of arguments as in another. */
bool space_may_permute(const Space *space, const Signature *signature) {
  const Task *task = space->task;
  return pruning_on(task->run, PRUNE_SYMMETRIC) && !task_sees_shapes(task) &&
         constraints_survive_shrinking(task->constraints) &&
         !constraints_see_predicate(task->constraints, signature->name);
}

/* Constraints judge a program with calls as a whole, so they may ask for a literal that only a rule
 * which covers nothing can supply without harm. */
static bool may_demand_empty_rule(const Task *task) {
  bool calls = task->constraints && (some_target_may_be_called(task) || task->limits.invention);
  for (size_t id = 0; calls && id < task->signatures.count; id++)
    if (constraints_may_ask_for(task->constraints, task->signatures.items[id].name))
      return true;
  return false;
}

static void prune_unsatisfiable(const Run *run, const Properties *found, Properties *used) {
  if (pruning_on(run, PRUNE_IRREFLEXIVE))
    memcpy(used->unequal, found->unequal, sizeof used->unequal);
  used->asymmetric = found->asymmetric && pruning_on(run, PRUNE_ASYMMETRIC);
  used->antitransitive = found->antitransitive && pruning_on(run, PRUNE_ANTITRANSITIVE);
  used->antitriangular = found->antitriangular && pruning_on(run, PRUNE_ANTITRIANGULAR);
  used->exclusive = pruning_on(run, PRUNE_EXCLUSIVE) ? found->exclusive : NULL;
}

void space_choose_pruning(Space *space, size_t id) {
  const Task *task = space->task;
  const Run *run = task->run;
  const Signature *signature = &task->signatures.items[id];
  const Properties *found = &space->discovered[id];
  Role *role = &space->roles.items[id];
  Properties *used = &role->pruning;
  space_find_pattern(space, id);
  if (!may_demand_empty_rule(task))
    prune_unsatisfiable(run, found, used);
  /* The rest replace a rule by an equivalent, which may have another shape. */
  if (task_sees_shapes(task))
    return;
  if (found->determined && pruning_on(run, PRUNE_FUNCTIONAL))
    used->determined = found->determined & mergeable_columns(space, signature);
  if (space_may_permute(space, signature)) {
    used->symmetric = found->symmetric && signature->types[0] == signature->types[1];
    role->synonyms = synonyms_discover(space->database, space->database->predicates.items[id]);
  }
  if (pruning_on(run, PRUNE_DUPLICATE) && !run->options.all_opt && role->in_body)
    role->in_body = !pruned_if(task->run, PRUNE_DUPLICATE, has_earlier_duplicate(space, id));
}

/* Of p(A,B) and p(B,A) for a symmetric p, one is enough, if either can be called when the other
 * can: when the directions treat both alike, or both variables are bound already. */
bool move_redundant_alone(const Space *space, const Draft *draft, const Move *move) {
  const Literal *literal = &move->literal;
  if (!space->roles.items[literal->predicate].pruning.symmetric ||
      literal->args[0] <= literal->args[1])
    return false;
  Mode inputs = database_predicate(space->database, literal)->signature.inputs;
  return pruned_if(space->task->run, PRUNE_SYMMETRIC,
                   inputs == 0 || inputs == 3 || literal_mode(literal, draft->safe) == 3);
}

static Mode differing_positions(const Literal *a, const Literal *b) {
  Mode differing = 0;
  for (size_t i = 0; i < a->arity; i++)
    differing |= (Mode)(a->args[i] != b->args[i]) << i;
  return differing;
}

/* If the other arguments fix a column, two literals that differ only there name one value twice.
 * Replacing a body variable by the other name gives an equivalent, shorter rule. Two head
 * variables cannot be merged, as a head's are distinct. */
static bool names_a_value_twice(const Rule *rule, const Literal *a, const Literal *b,
                                Mode determined) {
  Mode differing = differing_positions(a, b);
  if (count_bits(differing) != 1 || !(differing & determined))
    return false;
  size_t column = lowest_bit(differing);
  return MAX(a->args[column], b->args[column]) >= rule->head.arity;
}

static bool is_edge(const Literal *literal, size_t from, size_t to) {
  return literal->args[0] == from && literal->args[1] == to;
}

static bool forms_impossible_triangle(Run *run, const Properties *properties,
                                      const Literal *edges[3]) {
  for (size_t first = 0; first < 3; first++)
    for (size_t turn = 1; turn < 3; turn++) {
      const Literal *a = edges[first], *b = edges[(first + turn) % 3];
      const Literal *closing = edges[(first + 2 * turn) % 3];
      if (a->args[1] == b->args[0] &&
          (pruned_if(run, PRUNE_ANTITRANSITIVE,
                     properties->antitransitive && is_edge(closing, a->args[0], b->args[1])) ||
           pruned_if(run, PRUNE_ANTITRIANGULAR,
                     properties->antitriangular && is_edge(closing, b->args[1], a->args[0]))))
        return true;
    }
  return false;
}

/* Judges the move beside the draft's last literal, as it has been beside each earlier one. */
bool move_redundant_after(const Space *space, const Draft *draft, const Move *move) {
  const Rule *rule = &draft->rule;
  const Literal *last = &rule->body[rule->length - 1], *literal = &move->literal;
  const Properties *properties = &space->roles.items[last->predicate].pruning;
  if (last->predicate != literal->predicate)
    return !memcmp(last->args, literal->args, sizeof last->args) && properties->exclusive &&
           literal->predicate < space->task->signatures.count &&
           pruned_if(space->task->run, PRUNE_EXCLUSIVE,
                     bitset_has(properties->exclusive, literal->predicate));
  /* The space has no literal twice, nor two thresholds of one kind on a variable. */
  if (literal_equal(last, literal) || (space->extended && last->args[0] == literal->args[0] &&
                                       is_threshold(database_predicate(space->database, last))))
    return true;
  Run *run = space->task->run;
  if (pruned_if(run, PRUNE_FUNCTIONAL,
                names_a_value_twice(rule, last, literal, properties->determined)) ||
      pruned_if(run, PRUNE_ASYMMETRIC,
                properties->asymmetric && is_edge(literal, last->args[1], last->args[0])))
    return true;
  if (!move->fresh && (properties->antitransitive || properties->antitriangular))
    for (const Literal *other = rule->body; other < last; other++)
      if (other->predicate == last->predicate &&
          forms_impossible_triangle(run, properties, (const Literal *[]){other, last, literal}))
        return true;
  return false;
}
