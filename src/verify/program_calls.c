/* How a program's predicates may call each other: recursion, invention and max_clauses. */
#include "verify/outline.h"

static const char *named(Outline *outline, const Defined *defined) {
  return outline_indicator(outline, defined->name, defined->signature.arity);
}

static bool closes_cycle(const Outline *outline, const OutlineClause *clause,
                         const OutlineLiteral *literal) {
  VEC_EACH (callee, literal->callees)
    if (defined_reaches(outline, *callee, clause->head.called))
      return true;
  return false;
}

static size_t recursive_calls(const Outline *outline, const OutlineClause *clause) {
  size_t count = 0;
  VEC_EACH (literal, clause->body)
    count += closes_cycle(outline, clause, literal);
  return count;
}

/* Without enable_pi, only its own rules may call an argument by name. */
static void check_call_by_name(Outline *outline, const OutlineClause *clause,
                               const OutlineLiteral *literal) {
  const Limits *limits = &outline->task->limits;
  const char *text = outline_text(outline, clause, literal->goal);
  bool own = literal->called == clause->head.called;
  if (is_hoppers_name(outline, literal->called) && !(own && limits->argument_recursion))
    violate(outline, clause, "%s calls by name a predicate that is only to be passed%s", text,
            own ? ", which needs enable_ho_recursion" : "");
  else if (!own && !limits->invention && literal->called->kind == DEFINES_INVENTED &&
           is_passed(outline, literal->called))
    violate(outline, clause, "%s calls an invented predicate by name, which needs enable_pi", text);
}

/* Targets may call each other in a cycle without enable_recursion, and so may Hopper's predicates.
 */
static void check_call(Outline *outline, const OutlineClause *clause, const OutlineLiteral *literal,
                       const Defined *called) {
  const Task *task = outline->task;
  const Defined *caller = clause->head.called;
  const char *text = outline_text(outline, clause, literal->goal);
  bool invented = caller->kind == DEFINES_INVENTED,
       cyclic = defined_reaches(outline, called, caller);
  if (cyclic && literal->negated)
    violate(outline, clause, "%s makes %s depend on its own negation", text,
            named(outline, caller));
  else if (cyclic && (called == caller || invented) && !task->limits.recursion &&
           !is_hoppers_name(outline, caller))
    violate(outline, clause, "%s is a recursive call, which needs %s", text,
            task->aleph ? "a modeb of the target" : "enable_recursion");
  else if (called->kind == DEFINES_TARGET && called != caller && !called->signature.in_body &&
           !(invented && task->limits.recursion))
    violate(outline, clause, "%s calls a target that has no %s", text,
            task->aleph ? "modeb" : "body_pred");
}

static void check_clause_calls(Outline *outline, const OutlineClause *clause) {
  VEC_EACH (literal, clause->body) {
    VEC_EACH (callee, literal->callees)
      check_call(outline, clause, literal, *callee);
    if (literal->called)
      check_call_by_name(outline, clause, literal);
  }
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
    widest = MAX(widest, signature->declared_as ? 0 : signature->arity);
  unsigned given = task->limits.max_invented_arity;
  const OutlineClause *first = outline->clauses.items;
  while (first->head.called != defined)
    first++;
  bool passed = is_passed(outline, defined);
  if (task->aleph)
    violate(outline, first, "%s has no modeh", named(outline, defined));
  else if (!task->limits.invention && !passed)
    violate(outline, first, "%s has no head_pred, and to invent it needs enable_pi",
            named(outline, defined));
  else if (given && arity > given)
    violate(outline, first, "the invented %s has %u arguments, and max_invented_arity allows %u",
            named(outline, defined), arity, given);
  else if (!arity || (!given && !passed && arity > widest))
    violate(outline, first, "the invented %s must have from 1 to %u arguments",
            named(outline, defined), given ? given : widest);
}

typedef struct {
  size_t invented, bounded; /* predicates; rules that are recursive or invented */
  bool has_base;
} GroupCounts;

static GroupCounts *count_groups(Outline *outline) {
  GroupCounts *groups = NEW(GroupCounts, outline->groups);
  VEC_EACH (defined, outline->predicates)
    groups[defined->group].invented +=
        defined->kind == DEFINES_INVENTED && !is_hoppers_name(outline, defined);
  VEC_EACH (clause, outline->clauses)
    if (clause->head.called) {
      bool counts =
          clause->head.called->kind == DEFINES_INVENTED || recursive_calls(outline, clause);
      groups[clause->head.called->group].bounded += counts;
      groups[clause->head.called->group].has_base |= !counts;
    }
  return groups;
}

static void check_group(Outline *outline, GroupCounts group) {
  const Limits *limits = &outline->task->limits;
  size_t invented = group.invented, rules = group.bounded + group.has_base;
  if ((limits->invention || outline->task->forms.count) && invented > limits->max_invented)
    violate(outline, NULL, "it invents %zu predicates, and max_invented allows %u", invented,
            limits->max_invented);
  if (limits->max_clauses && rules > limits->max_clauses)
    violate(outline, NULL,
            "its recursive and invented rules, with one base rule, are %zu, and max_clauses "
            "allows %u",
            rules, limits->max_clauses);
}

void check_calls(Outline *outline) {
  VEC_EACH (clause, outline->clauses)
    if (clause->head.called)
      check_clause_calls(outline, clause);
  VEC_EACH (defined, outline->predicates)
    if (defined->kind == DEFINES_INVENTED)
      check_invented(outline, defined);
  GroupCounts *groups = count_groups(outline);
  for (size_t group = 0; group < outline->groups; group++)
    check_group(outline, groups[group]);
  free(groups);
}
