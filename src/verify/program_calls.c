/* How a program's predicates may call each other: recursion, invention and max_clauses. */
#include "verify/outline.h"

static const char *named(Outline *outline, const Defined *defined) {
  return outline_indicator(outline, defined->name, defined->signature.arity);
}

static bool closes_cycle(const Outline *outline, const OutlineClause *clause,
                         const OutlineLiteral *literal) {
  return literal->called && defined_reaches(outline, literal->called, clause->head.called);
}

static size_t recursive_calls(const Outline *outline, const OutlineClause *clause) {
  size_t count = 0;
  VEC_EACH (literal, clause->body)
    count += closes_cycle(outline, clause, literal);
  return count;
}

/* Targets may call each other in a cycle without enable_recursion. */
static void check_call(Outline *outline, const OutlineClause *clause,
                       const OutlineLiteral *literal) {
  const Task *task = outline->task;
  const Defined *caller = clause->head.called, *called = literal->called;
  const char *text = outline_text(outline, clause, literal->goal);
  bool invented = caller->kind == DEFINES_INVENTED, cyclic = closes_cycle(outline, clause, literal);
  if (cyclic && literal->negated)
    violate(outline, clause, "%s makes %s depend on its own negation", text,
            named(outline, caller));
  else if (cyclic && (called == caller || invented) && !task->limits.recursion)
    violate(outline, clause, "%s is a recursive call, which needs %s", text,
            task->aleph ? "a modeb of the target" : "enable_recursion");
  else if (called->kind == DEFINES_TARGET && called != caller && !called->signature.in_body &&
           !(invented && task->limits.recursion))
    violate(outline, clause, "%s calls a target that has no %s", text,
            task->aleph ? "modeb" : "body_pred");
}

static void check_clause_calls(Outline *outline, const OutlineClause *clause) {
  VEC_EACH (literal, clause->body)
    if (literal->called)
      check_call(outline, clause, literal);
  size_t count = recursive_calls(outline, clause);
  unsigned most = outline->task->limits.max_recursive_calls;
  if (count > most)
    violate(outline, clause, "it has %zu recursive calls, and max_recursive_calls allows %u", count,
            most);
}

static void check_invented(Outline *outline, const Defined *defined) {
  const Task *task = outline->task;
  uint32_t widest = 1, arity = defined->signature.arity;
  VEC_EACH (signature, task->signatures)
    widest = MAX(widest, signature->arity);
  unsigned given = task->limits.max_invented_arity;
  const OutlineClause *first = outline->clauses.items;
  while (first->head.called != defined)
    first++;
  if (task->aleph)
    violate(outline, first, "%s has no modeh", named(outline, defined));
  else if (!task->limits.invention)
    violate(outline, first, "%s has no head_pred, and to invent it needs enable_pi",
            named(outline, defined));
  else if (given && arity > given)
    violate(outline, first, "the invented %s has %u arguments, and max_invented_arity allows %u",
            named(outline, defined), arity, given);
  else if (!arity || (!given && arity > widest))
    violate(outline, first, "the invented %s must have from 1 to %u arguments",
            named(outline, defined), given ? given : widest);
}

static void check_group(Outline *outline, size_t group) {
  const Limits *limits = &outline->task->limits;
  size_t invented = 0, bounded = 0;
  bool has_base = false;
  VEC_EACH (defined, outline->predicates)
    invented += defined->group == group && defined->kind == DEFINES_INVENTED;
  VEC_EACH (clause, outline->clauses)
    if (clause->head.called && clause->head.called->group == group) {
      bool counts =
          clause->head.called->kind == DEFINES_INVENTED || recursive_calls(outline, clause);
      bounded += counts;
      has_base |= !counts;
    }
  if (limits->invention && invented > limits->max_invented)
    violate(outline, NULL, "it invents %zu predicates, and max_invented allows %u", invented,
            limits->max_invented);
  if (limits->max_clauses && bounded + has_base > limits->max_clauses)
    violate(outline, NULL,
            "its recursive and invented rules, with one base rule, are %zu, and max_clauses "
            "allows %u",
            bounded + has_base, limits->max_clauses);
}

void check_calls(Outline *outline) {
  VEC_EACH (clause, outline->clauses)
    if (clause->head.called)
      check_clause_calls(outline, clause);
  VEC_EACH (defined, outline->predicates)
    if (defined->kind == DEFINES_INVENTED)
      check_invented(outline, defined);
  for (size_t group = 0; group < outline->groups; group++)
    check_group(outline, group);
}
