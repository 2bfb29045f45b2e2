#include "verify/target_conflicts.h"

#include "verify/rule_atoms.h"

bool targets_may_conflict(const Task *task) {
  return task->targets.count > 1 && constraints_relate_rules(task->constraints) &&
         bias_consults(task->bias, "head_literal");
}

bool rules_conflict(const Task *task, const ListedLiterals pair[2]) {
  ListedLiterals both = {0};
  VEC_APPEND(both, pair[0].items, pair[0].count);
  VEC_APPEND(both, pair[1].items, pair[1].count);
  bool refused = !bias_allows_rules(task, &both);
  both.items[0].name = both.items[pair[0].count].name = term_atom(task->terms, "$any_target");
  bool conflict = refused && bias_allows_rules(task, &both);
  VEC_FREE(both);
  return conflict;
}

static bool has_calls(const Outline *outline) {
  VEC_EACH (clause, outline->clauses)
    VEC_EACH (literal, clause->body)
      if (literal->callees.count)
        return true;
  return false;
}

static bool clauses_conflict(const Task *task, const OutlineClause *earlier,
                             const OutlineClause *later, ListedLiterals *first) {
  ListedLiterals pair[2] = {0};
  list_clause_literals(earlier, &pair[0]);
  list_clause_literals(later, &pair[1]);
  bool conflict = earlier->head.called != later->head.called && rules_conflict(task, pair);
  for (size_t i = 0; i < COUNT_OF(pair); i++)
    if (conflict && first && !first[i].count)
      first[i] = pair[i];
    else
      VEC_FREE(pair[i]);
  return conflict;
}

void find_target_conflicts(const Task *task, const Clauses *clauses, Violations *violations,
                           ListedLiterals *first) {
  if (!targets_may_conflict(task))
    return;
  Outline outline = outline_new(task, clauses, violations);
  const OutlineClause *all = outline.clauses.items;
  size_t count = has_calls(&outline) ? 0 : outline.clauses.count;
  bool *blamed = NEW(bool, count + 1);
  for (size_t later = 0; later < count; later++)
    for (size_t earlier = 0; earlier < later && !blamed[later]; earlier++)
      if (!blamed[earlier] && clauses_conflict(task, &all[earlier], &all[later], first)) {
        const Signature *other = &all[earlier].head.called->signature;
        blamed[later] = true;
        violate(&outline, &all[later], "beside a rule for %s, it breaks the constraints of %s",
                outline_indicator(&outline, other->name, other->arity), task->bias->path);
      }
  free(blamed);
  outline_free(&outline);
}

static Clauses clauses_of(const Task *task, const Program *program) {
  Clauses clauses = {0};
  VEC_EACH (clause, program->clauses)
    VEC_PUSH(clauses, (Clause){.term = clause_to_term(task->terms, clause)});
  return clauses;
}

Violations program_target_conflicts(const Task *task, const Program *program,
                                    ListedLiterals *first) {
  Clauses clauses = clauses_of(task, program);
  Violations violations = {0};
  find_target_conflicts(task, &clauses, &violations, first);
  VEC_FREE(clauses);
  return violations;
}

bool program_is_allowed_whole(const Task *task, const Program *program) {
  Clauses clauses = clauses_of(task, program);
  Violations violations = {0};
  Outline outline = outline_new(task, &clauses, &violations);
  ListedLiterals literals = {0};
  VEC_EACH (clause, outline.clauses)
    list_clause_literals(clause, &literals);
  bool allowed = !violations.count && program->clauses.count <= NUMBERED_CLAUSES &&
                 bias_allows_rules(task, &literals);
  VEC_FREE(literals);
  outline_free(&outline);
  violations_free(&violations);
  VEC_FREE(clauses);
  return allowed;
}
