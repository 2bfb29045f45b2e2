#include "explain/causes.h"

#include "eval/coverage.h"
#include "explain/likeness.h"

enum { MOST_NAMES_COMPARED = 50000 };

static void report_atoms(const Terms *terms, const Numbers *atoms, const char *kind,
                         const char *cause, const char *fix, json_t *findings) {
  Text text = {0};
  write_some(&text, terms, atoms->items, atoms->count, atoms->count);
  if (atoms->count)
    add_finding(findings, kind, "%s: %s; %s", cause, text.items, fix);
  VEC_FREE(text);
}

static void add_both_ways(const Terms *terms, const Target *target, Numbers *atoms) {
  Word *negative = bitset_new(terms->count);
  VEC_EACH (example, target->negatives)
    bitset_add(negative, example->atom);
  VEC_EACH (example, target->positives)
    if (bitset_has(negative, example->atom))
      VEC_PUSH(*atoms, example->atom);
  free(negative);
}

static void add_entailed(Database *database, const Target *target, Numbers *atoms) {
  Word *entailed = bitset_new(target->negatives.count);
  background_coverage(database, target->signature, &target->negatives, entailed);
  BITSET_EACH (i, entailed, bitset_words(target->negatives.count))
    VEC_PUSH(*atoms, target->negatives.items[i].atom);
  free(entailed);
}

void find_contradictions(Database *database, json_t *findings) {
  Numbers both = {0}, entailed = {0};
  VEC_EACH (target, database->task->targets) {
    add_both_ways(database->terms, target, &both);
    add_entailed(database, target, &entailed);
  }
  report_atoms(database->terms, &both, "contradiction", "listed as both positive and negative",
               "remove one of the two, or allow errors with --noisy", findings);
  report_atoms(database->terms, &entailed, "contradiction",
               "negative, but true in the background already",
               "change one of the two, or allow errors with --noisy", findings);
  VEC_FREE(both);
  VEC_FREE(entailed);
}

void find_undefined(const Task *task, json_t *findings) {
  VEC_EACH (signature, task->signatures)
    if (signature->definition == UNDEFINED && !signature->in_head && !signature->numerical) {
      char *name = signature_text(task, signature);
      add_finding(findings, "undefined",
                  "the background does not define the body predicate %s; define it, or correct its "
                  "name or arity",
                  name);
      free(name);
    }
}

static void mark_mentioned(const Terms *terms, Term term, Word *mentioned) {
  for (size_t arity; !bitset_has(mentioned, term); term = term_args(terms, term)[arity - 1]) {
    bitset_add(mentioned, term);
    if (!(arity = term_arity(terms, term)))
      return;
    for (size_t i = 0; i + 1 < arity; i++)
      mark_mentioned(terms, term_args(terms, term)[i], mentioned);
  }
}

typedef struct {
  Word *terms;
  size_t words;
  bool complete; /* no body predicate has rules, which may know other constants */
} Mentions;

static Mentions find_mentions(const Task *task) {
  size_t count = task->terms->count;
  Mentions mentions = {bitset_new(count), bitset_words(count), true};
  VEC_EACH (signature, task->signatures) {
    mentions.complete &= signature->facts && !signature->numerical;
    if (signature->facts)
      VEC_EACH (cell, signature->facts->cells)
        mark_mentioned(task->terms, *cell, mentions.terms);
  }
  return mentions;
}

static char *suggest_constant(const Terms *terms, const Mentions *mentions, Term constant) {
  Nearest nearest = {.wanted = term_string(terms, constant)};
  Term meant = NO_TERM;
  size_t compared = 0;
  BITSET_EACH (term, mentions->terms, mentions->words)
    if (*nearest.wanted && *term_string(terms, term) && compared++ < MOST_NAMES_COMPARED) {
      nearest_offer(&nearest, term_string(terms, term));
      meant = nearest.name == term_string(terms, term) ? (Term)term : meant;
    }
  char *brief = meant ? term_brief(terms, meant) : NULL;
  char *advice = brief ? format_string("did you mean %s?", brief)
                       : duplicate_string("add its facts, or correct it");
  free(brief);
  return advice;
}

/* Rules may compute with numbers and lists, so where there are rules only names count. */
static bool report_unknown(const Terms *terms, const Mentions *mentions, Term positive,
                           json_t *findings) {
  for (size_t i = 0; i < term_arity(terms, positive); i++) {
    Term constant = term_args(terms, positive)[i];
    if (bitset_has(mentions->terms, constant) ||
        (!mentions->complete && term_kind(terms, constant) != TERM_ATOM))
      continue;
    char *name = term_brief(terms, constant), *example = term_brief(terms, positive);
    char *advice = suggest_constant(terms, mentions, constant);
    add_finding(findings, "unknown_constant", "no fact of a body predicate mentions %s, in %s; %s",
                name, example, advice);
    free(name);
    free(example);
    free(advice);
    return true;
  }
  return false;
}

static void report_lookalike(const Task *task, Likeness *likeness, Term positive,
                             json_t *findings) {
  const Terms *terms = task->terms;
  const Term *args = term_args(terms, positive);
  size_t arity = term_arity(terms, positive);
  const Signature *head = task_signature(task, term_name(terms, positive), arity);
  VEC_EACH (negative, task->targets.items[head - task->signatures.items].negatives) {
    if (negative->atom == positive)
      return;
    if (!likeness_maps(likeness, args, negative->args, arity))
      continue;
    char *own = term_brief(terms, positive), *other = term_brief(terms, negative->atom);
    if (likeness_maps(likeness, negative->args, args, arity))
      add_finding(findings, "indistinguishable",
                  "the background cannot tell the positive %s from the negative %s; add a "
                  "predicate on which they differ, or check their labels",
                  own, other);
    else
      add_finding(findings, "indistinguishable",
                  "all that the background says of the positive %s is true of the negative %s too; "
                  "only negation or another predicate can tell them apart",
                  own, other);
    free(own);
    free(other);
    return;
  }
}

void find_obstacles(Database *database, const Term *positives, size_t count, json_t *findings) {
  Mentions mentions = find_mentions(database->task);
  Likeness *likeness = likeness_new(database);
  for (size_t i = 0; i < count; i++)
    if (!report_unknown(database->terms, &mentions, positives[i], findings) && likeness &&
        !has_finding(findings, "contradiction") && !has_finding(findings, "indistinguishable"))
      report_lookalike(database->task, likeness, positives[i], findings);
  likeness_free(likeness);
  free(mentions.terms);
}
