/* The depth-first search over whole programs: revise the program that gets an example wrong.
 *
 * Each rule of a node's program is part of a different rule of the wanted program. If a positive
 * fails, the wanted program has a further rule, so a minimal rule is added. If a negative is
 * proved, one of the rules has a further literal. Where errors are allowed, the last branch pays
 * for the example instead. A branch leaves out the revisions of the branches before it.
 *
 * A node holds only its revisions. Each thread keeps one program, which it takes to a node by
 * undoing and applying the revisions on the way. */
#ifndef LAKATOS_SEARCH_RECURSIVE_REVISION_H
#define LAKATOS_SEARCH_RECURSIVE_REVISION_H

#include "eval/threshold.h"
#include "search/driver.h"
#include "search/recursive/level.h"
#include "search/witnesses.h"

/* BEFORE_CALLS and BEFORE_ALL move a call ahead of the rule's other calls, or of its whole body. */
typedef enum { START, TIGHTEN, ADD_LITERAL, ADD_RULE, BEFORE_CALLS, BEFORE_ALL, PAY } RevisionKind;

typedef struct {
  uint8_t kind, rule;
  uint32_t index;       /* of the literal in the body, the move, the minimal rule, or the example */
  ThresholdLevel level; /* of the threshold */
} Revision;
typedef VEC(Revision) Revisions;

typedef struct {
  SearchNode tree;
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
  Revision reordering; /* of kind START for none */
  const MinimalRule *minimal;
  struct RuleVersion *parent; /* NULL for a minimal rule */
  Arena *arena;
  Move *moves; /* NULL until they are needed; one that is left out has no `cover` */
  size_t move_count;
} RuleVersion;

/* The shared counterexamples are tested after the `first` of these. */
typedef struct {
  Numbers goals;
  size_t first;
} TestOrder;

/* One thread's program and working memory. */
typedef struct {
  const Level *level;
  const Space *space;
  Run *run;
  const TestOrder *order;
  Turn *turn;
  uint64_t next_number;

  size_t count;
  RuleVersion *versions[MOST_RULES];
  Callable *callables[MOST_RULES];
  const Rule *rules[MOST_RULES];
  ProgramSummary summary;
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
  Callable **minimal_callables;
  uint8_t *kind_verdicts; /* for the kinds of minimal rule, at the node being made */
  Arena lasting, passing; /* for the whole search, and for the node being made */
} Reviser;

/* current_program.c */

/* For a struct that is all zeroes. */
void reviser_init(Reviser *reviser, const Level *level, const TestOrder *order, size_t thread);
void reviser_free(Reviser *reviser);
/* Goes to a child of the node, or to the root if that is NULL. False if it is not worth testing. */
bool reviser_enter(Reviser *reviser, const ProgramNode *parent, size_t branch);
/* Notes that the program is this node's. */
void reviser_name_node(Reviser *reviser, ProgramNode *node);
/* Forgets the tables of the last run. */
void reviser_restart(Reviser *reviser);
void reviser_pay(Reviser *reviser, uint32_t goal);
/* Whether a program of this size is worth searching now. */
bool reviser_affords(Reviser *reviser, unsigned size);
/* Whether the program is worth searching with `rule` in this place. Sets its summary. */
bool reviser_admits(Reviser *reviser, size_t place, const Rule *rule, ProgramSummary *summary);
/* Moves a call of the draft within its ordered body. False if the directions forbid that, or if it
 * would leave no more of the call's arguments unbound. */
bool advance_call(const Space *space, const Draft *draft, Revision reordering, Rule *ordered);
Callable *minimal_callable(Reviser *reviser, size_t index, Arena *arena);
const Move *version_moves(Reviser *reviser, RuleVersion *version);

/* revision.c and the files that help it. They add to `reviser->revisions`. */

TestOrder test_order_new(const Level *level);
/* Returns NULL if the child has no revisions. */
ProgramNode *reviser_expand(Reviser *reviser, const ProgramNode *parent, size_t branch);
/* The minimal rules of these heads; with `firing`, those that matter to a call in the tables. */
void list_rules(Reviser *reviser, Word heads, bool firing);
/* The literals that may undo one of the traces or, if there are none, all literals. */
void list_literals(Reviser *reviser);
/* The least tightenings that undo the first trace. */
void list_tightenings(Reviser *reviser);
/* Every revision for an example that ended so, in a program with negated calls. */
void list_under_negation(Reviser *reviser, uint32_t goal, GoalEnd end);
/* At a program that gets no example wrong but those paid for: reports it, or lists what may make
 * it acceptable. */
void reviser_conclude(Reviser *reviser);

/* Whether the program may gain a literal. */
static inline bool affords_literal(Reviser *reviser) {
  return reviser_affords(reviser, reviser->summary.apart + 1);
}

static inline GoalEnd reviser_prove(Reviser *reviser, size_t index) {
  const Goal *goal = &reviser->level->goals->all.items[index];
  return tabling_prove(&reviser->tabling, goal->head, goal->args, goal->limits);
}

#endif
