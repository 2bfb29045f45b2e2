#include "model/parts/part_clauses.h"

#include "logic/write.h"

enum { NUMBER, ATOM, VALUE, ARITY };

static bool is_numbered(const Terms *terms, Term goal) {
  return term_arity(terms, goal) == ARITY &&
         term_kind(terms, term_args(terms, goal)[NUMBER]) == TERM_INTEGER;
}

bool read_points_head(const Terms *terms, Term head, PointsHead *read) {
  const Term *args = term_args(terms, head);
  if (!is_numbered(terms, head) || term_kind(terms, args[VALUE]) != TERM_INTEGER)
    return false;
  *read = (PointsHead){(long)term_node(terms, args[NUMBER])->integer,
                       (long)term_node(terms, args[VALUE])->integer, args[ATOM]};
  return true;
}

/* The U of `P is 1 / (1 + exp(-U * Total))`, found by following last arguments; or 0. */
static double point_log_odds(const Terms *terms, Term term) {
  while (term_arity(terms, term) && !term_is(terms, term, "*", 2))
    term = term_args(terms, term)[term_arity(terms, term) - 1];
  double factor;
  return term_arity(terms, term) && term_to_number(terms, *term_args(terms, term), &factor) &&
                 factor < 0
             ? -factor
             : 0;
}

bool read_probability_clause(const Terms *terms, Term clause, ProbabilityClause *read) {
  const Term *sides = term_args(terms, clause);
  if (!term_is(terms, clause, ":-", 2) || !term_is(terms, *sides, "probability", 2))
    return false;
  *read = (ProbabilityClause){*term_args(terms, *sides), sides[1], point_log_odds(terms, sides[1])};
  return true;
}

static bool is_split_for(const Terms *terms, Term clause, Term goal) {
  const Term *sides = term_args(terms, clause);
  if (!term_is(terms, clause, ":-", 2) || !is_numbered(terms, *sides) ||
      !term_is(terms, sides[1], ";", 2) || !term_is(terms, *term_args(terms, sides[1]), "->", 2))
    return false;
  const Term *own = term_args(terms, *sides), *wanted = term_args(terms, goal);
  return term_name(terms, *sides) == term_name(terms, goal) && own[NUMBER] == wanted[NUMBER] &&
         own[ATOM] == wanted[ATOM];
}

bool take_split_clause(const Terms *terms, const Clauses *clauses, Term goal, bool *taken,
                       SplitClause *read) {
  for (size_t i = 0; is_numbered(terms, goal) && i < clauses->count; i++)
    if (!taken[i] && is_split_for(terms, clauses->items[i].term, goal)) {
      const Term *choice = term_args(terms, term_args(terms, clauses->items[i].term)[1]);
      const Term *yes = term_args(terms, choice[0]);
      *read = (SplitClause){term_args(terms, goal)[ATOM], yes[0], yes[1], choice[1]};
      return taken[i] = true;
    }
  return false;
}

void write_test_parts(Text *texts, Terms *terms, Term atom, Term test, const Term *parts,
                      size_t count) {
  Numbers all = {0};
  VEC_PUSH(all, atom);
  VEC_APPEND(all, parts, count);
  Text *written = NEW(Text, all.count);
  /* With the atom twice, none of its variables is a singleton. */
  write_clause_parts(written, terms,
                     term_compound(terms, term_atom(terms, ","), (Term[]){atom, atom}, 2), test,
                     all.items, all.count);
  memcpy(texts, written + 1, count * sizeof *texts);
  VEC_FREE(*written);
  free(written);
  VEC_FREE(all);
}
