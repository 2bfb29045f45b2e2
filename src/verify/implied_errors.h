/* The implied negatives that a program proves, as SWI-Prolog runs it. A functional target is called
 * on each positive's inputs. In a closed world, only the atoms that the facts allow are tried. */
#ifndef LAKATOS_VERIFY_IMPLIED_ERRORS_H
#define LAKATOS_VERIFY_IMPLIED_ERRORS_H

#include "bias/implied_negatives.h"
#include "verify/judge.h"

typedef struct {
  const Target *target;
  const Term *args;
  bool unfinished;   /* the program throws or loops on it, and so does not prove it */
  bool starts_group; /* it is the first for these inputs, or with this first argument */
} ImpliedError;

/* Returns whether to go on. */
typedef bool (*ImpliedErrorVisitor)(void *data, ImpliedError error);

/* Visits each once. Returns a positive whose outputs could not all be listed, or NO_TERM. */
Term each_implied_error(const Judge *judge, const Task *task, ImpliedErrorVisitor visit,
                        void *data);
/* Counts them. False if the run has stopped. */
bool judge_implied(const Judge *judge, const Task *task, Verdicts *verdicts);

/* The implied negatives in a program's scores. */
typedef struct {
  bool present, endless;
  size_t listed;      /* the negatives that came before them */
  Confusion unjudged; /* those that need not be judged one by one */
} ImpliedExamples;

/* For scores as if the negatives were written out: appends those that must be judged one by one. An
 * input of a functional target that gets no wrong output counts as one true negative. */
ImpliedExamples add_implied_examples(const Judge *judge, const Task *task, Labelled *examples);
/* As judge_scores(), from the counts on all of `examples`, and with the implied negatives apart. */
json_t *scores_with_implied(const Judge *judge, const Labelled *examples, Confusion counts,
                            ImpliedExamples implied);

#endif
