#include "source/aleph/hooks.h"
#include "verify/outline.h"
#include "verify/target_conflicts.h"

static void check_bounds(Outline *outline) {
  const Options *options = &outline->task->run->options;
  size_t rules = outline->clauses.count, size = rules;
  VEC_EACH (clause, outline->clauses)
    size += clause->body.count;
  if (options->max_rules && rules > (size_t)options->max_rules)
    violate(outline, NULL, "it has %zu rules, and --max-rules is %ld", rules, options->max_rules);
  if (options->max_literals && size > (size_t)options->max_literals)
    violate(outline, NULL, "it has %zu literals, and --max-literals is %ld", size,
            options->max_literals);
}

static void check_hooks(Outline *outline, const OutlineClause *clause) {
  Terms *terms = outline->terms;
  ProgramClause written = {clause->head.goal, .goals = terms->nil};
  for (size_t i = clause->body.count; i--;)
    written.goals = term_list(terms, &clause->body.items[i].goal, 1, written.goals);
  if (!hooks_allow((Task *)outline->task, &written, 1))
    violate(outline, clause, "%sprune/1 or a constraint on false/0 rejects it",
            outline->task->hooks.determines ? "a determination, " : "");
}

/* The constraints have words only for rules that pass every other check. */
void find_violations(const Task *task, const Clauses *clauses, Violations *violations) {
  size_t before = violations->count;
  Outline outline = outline_new(task, clauses, violations);
  infer_invented_signatures(&outline);
  VEC_EACH (clause, outline.clauses)
    if (check_declared(&outline, clause)) {
      check_form(&outline, clause);
      check_limits(&outline, clause);
      check_modes(&outline, clause);
      check_metarules(&outline, clause);
      if (task_has_hooks(task))
        check_hooks(&outline, clause);
    }
  check_calls(&outline);
  check_bounds(&outline);
  if (violations->count == before)
    check_constraints(&outline);
  if (violations->count == before)
    find_target_conflicts(task, clauses, violations, NULL);
  outline_free(&outline);
}

void violations_free(Violations *violations) {
  VEC_EACH (violation, *violations)
    free(violation->reason);
  VEC_FREE(*violations);
}
