#include "logic/subsume.h"

#include "logic/term_match.h"
#include "logic/unify.h"

typedef struct {
  const Run *run;
  const Terms *terms;
  const Numbers *specific;
  TermMatch theta;
} Matcher;

static bool match(Matcher *matcher, Term pattern, Term term) {
  return match_term(matcher->terms, pattern, term, &matcher->theta);
}

static size_t count_images(Matcher *matcher, Term literal, size_t most) {
  size_t images = 0, mark = matcher->theta.bound;
  for (size_t i = 1; i < matcher->specific->count && images < most; i++) {
    images += match(matcher, literal, matcher->specific->items[i]);
    match_undo(&matcher->theta, mark);
  }
  return images;
}

/* Whether a term has a marked variable that is still unbound; with `marking`, marks its own. */
static bool touches(const Matcher *matcher, Term term, bool *marked, bool marking) {
  const TermNode *node = term_node(matcher->terms, term);
  if (node->kind == TERM_VARIABLE)
    return !matcher->theta.values[node->integer] && (marked[node->integer] |= marking);
  bool found = false;
  for (size_t i = 0; term_is_open(term) && i < node->length; i++)
    found |= touches(matcher, node->args[i], marked, marking);
  return found;
}

static void swap(Term *a, Term *b) {
  Term kept = *a;
  *a = *b;
  *b = kept;
}

/* Moves to the front the literals that unbound variables link to the first, and counts them. */
static size_t gather_linked(const Matcher *matcher, Term *literals, size_t count) {
  bool *marked = NEW(bool, count_variables(matcher->terms, literals, count));
  size_t linked = 1;
  for (size_t done = 0; done < linked; done++) {
    touches(matcher, literals[done], marked, true);
    for (size_t i = linked; i < count; i++)
      if (touches(matcher, literals[i], marked, false))
        swap(&literals[linked++], &literals[i]);
  }
  free(marked);
  return linked;
}

static bool match_all(Matcher *matcher, Term *literals, size_t count);

/* Branches on the literal with the fewest images. */
static bool match_linked(Matcher *matcher, Term *literals, size_t count) {
  size_t fewest = SIZE_MAX, mark = matcher->theta.bound;
  for (size_t i = 0; i < count && fewest > 2; i++) {
    size_t images = count_images(matcher, literals[i], fewest);
    if (images < fewest) {
      fewest = images;
      swap(&literals[0], &literals[i]);
    }
  }
  for (size_t i = 1; i < matcher->specific->count && !run_stopped(matcher->run); i++) {
    if (match(matcher, literals[0], matcher->specific->items[i]) &&
        match_all(matcher, literals + 1, count - 1))
      return true;
    match_undo(&matcher->theta, mark);
  }
  return false;
}

static bool match_first_image(Matcher *matcher, Term literal) {
  for (size_t i = 1; i < matcher->specific->count; i++)
    if (match(matcher, literal, matcher->specific->items[i]))
      return true;
  return false;
}

/* Matches the literals that have no choice, moves them to the front and counts them in `done`.
 * False if one has no image. */
static bool match_forced(Matcher *matcher, Term *literals, size_t count, size_t *done) {
  for (size_t before = SIZE_MAX; before != *done && !run_stopped(matcher->run);) {
    before = *done;
    for (size_t i = *done; i < count; i++) {
      if (count_images(matcher, literals[i], 2) > 1)
        continue;
      if (!match_first_image(matcher, literals[i]))
        return false;
      swap(&literals[(*done)++], &literals[i]);
    }
  }
  return true;
}

/* Groups that share no unbound variable cannot help each other, so none is tried twice. In a
 * renaming they compete for the same variables, and so are one group. */
static bool match_all(Matcher *matcher, Term *literals, size_t count) {
  size_t done = 0;
  if (!match_forced(matcher, literals, count, &done))
    return false;
  for (size_t linked; done < count; done += linked) {
    linked = matcher->theta.renames ? count - done
                                    : gather_linked(matcher, literals + done, count - done);
    if (!match_linked(matcher, literals + done, linked))
      return false;
  }
  return true;
}

/* Takes a matcher whose `theta` is empty, and leaves the values in it for the caller to free. */
static bool match_clause(Matcher *matcher, const Numbers *general, size_t variables) {
  matcher->theta.values = NEW(Term, variables);
  matcher->theta.trail = NEW(uint32_t, variables);
  Term *literals = duplicate(general->items, general->count, sizeof *literals);
  bool matches = match(matcher, literals[0], matcher->specific->items[0]) &&
                 match_all(matcher, literals + 1, general->count - 1);
  free(literals);
  free(matcher->theta.trail);
  return matches;
}

bool clause_subsumes(const Run *run, const Terms *terms, const Numbers *general,
                     const Numbers *specific, Numbers *theta) {
  Matcher matcher = {run, terms, .specific = specific};
  size_t variables = count_variables(terms, general->items, general->count);
  bool subsumes = match_clause(&matcher, general, variables);
  theta->count = 0;
  VEC_APPEND(*theta, matcher.theta.values, variables);
  free(matcher.theta.values);
  return subsumes;
}

/* A renaming takes distinct literals to distinct ones, so with as many it reaches them all. */
bool clauses_are_variants(const Run *run, const Terms *terms, const Numbers *a, const Numbers *b) {
  Matcher matcher = {run, terms, b, .theta.renames = true};
  bool variants =
      a->count == b->count && match_clause(&matcher, a, count_variables(terms, a->items, a->count));
  free(matcher.theta.values);
  return variants;
}
