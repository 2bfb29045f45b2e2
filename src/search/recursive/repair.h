/* The depth-first search over whole programs: revise the program that gets an example wrong.
 *
 * Each rule of a node's program is part of a different rule of the wanted program. If a positive
 * fails, the wanted program has a further rule, so a minimal rule is added. If a negative is
 * proved, one of the rules has a further literal. Where errors are allowed, the last branch pays
 * for the example instead. A branch leaves out the revisions of the branches before it.
 *
 * A node holds only its revisions. Each thread keeps one program, which it takes to a node by
 * undoing and applying the revisions on the way. */
#ifndef LAKATOS_SEARCH_RECURSIVE_REPAIR_H
#define LAKATOS_SEARCH_RECURSIVE_REPAIR_H

#include "search/driver.h"
#include "search/recursive/level.h"
#include "search/witnesses.h"

typedef enum { START, TIGHTEN, ADD_LITERAL, ADD_RULE, PAY } RevisionKind;

typedef struct {
  uint8_t kind, rule;
  uint32_t index; /* of the threshold in the body, the move, the minimal rule, or the example */
  double level;   /* of the threshold */
} Revision;
typedef VEC(Revision) Revisions;

typedef struct {
  TreeNode tree;
  uint64_t number; /* no other node of the search has it */
  const Revision *revisions;
  const uint32_t *paid; /* the examples that it pays for because no revision could mend them */
  size_t paid_count;
  size_t position; /* of the example that it gets wrong, in the order of testing */
} ProgramNode;

/* One rule of the program, as one revision made it. */
typedef struct RuleVersion {
  Draft draft;
  Callable *callable;
  const Seed *seed;
  struct RuleVersion *parent; /* NULL for a minimal rule */
  Arena *arena;
  Move *moves; /* NULL until they are needed; one that is left out has no `cover` */
  size_t move_count;
} RuleVersion;

/* The shared counterexamples are tested after the `first` of these. */
typedef struct {
  Numbers probes;
  size_t first;
} TestOrder;

typedef struct {
  long programs;
  bool cut, ends_search;
  Findings findings;
} TurnResult;

/* One thread's program and working memory. */
typedef struct {
  const Level *level;
  const Space *space;
  Run *run;
  const TestOrder *order;
  Turn *turn;
  TurnResult *result;
  uint64_t next_number;

  size_t count;
  RuleVersion *versions[MOST_RULES];
  Callable *callables[MOST_RULES];
  const Rule *rules[MOST_RULES];
  Shape shape;
  Price paid;
  Word *left_out, *paid_for; /* minimal rules, and examples */
  Numbers payments;          /* the examples paid for, in order */
  Revisions ceilings;        /* the tightenings that are left out, with all that go further */
  VEC(struct AppliedRevision *) applied;
  size_t depth; /* how many of those are in force */

  Tabling tabling;
  SpaceScratch scratch;
  Revisions revisions; /* of the node being made */
  Trace traces[MOST_WITNESSES];
  size_t trace_count;
  Moves moves, spare_moves;
  VEC(WitnessSet) verdicts;
  Callable **seed_callables;
  Arena lasting, passing; /* for the whole search, and for the node being made */
} Repair;

/* current_program.c */

/* For a struct that is all zeroes. */
void repair_init(Repair *repair, const Level *level, const TestOrder *order, size_t thread);
void repair_free(Repair *repair);
/* Goes to a child of the node, or to the root if that is NULL. False if it is not worth testing. */
bool repair_enter(Repair *repair, const ProgramNode *parent, size_t branch);
/* Notes that the program is this node's. */
void repair_name_node(Repair *repair, ProgramNode *node);
void repair_pay(Repair *repair, uint32_t probe);
/* Whether a program of this size is worth searching now. */
bool repair_affords(Repair *repair, unsigned size);
/* Whether the program is worth searching with `rule` in this place. Sets its shape. */
bool repair_admits(Repair *repair, size_t place, const Rule *rule, Shape *shape);
Callable *seed_callable(Repair *repair, size_t index, Arena *arena);
const Move *version_moves(Repair *repair, RuleVersion *version);

/* repair.c and the files that help it. They add to `repair->revisions`. */

TestOrder test_order_new(const Level *level);
/* Returns NULL if the child has no revisions. */
ProgramNode *repair_expand(Repair *repair, const ProgramNode *parent, size_t branch);
/* The minimal rules of these heads; with `firing`, those that matter to a call in the tables. */
void list_rules(Repair *repair, Word heads, bool firing);
/* The literals that may undo one of the traces or, if there are none, all literals. */
void list_literals(Repair *repair);
/* Every revision for an example that ended so, if the program has negated calls or thresholds that
 * matter to it. Otherwise this returns false. */
bool list_amendments(Repair *repair, uint32_t probe, GoalEnd end);
/* At a program that gets no example wrong but those paid for: reports it, or lists what may make
 * it acceptable. */
void repair_conclude(Repair *repair);

/* Whether the program may gain a literal. */
static inline bool affords_literal(Repair *repair) {
  return repair_affords(repair, repair->shape.least + !repair->shape.owes_a_call);
}

static inline void repair_restart(Repair *repair) {
  tabling_start(&repair->tabling, repair->callables, repair->count, false);
}

static inline GoalEnd repair_prove(Repair *repair, size_t probe) {
  const Probe *goal = &repair->level->probes->all.items[probe];
  return tabling_prove(&repair->tabling, goal->head, goal->args, goal->limits);
}

#endif
