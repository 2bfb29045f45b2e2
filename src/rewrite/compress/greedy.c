/* Rounds of proposing divisors and inventing the best, until none saves a literal. */
#include "base/numbers.h"
#include "rewrite/compress/compression.h"

/* A round weighs the first few proposals, and more only while none of them pays. */
enum { USUALLY_WEIGHED = 150, MOST_WEIGHED = 3000 };

static void folding_free(Folding *folding) {
  VEC_FREE(folding->mergers);
  VEC_FREE(folding->members);
  free(folding->taken);
}

static Term call_of(const RuleBase *base, Term divisor, Term name) {
  Term head = rule_head(base, *term_args(base->terms, divisor));
  return term_compound(base->terms, name, term_args(base->terms, head),
                       term_arity(base->terms, head));
}

/* A call is as hard to move as any goal that it stands for. */
static void declare(RuleBase *base, Term divisor, Term name) {
  bool fixed = false, recursive = false;
  for (size_t a = 0; a < term_arity(base->terms, divisor); a++) {
    Term alternative = term_args(base->terms, divisor)[a];
    fixed |= calls_any(base, alternative, is_fixed);
    recursive |= calls_any(base, alternative, is_recursive);
  }
  Callee *declared = callee_of(base, call_of(base, divisor, name));
  declared->fixed = fixed;
  declared->recursive = recursive;
  declared->loose = ~(Word)0;
}

static Folding fold_everywhere(RuleBase *base, Term divisor, Term name) {
  Folding folding = {.taken = bitset_new(base->rules.count)};
  declare(base, divisor, name);
  find_folds(base, divisor, name, false, &folding);
  Term complement = folding.mergers.count ? complement_divisor(base, divisor) : NO_TERM;
  if (complement)
    find_folds(base, complement, name, true, &folding);
  return folding;
}

typedef struct {
  Term divisor;
  long gain;
  uint32_t user; /* a predicate that would call it */
} Invention;
typedef VEC(Invention) Inventions;

static bool passes_max_rules(const RuleBase *base, Term divisor, const Folding *folding) {
  long most = base->run->options.max_rules;
  long added = (long)(term_arity(base->terms, divisor) + folding->mergers.count) -
               (long)folding->members.count;
  if (!most || added <= 0)
    return false;
  VEC_EACH (rule, base->rules)
    most -= rule->term != NO_TERM;
  return added > most;
}

static Invention weigh(RuleBase *base, Term divisor) {
  Folding folding = fold_everywhere(base, divisor, term_atom(base->terms, "$invented"));
  Invention candidate = {divisor, folding.saving, 0};
  for (size_t a = 0; a < term_arity(base->terms, divisor); a++)
    candidate.gain -= 1 + (long)rule_length(base, term_args(base->terms, divisor)[a]);
  if (passes_max_rules(base, divisor, &folding))
    candidate.gain = 0;
  if (folding.members.count)
    candidate.user = base->rules.items[*folding.members.items].owner;
  folding_free(&folding);
  return candidate;
}

static bool is_in_use(const RuleBase *base, Term name) {
  VEC_EACH (callee, base->callees)
    if (callee->name == name)
      return true;
  return base->task &&
         name_is_taken(base->task, term_atom(base->task->terms, term_string(base->terms, name)));
}

/* Named after a user, so that it is unlikely to clash with a file loaded beside this one. */
static Term fresh_name(RuleBase *base, uint32_t user) {
  const char *stem = term_string(base->terms, base->callees.items[user].name);
  const char *suffix = strstr(stem, "_part");
  for (;;) {
    char *text =
        format_string("%.*s_part%zu", (int)(suffix ? (size_t)(suffix - stem) : strlen(stem)), stem,
                      ++base->invented);
    Term name = term_atom(base->terms, text);
    free(text);
    if (!is_in_use(base, name))
      return name;
  }
}

/* Returns whether any rule folded. Clears in `given` the arguments that a call leaves unbound. */
static bool fold_once(RuleBase *base, Term divisor, Term name, Word *given) {
  Folding folding = fold_everywhere(base, divisor, name);
  VEC_EACH (merger, folding.mergers) {
    for (size_t i = 0; i < merger->count; i++)
      replace_rule(base, folding.members.items[merger->first + i], i ? NO_TERM : merger->folded);
    *given &= merger->settled;
  }
  bool folded = folding.mergers.count;
  folding_free(&folding);
  return folded;
}

static void invent(RuleBase *base, Invention candidate) {
  Term name = fresh_name(base, candidate.user), head = call_of(base, candidate.divisor, name);
  Word given = ~(Word)0;
  /* One rule may hold the divisor several times. */
  while (fold_once(base, candidate.divisor, name, &given))
    ;
  assert(!callee_of(base, head)->defined);
  callee_of(base, head)->given = given & low_bits(term_arity(base->terms, head));
  callee_of(base, head)->loose = 0;
  for (size_t a = 0; a < term_arity(base->terms, candidate.divisor); a++) {
    Term alternative = term_args(base->terms, candidate.divisor)[a], parts[WORD_BITS] = {head};
    memcpy(parts + 1, rule_goals(base, alternative),
           rule_length(base, alternative) * sizeof *parts);
    store_rule(base, make_rule(base, parts, 1 + rule_length(base, alternative)));
    note_loose(base, &VEC_LAST(base->rules));
  }
}

static int by_gain(const void *a, const void *b) {
  const Invention *first = a, *second = b;
  return first->gain != second->gain ? COMPARE(second->gain, first->gain)
                                     : COMPARE(first->divisor, second->divisor);
}

/* The divisors that save literals, the best first. */
static void find_candidates(RuleBase *base, Inventions *candidates) {
  Numbers divisors = {0};
  propose_divisors(base, &divisors);
  candidates->count = 0;
  for (size_t i = 0; i < MIN(divisors.count, candidates->count ? USUALLY_WEIGHED : MOST_WEIGHED) &&
                     !run_stopped(base->run);
       i++) {
    Invention candidate = weigh(base, divisors.items[i]);
    if (candidate.gain > 0)
      VEC_PUSH(*candidates, candidate);
  }
  VEC_SORT(*candidates, by_gain);
  VEC_FREE(divisors);
}

/* After a round's best divisor, another is taken only if it still gains all that it did. */
void invent_while_it_pays(RuleBase *base) {
  Inventions candidates = {0};
  for (find_candidates(base, &candidates); candidates.count; find_candidates(base, &candidates))
    for (size_t i = 0; i < candidates.count && !run_stopped(base->run); i++) {
      Invention candidate = weigh(base, candidates.items[i].divisor);
      if (candidate.gain >= candidates.items[i].gain)
        invent(base, candidate);
    }
  VEC_FREE(candidates);
}
