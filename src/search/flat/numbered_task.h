/* A target's facts and examples as numbers, on which bodies run several times as fast. */
#ifndef LAKATOS_SEARCH_FLAT_NUMBERED_TASK_H
#define LAKATOS_SEARCH_FLAT_NUMBERED_TASK_H

#include "eval/dense/dense_plan.h"
#include "space/space.h"

typedef struct {
  DenseFacts *facts;
  Examples positives, negatives;
  Literal is_negative; /* holds of the negatives; it has no arguments if they are too many */
  Arena arena;
} NumberedTask;

/* An estimate of the work of numbering, or LONG_MAX if bodies may need more than facts. */
long numbering_work(const Space *space, size_t head, size_t examples);
/* NULL if the domains are too large, or an example is not ground. */
NumberedTask *numbered_task_new(const Space *space, size_t head, const Examples *positives,
                                const Examples *negatives);
void numbered_task_free(NumberedTask *task);
/* Sets the bits of the numbered examples that the rule proves, but no more than `most`. Returns the
 * work, or -1 if one takes too many steps. */
long numbered_coverage(const NumberedTask *task, const Rule *rule, const Examples *examples,
                       size_t most, Word *covered);

#endif
