/* A depth-first search of the bodies, which drops one once its removable literals are more than
 * the literals still to come could make necessary. */
#include "search/recursive/minimal_rules.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "eval/solve.h"
#include "search/driver.h"

/* Nanoseconds to test a body, and to hand one move down to it. */
enum { BODY_WORK = 300, MOVE_WORK = 20 };

typedef struct {
  SearchNode tree;
  Draft draft;
  const Move *moves; /* `known` marks those that are considered here */
  size_t move_count;
  const uint32_t *branches; /* those of them that are worth trying */
} MinimalNode;

typedef struct {
  MinimalRule minimal;
  Rule ordered;
  LiteralOrigin origins[MAX_BODY];
} ListedMinimal;

typedef struct {
  const struct MinimalSearch *search;
  const Space *space;
  Turn *turn;
  SpaceScratch scratch;
  Solver solver;
  Moves moves;
  Numbers branches;
} MinimalLister;

typedef struct MinimalSearch {
  ProgramSpace programs;
  unsigned size, longest, least_beside_caller;
  unsigned most_inputs; /* that one literal needs from others */
  Numbers starts;
  Driver driver;
  MinimalLister listers[]; /* by thread */
} MinimalSearch;

static size_t rule_bytes(size_t length) { return offsetof(Rule, body) + length * sizeof(Literal); }

/* Whether the draft lacks nothing more of a rule without this literal. */
static bool is_removable(const Space *space, const Draft *draft, size_t index) {
  Rule rest;
  const Rule *rule = &draft->rule;
  memcpy(&rest, rule, rule_bytes(rule->length));
  rest.body[index] = rest.body[--rest.length];
  VarSet used = 0, attached = rule_head_vars(rule);
  for (size_t i = 0; i < rest.length; i++)
    used |= literal_vars(&rest.body[i]);
  if ((!rest.length && !body_is_optional(space, rule)) ||
      (space_root(space, draft)->required & draft->used & ~used) ||
      (literal_is_call(space->database, &rule->body[index]) &&
       !rule_has_call(space->database, &rest)))
    return false;
  EACH_BIT (i, rule_component(&rest, attached, 0))
    attached |= literal_vars(&rest.body[i]);
  return !(used & draft->attached & ~attached) &&
         body_can_be_ordered(space, &rest, low_bits(rest.length), 0);
}

typedef struct {
  unsigned count;
  VarSet vars[MAX_BODY];
} Removables;

static Removables find_removables(const Space *space, const Draft *draft) {
  Removables removables;
  removables.count = 0;
  for (size_t i = 0; i < draft->rule.length; i++)
    if (is_removable(space, draft, i))
      removables.vars[removables.count++] = literal_vars(&draft->rule.body[i]);
  return removables;
}

/* A literal that binds nothing, mentions no missing variable, joins nothing up and is not the first
 * call stays removable whatever follows. */
static bool may_be_needed(const Space *space, const Draft *draft, bool calls, const Move *move) {
  return move_binds(draft, move) || (move->uses & draft_missing_head(space, draft)) ||
         !draft->rule.length || ((move->uses & ~draft->attached) && count_bits(move->uses) > 1) ||
         (!calls && literal_is_call(space->database, &move->literal));
}

/* A removable literal is needed only once a later one shares a variable with it. */
static bool may_finish(const Space *space, const Draft *draft, const Removables *removables,
                       const Move *move) {
  for (size_t i = 0; i < removables->count; i++)
    if (!(removables->vars[i] & move->uses))
      return false;
  return !(draft_missing_head(space, draft) & ~move->uses);
}

/* Of two programs of one size, the better to print needs no table, and reads from left to right. */
static unsigned rank_of(const Space *space, const Rule *ordered) {
  if (!ordered->length)
    return 0;
  return 3 * ordered->length +
         (literal_is_call(space->database, ordered->body) ? 2 : ordered->body->args[0] > 0);
}

static void keep_rule(MinimalLister *lister, const SearchNode *parent, size_t branch,
                      const Rule *rule) {
  ListedMinimal listed = {{rule->head.predicate, .length = rule->length}, .ordered = *rule};
  space_order(lister->space, &listed.ordered);
  for (size_t i = rule->length; i--; branch = parent->step.branch, parent = parent->parent) {
    uint32_t place = 0;
    while (!literal_equal(&listed.ordered.body[place], &rule->body[i]))
      place++;
    listed.origins[i] = (LiteralOrigin){(uint32_t)branch, place};
  }
  listed.minimal.root = (uint32_t)branch;
  listed.minimal.rank = rank_of(lister->space, &listed.ordered);
  TURN_REPORT(lister->turn, &listed.minimal, 1);
  bytes_add(&lister->turn->findings, &listed.ordered, rule_bytes(rule->length));
  TURN_REPORT(lister->turn, listed.origins, rule->length);
}

/* What the draft lacks: head variables, connections and a call. A literal that fills none of these
 * gaps can be needed only to serve a later one. */
static unsigned count_gaps(const Space *space, const Draft *draft) {
  return count_bits(draft_missing_head(space, draft) | (draft->used & ~draft->attached)) +
         !rule_has_call(space->database, &draft->rule);
}

/* A target's rule that does not bring in its inventions as the search does needs one that has. */
static unsigned least_before(const MinimalSearch *search, const Rule *rule,
                             ProgramSummary summary) {
  const Task *task = search->programs.space->task;
  bool follows =
      search->programs.must_invent && task->targets.count == 1 && !rule->head.predicate &&
      summary.least < NOT_ALLOWED &&
      !summary_is_canonical(&search->programs, (ProgramSummary){.heads = 1}, summary, rule);
  return follows ? SMALLEST_RULE : 0;
}

/* How many more literals a minimal rule that contains the draft may have. */
static unsigned room_after(MinimalLister *lister, const Draft *draft, bool *fits) {
  const MinimalSearch *search = lister->search;
  const Rule *rule = &draft->rule;
  ProgramSummary summary = summary_of(&search->programs, &rule, 1);
  *fits = MAX(summary.least, summary.apart + least_before(search, rule, summary)) <= search->size;
  if (summary.least >= NOT_ALLOWED)
    return 0;
  /* Once it gains a call, a program needs another rule to end on, or else has facts. */
  unsigned least = summary.apart;
  if (!rule_has_call(lister->space->database, rule))
    least = MIN(least, summary.size + search->least_beside_caller);
  unsigned allowed =
      MIN(search->longest, space_root(lister->space, draft)->max_body) - rule->length;
  unsigned room = MIN(allowed, search->size - MIN(least, search->size));
  lister->turn->tally.cut |= !*fits || room < allowed;
  return room;
}

/* Whether the literals over small tables that join the last one have no solution at all. */
static bool facts_rule_out(MinimalLister *lister, const Rule *rule) {
  Database *database = lister->space->database;
  Rule part;
  part.head = rule->head;
  part.guard = part.length = 0;
  for (size_t i = rule->length; i--;) {
    const Signature *signature = &database_predicate(database, &rule->body[i])->signature;
    if (!signature->in_head && signature->facts &&
        signature->facts->count <= (size_t)database->task->run->tuning.small_table)
      part.body[part.length++] = rule->body[i];
    else if (!part.length)
      return false;
  }
  uint32_t joined = rule_component(&part, literal_vars(part.body), 0);
  if (count_bits(joined) < 2 || !pruning_on(database->task->run, PRUNE_UNFOLDING))
    return false;
  Plan plan;
  Term values[MAX_VARS];
  return plan_fastest(database, &part, joined, 0, &plan) &&
         pruned_if(database->task->run, PRUNE_UNFOLDING,
                   solve(&lister->solver, &plan, values) == NO);
}

/* Takes its moves from the lister. */
static SearchNode *node_new(MinimalLister *lister, const Draft *draft, const Removables *removables,
                            unsigned room) {
  const Space *space = lister->space;
  bool calls = rule_has_call(space->database, &draft->rule);
  lister->branches.count = 0;
  for (uint32_t i = 0; i < lister->moves.count; i++) {
    Move *move = &lister->moves.items[i];
    move->known = move_available(space, draft, move) && may_be_needed(space, draft, calls, move);
    if (move->known && (room > 1 || may_finish(space, draft, removables, move)))
      VEC_PUSH(lister->branches, i);
  }
  lister->turn->work += MOVE_WORK * (long)lister->moves.count;
  if (!lister->branches.count)
    return NULL;
  Arena *arena = lister->turn->arena;
  MinimalNode *node = arena_allocate(arena, 1, sizeof *node);
  *node = (MinimalNode){
      {.branches = lister->branches.count},
      *draft,
      arena_copy(arena, lister->moves.items, lister->moves.count, sizeof(Move)),
      lister->moves.count,
      arena_copy(arena, lister->branches.items, lister->branches.count, sizeof(uint32_t))};
  return &node->tree;
}

/* Moves of one predicate come together, and each has the same answer. */
typedef struct {
  size_t predicate;
  bool fits;
} CallVerdict;

/* A call that leaves no room for the rest of a program does not in any longer rule. */
static bool call_fits(MinimalLister *lister, const Draft *draft, const Move *move,
                      CallVerdict *last) {
  const MinimalSearch *search = lister->search;
  if (last->predicate != move->literal.predicate) {
    const Rule *rule = &draft->rule;
    unsigned least =
        literal_is_call(lister->space->database, &move->literal)
            ? least_with_literal(&search->programs, &rule, 1, 0, move->literal.predicate)
            : 0;
    *last = (CallVerdict){move->literal.predicate, least <= search->size};
    lister->turn->tally.cut |= least > search->size && least < NOT_ALLOWED;
  }
  return last->fits;
}

/* A branch leaves out the moves that were considered before its own. A rule's last literal must
 * have every head variable that it lacks. */
static void inherit_moves(MinimalLister *lister, const MinimalNode *parent, size_t taken,
                          const Draft *child, unsigned room) {
  VarSet wanted = room > 1 ? 0 : draft_missing_head(lister->space, child);
  CallVerdict verdict = {.predicate = SIZE_MAX};
  lister->moves.count = 0;
  lister->turn->work += MOVE_WORK * (long)parent->move_count;
  for (size_t i = 0; i < parent->move_count; i++) {
    const Move *move = &parent->moves[i];
    if ((i >= taken || !move->known) && !(wanted & ~move->uses) &&
        call_fits(lister, child, move, &verdict))
      space_follow(lister->space, &lister->scratch, &parent->draft, child, move, 1, &lister->moves);
  }
}

static SearchNode *visit_child(MinimalLister *lister, const MinimalNode *parent, size_t branch) {
  const Space *space = lister->space;
  Draft child;
  draft_extend(space, &parent->draft, &parent->moves[parent->branches[branch]], &child);
  if (draft_unfolds_away(space, &lister->scratch, &child) || facts_rule_out(lister, &child.rule))
    return NULL;
  Removables removables = find_removables(space, &child);
  unsigned gaps = count_gaps(space, &child);
  if (removables.count && !gaps)
    return NULL;
  bool fits;
  unsigned room = room_after(lister, &child, &fits);
  if (fits && !removables.count && draft_well_formed(space, &child))
    keep_rule(lister, &parent->tree, branch, &child.rule);
  room = MIN(room, child.max_vars - child.rule.variables + gaps +
                       count_bits(rule_head_vars(&child.rule) & ~child.safe &
                                  ~draft_missing_head(space, &child)));
  /* Each literal makes a few others needed, and is removable itself unless it fills a gap. */
  if (!room || !gaps ||
      removables.count > room * (lister->search->most_inputs - 1) + MIN(room, gaps))
    return NULL;
  inherit_moves(lister, parent, parent->branches[branch], &child, room);
  return node_new(lister, &child, &removables, room);
}

static SearchNode *visit_root(MinimalLister *lister, size_t root) {
  const MinimalSearch *search = lister->search;
  Draft empty;
  draft_start(lister->space, search->starts.items[root], &empty);
  if (search->programs.skipped >> head_number(lister->space->database, &empty.rule.head) & 1)
    return NULL;
  const RefinementRoot *start = space_root(lister->space, &empty);
  bool fits = false;
  if (draft_well_formed(lister->space, &empty))
    room_after(lister, &empty, &fits);
  if (fits)
    keep_rule(lister, NULL, root, &empty.rule);
  lister->moves.count = 0;
  CallVerdict verdict = {.predicate = SIZE_MAX};
  VEC_EACH (move, start->moves)
    if (call_fits(lister, &empty, move, &verdict))
      VEC_PUSH(lister->moves, *move);
  return node_new(lister, &empty, &(Removables){0}, MIN(start->max_body, search->longest));
}

static SearchNode *expand(void *data, Turn *turn, const SearchNode *parent, size_t branch) {
  MinimalSearch *search = data;
  MinimalLister *lister = &search->listers[turn->thread];
  lister->turn = turn;
  turn->work += BODY_WORK;
  return parent ? visit_child(lister, (const MinimalNode *)parent, branch)
                : visit_root(lister, branch);
}

static unsigned most_inputs(const Space *space) {
  unsigned most = 1;
  for (size_t id = 0; id < space->roles.count; id++) {
    const Signature *signature = &space->database->predicates.items[id]->signature;
    const Role *role = &space->roles.items[id];
    if (role->in_body && !role->always_ready)
      most = MAX(most, signature->directed ? count_bits(signature->inputs) : signature->arity);
  }
  return most;
}

static MinimalRules start_listing(const ProgramSpace *programs, unsigned size, unsigned longest) {
  const Space *space = programs->space;
  Run *run = space->task->run;
  size_t threads = (size_t)run->options.threads;
  MinimalSearch *search = allocate_zeroed(1, sizeof *search + threads * sizeof *search->listers);
  *search = (MinimalSearch){*programs,
                            size,
                            longest,
                            summary_of(programs, NULL, 0).least - programs->smallest_caller,
                            most_inputs(space),
                            .driver = {run, space->database, search, .expand = expand}};
  for (size_t i = 0; i < threads; i++)
    search->listers[i] = (MinimalLister){search, space, .solver = solver_new(space->database)};
  VEC_EACH (root, space->roots)
    VEC_APPEND(search->starts, root->starts.items, root->starts.count);
  driver_start(&search->driver, search->starts.count);
  return (MinimalRules){.search = search};
}

static void stop_listing(MinimalRules *minimal_rules) {
  MinimalSearch *search = minimal_rules->search;
  for (long i = 0; i < search->driver.run->options.threads; i++) {
    space_scratch_free(&search->listers[i].scratch);
    solver_free(&search->listers[i].solver);
    VEC_FREE(search->listers[i].moves);
    VEC_FREE(search->listers[i].branches);
  }
  VEC_FREE(search->starts);
  driver_free(&search->driver);
  free(search);
  minimal_rules->search = NULL;
}

static void gather(MinimalRules *minimal_rules, const Driver *driver) {
  Arena *arena = &minimal_rules->arena;
  const Bytes *found = &driver->findings;
  for (size_t at = 0; at < found->count;) {
    MinimalRule minimal = *BYTES_TAKE(MinimalRule, found, &at, 1);
    size_t size = rule_bytes(minimal.length);
    minimal.ordered = arena_copy(arena, bytes_take(found, &at, size), 1, size);
    minimal.origins = arena_copy(arena, BYTES_TAKE(LiteralOrigin, found, &at, minimal.length),
                                 minimal.length, sizeof(LiteralOrigin));
    VEC_PUSH(minimal_rules->all, minimal);
  }
  minimal_rules->cut |= driver->tally.cut;
}

/* Rules of one rank have one length, and go in depth-first order. */
static int in_order_of_trying(const void *a, const void *b) {
  const MinimalRule *x = a, *y = b;
  int order = x->rank != y->rank ? COMPARE(x->rank, y->rank) : COMPARE(x->root, y->root);
  for (size_t i = 0; !order && i < x->length; i++)
    order = COMPARE(x->origins[i].branch, y->origins[i].branch);
  return order;
}

KHASH_MAP_INIT_INT64(kinds, uint32_t)

/* The number of a sequence, from that of the sequence without its last item. */
static uint32_t extend_kind(khash_t(kinds) * kinds, uint32_t kind, uint32_t item) {
  int unseen;
  khint_t slot = kh_put(kinds, kinds, (uint64_t)kind << 32 | item, &unseen);
  if (unseen)
    kh_value(kinds, slot) = kh_size(kinds);
  return kh_value(kinds, slot);
}

static const Term *head_types(const Database *database, const Rule *rule, Arena *arena) {
  Term *types = arena_zeroed(arena, rule->head.arity, sizeof *types);
  for (const Literal *literal = rule->body; literal < rule->body + rule->length; literal++)
    for (size_t i = 0; i < literal->arity; i++)
      if (literal->args[i] < rule->head.arity && types[literal->args[i]] == ANY_TYPE)
        types[literal->args[i]] = database_predicate(database, literal)->signature.types[i];
  return types;
}

static void group_rules(MinimalRules *minimal_rules, const Database *database) {
  khash_t(kinds) *kinds = kh_init(kinds);
  MinimalRule *all = minimal_rules->all.items;
  for (size_t n = minimal_rules->all.count; n--;) {
    MinimalRule *minimal = &all[n], *next = minimal + 1;
    bool alike = n + 1 < minimal_rules->all.count && next->head == minimal->head &&
                 next->length == minimal->length;
    minimal->group_end = alike ? next->group_end : (uint32_t)n + 1;
    Rule rule;
    minimal_ordered(minimal, &rule);
    minimal->types = head_types(database, &rule, &minimal_rules->arena);
    minimal->kind = extend_kind(kinds, extend_kind(kinds, 0, minimal->head), minimal->length);
    for (const Literal *literal = rule.body; literal < rule.body + rule.length; literal++)
      if (literal_is_call(database, literal))
        minimal->kind = extend_kind(kinds, minimal->kind, literal->predicate);
  }
  minimal_rules->kinds = kh_size(kinds) + 1;
  kh_destroy(kinds, kinds);
}

MinimalRules minimal_rules_new(const ProgramSpace *programs, unsigned size) {
  return start_listing(programs, size, MAX_BODY);
}

long minimal_rules_list(MinimalRules *minimal_rules, long work) {
  MinimalSearch *search = minimal_rules->search;
  long done = 0;
  while (done < work && !driver_finished(&search->driver) && !run_stopped(search->driver.run)) {
    done += driver_round(&search->driver);
    gather(minimal_rules, &search->driver);
  }
  if (driver_finished(&search->driver)) {
    VEC_SORT(minimal_rules->all, in_order_of_trying);
    group_rules(minimal_rules, search->programs.space->database);
    stop_listing(minimal_rules);
  }
  return done;
}

/* Listing the rules of two literals takes the square of the number of moves, and no search runs
 * meanwhile. If it takes too long, those of one literal give bounds that are only weaker. */
void minimal_rules_measure(ProgramSpace *programs) {
  enum { MOST_WORK_ON_PAIRS = 100000000 };
  const Space *space = programs->space;
  unsigned longest = programs->must_invent ? 1 : 2;
  programs->smallest_base = smallest_rule(space);
  programs->smallest_caller = SMALLEST_RULE;
  MinimalRules minimal_rules = start_listing(programs, NOT_ALLOWED - 1, longest);
  minimal_rules_list(&minimal_rules, longest > 1 ? MOST_WORK_ON_PAIRS : INT64_MAX);
  if (minimal_rules.search && longest > 1) {
    minimal_rules_free(&minimal_rules);
    longest = 1;
    minimal_rules = start_listing(programs, NOT_ALLOWED - 1, longest);
    minimal_rules_list(&minimal_rules, INT64_MAX);
  }
  programs->smallest_base = programs->smallest_caller = longest + 2;
  VEC_EACH (minimal, minimal_rules.all) {
    Rule rule;
    minimal_ordered(minimal, &rule);
    if (!rule_has_call(space->database, &rule))
      programs->smallest_base = MIN(programs->smallest_base, rule_size(&rule));
    else if (minimal->head < space->task->targets.count)
      programs->smallest_caller = MIN(programs->smallest_caller, rule_size(&rule));
  }
  minimal_rules_free(&minimal_rules);
}

void minimal_rules_free(MinimalRules *minimal_rules) {
  if (minimal_rules->search)
    stop_listing(minimal_rules);
  VEC_FREE(minimal_rules->all);
  arena_free(&minimal_rules->arena);
}

/* Adds the rule's next literal, and returns the draft as it was. */
static Draft add_literal(const Space *space, const MinimalRule *minimal, const Rule *ordered,
                         Draft *draft) {
  Draft parent = *draft;
  Move move = literal_move(&parent, ordered->body[minimal->origins[parent.rule.length].place]);
  draft_extend(space, &parent, &move, draft);
  return parent;
}

void minimal_draft(const Space *space, const MinimalRule *minimal, Draft *draft) {
  Rule ordered;
  minimal_ordered(minimal, &ordered);
  draft_start(space, rule_start(&ordered), draft);
  while (draft->rule.length < ordered.length)
    add_literal(space, minimal, &ordered, draft);
}

void minimal_moves(const Space *space, SpaceScratch *scratch, const MinimalRule *minimal,
                   Moves *moves, Moves *spare) {
  Rule ordered;
  minimal_ordered(minimal, &ordered);
  Draft draft;
  draft_start(space, rule_start(&ordered), &draft);
  const Moves *inherited = &space_root(space, &draft)->moves;
  if (!minimal->length)
    VEC_APPEND(*moves, inherited->items, inherited->count);
  for (size_t i = 0; i < minimal->length; i++) {
    Moves *followers = (minimal->length - i) % 2 ? moves : spare;
    Draft parent = add_literal(space, minimal, &ordered, &draft);
    followers->count = 0;
    space_follow(space, scratch, &parent, &draft, inherited->items, inherited->count, followers);
    inherited = followers;
  }
}
