#include "explain/census.h"

#include "base/hash.h"

/* What it costs, in literals tried, to put a rule to the bias's constraints. */
enum { CONSTRAINT_WORK = 30 };

KHASH_SET_INIT_INT64(met_rules)

typedef struct {
  Census *census;
  const Space *space;
  size_t length;
  SpaceScratch scratch;
  khash_t(met_rules) * met; /* a collision could only lose one rule from a count */
  Moves moves[MAX_BODY + 1];
} Walk;

/* The new names of the variables met so far, plus one. */
typedef struct {
  uint8_t names[MAX_VARS], count;
} Naming;

static Literal renamed(Literal literal, Naming *naming) {
  for (size_t i = 0; i < literal.arity; i++) {
    uint8_t *name = &naming->names[literal.args[i]];
    *name = *name ? *name : ++naming->count;
    literal.args[i] = *name;
  }
  return literal;
}

/* Puts the least literal next, and tries each of several that tie. */
static uint64_t least_form(Census *census, const Rule *rule, Word left, const Naming *naming,
                           uint64_t hash) {
  census->work_left -= count_bits(left);
  if (!left || census->work_left < 0)
    return hash;
  Literal least = {0};
  Word ties = 0;
  EACH_BIT (i, left) {
    Naming trial = *naming;
    Literal literal = renamed(rule->body[i], &trial);
    int order = ties ? memcmp(&literal, &least, sizeof least) : -1;
    ties = order < 0 ? BIT(i) : order ? ties : ties | BIT(i);
    least = order < 0 ? literal : least;
  }
  uint64_t form = UINT64_MAX;
  hash = XXH3_64bits_withSeed(&least, sizeof least, hash);
  EACH_BIT (i, ties) {
    Naming next = *naming;
    renamed(rule->body[i], &next);
    uint64_t found = least_form(census, rule, left & ~BIT(i), &next, hash);
    form = MIN(form, found);
  }
  return form;
}

static bool is_new(Walk *walk, const Rule *rule) {
  Naming naming = {0};
  renamed(rule->head, &naming);
  int added;
  kh_put(met_rules, walk->met,
         least_form(walk->census, rule, low_bits(rule->length), &naming, rule_start(rule)), &added);
  return added;
}

static void meet(Walk *walk, Draft *draft) {
  Census *census = walk->census;
  if (!is_new(walk, &draft->rule) || census->work_left < 0)
    return;
  census->work_left -= walk->space->task->constraints ? CONSTRAINT_WORK : 0;
  if (!space_allows(walk->space, &walk->scratch, draft, 1))
    return;
  census->count++;
  if (census->listing) {
    space_order(walk->space, &draft->rule);
    VEC_PUSH(census->listing->clauses, rule_clause(walk->space->database, &draft->rule));
  }
}

static bool must_stop(const Walk *walk) {
  const Census *census = walk->census;
  return census->work_left < 0 || run_stopped(walk->space->task->run) ||
         (census->listing && census->listing->clauses.count >= census->wanted);
}

/* Each rule with a move is met below that move, so later siblings do without it. */
static void extend(Walk *walk, const Draft *draft) {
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

static void walk_from(Walk *walk, size_t start) {
  Draft empty;
  draft_start(walk->space, start, &empty);
  const Opening *opening = space_opening(walk->space, &empty);
  walk->moves[0].count = 0;
  VEC_APPEND(walk->moves[0], opening->moves.items, opening->moves.count);
  if (walk->length <= opening->max_body)
    extend(walk, &empty);
}

bool census_take(Census *census, const Space *space, size_t length) {
  Walk walk = {.census = census, .space = space, .length = length, .met = kh_init(met_rules)};
  VEC_EACH (target, space->task->targets)
    VEC_EACH (start, *space_starts(space, target->signature))
      if (!must_stop(&walk))
        walk_from(&walk, *start);
  for (size_t i = 0; i < COUNT_OF(walk.moves); i++)
    VEC_FREE(walk.moves[i]);
  kh_destroy(met_rules, walk.met);
  space_scratch_free(&walk.scratch);
  return !must_stop(&walk);
}
