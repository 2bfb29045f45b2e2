/* What a clause may look like: its predicates, its head, its negations and its size. */
#include "base/numbers.h"
#include "verify/outline.h"

static void explain_undeclared(Outline *outline, const OutlineClause *clause,
                               const OutlineLiteral *literal) {
  const Terms *terms = outline->terms;
  Term goal = literal->negated ? *term_args(terms, literal->goal) : literal->goal;
  const char *text = outline_text(outline, clause, goal);
  if (literal->refusal)
    violate(outline, clause, "%s cannot pass %s: %s", text, literal->refused, literal->refusal);
  else if (term_is(terms, goal, ";", 2) || term_is(terms, goal, "->", 2) ||
           term_is(terms, goal, "!", 0) || term_is(terms, goal, ",", 2) ||
           is_variable_term(terms, goal))
    violate(outline, clause, "a body is a conjunction of literals, and %s is not one", text);
  else if (outline->task->aleph)
    violate(outline, clause, "%s matches no modeb that has a determination", text);
  else if (term_is(terms, goal, ">=", 2) || term_is(terms, goal, "=<", 2) ||
           term_is(terms, goal, "is", 2))
    violate(outline, clause, "%s matches no numerical_pred", text);
  else
    violate(outline, clause, "%s is not a body_pred",
            outline_indicator(outline, term_name(terms, goal), term_arity(terms, goal)));
}

bool check_declared(Outline *outline, const OutlineClause *clause) {
  const Terms *terms = outline->terms;
  size_t before = outline->violations->count;
  Term head = clause->head.goal;
  if (!clause->head.called)
    violate(outline, clause, "%s has no %s",
            outline_indicator(outline, term_name(terms, head), term_arity(terms, head)),
            outline->task->aleph ? "modeh" : "head_pred");
  VEC_EACH (literal, clause->body)
    if (!literal->readings.count)
      explain_undeclared(outline, clause, literal);
  return outline->violations->count == before;
}

static bool in_body(const OutlineClause *clause, Term variable) {
  VEC_EACH (literal, clause->body)
    if (numbers_have(&literal->variables, variable))
      return true;
  return false;
}

static void check_head(Outline *outline, const OutlineClause *clause) {
  const GoalReading *head = clause->head.readings.items;
  Numbers seen = {0};
  for (const Term *arg = head->args; arg < head->args + head->signature->arity; arg++)
    if (is_variable_term(outline->terms, *arg) && !numbers_include(&seen, *arg))
      violate(outline, clause, "the head repeats the variable %s",
              outline_text(outline, clause, *arg));
  VEC_FREE(seen);
  if (!clause->body.count) {
    violate(outline, clause, "a rule needs a body");
    return;
  }
  VEC_EACH (variable, clause->head.variables)
    if (!outline->task->limits.non_datalog && !in_body(clause, *variable))
      violate(outline, clause, "the head's variable %s is not in the body, which needs non_datalog",
              outline_text(outline, clause, *variable));
}

/* It may repeat a variable, and needs no body, but it must bind its outputs. */
static void check_aleph_head(Outline *outline, const OutlineClause *clause) {
  if (is_base_example(outline, clause) &&
      !defined_reaches(outline, clause->head.called, clause->head.called))
    violate(outline, clause, "an example may be a rule only as the base case of a recursion");
  const GoalReading *head = clause->head.readings.items;
  for (size_t i = 0; i < head->signature->arity; i++) {
    bool bound = !(head->signature->outputs >> i & 1) || !term_is_open(head->args[i]) ||
                 in_body(clause, head->args[i]);
    for (size_t other = 0; other < head->signature->arity; other++)
      bound |= !(head->signature->outputs >> other & 1) && head->args[other] == head->args[i];
    if (!bound)
      violate(outline, clause, "nothing binds the head's output %s",
              outline_text(outline, clause, head->args[i]));
  }
}

static bool part_meets_head(const OutlineClause *clause, size_t part) {
  VEC_EACH (literal, clause->body)
    VEC_EACH (variable, literal->variables)
      if (literal->part == part && numbers_have(&clause->head.variables, *variable))
        return true;
  return false;
}

static void check_negation(Outline *outline, const OutlineClause *clause,
                           const OutlineLiteral *literal) {
  const char *text = outline_text(outline, clause, literal->goal);
  bool calls_target = false;
  VEC_EACH (callee, literal->callees)
    calls_target |= (*callee)->kind != DEFINES_INVENTED;
  if (!outline->task->limits.negation)
    violate(outline, clause, "%s needs %s", text,
            outline->task->aleph ? "a modeb of its own" : "enable_negation");
  else if (literal->readings.items->signature->numerical || calls_target)
    violate(outline, clause, "%s is not allowed: targets and numerical literals are not negated",
            text);
}

static bool is_repeated(const OutlineClause *clause, const OutlineLiteral *literal) {
  for (const OutlineLiteral *earlier = clause->body.items; earlier < literal; earlier++)
    if (earlier->goal == literal->goal)
      return true;
  return false;
}

void check_form(Outline *outline, const OutlineClause *clause) {
  (outline->task->aleph ? check_aleph_head : check_head)(outline, clause);
  for (size_t i = 0; i < clause->body.count; i++) {
    const OutlineLiteral *literal = &clause->body.items[i];
    if (literal->part == i && literal->variables.count && !part_meets_head(clause, i))
      violate(outline, clause, "%s is not connected to the head through variables",
              outline_text(outline, clause, literal->goal));
    if (literal->negated)
      check_negation(outline, clause, literal);
    if (is_repeated(clause, literal))
      violate(outline, clause, "it repeats %s", outline_text(outline, clause, literal->goal));
  }
}

enum { LITERALS, VARIABLES, CONSTANTS, NUMERICALS, MEASURES };
#define EVERY_PART SIZE_MAX

typedef struct {
  const char *what, *limit;
  size_t count, most;
} ClauseMeasure;

size_t counted_constants_of(const Outline *outline, const OutlineLiteral *literal) {
  const GoalReading *reading = literal->readings.items;
  size_t count = 0;
  for (size_t i = 0; i < reading->signature->arity; i++)
    count += !term_is_open(reading->args[i]);
  return reading->signature->numerical || outline->task->aleph ? 0 : count;
}

/* A part counts with the head's variables and constants. */
static void measure(const Outline *outline, const OutlineClause *clause, size_t part,
                    ClauseMeasure *measures) {
  const Limits *limits = &outline->task->limits;
  Numbers variables = {0};
  size_t literals = 0, constants = counted_constants_of(outline, &clause->head), numericals = 0;
  VEC_APPEND(variables, clause->head.variables.items, clause->head.variables.count);
  VEC_EACH (literal, clause->body)
    if (part == EVERY_PART || literal->part == part) {
      literals++;
      constants += counted_constants_of(outline, literal);
      numericals += literal->readings.items->signature->numerical != NOT_NUMERICAL;
      VEC_EACH (variable, literal->variables)
        numbers_include(&variables, *variable);
    }
  const char *length = outline->task->aleph ? "clauselength" : "max_body";
  measures[LITERALS] = (ClauseMeasure){"body literals", length, literals, limits->max_body};
  measures[VARIABLES] = (ClauseMeasure){"variables", "max_vars", variables.count, limits->max_vars};
  measures[CONSTANTS] = (ClauseMeasure){"constants", "max_magic", constants, limits->max_magic};
  measures[NUMERICALS] =
      (ClauseMeasure){"numerical literals", "max_numeric", numericals, limits->max_numeric};
  VEC_FREE(variables);
}

bool within_limits_whole(const Outline *outline, const OutlineClause *clause) {
  ClauseMeasure measures[MEASURES];
  measure(outline, clause, EVERY_PART, measures);
  for (size_t i = 0; i < MEASURES; i++)
    if (measures[i].count > measures[i].most)
      return false;
  return true;
}

static void check_measures(Outline *outline, const OutlineClause *clause, size_t part) {
  ClauseMeasure measures[MEASURES];
  measure(outline, clause, part, measures);
  for (const ClauseMeasure *at = measures; at < measures + MEASURES; at++)
    if (at->count > at->most)
      violate(outline, clause, "%s%s has %zu %s, and %s allows %zu",
              part == EVERY_PART ? "it" : "the part with ",
              part == EVERY_PART ? ""
                                 : outline_text(outline, clause, clause->body.items[part].goal),
              at->count, at->what, at->limit, at->most);
}

void check_limits(Outline *outline, const OutlineClause *clause) {
  if (!outline->task->run->options.join) {
    check_measures(outline, clause, EVERY_PART);
    return;
  }
  for (size_t i = 0; i < clause->body.count; i++)
    if (clause->body.items[i].part == i)
      check_measures(outline, clause, i);
}
