/* The bias's constraints, applied to drafts.
 *
 * A complete program is judged in full. Before that, a fragment is dropped only if its own atoms
 * violate a constraint under every numbering, whatever else is added. That is asked once for each
 * single literal, each pair of literals, each count of one type's variables and each body size. */
#include "base/hash.h"
#include "logic/matching.h"
#include "space/definition.h"

typedef struct {
  Literal literals[2];
  uint32_t head;
} LiteralPair;

#define hash_pair(pair) ((khint_t)hash_bytes(&(pair), sizeof(pair)))
#define same_pair(a, b) (!memcmp(&(a), &(b), sizeof(a)))
KHASH_INIT(pair_verdicts, LiteralPair, bool, 1, hash_pair, same_pair)

void space_scratch_free(SpaceScratch *scratch) {
  constraint_scratch_free(&scratch->constraints);
  kh_destroy(pair_verdicts, scratch->pairs);
  unifier_free(&scratch->unifier);
}

/* A predicate that is passed stands between the literal's arguments as a constant does. */
static Mode seen_as_constants(const Predicate *predicate) {
  Mode seen = predicate->base->signature.passed_at, fixed = predicate->fixed;
  for (size_t position = 0; fixed; position++)
    if (!(seen >> position & 1)) {
      seen |= (fixed & 1) << position;
      fixed >>= 1;
    }
  return seen;
}

static Term seen_name(const Predicate *predicate) {
  const Signature *declared = &predicate->base->signature;
  return declared->declared_as ? declared->declared_as : predicate->signature.name;
}

void list_rule_literals(const Space *space, const Rule *rule, bool with_head, uint32_t shift,
                        ListedLiterals *literals) {
  for (int i = -(int)with_head; i < rule->length; i++) {
    const Literal *literal = i < 0 ? &rule->head : &rule->body[i];
    const Predicate *predicate = database_predicate(space->database, literal);
    Mode constants = seen_as_constants(predicate);
    ListedLiteral listed = {i < 0, seen_name(predicate),
                            .arity = literal->arity + count_bits(constants)};
    for (size_t position = 0, next = 0; position < listed.arity; position++) {
      uint32_t variable = constants >> position & 1 ? CONSTANT_ARGUMENT : literal->args[next++];
      bool is_own = variable != CONSTANT_ARGUMENT && variable >= rule->head.arity;
      listed.args[position] = variable + (is_own ? shift : 0);
    }
    VEC_PUSH(*literals, listed);
  }
}

static NamedRule name_draft(const Space *space, const Draft *draft, bool is_fragment) {
  const Rule *rule = &draft->rule;
  NamedRule named = {rule, database_predicate(space->database, &rule->head)->signature.name,
                     .is_base = true, .is_fragment = is_fragment};
  memcpy(named.types, draft->types, sizeof named.types);
  for (size_t i = 0; i < rule->length; i++) {
    const Predicate *predicate = database_predicate(space->database, &rule->body[i]);
    named.body[i] = seen_name(predicate);
    named.constants[i] = seen_as_constants(predicate);
    named.is_base &= rule->body[i].predicate != rule->head.predicate;
  }
  return named;
}

bool space_allows(const Space *space, SpaceScratch *scratch, const Draft *drafts, size_t count) {
  for (size_t i = 0; space->task->aleph && i < count; i++)
    if (!rule_keeps_modes(space, &drafts[i].rule))
      return false;
  if (!space->task->constraints)
    return true;
  NamedRule *named = NEW(NamedRule, count);
  for (size_t i = 0; i < count; i++)
    named[i] = name_draft(space, &drafts[i], false);
  bool allowed = constraints_allow(space->task->constraints, &scratch->constraints, named, count);
  free(named);
  return allowed;
}

/* A rule that may yet grow past the limits may escape the constraints. */
static bool prunes_early(const Space *space) {
  return !space->joins && space->task->constraints &&
         pruning_on(space->task->run, PRUNE_CONSTRAINTS);
}

bool constraints_rule_out(const Space *space, SpaceScratch *scratch, const Draft *draft) {
  NamedRule named = name_draft(space, draft, true);
  return constraints_forbid(space->task->constraints, &scratch->constraints, &named,
                            space->clauses);
}

static bool forbids(const Space *space, SpaceScratch *scratch, const Draft *draft) {
  return prunes_early(space) && constraints_rule_out(space, scratch, draft);
}

bool space_forbids(const Space *space, SpaceScratch *scratch, const Draft *draft) {
  return pruned_if(space->task->run, PRUNE_CONSTRAINTS, forbids(space, scratch, draft));
}

bool space_forbids_program(const Space *space, SpaceScratch *scratch, const Draft *const *drafts,
                           size_t count) {
  if (!prunes_early(space))
    return false;
  NamedRule named[NUMBERED_CLAUSES];
  for (size_t i = 0; i < MIN(count, NUMBERED_CLAUSES); i++)
    named[i] = name_draft(space, drafts[i], true);
  return pruned_if(
      space->task->run, PRUNE_CONSTRAINTS,
      !constraints_allow(space->task->constraints, &scratch->constraints, named, count));
}

bool move_banned_alone(const Space *space, SpaceScratch *scratch, const Draft *empty,
                       const Move *move) {
  if (!prunes_early(space))
    return false;
  Draft alone;
  draft_extend(space, empty, move, &alone);
  return space_forbids(space, scratch, &alone);
}

static bool pair_forbidden(const Space *space, SpaceScratch *scratch, const LiteralPair *pair) {
  Draft draft;
  draft_start(space, pair->head, &draft);
  for (const Literal *literal = pair->literals; literal < pair->literals + 2; literal++) {
    draft.rule.body[draft.rule.length++] = *literal;
    EACH_BIT (variable, literal_vars(literal))
      draft.rule.variables = MAX(draft.rule.variables, variable + 1);
  }
  return forbids(space, scratch, &draft);
}

bool move_banned_after(const Space *space, SpaceScratch *scratch, const Draft *draft,
                       const Move *move) {
  const Constraints *constraints = space->task->constraints;
  if (!constraints_relate_literals(constraints))
    return false;
  const Rule *rule = &draft->rule;
  if (!scratch->pairs)
    scratch->pairs = kh_init(pair_verdicts);
  int unseen;
  LiteralPair pair = {{rule->body[rule->length - 1], move->literal}, (uint32_t)rule_start(rule)};
  literals_renumber(pair.literals, 2, rule->head.arity);
  khint_t slot = kh_put(pair_verdicts, scratch->pairs, pair, &unseen);
  if (unseen)
    kh_value(scratch->pairs, slot) = pair_forbidden(space, scratch, &pair);
  return pruned_if(space->task->run, PRUNE_CONSTRAINTS, kh_value(scratch->pairs, slot));
}

static void cap_type(Space *space, SpaceScratch *scratch, const Draft *empty, Term type) {
  RefinementRoot *root = &space->roots.items[rule_start(&empty->rule)];
  Draft draft = *empty;
  unsigned count = 0;
  for (size_t v = 0; v < draft.rule.variables; v++)
    count += draft.types[v] == type;
  for (; draft.rule.variables < draft.max_vars; count++) {
    draft.types[draft.rule.variables++] = type;
    if (space_forbids(space, scratch, &draft)) {
      VEC_PUSH(root->caps, (TypeCap){type, count});
      return;
    }
  }
}

void space_bound_root(Space *space, SpaceScratch *scratch, const Draft *empty) {
  if (!prunes_early(space))
    return;
  Constraints *constraints = space->task->constraints;
  RefinementRoot *root = &space->roots.items[rule_start(&empty->rule)];
  VEC_EACH (type, *constraints_seen_types(constraints))
    cap_type(space, scratch, empty, *type);
  /* What follows is true of whole rules, but not of parts. */
  if (space->clauses > 1 || space->task->run->options.join)
    return;
  EACH_BIT (variable, rule_head_vars(&empty->rule) & ~root->required)
    if (constraints_require(constraints, &scratch->constraints, variable))
      root->required |= 1U << variable;
  while (root->max_body &&
         constraints_forbid_length(constraints, &scratch->constraints, root->max_body))
    root->max_body--;
}
