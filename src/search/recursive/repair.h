/* The depth-first search over whole programs, on one thread: repair the program that fails.
 *
 * Each rule of a node's program is part of a different rule of the wanted program. If a positive
 * fails, the wanted program has a further rule, so a seed is added. If a negative is proved, one of
 * the rules has a further literal. Where errors are allowed, the last branch pays for the example
 * instead. A branch leaves out the seeds and literals whose branches came before it. */
#ifndef LAKATOS_SEARCH_RECURSIVE_REPAIR_H
#define LAKATOS_SEARCH_RECURSIVE_REPAIR_H

#include "search/recursive/level.h"

enum { TRACES = 4, DEEPEST_REPAIR = 2 * MOST_RULES };

/* One rule of the program, as one node made it. */
typedef struct Version {
  Draft draft;
  Callable *callable;
  const Seed *seed;
  struct Version *parent; /* if it is no seed */
  Arena *arena;
  Move *moves; /* NULL until they are needed; one that is left out has no `cover` */
  size_t move_count;
} Version;

typedef struct {
  uint32_t rule, move;
} Specialisation;

typedef struct {
  uint32_t rule, literal;
  double level;
} Tightening;

typedef struct Repair {
  const Level *level;
  struct Worker *worker;
  Tabling tabling;
  SpaceScratch scratch;

  size_t count;
  Version *versions[MOST_RULES];
  Callable *callables[MOST_RULES];
  const Rule *rules[MOST_RULES];
  Shape shape;

  Price paid, bound;
  Word *left_out, *forgiven; /* seeds, and probes */
  Numbers seed_trail, probe_trail;
  VEC(Move *) move_trail;
  VEC(Tightening) ceilings;     /* the tightenings that are left out, with all that go further */
  Numbers positives, negatives; /* the probes that every node runs */
  bool cut;                     /* a larger level has more to search */
  long nodes;

  Trace traces[TRACES];
  size_t trace_count;
  Moves moves, spare_moves;
  VEC(uint8_t) verdicts;
  Callable **seed_callables;
  size_t depth, chain; /* the literals and rules added, and the tightenings */
  Arena arenas[DEEPEST_REPAIR + 1], seed_arena;
} Repair;

void repair_init(Repair *repair, const Level *level, struct Worker *worker);
void repair_free(Repair *repair);

/* What has been left out and paid for. */
typedef struct {
  size_t seeds, probes, moves, ceilings;
  Price paid;
} RepairMark;

RepairMark repair_mark(const Repair *repair);
void repair_unwind(Repair *repair, RepairMark mark);
/* Goes back to the probes that the level starts with. */
void repair_choose_probes(Repair *repair);

/* Searches the subtree of the current program. */
void repair_visit(Repair *repair);
/* At a program that errs on no probe it runs, but those paid for. */
void repair_conclude(Repair *repair);

/* Whether a program of this size is worth searching now. */
bool repair_affords(Repair *repair, unsigned size);
/* Branches on the seeds of these heads; with `firing`, on those that matter to a call in the
 * tables. */
void repair_add_rules(Repair *repair, Word heads, bool firing);
/* Branches on the literals that may undo the traces or, if there are none, on all. */
void repair_add_literals(Repair *repair);
/* Branches on every repair of a probe that ended so, and returns true, if the program has negated
 * calls or thresholds that matter to it. */
bool repair_amend(Repair *repair, uint32_t probe, GoalEnd end);
/* The literals to branch on, in the node's arena. Returns how many there are. */
size_t blame_literals(Repair *repair, Specialisation **chosen);

/* Runs `step` as a job if this thread has claimed it, or at once from within a job. */
void worker_offer_job(struct Worker *worker, void (*step)(Repair *));
bool worker_in_job(const struct Worker *worker);
bool worker_done(const struct Worker *worker);
/* Takes ownership. */
void worker_found(struct Worker *worker, Finding finding);

Callable *callable_new(const Space *space, const Draft *draft, Arena *arena);

static inline void repair_restart(Repair *repair) {
  tabling_start(&repair->tabling, repair->callables, repair->count, false);
}

static inline GoalEnd repair_prove(Repair *repair, size_t probe) {
  const Probe *goal = &repair->level->probes->all.items[probe];
  return tabling_prove(&repair->tabling, goal->head, goal->args, goal->limits);
}

#endif
