/* The coverage of many extensions of one part, on one thread.
 *
 * Every extension is tried on the part's bindings. Where a group of examples has too many to list,
 * an extension that fits none of those listed is solved afresh. */
#ifndef LAKATOS_SEARCH_NOISY_EXTENSION_COVERAGE_H
#define LAKATOS_SEARCH_NOISY_EXTENSION_COVERAGE_H

#include "search/noisy/part_bindings.h"

/* What it takes to make one move of a body. */
enum { STEPS_PER_MOVE = 4 };

typedef struct {
  PartBindings part;
  long allowance; /* the steps that one extension may take for each example; 0 for no limit */
  Word *cover;    /* of the last extension */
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
/* Evaluates a rule that starts with the loaded part. `tally` must come in as that of its scope, and
 * does not change with TOO_RARE or DOUBTFUL. */
ExtensionResult test_extension(ExtensionTester *tester, const Rule *rule, size_t support,
                               CoverCounts *tally);

#endif
