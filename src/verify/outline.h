/* A program taken apart for the checks of membership.h: its predicates, clauses and literals. */
#ifndef LAKATOS_VERIFY_OUTLINE_H
#define LAKATOS_VERIFY_OUTLINE_H

#include "bias/higher_order.h"
#include "verify/membership.h"

typedef enum {
  DEFINES_TARGET,
  DEFINES_INVENTED,
  DEFINES_PART /* under --join, a recursive program for the target under another name */
} DefinedKind;

/* A target, or another predicate that the program has clauses for. */
typedef struct {
  Term name;
  DefinedKind kind;
  Signature signature; /* a part has the target's; an invented predicate's is inferred */
  Term
      declared_types[MAX_ARITY]; /* of an invented one: those of a parameter that it is passed as */
  size_t group;                  /* max_clauses and the constraints judge each group by itself */
  bool *
      reaches; /* by predicate: whether this one calls it, directly or not; NULL if it calls none */
} Defined;

/* A declaration that a goal is an instance of, with the goal's arguments in its order. */
typedef struct {
  const Signature *signature;
  Term args[MAX_ARITY];
  const HigherOrderForm *form;      /* if the goal passes predicates, */
  Defined *passed[MOST_PARAMETERS]; /* of which those of the background are NULL */
} GoalReading;

typedef struct {
  Term goal; /* as written, with its \+ */
  bool negated;
  Defined *called;           /* NULL for the background */
  VEC(GoalReading) readings; /* only Aleph's modes give several; none if the goal is not declared */
  VEC(Defined *) callees;    /* `called`, or the program's predicates that it passes */
  const char *refused, *refusal; /* what it may not pass, and why */
  Numbers variables;
  size_t part; /* the first literal that it is tied to through variables outside the head */
} OutlineLiteral;

typedef struct {
  const Clause *source;
  size_t index;        /* of the source */
  OutlineLiteral head; /* its `called` is the clause's own predicate */
  VEC(OutlineLiteral) body;
  Numbers variables; /* in order of appearance */
} OutlineClause;

typedef struct {
  const Task *task;
  Terms *terms;
  VEC(Defined) predicates; /* the targets come first */
  FunctorIndex by_functor;
  VEC(OutlineClause) clauses;
  size_t groups;
  Violations *violations;
  Arena arena;
} Outline;

Outline outline_new(const Task *task, const Clauses *clauses, Violations *violations);
void outline_free(Outline *outline);

static inline bool is_variable_term(const Terms *terms, Term term) {
  return term_kind(terms, term) == TERM_VARIABLE;
}
static inline bool defined_reaches(const Outline *outline, const Defined *from, const Defined *to) {
  return from->reaches && from->reaches[to - outline->predicates.items];
}
/* Whether the literal calls a predicate of its clause's own group. */
static inline bool calls_within_group(const OutlineClause *clause, const OutlineLiteral *literal) {
  return literal->callees.count && (*literal->callees.items)->group == clause->head.called->group;
}

/* Under Aleph's modes, a ground fact needs no # for its constants. */
static inline bool is_base_example(const Outline *outline, const OutlineClause *clause) {
  const Signature *head = &clause->head.called->signature;
  return outline->task->aleph && !clause->body.count && !clause->head.variables.count &&
         (head->may_be_constant | head->must_be_constant) != low_bits(head->arity);
}

/* NULL if it is neither a target nor defined by the program. */
Defined *outline_defined(const Outline *outline, Term name, size_t arity);
/* Adds the goal's readings as a higher-order literal. */
void read_higher_order(Outline *outline, Term goal, OutlineLiteral *literal);
bool is_passed(const Outline *outline, const Defined *defined);
static inline bool is_hoppers_name(const Outline *outline, const Defined *defined) {
  return reserving_parameter(outline->task, defined->name, defined->signature.arity);
}

/* Records a violation; `clause` is NULL for one of the whole program. */
PRINTF_LIKE(3) void violate(Outline *outline, const OutlineClause *clause, const char *format, ...);
/* A part of a clause with the clause's names for variables. It lives as long as the outline. */
const char *outline_text(Outline *outline, const OutlineClause *clause, Term term);
/* The same for name/arity. */
const char *outline_indicator(Outline *outline, Term name, size_t arity);

/* The checks. All but the first need every literal to have a reading. */
bool check_declared(Outline *outline, const OutlineClause *clause);
void check_form(Outline *outline, const OutlineClause *clause);
void check_limits(Outline *outline, const OutlineClause *clause);
/* Those that count towards max_magic, which Aleph does not have. */
size_t counted_constants_of(const Outline *outline, const OutlineLiteral *literal);
/* Whether the clause as a whole is within the limits that --join puts only on its parts. */
bool within_limits_whole(const Outline *outline, const OutlineClause *clause);
void infer_invented_signatures(Outline *outline);
void check_modes(Outline *outline, const OutlineClause *clause);
void check_metarules(Outline *outline, const OutlineClause *clause);
void check_calls(Outline *outline);
void check_constraints(Outline *outline);

#endif
