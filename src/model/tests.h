/* What a tree or a score is learned from: yes-or-no tests of examples, and the responses to
 * predict. The learners see only sets of examples. The source that offered a test, a table or a
 * Prolog task, knows what it means and how to print it. */
#ifndef LAKATOS_MODEL_TESTS_H
#define LAKATOS_MODEL_TESTS_H

#include "base/bitset.h"
#include "runtime/run.h"

#define NO_TEST UINT32_MAX

typedef struct {
  const Word *holds; /* the examples that pass; it lives as long as the source */
  uint32_t size;     /* in printed literals */
  float bits;        /* what it costs to name, which is more the more there were to choose from */
  uint32_t group;
  /* NO_TEST, or a test whose variables this one uses, so that it may only stand below that test's
   * yes in a tree. A source offers these only in answer to a request's `above`. */
  uint32_t extends;
} Test;

/* Consecutive tests of one column or one part. If they are `ordered`, as thresholds are, then each
 * holds for a subset of the examples of the one before, or each for a superset. */
typedef struct {
  uint32_t first, count;
  bool ordered;
} TestGroup;

/* A test or its negation. */
typedef uint32_t SignedTest;
typedef Numbers SignedTests;

static inline SignedTest signed_test(uint32_t test, bool negated) { return 2 * test + negated; }
static inline uint32_t test_number(SignedTest test) { return test / 2; }
static inline bool test_is_negated(SignedTest test) { return test % 2; }

/* Where a model errs. A good test splits `among` into sides with a large sum of
 * (sum of residuals)^2 / (sum of weights). */
typedef struct {
  const Word *among;       /* no other example's response may sway what is offered */
  const double *residuals; /* by example: its weight times (response - prediction) */
  const double *weights;   /* by example: the loss's curvature; NULL if all are 1 */
  /* The path from a tree's root, all of which holds for `among`. A score has none. */
  const SignedTest *above;
  size_t above_count;
} TestRequest;

/* A source embeds this as its first field. Tests are only ever appended, in whole groups, so their
 * numbers last, but pointers into `tests` and `groups` do not. */
typedef struct TestSource {
  size_t examples;
  size_t words; /* of each set; at least bitset_words(examples) */
  VEC(Test) tests;
  VEC(TestGroup) groups;
  /* Appends any new tests that suit the request. It is called by one thread at a time, outside any
   * parallel_for(), and returns early if the run stops. NULL if there are never more. */
  void (*grow)(struct TestSource *source, const TestRequest *request);
} TestSource;

/* Something to predict. Of two classes, the first is the positive one. */
typedef struct {
  size_t classes;  /* 0 for a number */
  double *values;  /* by example: its class's index or its number; NaN if it is not to be learned */
  double *weights; /* by example, as a number of examples; NULL if all are 1 */
} Response;

/* Appends a test, to the last group or a new one, and returns its number. Sets its `group`. */
uint32_t test_source_add(TestSource *source, Test test, bool starts_group, bool ordered);
/* Frees the lists; the sets are the source's own. */
void test_source_free(TestSource *source);

/* Fails the run if --max-literals is below the literals that a model has without any test. */
bool check_room_for_fixed(Run *run, size_t fixed);

static inline bool test_passes(const TestSource *source, SignedTest test, size_t example) {
  return bitset_has(source->tests.items[test_number(test)].holds, example) != test_is_negated(test);
}
/* Sets `result`, which may be `examples`, to those of them that pass. */
void test_filter(const TestSource *source, SignedTest test, const Word *examples, Word *result);

#endif
