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

static Term call_of(const Theory *theory, Term divisor, Term name) {
  Term head = rule_head(theory, *term_args(theory->terms, divisor));
  return term_compound(theory->terms, name, term_args(theory->terms, head),
                       term_arity(theory->terms, head));
}

/* A call is as hard to move as any goal that it stands for. */
static void declare(Theory *theory, Term divisor, Term name) {
  bool fixed = false, recursive = false;
  for (size_t a = 0; a < term_arity(theory->terms, divisor); a++) {
    Term alternative = term_args(theory->terms, divisor)[a];
    fixed |= calls_any(theory, alternative, is_fixed);
    recursive |= calls_any(theory, alternative, is_recursive);
  }
  Procedure *declared = procedure_of(theory, call_of(theory, divisor, name));
  declared->fixed = fixed;
  declared->recursive = recursive;
  declared->loose = ~(Word)0;
}

static Folding fold_everywhere(Theory *theory, Term divisor, Term name) {
  Folding folding = {.taken = bitset_new(theory->rules.count)};
  declare(theory, divisor, name);
  find_folds(theory, divisor, name, false, &folding);
  Term complement = folding.mergers.count ? complement_divisor(theory, divisor) : NO_TERM;
  if (complement)
    find_folds(theory, complement, name, true, &folding);
  return folding;
}

typedef struct {
  Term divisor;
  long gain;
  uint32_t user; /* a procedure that would call it */
} Offer;

static Offer weigh(Theory *theory, Term divisor) {
  Folding folding = fold_everywhere(theory, divisor, term_atom(theory->terms, "$invented"));
  Offer offer = {divisor, folding.saving, 0};
  for (size_t a = 0; a < term_arity(theory->terms, divisor); a++)
    offer.gain -= 1 + (long)rule_length(theory, term_args(theory->terms, divisor)[a]);
  if (folding.members.count)
    offer.user = theory->rules.items[*folding.members.items].owner;
  folding_free(&folding);
  return offer;
}

static bool is_in_use(const Theory *theory, Term name) {
  VEC_EACH (procedure, theory->procedures)
    if (procedure->name == name)
      return true;
  return false;
}

/* Named after a user, so that it is unlikely to clash with a file loaded beside this one. */
static Term fresh_name(Theory *theory, uint32_t user) {
  const char *stem = term_string(theory->terms, theory->procedures.items[user].name);
  const char *suffix = strstr(stem, "_part");
  for (;;) {
    char *text =
        format_string("%.*s_part%zu", (int)(suffix ? (size_t)(suffix - stem) : strlen(stem)), stem,
                      ++theory->invented);
    Term name = term_atom(theory->terms, text);
    free(text);
    if (!is_in_use(theory, name))
      return name;
  }
}

/* Returns whether any rule folded. Clears in `given` the arguments that a call leaves unbound. */
static bool fold_once(Theory *theory, Term divisor, Term name, Word *given) {
  Folding folding = fold_everywhere(theory, divisor, name);
  VEC_EACH (merger, folding.mergers) {
    for (size_t i = 0; i < merger->count; i++)
      theory_set_rule(theory, folding.members.items[merger->first + i],
                      i ? NO_TERM : merger->folded);
    *given &= merger->settled;
  }
  bool folded = folding.mergers.count;
  folding_free(&folding);
  return folded;
}

static void invent(Theory *theory, Offer offer) {
  Term name = fresh_name(theory, offer.user), head = call_of(theory, offer.divisor, name);
  Word given = ~(Word)0;
  /* One rule may hold the divisor several times. */
  while (fold_once(theory, offer.divisor, name, &given))
    ;
  procedure_of(theory, head)->given = given & low_bits(term_arity(theory->terms, head));
  procedure_of(theory, head)->loose = 0;
  for (size_t a = 0; a < term_arity(theory->terms, offer.divisor); a++) {
    Term alternative = term_args(theory->terms, offer.divisor)[a], parts[WORD_BITS] = {head};
    memcpy(parts + 1, rule_goals(theory, alternative),
           rule_length(theory, alternative) * sizeof *parts);
    theory_add_rule(theory, make_rule(theory, parts, 1 + rule_length(theory, alternative)));
    note_loose(theory, &VEC_LAST(theory->rules));
  }
}

static int by_gain(const void *a, const void *b) {
  const Offer *first = a, *second = b;
  return first->gain != second->gain ? COMPARE(second->gain, first->gain)
                                     : COMPARE(first->divisor, second->divisor);
}

/* After the best offer, another is taken only if it still gains all that it did. */
static bool compress_round(Theory *theory) {
  Numbers divisors = {0};
  VEC(Offer) offers = {0};
  propose_divisors(theory, &divisors);
  for (size_t i = 0; i < MIN(divisors.count, offers.count ? USUALLY_WEIGHED : MOST_WEIGHED) &&
                     !run_stopped(theory->run);
       i++) {
    Offer offer = weigh(theory, divisors.items[i]);
    if (offer.gain > 0)
      VEC_PUSH(offers, offer);
  }
  VEC_SORT(offers, by_gain);
  for (size_t i = 0; i < offers.count && !run_stopped(theory->run); i++) {
    Offer offer = weigh(theory, offers.items[i].divisor);
    if (offer.gain >= offers.items[i].gain)
      invent(theory, offer);
  }
  bool improved = offers.count;
  VEC_FREE(offers);
  VEC_FREE(divisors);
  return improved;
}

void theory_compress(Theory *theory) {
  theory_analyse(theory);
  while (compress_round(theory))
    ;
}
