#include "logic/void_arguments.h"

static size_t occurrences(const Terms *terms, Term term, Term variable) {
  size_t count = term == variable;
  for (size_t i = 0; term_is_open(term) && i < term_arity(terms, term); i++)
    count += occurrences(terms, term_args(terms, term)[i], variable);
  return count;
}

static bool is_variable(const Terms *terms, Term term) {
  return term_kind(terms, term) == TERM_VARIABLE;
}

static bool last_call_repeats_an_argument(const Terms *terms, const ProgramClause *clause) {
  Numbers literals = clause_literals(terms, clause);
  bool repeats = false;
  for (size_t i = 0; literals.count > 1 && i < term_arity(terms, clause->head); i++) {
    Term argument = term_args(terms, clause->head)[i];
    repeats |= is_variable(terms, argument) && occurrences(terms, VEC_LAST(literals), argument) > 1;
  }
  VEC_FREE(literals);
  return repeats;
}

static bool has_void(const Terms *terms, const ProgramClause *clause, Term goal) {
  for (size_t i = 0; i < term_arity(terms, goal); i++) {
    Term argument = term_args(terms, goal)[i];
    if (is_variable(terms, argument) && !occurrences(terms, clause->head, argument) &&
        occurrences(terms, clause->goals, argument) == 1)
      return true;
  }
  return false;
}

static void declare_table(Program *program, Term name, size_t arity) {
  VEC_EACH (known, program->directives)
    if (known->kind == DECLARE_TABLE && known->name == name && known->arity == arity)
      return;
  VEC_PUSH(program->directives, (Directive){DECLARE_TABLE, name, (uint32_t)arity});
}

void table_calls_with_voids(const Terms *terms, Program *program) {
  bool exposed = false;
  VEC_EACH (clause, program->clauses)
    exposed |= last_call_repeats_an_argument(terms, clause);
  if (!exposed)
    return;
  VEC_EACH (clause, program->clauses) {
    Numbers literals = clause_literals(terms, clause);
    for (const Term *goal = literals.items + 1; goal < literals.items + literals.count; goal++) {
      const TermNode *node = term_node(terms, *goal);
      if (has_void(terms, clause, *goal) &&
          program_defines(program, terms, node->name, node->length))
        declare_table(program, node->name, node->length);
    }
    VEC_FREE(literals);
  }
}
