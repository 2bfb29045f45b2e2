/* A learning task, whichever files it came from. It does not change once it is loaded. */
#ifndef LAKATOS_BIAS_TASK_H
#define LAKATOS_BIAS_TASK_H

#include "logic/rule.h"
#include "prolog/prolog.h"

enum { MOST_PREDICATES = 20000 };

/* A type is its name. */
#define ANY_TYPE NO_TERM

static inline bool types_agree(Term a, Term b) { return a == b || a == ANY_TYPE || b == ANY_TYPE; }

/* The numerical predicates. Each has a fixed mode, and a learned constant c. They are computed
 * natively and printed as Prolog's arithmetic, so the background need not define them. */
typedef enum {
  NOT_NUMERICAL,
  NUMERICAL_GEQ, /* (X,c): X >= c */
  NUMERICAL_LEQ, /* (X,c): X =< c */
  NUMERICAL_ADD, /* (X,Y,Z): Z is X + Y */
  NUMERICAL_MULT /* (X,c,Y): Y is X * c */
} Numerical;

/* Inclusive. All zeroes is no bound. */
typedef struct {
  bool given;
  double least, most;
} Bounds;

/* Aleph's lazy_evaluate/1: the predicate computes its constants from lists of values. */
typedef enum { NOT_LAZY, LAZY_ON_ALL, LAZY_ON_POSITIVES } Laziness;

typedef struct {
  Term name;
  uint32_t arity;
  Term types[MAX_ARITY];
  bool directed;
  Mode inputs;  /* if directed */
  Mode blanks;  /* of a target: the arguments that some example gives as `_` */
  Mode outputs; /* of an Aleph head: every rule must bind them */
  bool in_head, in_body;
  Laziness lazy;
  Mode may_be_constant;  /* in a head or a body; each such constant counts towards max_magic */
  Mode must_be_constant; /* these do not count */
  Numerical numerical;   /* if so, the directions and the two above are ignored */
  Bounds bounds;         /* on its learned constant */
  unsigned recall; /* Aleph's: the literals that a rule may have on the same inputs; 0 for any */
  Term unfolded;   /* if set, the goal that is printed instead; its variable i is argument i */
  /* Of a literal that passes predicates (higher_order.h): the name that the bias knows it by, and
   * the positions that the constraints see besides its own, where a predicate stands. */
  Term declared_as;
  Mode passed_at;
  bool is_closure; /* of such a literal, or of what it passes: it has a context that may be left out
                    */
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
  struct ImpliedNegatives *implied; /* NULL unless it is functional or has a closed world */
  size_t added_negatives; /* if not 0, the last so many negatives stand for all the implied ones */
} Target;

typedef struct {
  unsigned max_vars, max_body;
  unsigned max_clauses; /* 0 for no bound */
  unsigned max_recursive_calls, max_invented;
  unsigned max_invented_arity;     /* 0 for the largest arity in the bias */
  unsigned max_magic, max_numeric; /* constants, and numerical literals, in one rule */
  unsigned max_depth; /* Aleph's i: the longest chain of literals from the head; 0 for no bound */
  bool non_datalog, recursion, invention, negation;
  bool argument_recursion; /* Hopper's enable_ho_recursion */
  bool free_heads; /* as in Aleph, a head may repeat a variable, and a rule may have no body */
} Limits;

/* What each rule must achieve by itself, under a cost that allows errors. Zeroes ask nothing. */
typedef struct {
  bool caps_negatives;
  long most_negatives, least_positives; /* Aleph's noise and minpos */
  double least_precision;               /* its minacc */
} RuleQuality;

/* The shape of a rule. Its predicates are indexes into `names`. */
typedef struct {
  Rule shape;
  Term names[MAX_BODY + 1]; /* NO_TERM for a predicate variable */
  uint32_t negated;         /* a set of body literals */
} Metarule;

/* Lists of clauses, or NO_TERM (source/aleph/hooks.h). */
typedef struct {
  Term assumed, excluded;
} RuleDecisions;

typedef struct Task {
  Run *run;
  Terms *terms;
  VEC(Signature) signatures; /* the targets' come first */
  FunctorIndex by_functor;   /* of `signatures` */
  VEC(Target) targets;
  VEC(struct HigherOrderForm) forms;
  VEC(struct HigherOrderForm) callers; /* of the targets, in the background; a search finds them */
  Limits limits;
  VEC(Metarule) metarules; /* if there are any, every rule has the shape of one */
  RuleQuality quality;
  bool noisy;          /* the cost is mdl unless an option says otherwise */
  bool positives_only; /* or else it is this one, `positive` */
  struct {
    bool prunes, constrains; /* the background has Aleph's prune/1, or constraints */
    bool determines;         /* its targets have different determinations */
    atomic_bool warned;      /* of a constraint that did not finish */
    RuleDecisions decided;   /* in the present branch of search/joint_constraints.c */
  } hooks;
  struct Bias *bias;               /* NULL where the task has no bias program */
  struct Constraints *constraints; /* NULL where the bias has none */
  Facts background;                /* all of it, unless there is a `prolog` */
  Prolog *prolog;
  bool ends_with_proof; /* nothing uses that Prolog once a search has found the optimum */
  char *background_path;
  bool has_blanks, has_blank_argument; /* some example holds `_`; some has it as an argument */
  bool aleph;                          /* that file is Aleph's NAME.b */
} Task;

/* Name/Arity, as a term. */
Term signature_indicator(Terms *terms, const Signature *signature);
/* A list of those of the targets, or of all but the numerical predicates. */
Term list_indicators(const Task *task, bool targets_only);
/* Whether the bias or the background has a predicate of this name. */
bool name_is_taken(const Task *task, Term name);

/* Whether a rule of a target may come to call this one. */
static inline bool target_may_be_called(const Task *task, const Signature *target) {
  return task->limits.recursion || task->callers.count ||
         (target->in_body && task->targets.count > 1);
}
bool some_target_may_be_called(const Task *task);

static inline bool task_has_hooks(const Task *task) {
  return task->hooks.prunes || task->hooks.constrains || task->hooks.determines;
}

/* Whether the bias may allow a rule and refuse an equivalent one, for its shape alone. */
static inline bool task_sees_shapes(const Task *task) {
  return task->metarules.count || task_has_hooks(task);
}

static inline bool task_judges_each_rule(const Task *task) {
  const RuleQuality *quality = &task->quality;
  return quality->caps_negatives || quality->least_positives > 1 || quality->least_precision > 0;
}

static inline bool quality_is_met(const RuleQuality *quality, long tp, long fp) {
  return tp >= quality->least_positives &&
         (!quality->caps_negatives || fp <= quality->most_negatives) &&
         (double)tp >= quality->least_precision * (double)(tp + fp) - 1e-9;
}

static inline bool is_lazy(const Signature *signature) {
  return signature->lazy && !signature->facts;
}

Task *task_new(Run *run);
void task_free(Task *task);

/* Reads a Popper folder, or an Aleph task by its folder, its stem or one of its files. NULL means
 * that the run failed or was stopped. */
Task *task_read(Run *run, const char *path);
/* The same in a trial, whose bias or options differ. It takes over the Prolog of the task that is
 * `loaded`, so the background does not run twice. */
Task *task_read_again(Run *run, const char *path, const Task *loaded);

Signature *task_signature(const Task *task, Term name, size_t arity);
void task_add_signature(Task *task, Signature signature);
/* A search may change the negatives, but what follows it must see the task as it was read. The
 * first gives a copy for each target, which the second takes. */
Examples *task_save_negatives(const Task *task);
void task_restore_negatives(Task *task, Examples *saved);
/* The first name invN after this number that the task does not use. Sets the number to N. */
Term unused_name(const Task *task, unsigned *number);
/* The most arguments that an invented predicate may have. */
unsigned task_invented_arity(const Task *task);
/* Whether no rule can use another target's, so that max_clauses bounds each target's apart. */
bool targets_are_independent(const Task *task);
long examples_weight(const Examples *examples);
/* name/arity, for messages. */
void write_signature(Text *text, const Terms *terms, const Signature *signature);
/* The caller frees it. */
char *signature_text(const Task *task, const Signature *signature);

#endif
