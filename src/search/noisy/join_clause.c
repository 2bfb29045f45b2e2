#include "search/noisy/join_clause.h"

#include "base/numbers.h"
#include "eval/centre.h"
#include "eval/coverage.h"

#include "search/noisy/big_clause.h"
#include "search/noisy/partial_body.h"
#include "space/aleph_hooks.h"
#include "space/definition.h"

static bool has_recursive_part(const Body *join) {
  for (size_t i = 0; i < join->part_count; i++)
    if (join->parts[i]->definition)
      return true;
  return false;
}

static bool fits_a_rule(const Sample *sample, const Body *join) {
  return join->traits.length <= MAX_BODY && !has_recursive_part(join) &&
         sample->heads.items[join->traits.head].arity + join->traits.variables <= MAX_VARS;
}

static Draft empty_draft(const Sample *sample, const Body *body) {
  Draft empty;
  draft_start(sample->space, sample->heads.items[body->traits.head].start, &empty);
  return empty;
}

/* With `fast`, each part's literals are put in their quickest order. */
static Rule whole_rule(const Sample *sample, const Body *const *parts, size_t count, bool fast) {
  Rule whole = empty_draft(sample, parts[0]).rule, part;
  for (size_t i = 0; i < count; i++) {
    part_rule(sample, parts[i], &part);
    assert(whole.length + part.length <= MAX_BODY);
    if (fast)
      space_order(sample->space, &part);
    for (size_t n = 0; n < part.length; n++) {
      Literal *literal = &whole.body[whole.length++];
      *literal = part.body[n];
      for (uint8_t *arg = literal->args; arg < literal->args + literal->arity; arg++)
        *arg += *arg < whole.head.arity ? 0 : whole.variables - whole.head.arity;
    }
    whole.variables += part.variables - part.head.arity;
  }
  return whole;
}

bool join_can_be_ordered(const Sample *sample, const Body *join) {
  if (join->traits.waiting != AWAITS_SOME_OUTPUTS || !fits_a_rule(sample, join))
    return true;
  Rule whole = whole_rule(sample, join->parts, join->part_count, false);
  return body_can_be_ordered(sample->space, &whole, low_bits(whole.length), 0);
}

bool join_viable(const Sample *sample, SpaceScratch *scratch, const Body *join) {
  const Space *space = sample->space;
  Draft draft;
  if (!traits_within_limits(sample, join->traits) || has_recursive_part(join))
    return true;
  Rule whole = whole_rule(sample, join->parts, join->part_count, false);
  return draft_of_rule(space, &whole, &draft) && !space_forbids(space, scratch, &draft) &&
         (join->traits.waiting || rule_keeps_modes(space, &draft.rule));
}

static long covered_by_parts(const Sample *sample, const Body *join, const Examples *examples) {
  size_t words = bitset_words(examples->count);
  Word *all = bitset_new(examples->count), *own = bitset_new(examples->count);
  bitset_fill(all, examples->count);
  for (size_t i = 0; i < join->part_count; i++) {
    Rule part = whole_rule(sample, &join->parts[i], 1, true);
    if (!rule_coverage(sample->space->database, &part, examples, own))
      memset(own, 0, words * sizeof *own);
    bitset_and(all, all, own, words);
  }
  long weight = covered_weight(examples, all);
  free(all);
  free(own);
  return weight;
}

/* The examples that the background proves have no bits, but count for a rule that proves them. */
static bool meets_quality_with_given(const Sample *sample, const Body *join) {
  const Task *task = sample->space->task;
  const Target *target = &task->targets.items[sample->heads.items[join->traits.head].target];
  return !task_judges_each_rule(task) || (!sample->given.tp && !sample->given.fp) ||
         quality_is_met(&task->quality, covered_by_parts(sample, join, &target->positives),
                        covered_by_parts(sample, join, &target->negatives));
}

/* For a join that is too long for a draft, or has a recursive part. Metarules and hooks judge only
 * whole drafts, and so allow no such join. */
static bool parts_allowed(const Sample *sample, SpaceScratch *scratch, const Body *join) {
  Draft all = empty_draft(sample, join), draft;
  for (size_t i = 0; i < join->part_count; i++) {
    Rule part = whole_rule(sample, &join->parts[i], 1, false);
    if (!space_contains_parts(sample->space, scratch, &part) ||
        !draft_of_rule(sample->space, &part, &draft))
      return false;
    for (size_t v = 0; v < part.head.arity; v++)
      if (!types_agree(all.types[v], draft.types[v]))
        return false;
      else if (draft.types[v] != ANY_TYPE)
        all.types[v] = draft.types[v];
  }
  return !sample->space->task->metarules.count && !task_has_hooks(sample->space->task);
}

static bool literals_allowed(const Sample *sample, const Body *join) {
  ListedLiterals literals = {0};
  for (size_t i = 0; i < join->part_count; i++) {
    Rule part;
    part_rule(sample, join->parts[i], &part);
    list_rule_literals(sample->space, &part, !i, (uint32_t)(i * MAX_VARS), &literals);
  }
  for (size_t i = 0; i < join->part_count; i++) {
    const RecursivePart *recursive = join->parts[i]->definition;
    if (recursive)
      VEC_APPEND(literals, recursive->literals.items, recursive->literals.count);
  }
  bool allowed = constraints_allow_literals(sample->space->task->constraints, &literals);
  VEC_FREE(literals);
  return allowed;
}

bool join_literals_allowed(const Sample *sample, const Body *join) {
  return !constraints_relate_literals(sample->space->task->constraints) ||
         (traits_within_limits(sample, join->traits) && !has_recursive_part(join)) ||
         literals_allowed(sample, join);
}

/* A part that rules out no negative must not free a rule from the constraints by making it big. So
 * the rule must be allowed without it too, unless they ask for its literals. */
static bool is_padded(const Sample *sample, SpaceScratch *scratch, const Body *join) {
  const Body *parts[MAX_BODY];
  Word *cover = sample_set(sample);
  bool idle = false, padded = false;
  for (size_t left_out = 0; !idle && join->part_count > 1 && left_out < join->part_count;
       left_out++) {
    for (size_t i = 0; i + 1 < join->part_count; i++)
      parts[i] = join->parts[i + (i >= left_out)];
    Body rest = body_join(sample, parts, join->part_count - 1, cover);
    idle = rest.tally.fp == join->tally.fp && traits_complete(sample, rest.traits) &&
           !sample->space->task->metarules.count;
    padded = idle && !join_allowed(sample, scratch, &rest) && literals_allowed(sample, &rest);
  }
  free(cover);
  return padded;
}

bool join_allowed(const Sample *sample, SpaceScratch *scratch, const Body *join) {
  const Space *space = &sample->whole_rules;
  if (!meets_quality_with_given(sample, join))
    return false;
  if (!fits_a_rule(sample, join))
    return parts_allowed(sample, scratch, join);
  Draft draft;
  Rule whole = whole_rule(sample, join->parts, join->part_count, false);
  Solver solver = solver_new(space->database);
  bool allowed = draft_of_rule(space, &whole, &draft) &&
                 space_contains(space, scratch, &draft, 1) &&
                 !draft_lists_an_example(&solver, &draft);
  solver_free(&solver);
  return allowed && !(space->task->constraints && rule_is_big(space, &whole, NULL) &&
                      is_padded(sample, scratch, join));
}

/* Prolog must prove exactly `cover` among the examples in `reached`, each within `steps`. */
typedef struct {
  const Sample *sample;
  const Word *reached, *cover;
  long steps;
  Solver solver;
} Expectation;

static bool runs_as_expected(void *data, const Rule *rule) {
  Expectation *expected = data;
  const Sample *sample = expected->sample;
  Plan plan;
  plan_as_written(sample->space->database, rule, &plan);
  if (plan_is_harmless(&plan))
    return true;
  Solver *solver = &expected->solver;
  *solver = solver_new(sample->space->database);
  Term values[MAX_VARS];
  bool agrees = true;
  for (size_t bit = 0;
       agrees && (bit = bitset_next(expected->reached, sample->words, bit)) != SIZE_MAX; bit++) {
    memcpy(values, sample->args[bit], rule->head.arity * sizeof *values);
    solver->steps = 0;
    Truth truth = solve_as_prolog(solver, &plan, values);
    agrees = truth == (bitset_has(expected->cover, bit) ? YES : NO) &&
             solver->steps <= expected->steps && !run_stopped(sample->run);
  }
  solver_free(solver);
  return agrees;
}

/* Tests come first, then the parts that cover least. A part that waits comes after the others. */
static int compare_parts(const void *first, const void *second) {
  const Body *a = *(const Body *const *)first, *b = *(const Body *const *)second;
  int64_t differences[] = {a->traits.waiting - b->traits.waiting,
                           !b->traits.variables - !a->traits.variables,
                           (int64_t)a->tally.tp + a->tally.fp - b->tally.tp - b->tally.fp,
                           COMPARE(a->identity, b->identity)};
  return first_difference(differences, COUNT_OF(differences));
}

const Body **join_ordered_parts(const Body *join) {
  const Body **parts = duplicate(join->parts, join->part_count, sizeof *parts);
  qsort(parts, join->part_count, sizeof *parts, compare_parts);
  return parts;
}

/* A conjunction without once/1. With `any_order` it is the last resort, and may be slow. */
static bool plain_clause(const Sample *sample, const Body *join, const Body **parts, bool any_order,
                         ProgramClause *clause) {
  Expectation expected = {sample, sample->heads.items[join->traits.head].examples, join->cover,
                          .steps = any_order ? MOST_STEPS : sample->run->tuning.plain_clause_steps};
  Rule whole = whole_rule(sample, parts, join->part_count, true);
  if (!order_by_readiness(sample->space, &whole, 0, &(VarSet){empty_draft(sample, join).safe}) ||
      !(any_order
            ? space_find_order(sample->space, &whole, &expected.solver, runs_as_expected, &expected)
            : runs_as_expected(&expected, &whole)))
    return false;
  if (clause) {
    centre_thresholds(sample->space->database, &whole, 1);
    order_for_hooks(sample->space, &whole);
    *clause = rule_clause(sample->space->database, &whole);
  }
  return true;
}

/* A part is run once, unless it binds an output of the head, whose other values may be wanted. */
static bool part_clause(const Sample *sample, const Body *part, const Word *reached, VarSet *safe,
                        bool to_print, ProgramClause *clause) {
  Database *database = sample->space->database;
  Terms *terms = database->terms;
  Rule rule = whole_rule(sample, &part, 1, true);
  VarSet before = *safe, after = before;
  Expectation expected = {sample, reached, part->cover, .steps = MOST_STEPS};
  if (!part->definition &&
      (!order_by_readiness(sample->space, &rule, 0, &after) ||
       !(runs_as_expected(&expected, &rule) ||
         space_find_order(sample->space, &rule, &expected.solver, runs_as_expected, &expected))))
    return false;
  *safe = after & rule_head_vars(&rule);
  if (to_print)
    centre_thresholds(database, &rule, 1);
  *clause = rule_clause(database, &rule);
  if (part->definition) {
    Term call = term_compound(terms, part->definition->name, term_args(terms, clause->head),
                              rule.head.arity);
    *clause = clause_from_literals(terms, (Term[]){clause->head, call}, 2);
  }
  if (part->definition || (part->traits.variables && *safe == before))
    *clause = clause_once(terms, *clause);
  return true;
}

/* One part may guard another that throws, or bind its input. So each comes as soon as it can run,
 * which never keeps a later one from running. */
static bool committed_clause(const Sample *sample, const Body *join, const Body **parts,
                             ProgramClause *clause) {
  VarSet safe = empty_draft(sample, join).safe;
  ProgramClause *clauses = NEW(ProgramClause, join->part_count);
  Word *reached =
      duplicate(sample->heads.items[join->traits.head].examples, sample->words, sizeof *reached);
  bool runs = true;
  for (size_t i = 0; runs && i < join->part_count; i++) {
    size_t next = i;
    while (next < join->part_count &&
           !part_clause(sample, parts[next], reached, &safe, clause, &clauses[i]))
      next++;
    runs = next < join->part_count;
    const Body *chosen = parts[runs ? next : i];
    memmove(parts + i + 1, parts + i, (runs ? next - i : 0) * sizeof *parts);
    parts[i] = chosen;
    bitset_and(reached, reached, parts[i]->cover, sample->words);
  }
  if (runs && clause)
    *clause = clauses_conjoin(sample->space->task->terms, clauses, join->part_count);
  free(reached);
  free(clauses);
  return runs;
}

bool join_clause(const Sample *sample, const Body *join, ProgramClause *clause) {
  const Body **parts = join_ordered_parts(join);
  size_t searching = 0;
  for (size_t i = 0; i < join->part_count; i++)
    searching += parts[i]->traits.variables > 0;
  /* The hooks have judged a plain conjunction. */
  bool fits = fits_a_rule(sample, join),
       backtracks = searching > 1 && !task_has_hooks(sample->space->task);
  bool made = (fits && backtracks && !sample->run->options.join &&
               plain_clause(sample, join, parts, false, clause)) ||
              ((backtracks || !fits) && committed_clause(sample, join, parts, clause)) ||
              (fits && plain_clause(sample, join, parts, true, clause));
  free(parts);
  return made;
}
