/* The three tree searches of the exact search: over parts, over joins of those, and over sets of
 * rules. They run one after another on the parallel driver, and share their working memory. */
#ifndef LAKATOS_SEARCH_NOISY_EXACT_TREE_H
#define LAKATOS_SEARCH_NOISY_EXACT_TREE_H

#include "search/driver.h"
#include "search/noisy/body_pool.h"
#include "search/noisy/dual_ascent.h"
#include "search/noisy/extension_coverage.h"

typedef struct ExactTree ExactTree;

/* One thread's state while it makes a node. */
typedef struct {
  ExactTree *tree;
  Sample *sample;
  Turn *turn;
  Cutoff cutoff; /* with the turn's bound */
  long steps;
  ExtensionTester tester;
  DualAscent ascent;
  SpaceScratch scratch;
  Moves moves, cuts;
  VEC(const Body *) chosen, candidates, others;
  Numbers keys, order, counts; /* for sorting the candidates */
  VEC(Price) prices;
  VEC(struct PartBranch) part_branches;
  VEC(struct SelectionBranch) selection_branches;
  VEC(Word) covers;
  Word *cover, *spare;
} ExactWorker;

/* As the driver's. A root's branch is the number of its head. */
typedef SearchNode *(*ExactExpand)(ExactWorker *worker, const SearchNode *parent, size_t branch);

struct ExactTree {
  ExactExpand expand;
  const Bodies *given;  /* the parts to join, or the rules to select from */
  const BodyPool *pool; /* of what was found in earlier rounds */
  unsigned longest;     /* of a part */
  bool needs_guards;    /* some part cannot be run by itself */
  bool cut;             /* a longer part may be needed too */
  bool doubtful;        /* a body was left out because it threw or ran out of steps */
  Price bound;          /* no selection that is under the ceiling costs less */
  Driver driver;
  Arena found;
  ExactWorker *workers; /* by thread */
};

/* Finds every part that a program under the cutoff may need, up to the longest. */
SearchNode *expand_part(ExactWorker *worker, const SearchNode *parent, size_t branch);
/* Finds every join of the given parts that such a program may need. */
SearchNode *expand_join(ExactWorker *worker, const SearchNode *parent, size_t branch);
/* Finds such programs, each as a body whose parts are its rules. It has one root. */
SearchNode *expand_selection(ExactWorker *worker, const SearchNode *parent, size_t branch);

void exact_tree_init(ExactTree *tree, Sample *sample);
void exact_tree_free(ExactTree *tree);
/* Ends the search under way, if any, and starts another. */
void exact_tree_start(ExactTree *tree, ExactExpand expand, size_t roots);
/* Searches for a moment, and returns the steps taken. The ceiling may fall between rounds. What it
 * appends to `found` lasts until the next round. */
long exact_tree_round(ExactTree *tree, const Cutoff *cutoff, Bodies *found);

/* Its parts, if it has any, must be among the given ones. */
void exact_report(ExactWorker *worker, const Body *body);

/* A copy that lasts as long as the node being made. */
#define NODE_COPY(worker, items, count)                                                            \
  arena_copy((worker)->turn->arena, items, count, sizeof *(items))

#endif
