#include "explain/census.h"

#include "base/hash.h"
#include "logic/matching.h"
#include "space/definition.h"

/* What it costs, in literals tried, to put a rule to the bias's constraints. */
enum { CONSTRAINT_WORK = 30 };

typedef struct {
  uint64_t identity;
  const Rule *rule; /* only as far as its body goes */
} MetRule;

#define hash_met(met) ((khint_t)((met).identity >> 32))
#define same_met(a, b)                                                                             \
  ((a).identity == (b).identity && rule_start((a).rule) == rule_start((b).rule) &&                 \
   rule_has_body((a).rule, (b).rule->body, (b).rule->length))
KHASH_INIT(met_rules, MetRule, char, 0, hash_met, same_met)

typedef struct {
  Census *census;
  const Space *space;
  size_t length;
  SpaceScratch scratch;
  khash_t(met_rules) * met;
  Arena arena;
  Moves moves[MAX_BODY + 1];
} RuleWalk;

static bool is_new(RuleWalk *walk, const Rule *rule) {
  walk->census->work_left -= rule->length * (rule->length + 1) / 2;
  int added;
  MetRule met = {rule_identity(rule), rule};
  khint_t slot = kh_put(met_rules, walk->met, met, &added);
  if (added)
    kh_key(walk->met, slot).rule =
        arena_copy(&walk->arena, rule, 1, offsetof(Rule, body) + rule->length * sizeof(Literal));
  return added;
}

static void meet(RuleWalk *walk, Draft *draft) {
  Census *census = walk->census;
  if (!is_new(walk, &draft->rule) || census->work_left < 0)
    return;
  census->work_left -= walk->space->task->constraints ? CONSTRAINT_WORK : 0;
  if (!space_contains(walk->space, &walk->scratch, draft, 1))
    return;
  census->count++;
  if (census->listing) {
    space_order(walk->space, &draft->rule);
    VEC_PUSH(census->listing->clauses, rule_clause(walk->space->database, &draft->rule));
  }
}

static bool must_stop(const RuleWalk *walk) {
  const Census *census = walk->census;
  return census->work_left < 0 || run_stopped(walk->space->task->run) ||
         (census->listing && census->listing->clauses.count >= census->wanted);
}

/* Each rule with a move is met below that move, so later siblings do without it. */
static void extend(RuleWalk *walk, const Draft *draft) {
  Moves *moves = &walk->moves[draft->rule.length], *followers = moves + 1;
  for (size_t i = 0, done = 0; i < moves->count && !must_stop(walk); i++) {
    Move move = moves->items[i];
    walk->census->work_left--;
    if (!move_available(walk->space, draft, &move))
      continue;
    Draft child;
    draft_extend(walk->space, draft, &move, &child);
    if (child.rule.length < walk->length) {
      followers->count = 0;
      space_follow(walk->space, &walk->scratch, draft, &child, moves->items + done,
                   moves->count - done, followers);
      walk->census->work_left -= (long)(moves->count - done + followers->count);
      extend(walk, &child);
    } else if (draft_complete(walk->space, &child))
      meet(walk, &child);
    moves->items[i] = moves->items[done++];
  }
}

static void walk_from(RuleWalk *walk, size_t start) {
  Draft empty;
  draft_start(walk->space, start, &empty);
  const RefinementRoot *root = space_root(walk->space, &empty);
  walk->moves[0].count = 0;
  VEC_APPEND(walk->moves[0], root->moves.items, root->moves.count);
  if (walk->length <= root->max_body)
    extend(walk, &empty);
}

bool census_take(Census *census, const Space *space, size_t length) {
  RuleWalk walk = {.census = census, .space = space, .length = length, .met = kh_init(met_rules)};
  VEC_EACH (target, space->task->targets)
    VEC_EACH (start, *space_starts(space, target->signature))
      if (!must_stop(&walk))
        walk_from(&walk, *start);
  for (size_t i = 0; i < COUNT_OF(walk.moves); i++)
    VEC_FREE(walk.moves[i]);
  kh_destroy(met_rules, walk.met);
  arena_free(&walk.arena);
  space_scratch_free(&walk.scratch);
  return !must_stop(&walk);
}
