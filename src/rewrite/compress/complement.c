/* The negation of a small divisor, by truth table. With it, one predicate for "a or b, not both"
 * also serves the rules that say "both or neither". */
#include "rewrite/compress/compression.h"

enum { MOST_ATOMS = 4, CASES = 1 << MOST_ATOMS };

typedef struct {
  Term atoms[MOST_ATOMS];
  size_t count;
} Atoms;

/* The cases, a bit each, in which the `tested` atoms are true just where `values` says. */
static Word cases_of(Word tested, Word values) {
  Word cases = 0;
  for (Word c = 0; c < CASES; c++)
    cases |= (c & tested) == values ? BIT(c) : 0;
  return cases;
}

/* An alternative with a variable of its own is no truth function of its atoms. */
static bool add_cases(RuleBase *base, Term alternative, Atoms *atoms, Word *cases) {
  Word holds = low_bits(CASES);
  for (size_t i = 0; i < rule_length(base, alternative); i++) {
    Term goal = rule_goals(base, alternative)[i], atom = goal_atom(base, goal);
    size_t index = 0;
    while (index < atoms->count && atoms->atoms[index] != atom)
      index++;
    if (index == MOST_ATOMS || callee_of(base, goal)->fixed)
      return false;
    atoms->atoms[index] = atom;
    atoms->count = MAX(atoms->count, index + 1);
    holds &= cases_of(BIT(index), atom == goal ? BIT(index) : 0);
  }
  *cases |= holds;
  return variables_in(base->terms, alternative) == variables_with_head(base, alternative, 0);
}

typedef struct {
  Word tested, values;
} Cube;

/* The conjunction within `allowed` that covers most of `wanted`, and of those the shortest. */
static Cube best_cube(const Atoms *atoms, Word allowed, Word wanted) {
  Cube best = {0};
  long best_score = -1;
  for (Word tested = 0; tested < BIT(atoms->count); tested++)
    for (Word values = 0; values <= tested; values++) {
      Word cases = values & ~tested ? 0 : cases_of(tested, values);
      long score = (long)count_bits(cases & wanted) * CASES - (long)count_bits(tested);
      if (!(cases & ~allowed) && score > best_score) {
        best = (Cube){tested, values};
        best_score = score;
      }
    }
  return best;
}

static Term cube_alternative(RuleBase *base, Term head, const Atoms *atoms, Cube cube) {
  Term parts[1 + MOST_ATOMS] = {head};
  size_t count = 1;
  EACH_BIT (i, cube.tested)
    parts[count++] = cube.values & BIT(i) ? atoms->atoms[i] : negate_goal(base, atoms->atoms[i]);
  return make_rule(base, parts, count);
}

Term complement_divisor(RuleBase *base, Term divisor) {
  const Term *alternatives = term_args(base->terms, divisor);
  Atoms atoms = {0};
  Word holds = 0;
  for (size_t i = 0; i < term_arity(base->terms, divisor); i++)
    if (!add_cases(base, alternatives[i], &atoms, &holds))
      return NO_TERM;
  Word fails = ~holds & low_bits(CASES);
  Term opposites[CASES];
  size_t count = 0;
  for (Word wanted = holds ? fails : 0; wanted;) {
    Cube cube = best_cube(&atoms, fails, wanted);
    opposites[count++] = cube_alternative(base, rule_head(base, *alternatives), &atoms, cube);
    wanted &= ~cases_of(cube.tested, cube.values);
  }
  return count ? term_compound(base->terms, base->rule_name, opposites, count) : NO_TERM;
}
