/* The check of a learned program before it is printed: is it in the space, and what does it prove
 * when SWI-Prolog loads it after the background? */
#ifndef LAKATOS_VERIFY_CHECKER_H
#define LAKATOS_VERIFY_CHECKER_H

#include "logic/program.h"
#include "verify/judge.h"
#include "verify/membership.h"

typedef enum {
  CHECK_USUAL,    /* where the background is plain facts, SWI-Prolog is not started */
  CHECK_LAST,     /* the same, but the program stays loaded in the task's Prolog */
  CHECK_AND_COUNT /* SWI-Prolog counts in any case */
} CheckKind;

typedef enum {
  COUNTS_NOT_NEEDED,
  COUNTS_KNOWN,
  COUNTS_TIMED_OUT,
  COUNTS_FAILED /* the program does not load, or Prolog crashed */
} Counting;

typedef struct {
  Violations violations; /* by index into the program's clauses */
  Counting counting;     /* a program that breaks the bias is not run */
  Verdicts verdicts;     /* with COUNTS_FAILED, only the cause */
} ProgramCheck;

/* The task's examples, each as often as it is listed. */
Labelled task_labelled(const Task *task);
/* The check may outlast the run's time limit by a moment. */
ProgramCheck check_program(const Task *task, const Program *program, const Labelled *examples,
                           CheckKind kind);
/* For a score or a tree. Only its tests are held to the bias, each as a rule by itself, and without
 * the constraints, which speak of whole rules. Violations index those. It is counted in any case.
 */
ProgramCheck check_model(const Task *task, const Program *program, const Program *tests,
                         const Labelled *examples);
/* Whether SWI-Prolog, with either text loaded, answers each example alike. */
bool check_same_answers(const Task *task, const char *program, const char *other);
void program_check_free(ProgramCheck *check);

#endif
