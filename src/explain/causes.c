#include "explain/causes.h"

#include "eval/coverage.h"
#include "explain/likeness.h"
#include "prolog/fast/interpreter.h"
#include "prolog/meta_calls.h"
#include "source/background.h"

enum { MOST_NAMES_COMPARED = 50000 };

static void report_contradiction(const Terms *terms, Numbers *atoms, const char *cause,
                                 const char *fix, json_t *findings) {
  if (atoms->count)
    add_finding(findings, "contradiction",
                "%s: %s; %s one of the two, or allow errors with --noisy", cause,
                list_brief(terms, atoms->items, atoms->count, atoms->count).text, fix);
  VEC_FREE(*atoms);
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

static void find_contradictions(Database *database, json_t *findings) {
  Numbers both = {0}, entailed = {0};
  VEC_EACH (target, database->task->targets) {
    add_both_ways(database->terms, target, &both);
    add_entailed(database, target, &entailed);
  }
  report_contradiction(database->terms, &both, "listed as both positive and negative", "remove",
                       findings);
  report_contradiction(database->terms, &entailed, "negative, but true in the background already",
                       "change", findings);
}

static void find_undefined(const Task *task, json_t *findings) {
  VEC_EACH (signature, task->signatures)
    if (signature->definition == UNDEFINED && !signature->in_head && !signature->numerical)
      add_finding(findings, "undefined",
                  "the background does not define the body predicate %s; define it, or correct its "
                  "name or arity",
                  signature_brief(task, signature).text);
}

/* Reading the rules also finds the calls that no example has led to. */
static void find_undefined_callees(const Database *database, json_t *findings) {
  const Task *task = database->task;
  const Terms *terms = task->terms;
  LIST_EACH (missing, terms, task->prolog ? background_undefined_callees(task) : NO_TERM) {
    enum { CALLEE, CALLER, PATH, LINE };
    const Term *parts = term_args(terms, *missing);
    const Term *callee = term_args(terms, parts[CALLEE]), *caller = term_args(terms, parts[CALLER]);
    long line = (long)term_node(terms, parts[LINE])->integer;
    Text place = {0}, advice = {0};
    text_printf(&place, line ? "%s:%ld" : "%s",
                line ? term_string(terms, parts[PATH]) : task->background_path, line);
    task_suggest_predicate(task, term_string(terms, callee[0]), &advice);
    add_finding(
        findings, "undefined_callee", "%s: %s calls %s, which is not defined%s", place.items,
        indicator_brief(terms, caller[0], (size_t)term_node(terms, caller[1])->integer).text,
        indicator_brief(terms, callee[0], (size_t)term_node(terms, callee[1])->integer).text,
        text_string(&advice));
    VEC_FREE(place);
    VEC_FREE(advice);
  }
}

static void find_failed_calls(const Database *database, CallEnd end, const char *kind,
                              json_t *findings) {
  VEC_EACH (failed, database->failed_calls)
    if (failed->end == end)
      add_finding(findings, kind, "%s", failed->message);
}

/* call/0 stands for a goal that is only known at run time. Few predicates have one. */
static bool makes_goals(Database *database, const Signature *signature) {
  Terms *terms = database->terms;
  Term unknown = signature_indicator(terms, &(Signature){.name = term_atom(terms, "call")});
  return interpreter_reaches(database->interpreter, signature_indicator(terms, signature),
                             term_list(terms, &unknown, 1, terms->nil), true);
}

static void find_unmarked_higher_order(Database *database, json_t *findings) {
  const Task *task = database->task;
  VEC_EACH (signature, task->signatures) {
    if (signature->definition != HAS_RULES || signature->in_head || signature->declared_as ||
        task->aleph || !makes_goals(database, signature))
      continue;
    CalledArguments calls =
        prolog_called_arguments(task->prolog, signature->name, signature->arity);
    if (calls.count)
      add_finding(findings, "higher_order",
                  "%s calls its argument %u; to pass it predicates, declare body_pred(%s,%u,ho)",
                  signature_brief(task, signature).text, calls.items->position + 1,
                  term_string(task->terms, signature->name), signature->arity);
    VEC_FREE(calls);
  }
}

void find_task_problems(Database *database, json_t *findings) {
  find_contradictions(database, findings);
  find_undefined(database->task, findings);
  find_undefined_callees(database, findings);
  find_unmarked_higher_order(database, findings);
  find_failed_calls(database, CALL_THREW, "call_throws", findings);
  find_failed_calls(database, CALL_EXCEEDED, "call_limit", findings);
  find_unreachable(database->task, findings);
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
} KnownTerms;

static KnownTerms find_known_terms(const Task *task) {
  size_t count = task->terms->count;
  KnownTerms known = {bitset_new(count), bitset_words(count), true};
  VEC_EACH (signature, task->signatures) {
    known.complete &= signature->facts && !signature->numerical;
    if (signature->facts)
      VEC_EACH (cell, signature->facts->cells)
        mark_mentioned(task->terms, *cell, known.terms);
  }
  return known;
}

/* The mentioned constant that is spelt most like this one, or NO_TERM. */
static Term nearest_constant(const Terms *terms, const KnownTerms *known, Term constant) {
  Nearest nearest = {.wanted = term_string(terms, constant)};
  Term meant = NO_TERM;
  size_t compared = 0;
  BITSET_EACH (term, known->terms, known->words)
    if (*nearest.wanted && *term_string(terms, term) && compared++ < MOST_NAMES_COMPARED) {
      nearest_offer(&nearest, term_string(terms, term));
      meant = nearest.name == term_string(terms, term) ? (Term)term : meant;
    }
  return meant;
}

/* Whether facts speak of this argument in most positives. If not, rules see to it. */
static bool is_usually_known(const Task *task, const KnownTerms *known, Term positive,
                             size_t position) {
  const Signature *head =
      task_signature(task, term_name(task->terms, positive), term_arity(task->terms, positive));
  const Examples *positives = &task->targets.items[head - task->signatures.items].positives;
  size_t count = 0;
  VEC_EACH (example, *positives)
    count += bitset_has(known->terms, example->args[position]);
  return 2 * count >= positives->count;
}

/* Rules may compute with numbers and lists, so where there are rules only names count. */
static bool report_unknown(const Task *task, const KnownTerms *known, Term positive,
                           json_t *findings) {
  const Terms *terms = task->terms;
  for (size_t i = 0; i < term_arity(terms, positive); i++) {
    Term constant = term_args(terms, positive)[i];
    if (bitset_has(known->terms, constant) ||
        (!known->complete &&
         (term_kind(terms, constant) != TERM_ATOM || !is_usually_known(task, known, positive, i))))
      continue;
    Term meant = nearest_constant(terms, known, constant);
    add_finding(
        findings, "unknown_constant",
        meant ? "no fact of a body predicate mentions %s, in %s; did you mean %s?"
              : "no fact of a body predicate mentions %s, in %s; add its facts, or correct it",
        term_brief(terms, constant).text, term_brief(terms, positive).text,
        meant ? term_brief(terms, meant).text : "");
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
    add_finding(findings, "indistinguishable",
                likeness_maps(likeness, negative->args, args, arity)
                    ? "the background cannot tell the positive %s from the negative %s; add a "
                      "predicate on which they differ, or check their labels"
                    : "all that the background says of the positive %s is true of the negative %s "
                      "too; only negation or another predicate can tell them apart",
                term_brief(terms, positive).text, term_brief(terms, negative->atom).text);
    return;
  }
}

void find_obstacles(Database *database, const Term *positives, size_t count, json_t *findings) {
  KnownTerms known = find_known_terms(database->task);
  Likeness *likeness = likeness_new(database);
  for (size_t i = 0; i < count; i++)
    if (!report_unknown(database->task, &known, positives[i], findings) && likeness &&
        !has_finding(findings, "contradiction") && !has_finding(findings, "indistinguishable"))
      report_lookalike(database->task, likeness, positives[i], findings);
}
