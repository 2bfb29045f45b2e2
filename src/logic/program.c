#include "logic/program.h"

#include "base/numbers.h"

bool is_control_construct(const Terms *terms, Term goal) {
  return term_is(terms, goal, ",", 2) || term_is(terms, goal, ";", 2) ||
         term_is(terms, goal, "->", 2) || term_is(terms, goal, "\\+", 1) ||
         term_is(terms, goal, "once", 1);
}

static unsigned count_goals(const Terms *terms, const Term *goals, size_t count) {
  unsigned total = 0;
  for (size_t i = 0; i < count; i++)
    total += is_control_construct(terms, goals[i])
                 ? count_goals(terms, term_args(terms, goals[i]), term_arity(terms, goals[i]))
                 : 1;
  return total;
}

ProgramClause clause_from_literals(Terms *terms, const Term *literals, size_t count) {
  assert(count > 0);
  return (ProgramClause){literals[0], term_list(terms, literals + 1, count - 1, terms->nil),
                         1 + count_goals(terms, literals + 1, count - 1)};
}

ProgramClause clause_from_term(Terms *terms, Term term) {
  if (!term_is(terms, term, ":-", 2))
    return clause_from_literals(terms, &term, 1);
  Numbers literals = {0};
  VEC_PUSH(literals, term_args(terms, term)[0]);
  split_commas(terms, term_args(terms, term)[1], &literals);
  ProgramClause clause = clause_from_literals(terms, literals.items, literals.count);
  VEC_FREE(literals);
  return clause;
}

Term clause_to_term(Terms *terms, const ProgramClause *clause) {
  if (clause->goals == terms->nil)
    return clause->head;
  Numbers literals = clause_literals(terms, clause);
  Term sides[] = {clause->head, join_commas(terms, literals.items + 1, literals.count - 1)};
  VEC_FREE(literals);
  return term_compound(terms, term_atom(terms, ":-"), sides, 2);
}

Numbers clause_literals(const Terms *terms, const ProgramClause *clause) {
  Numbers literals = {0};
  VEC_PUSH(literals, clause->head);
  LIST_EACH (goal, terms, clause->goals)
    VEC_PUSH(literals, *goal);
  return literals;
}

unsigned program_size(const Program *program) {
  unsigned size = 0;
  VEC_EACH (clause, program->clauses)
    size += clause->size;
  return size;
}

bool program_defines(const Program *program, const Terms *terms, Term name, size_t arity) {
  VEC_EACH (clause, program->clauses)
    if (term_name(terms, clause->head) == name && term_arity(terms, clause->head) == arity)
      return true;
  return false;
}

FunctorIndex program_heads(const Program *program, const Terms *terms) {
  FunctorIndex heads = {0};
  for (size_t i = 0; i < program->clauses.count; i++) {
    Term head = program->clauses.items[i].head;
    functor_index_add(&heads, term_name(terms, head), term_arity(terms, head), i);
  }
  return heads;
}

static size_t first_clause_for(const FunctorIndex *heads, const Terms *terms, Term goal) {
  return functor_index_find(heads, term_name(terms, goal), term_arity(terms, goal));
}

bool program_has_calls(const Program *program, const Terms *terms) {
  FunctorIndex heads = program_heads(program, terms);
  bool calls = false;
  VEC_EACH (clause, program->clauses)
    LIST_EACH (literal, terms, clause->goals) {
      Term goal = term_is(terms, *literal, "\\+", 1) ? *term_args(terms, *literal) : *literal;
      calls |= first_clause_for(&heads, terms, goal) != NO_FUNCTOR;
    }
  functor_index_free(&heads);
  return calls;
}

/* With `may_break`, a long clause of independent parts gets a line for each. */
static void write_goals(Text *text, const Terms *terms, const ProgramClause *clause,
                        bool may_break) {
  enum { LONG_CLAUSE = 9 };
  Numbers literals = clause_literals(terms, clause);
  bool breaks =
      may_break && clause->size >= LONG_CLAUSE && term_is(terms, VEC_LAST(literals), "once", 1);
  write_clause(text, terms, clause->head, literals.items + 1, literals.count - 1,
               breaks ? "\n    " : " ");
  VEC_FREE(literals);
}

void write_program_clause(Text *text, const Terms *terms, const ProgramClause *clause) {
  write_goals(text, terms, clause, false);
}

static void write_directive(Text *text, const Terms *terms, const Directive *directive) {
  static const char *const WORDS[] = {"redefine_system_predicate(", "multifile ", "dynamic ",
                                      "table "};
  text_printf(text, ":- %s", WORDS[directive->kind]);
  if (directive->kind == DECLARE_REDEFINED) {
    write_term(text, terms, directive->name);
    for (size_t i = 0; i < directive->arity; i++)
      text_add(text, i ? ",_" : "(_");
    text_add(text, directive->arity ? "))" : ")");
  } else
    write_indicator(text, terms, directive->name, directive->arity);
  text_add(text, ".\n");
}

void write_program(Text *text, const Terms *terms, const Program *program) {
  for (DirectiveKind kind = DECLARE_REDEFINED; kind <= DECLARE_TABLE; kind++)
    VEC_EACH (directive, program->directives)
      if (directive->kind == kind)
        write_directive(text, terms, directive);
  FunctorIndex heads = program_heads(program, terms);
  size_t count = program->clauses.count;
  uint64_t *order = NEW(uint64_t, count);
  for (size_t i = 0; i < count; i++)
    order[i] = first_clause_for(&heads, terms, program->clauses.items[i].head) << 32 | i;
  qsort(order, count, sizeof *order, compare_keys);
  for (size_t i = 0; i < count; i++) {
    write_goals(text, terms, &program->clauses.items[(uint32_t)order[i]], true);
    text_add(text, "\n");
  }
  free(order);
  functor_index_free(&heads);
}

void program_free(Program *program) {
  VEC_FREE(program->directives);
  VEC_FREE(program->clauses);
}
