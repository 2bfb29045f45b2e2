/* A sketch is a program whose last predicate is still open: it may gain rules. Each predicate
 * before it is finished, and its last rule calls the next. So the examples' truth is a monotone
 * function of the open predicate's extension, rising or falling by the number of negations. */
#ifndef LAKATOS_SEARCH_INVENTION_SKETCH_H
#define LAKATOS_SEARCH_INVENTION_SKETCH_H

#include "search/cost.h"
#include "search/invention/listing.h"
#include "search/recursive/recursive.h"

typedef enum { SKETCH_START, SKETCH_RULE, SKETCH_CALLER, SKETCH_RECURSION } SketchKind;

/* The last rule, and the sketch that it was added to. */
typedef struct Sketch {
  const struct Sketch *earlier;
  ListedTest rule;            /* its literals of the background; a call leaves no `extension` */
  const CallPattern *pattern; /* its calls */
  uint32_t origin;            /* the same for sketches that differ only in the open predicate */
  uint8_t kind;
  bool negated;
} Sketch;

/* The examples that sketches are judged on. They are the calls of the target, in order. */
typedef struct {
  CallSet *calls;
  size_t positives; /* they come first */
  const Price *prices;
} SketchSample;

typedef struct {
  Word *proved;         /* the calls, by the rules without calls */
  const Sketch *caller; /* NULL for the open predicate */
  Word *rows;           /* on which the caller's background literals hold */
} SketchLayer;

typedef struct {
  uint32_t from, to;
} CallEdge;

/* What a sketch asks of its open predicate, if its errors are to cost less than an allowance. */
typedef struct {
  Listing *listing;
  const SketchSample *sample;
  SketchLayer layers[MOST_INVENTED + 1];
  size_t depth;
  CallSet *open;
  size_t words;
  Word *must, *must_not; /* calls, for the examples that cost too much to get wrong */
  /* The other examples in doubt: those that need more calls proved, and those that need fewer. */
  Numbers want_more, want_fewer;
  Price certain; /* the errors that are not in doubt */
  bool recurses;
  VEC(CallEdge) edges; /* a recursive rule proves `to` if `from` is proved */
  Word *extension;     /* working memory */
  Arena arena;
} Specification;

/* False if no rules for the open predicate can keep the errors below the allowance. */
bool specification_load(Specification *specification, const Sketch *sketch, Price allowance);
void specification_free(Specification *specification);
/* The errors if this rule is the last to be added; or at least `allowance`. */
Price specification_errors(Specification *specification, const Word *extension, Price allowance);
/* Whether the rule can be one of several: it errs too little in what it proves. */
bool specification_admits(Specification *specification, const Word *extension, Price allowance);
/* Whether a last rule that proves no more than these calls may do. */
bool specification_reachable(Specification *specification, const Word *calls, Price allowance);
/* Sets the calls that it may help to prove, and returns a hash of all that is left to decide. */
uint64_t specification_state(Specification *specification, Word *useful);

/* Appends the rules. Its inventions are numbered from `first_invented`. */
void sketch_drafts(const Listing *listing, const Sketch *sketch, size_t first_invented,
                   Drafts *drafts);

#endif
