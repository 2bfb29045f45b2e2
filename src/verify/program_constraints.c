/* The bias's constraints. Rules are allowed if some numbering of them and of their variables
 * satisfies every constraint, so this tries each numbering on clingo, the written one first. */
#include "verify/rule_atoms.h"

/* Few constraints see the numbers at all, and for the others the first numbering decides. */
enum { MOST_NUMBERINGS = 5000 };

/* Rules that are judged together. */
typedef struct {
  Outline *outline;
  VEC(NumberedClause) rules; /* the first so many have their numbers */
  Numbers atoms;             /* of those */
  size_t tries;
} Numbering;

static bool is_base(const OutlineClause *clause) {
  VEC_EACH (literal, clause->body)
    if (literal->called == clause->head.called)
      return false;
  return true;
}

/* A part leaves open what else its rule has. */
static size_t closed_rules(const Numbering *numbering, size_t placed) {
  if (numbering->rules.items->part)
    return 0;
  return placed == numbering->rules.count ? SIZE_MAX : placed;
}

static bool number_rules(Numbering *numbering, size_t placed);

static bool try_rule(Numbering *numbering, size_t place) {
  size_t before = numbering->atoms.count;
  describe_numbered_rule(numbering->outline, &numbering->rules.items[place], &numbering->atoms);
  numbering->tries++;
  bool allowed = atoms_satisfiable(numbering->outline->task->bias, &numbering->atoms,
                                   closed_rules(numbering, place + 1), 0) &&
                 number_rules(numbering, place + 1);
  numbering->atoms.count = before;
  return allowed;
}

static bool number_variables(Numbering *numbering, size_t place, size_t next) {
  const Numbers *variables = &numbering->rules.items[place].variables;
  bool allowed = next == variables->count && try_rule(numbering, place);
  for (size_t i = next; !allowed && i < variables->count && numbering->tries < MOST_NUMBERINGS;
       i++) {
    Term *items = variables->items, first = items[next];
    items[next] = items[i], items[i] = first;
    allowed = number_variables(numbering, place, next + 1);
    items[i] = items[next], items[next] = first;
  }
  return allowed;
}

/* Base rules come first. */
static bool number_rules(Numbering *numbering, size_t placed) {
  NumberedClause *rules = numbering->rules.items;
  bool allowed = placed == numbering->rules.count, base_waits = false;
  for (size_t i = placed; i < numbering->rules.count; i++)
    base_waits |= is_base(rules[i].clause);
  for (size_t i = placed;
       !allowed && i < numbering->rules.count && numbering->tries < MOST_NUMBERINGS; i++) {
    NumberedClause first = rules[placed], chosen = rules[i];
    if (base_waits && !is_base(chosen.clause))
      continue;
    rules[i] = first, rules[placed] = chosen;
    rules[placed].number = placed;
    allowed = number_variables(numbering, placed, chosen.clause->head.called->signature.arity);
    rules[placed] = first, rules[i] = chosen;
  }
  return allowed;
}

/* The bias again, where the constraint on line N derives _broken(N) instead. Its own run keeps it
 * from repeating its warnings. */
static Bias *ground_with_named_constraints(const Bias *bias, Run *run) {
  Text text = {0};
  const char *copied = text_string(&bias->text);
  VEC_EACH (statement, bias->statements)
    if (!strncmp(statement->start, ":-", 2)) {
      text_append(&text, copied, (size_t)(statement->start - copied));
      text_printf(&text, "_broken(%u)", statement->line);
      copied = statement->start;
    }
  text_add(&text, copied);
  return bias_ground_text(run, bias->terms, bias->path, text);
}

/* The first line with a constraint that these atoms must break, or 0. */
static size_t broken_line(const Bias *named, const Numbers *atoms, size_t closed) {
  const Terms *terms = named->terms;
  size_t first = 0;
  VEC_EACH (open, named->open)
    if (term_is(terms, open->term, "_broken", 1) &&
        !atoms_satisfiable(named, atoms, closed, open->atom)) {
      size_t line = (size_t)term_node(terms, *term_args(terms, open->term))->integer;
      first = first ? MIN(first, line) : line;
    }
  return first;
}

static void describe_as_written(Numbering *numbering) {
  size_t number = 0;
  for (int base = 1; base >= 0; base--)
    VEC_EACH (rule, numbering->rules)
      if (is_base(rule->clause) == base) {
        rule->number = number++;
        describe_numbered_rule(numbering->outline, rule, &numbering->atoms);
      }
}

static void blame(Numbering *numbering) {
  Outline *outline = numbering->outline;
  const Bias *bias = outline->task->bias;
  const OutlineClause *alone = numbering->rules.count == 1 ? numbering->rules.items->clause : NULL;
  size_t closed = closed_rules(numbering, numbering->rules.count), line = 0;
  describe_as_written(numbering);
  Run *quiet = run_new(&outline->task->run->options);
  Bias *named = ground_with_named_constraints(bias, quiet);
  bool by_constraint = named && atoms_satisfiable(named, &numbering->atoms, closed, 0);
  if (by_constraint && (line = broken_line(named, &numbering->atoms, closed)))
    violate(outline, alone, "it breaks the constraint at %s:%zu", bias->path, line);
  else if (!by_constraint && (line = bias_line(bias, "bad_body", NULL)))
    violate(outline, alone, "it has a literal that bad_body forbids, at %s:%zu", bias->path, line);
  else
    violate(outline, alone, "it breaks the constraints of %s", bias->path);
  bias_free(named);
  run_free(quiet);
}

/* Takes the rules. */
static void judge_together(Numbering *numbering) {
  if (numbering->rules.count > NUMBERED_CLAUSES)
    violate(numbering->outline, NULL, "constraints allow a program with calls at most %d rules",
            NUMBERED_CLAUSES);
  else if (!number_rules(numbering, 0))
    blame(numbering);
  VEC_EACH (rule, numbering->rules)
    VEC_FREE(rule->variables);
  VEC_FREE(numbering->rules);
  VEC_FREE(numbering->atoms);
}

static void judge_alone(Outline *outline, const OutlineClause *clause, const size_t *part) {
  Numbering numbering = {.outline = outline};
  VEC_PUSH(numbering.rules, number_as_written(clause, part));
  judge_together(&numbering);
}

static bool has_recursive_part(const OutlineClause *clause) {
  VEC_EACH (literal, clause->body)
    if (literal->callees.count && !calls_within_group(clause, literal))
      return true;
  return false;
}

static bool is_join(const Outline *outline, const OutlineClause *clause) {
  return has_recursive_part(clause) || !within_limits_whole(outline, clause);
}

/* A recursive part is judged as a group of its own. */
static void judge_parts(Outline *outline, const OutlineClause *clause) {
  size_t before = outline->violations->count;
  for (size_t i = 0; i < clause->body.count && outline->violations->count == before; i++)
    if (clause->body.items[i].part == i && !clause->body.items[i].called)
      judge_alone(outline, clause, &i);
}

/* A constraint that relates rules sees those of all targets, as the first group. */
static bool is_judged_in(const Outline *outline, const OutlineClause *clause, size_t group) {
  const Defined *defined = clause->head.called;
  bool with_first =
      defined->kind == DEFINES_TARGET && constraints_relate_rules(outline->task->constraints);
  return group == (with_first ? 0 : defined->group);
}

static bool group_has_calls(const Outline *outline, size_t group) {
  VEC_EACH (clause, outline->clauses)
    VEC_EACH (literal, clause->body)
      if (is_judged_in(outline, clause, group) && calls_within_group(clause, literal))
        return true;
  return false;
}

static bool is_part_of(const OutlineClause *clause, const OutlineClause *join) {
  VEC_EACH (literal, join->body)
    if (literal->called == clause->head.called && !calls_within_group(join, literal))
      return true;
  return false;
}

/* Of one join and its recursive parts, or if that is NULL, of the whole group. */
static void judge_literals(Outline *outline, size_t group, const OutlineClause *alone) {
  ListedLiterals literals = {0};
  VEC_EACH (clause, outline->clauses)
    if (alone ? clause == alone || is_part_of(clause, alone) : is_judged_in(outline, clause, group))
      list_clause_literals(clause, &literals);
  if (!constraints_allow_literals(outline->task->constraints, &literals))
    violate(outline, alone, "its literals together break the constraints of %s",
            outline->task->bias->path);
  VEC_FREE(literals);
}

static bool group_has_big_rule(const Outline *outline, size_t group) {
  VEC_EACH (clause, outline->clauses)
    if (is_judged_in(outline, clause, group) && !within_limits_whole(outline, clause))
      return true;
  return false;
}

static void judge_group(Outline *outline, size_t group) {
  const Constraints *constraints = outline->task->constraints;
  Numbering whole = {.outline = outline};
  bool together = group_has_calls(outline, group);
  bool by_literals =
      together && group_has_big_rule(outline, group) && constraints_relate_literals(constraints);
  if (by_literals)
    judge_literals(outline, group, NULL);
  VEC_EACH (clause, outline->clauses) {
    if (!is_judged_in(outline, clause, group))
      continue;
    size_t before = outline->violations->count;
    if (is_join(outline, clause) || (by_literals && !constraints_measure_rules(constraints)))
      judge_parts(outline, clause);
    else if (together)
      VEC_PUSH(whole.rules, number_as_written(clause, NULL));
    else
      judge_alone(outline, clause, NULL);
    if (!together && is_join(outline, clause) && outline->violations->count == before)
      judge_literals(outline, group, clause);
  }
  judge_together(&whole);
}

void check_constraints(Outline *outline) {
  const Bias *bias = outline->task->bias;
  for (size_t group = 0; bias && bias->open.count && group < outline->groups; group++)
    judge_group(outline, group);
}
