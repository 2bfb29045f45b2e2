/* What-ifs: the task is read again with a changed bias or changed options, and searched briefly.
 * Reading it again is what lets any declaration change, with the constraints that depend on it. */
#ifndef LAKATOS_EXPLAIN_VARIANT_H
#define LAKATOS_EXPLAIN_VARIANT_H

#include "bias/bias.h"
#include "search/search.h"

typedef struct {
  Options options; /* borrows the strings of the run's */
  Text bias;
} Variant;

typedef struct {
  bool fits;    /* a program is complete and consistent */
  bool decided; /* it fits, or none was proved to */
  unsigned size, longest_body;
  long errors;
} VariantResult;

/* The task as it is. */
Variant variant_of(const Task *task);
void variant_drop(Variant *variant, const Bias *bias, const BiasStatement *statement);
/* Frees the variant. */
VariantResult variant_try(Variant *variant, const Task *task, const char *path, double seconds);
/* What a trial spends before it searches, judging by the run's own start. */
double trial_setup_seconds(const Run *run);

#endif
