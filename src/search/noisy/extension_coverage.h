/* The coverage of many extensions of one part, on one thread.
 *
 * Every extension is tried on the part's bindings. Where a group of examples has too many to list,
 * an extension that fits none of those listed is solved afresh. */
#ifndef LAKATOS_SEARCH_NOISY_EXTENSION_COVERAGE_H
#define LAKATOS_SEARCH_NOISY_EXTENSION_COVERAGE_H

#include "search/noisy/row_sets.h"

/* What it takes to make one move of a body. */
enum { STEPS_PER_MOVE = 4 };

typedef struct {
  Sample *sample;
  Solver solver;
  /* Only the work on the last part counts, since what the levels before it hold depends on what the
   * thread did earlier. */
  long steps, uncounted;
  long allowance;     /* the steps that one extension may take for each example; 0 for no limit */
  PartBindings *part; /* the last that was loaded */
  PartBindings *levels[MAX_BODY + 1]; /* each is made when first used */
  RowSets row_sets[MAX_BODY + 1];
  size_t level;                       /* of `part` */
  LiteralTables tables, for_unlisted; /* the second are for what its row sets leave out */
  Word *cover;                        /* of the last extension, */
  bool spares_negatives;              /* whose last literal holds on every binding of a negative */
  Word *spare;
} ExtensionTester;

typedef enum {
  TOO_RARE, /* it covers too few positives */
  MEASURED,
  TOTAL, /* its last literal holds on every binding of the part */
  /* Measured, but it fails somewhere only on an open value, so a longer body may cover more. */
  FLOUNDERING,
  DOUBTFUL /* a call threw, or took too long */
} ExtensionResult;

ExtensionTester extension_tester_new(Sample *sample, long allowance);
void extension_tester_free(ExtensionTester *tester);
/* As part_bindings_load(). The parts at the other levels stay loaded, to serve as prefixes. */
void extension_tester_load(ExtensionTester *tester, size_t level, size_t head, const Rule *rule,
                           size_t length, const Word *scope, PartBindings *prefix);
/* Whether that level still has this part, given that the levels before it have its prefixes. If so,
 * it is kept, with a new address for its scope. */
bool extension_tester_keep(ExtensionTester *tester, size_t level, size_t head, const Rule *rule,
                           const Word *scope);
/* Evaluates a rule that starts with the loaded part. `tally` must come in as that of its scope, and
 * does not change with TOO_RARE or DOUBTFUL. */
ExtensionResult test_extension(ExtensionTester *tester, const Rule *rule, size_t support,
                               CoverCounts *tally);

#endif
