/* Any Prolog program, run by SWI-Prolog as a user would: the background first, then the program.
 * A judge has a Prolog of its own, so the task's stays as it was. */
#ifndef LAKATOS_VERIFY_JUDGE_H
#define LAKATOS_VERIFY_JUDGE_H

#include "base/json.h"
#include "base/metrics.h"
#include "bias/task.h"
#include "source/examples.h"

/* The steps that a proof of one example may take. */
enum { JUDGE_INFERENCES = 2000000 };
enum { MISTAKES_KEPT = 20 };

typedef struct {
  Run *run;
  Terms *terms;
  Prolog *prolog;
  Clauses clauses; /* the program's, directives included */
  long inferences; /* for one example; 0 stands for JUDGE_INFERENCES */
} Judge;

/* An example whose call throws or runs out of steps is not entailed. */
typedef struct {
  Confusion counts;
  Term missed[MISTAKES_KEPT], wrongly_entailed[MISTAKES_KEPT]; /* the first of each */
  long implied_fp, implied_unfinished;                         /* only judge_implied() sets these */
  long unfinished;
  Term first_unfinished;
  Text cause; /* of that one; the caller frees it */
} Verdicts;

/* Each of these returns false if the run failed or was stopped. Close the judge either way. */

/* Loads the task's background, and then the program. */
bool judge_open(Judge *judge, Run *run, const Task *task, const Source *program);
/* The same with the task's own Prolog, so that no file is loaded twice. The program stays in it,
 * so this is for a trial, or for the task's last use. */
bool judge_take_over(Judge *judge, const Task *task, const Source *program);
/* The same without a task's bias, which also gives the examples. `path` is a task, or the folder
 * of held-out examples inside one. `judge` must have its run and its terms. `held_out` prefers the
 * examples that an Aleph task names for testing. */
bool judge_open_path(Judge *judge, const char *path, const Source *program, bool held_out,
                     Labelled *examples);
/* Loads one more file; an Aleph background's directives are only recorded. */
bool judge_load(Judge *judge, const char *path, bool aleph);
void judge_close(Judge *judge);

bool judge_examples(const Judge *judge, const Labelled *examples, Verdicts *verdicts);

/* Whether the program defines probability/2, as a score and a tree do. */
bool judge_has_probabilities(const Judge *judge);
/* The counts as scores (verify/scores.h), with the examples' probabilities if there are any. */
json_t *judge_scores(const Judge *judge, const Labelled *examples, Confusion counts);

/* The examples that one clause proves, with the whole program to answer its calls. */
Confusion judge_clause(const Judge *judge, Term clause, const Labelled *examples);

#endif
