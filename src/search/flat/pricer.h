/* Making the nodes of a pricing pass, on one thread.
 *
 * A node is a rule body. It keeps no table of bindings, but one witness for each priced positive
 * that it covers and for a few negatives: a binding of its variables that satisfies the body. */
#ifndef LAKATOS_SEARCH_FLAT_PRICER_H
#define LAKATOS_SEARCH_FLAT_PRICER_H

#include "search/driver.h"
#include "search/flat/bottom/subsets.h"
#include "search/flat/pricing.h"
#include "search/renaming.h"
#include "search/witnesses.h"

typedef const Term *Witness;

typedef struct BodyNode {
  SearchNode tree;
  Draft draft;
  const struct BodyNode *parent;
  VacuousGroups vacuous;
  VarSet needed; /* if not 0, a wanted rule has a further literal with one of these */
  Word cover;
  const Witness *positives; /* NULL for one that an unfinished call leaves in doubt */
  Witness negatives[MOST_WITNESSES];
  WitnessSet witnessed; /* the slots of `negatives` in use */
  size_t cursor; /* the counterexamples before this are witnessed or known not to be covered */
  Move *moves;   /* the branches come first */
  size_t move_count;
  const Witness **branch_positives;
  MoveIndex index;
} BodyNode;

typedef struct {
  Move move;
  const Witness *positives;
  int64_t rank;
} BodyBranch;

typedef struct Pricer {
  const Pricing *pricing;
  const Space *space;
  Run *run;
  Turn *turn;
  Solver solver;
  SpaceScratch scratch;
  Prices prices;
  int64_t byte_prices[MOST_PRICED / 8][256]; /* the sum for each byte of a cover */
  Moves moves;
  VEC(struct UnsafeValue) unsafe_values; /* from the last rule judged, if Prolog could not run it */
  VEC(BodyBranch) branches;
  BodyCopies copies;
  SubsetScratch subsets;
} Pricer;

/* For a pricer that is all zeroes. */
void pricer_init(Pricer *pricer, const Pricing *pricing);
void pricer_set_prices(Pricer *pricer, const Prices *prices);
void pricer_free(Pricer *pricer);

/* These return NULL for a node without branches. */
BodyNode *root_node(Pricer *pricer, size_t start);
BodyNode *child_node(Pricer *pricer, const BodyNode *parent, size_t branch);

/* Made when first needed. */
typedef struct {
  bool planned;
  union {
    DensePlan dense;
    struct {
      Plan steps;
      PlanNogoods nogoods;
    };
  };
} BodyPlan;

/* A body with its last literal. */
typedef struct {
  Pricer *pricer;
  const Rule *rule;
  size_t old_vars;
  DenseFacts *dense; /* if the task is numbered */
  bool has_test;
  DenseTest test;             /* the last literal after all the others, over dense facts, */
  Step step;                  /* or else over terms */
  BodyPlan last, part, whole; /* `part` has the literals that share variables with the last */
} Extension;

void extension_start(Extension *extension, Pricer *pricer, const Rule *rule, size_t old_vars);
bool extension_binds(Extension *extension, Witness *witness);

/* Whether the last literal holds under a witness of the others; if so, extends the witness. */
static inline bool extension_keeps(Extension *extension, Witness *witness) {
  if (extension->has_test && !dense_test_holds(&extension->test, *witness))
    return false;
  return (extension->has_test && extension->old_vars == extension->rule->variables) ||
         extension_binds(extension, witness);
}

/* Solves again for the witness's example. */
Truth extension_repair(Extension *extension, Witness *witness);
Truth extension_solve(Extension *extension, const Example *example, Witness *witness);

/* Takes a complete draft without a negative witness. Finds it one, or else proposes it. Returns
 * whether its specialisations are worth searching. */
bool judge_rule(Pricer *pricer, BodyNode *node, Extension *extension);

/* Proposes a consistent rule of the space, unless Prolog cannot run it. */
bool propose_consistent(Pricer *pricer, const Draft *draft, Word cover);

/* A value that a threshold let through on the way to a call that threw or looped. */
typedef struct UnsafeValue {
  Literal threshold;
  Term value;
} UnsafeValue;

/* Adds the unsafe values of a rule, in its order, on an example that Prolog has just failed to
 * finish. */
void note_unsafe_values(Pricer *pricer, const Rule *rule, const Example *example);
/* Proposes the wanted consistent rules that a complete draft with loose thresholds stands for. */
void tighten_thresholds(Pricer *pricer, const BodyNode *node);

/* Whether pooled rules can stand in for every rule of this size or more that contains the node. */
bool dominated_by_pool(Pricer *pricer, const BodyNode *node, Extension *extension, unsigned size);
/* The same for a body whose positives are known: the priced ones, and the numbers of all. */
bool pool_stands_in(const Pricer *pricer, Word cover, const Numbers *covered, unsigned size);

/* Sets `needed`, if that would leave out any of `pricer->moves`. */
void find_needed_variables(Pricer *pricer, BodyNode *node);

/* Chooses the node's branches from `pricer->moves`, and stores both in the node. Returns
 * whether there are any. */
bool choose_branches(Pricer *pricer, BodyNode *node);

static inline int64_t cover_price(const Pricer *pricer, Word cover) {
  int64_t price = pricer->prices.slack;
  for (size_t byte = 0; byte < MOST_PRICED / 8; byte++)
    price += pricer->byte_prices[byte][cover >> 8 * byte & 255];
  return price;
}

static inline const Example *priced_positive(const Pricer *pricer, size_t index) {
  return &pricer->pricing->positives.items[pricer->prices.positives[index]];
}

static inline const Example *searched_positive(const Pricer *pricer, size_t index) {
  return &searched_positives(pricer->pricing)->items[pricer->prices.positives[index]];
}

/* Adding a literal only raises the size and loses positives, so if a body of this length and
 * cover is not worth its price, then neither is any that it subsumes. */
static inline bool worth_its_price(const Pricer *pricer, Word cover, unsigned length) {
  return (length + 1) * UNIT < cover_price(pricer, cover);
}

/* Whether it is also short enough for this pass. If it is only too long, sets the pass's `cut`. */
static inline bool pass_wants(Pricer *pricer, Word cover, unsigned length) {
  const Pricing *pricing = pricer->pricing;
  if (pruned_if(pricer->run, PRUNE_PRICES, !worth_its_price(pricer, cover, length)))
    return false;
  if (length <= pricing->longest)
    return true;
  pricer->turn->tally.cut |= length <= pricer->space->roots.items[pricing->head].max_body;
  return false;
}

#endif
