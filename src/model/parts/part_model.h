/* A score or a tree for one target of a task, as a list of rules whose order does not matter.
 *
 * A score's rules are its base, without a body, and then those that add points. A tree's are its
 * leaves with their paths, yes before no, of which exactly one applies. So in both, an example's
 * value is the sum over the rules that apply to it. */
#ifndef LAKATOS_MODEL_PARTS_PART_MODEL_H
#define LAKATOS_MODEL_PARTS_PART_MODEL_H

#include "base/metrics.h"
#include "model/parts/part_source.h"

typedef struct {
  SignedTests body;
  double value;     /* whole points, or a leaf's probability */
  long examples[2]; /* the positives and the negatives that it applies to */
} PartRule;

typedef struct {
  size_t target;
  ModelShape shape;
  VEC(PartTest) tests;
  VEC(PartRule) rules;
  double unit;        /* the log-odds that a point is worth */
  double threshold;   /* the target holds if the value is above this */
  double least, most; /* of the examples' values */
} PartModel;
typedef VEC(PartModel) PartModels;

/* What lies between the examples that are learned from and the decisions that are wanted. */
typedef struct {
  double negatives_kept; /* their share */
  double threshold;      /* the probability at which both kinds of error cost the same */
} PartOdds;

/* A model without tests, which gives every example the target's share of positives. */
PartModel part_model_constant(const Task *task, size_t target, PartOdds odds);
/* Learns the shape that --model names, within the run's --max-rules and --max-literals. */
PartModel part_model_learn(PartSource *parts, PartOdds odds);
void part_model_free(PartModel *model);

/* What --max-rules counts: a score's rules but its base, or a tree's leaves. */
size_t part_model_rules(const PartModel *model);
/* Of its clauses, as they are printed. */
size_t part_model_size(const Database *database, PartModel *model);
/* Runs the model on all the target's examples, and notes what each rule applies to. */
Confusion part_model_count(Database *database, PartModel *model);

#endif
