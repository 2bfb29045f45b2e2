/* A learning task, whichever files it came from. It does not change once it is loaded. */
#ifndef LAKATOS_TASK_TASK_H
#define LAKATOS_TASK_TASK_H

#include "logic/rule.h"
#include "prolog/prolog.h"

/* A type is its name. */
#define ANY_TYPE NO_TERM

static inline bool types_agree(Term a, Term b) { return a == b || a == ANY_TYPE || b == ANY_TYPE; }

typedef struct {
  Term name;
  uint32_t arity;
  Term types[MAX_ARITY];
  bool directed;
  Mode inputs; /* if directed */
  bool in_head, in_body;
  Definition definition;  /* in the background */
  const FactTable *facts; /* if that is all ground facts, or none; otherwise Prolog answers */
} Signature;

typedef struct {
  Term atom;
  uint32_t weight; /* how often the file lists it */
  const Term *args;
} Example;
typedef VEC(Example) Examples;

typedef struct {
  uint32_t signature;
  Examples positives, negatives;
} Target;

typedef struct {
  unsigned max_vars, max_body;
  unsigned max_clauses; /* 0 for no bound */
  unsigned max_recursive_calls, max_invented;
  bool non_datalog, recursion, invention;
} Limits;

typedef struct Task {
  Run *run;
  Terms *terms;
  VEC(Signature) signatures; /* the targets' come first */
  VEC(Target) targets;
  Limits limits;
  struct Bias *bias;               /* NULL where the task has no bias program */
  struct Constraints *constraints; /* NULL where the bias has none */
  Facts background;                /* all of it, unless there is a `prolog` */
  Prolog *prolog;
} Task;

Task *task_new(Run *run);
void task_free(Task *task);

/* Reads bk.pl, exs.pl and bias.pl. NULL means that the run failed or was stopped. */
Task *task_read_folder(Run *run, const char *path);

Signature *task_signature(const Task *task, Term name, size_t arity);
long examples_weight(const Examples *examples);
/* name/arity, for messages. The caller frees it. */
char *signature_text(const Task *task, const Signature *signature);

#endif
