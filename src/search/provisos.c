#include "search/provisos.h"

#include "bias/higher_order.h"
#include "eval/failed_calls.h"
#include "space/literals/vocabulary.h"

/* No program with a lazy constant that was not computed costs less than the rule that has it. */
static void qualify_by_lazy_constants(Search *search, size_t least_size) {
  Price least = cost_price(&search->cost, least_size, 0, 0);
  Price bound = MIN(search->lower_bound, least);
  search->all_ties &= search->price < least;
  if (search_to_beat(search) > least)
    search_withdraw_proof(search, "lazy_evaluate/1 was only asked about some of the bodies");
  search->lower_bound = bound;
}

static void qualify_by_width(Search *search) {
  char *name = signature_text(search->task, search->database->too_wide);
  char *reason = format_string("%s allows too many kinds of literal, so a rule had only one, "
                               "without a repeated variable; give types, or lower max_vars",
                               name);
  search_withdraw_proof(search, reason);
  free(reason);
  free(name);
}

/* A proof covers the candidates that the space had. */
static void qualify_by_candidates(Search *search, const Vocabulary *vocabulary) {
  if (vocabulary->least_lazy_size)
    qualify_by_lazy_constants(search, vocabulary->least_lazy_size);
  if (search->database->too_wide)
    qualify_by_width(search);
  if (vocabulary->omission)
    search_withdraw_proof(search, vocabulary->omission);
  if (search->status == HEURISTIC)
    return;
  if (vocabulary->multipliers)
    search_add_proviso(
        search,
        "the proof covers %zu multipliers: round numbers, and those that the examples suggest",
        vocabulary->multipliers);
  if (vocabulary->left_out_orders)
    search_add_proviso(search, "the hooks saw only some orders of a body of six or more literals");
}

/* Such a rule has a head, the relation, and the literal that ties it to the head. */
static void qualify_by_large_supplier(Search *search, const Signature *supplier) {
  enum { LEAST_SIZE = 3 };
  if (search_to_beat(search) <= cost_price(&search->cost, LEAST_SIZE, 0, 0))
    return;
  char *name = signature_text(search->task, supplier);
  search_add_proviso(search,
                     "the proof leaves out rules that scan a large relation, such as %s, for a "
                     "value to negate or add",
                     name);
  free(name);
}

static void qualify_by_calls(Search *search) {
  Text left_out = {0};
  write_failed_calls(search->database, &left_out);
  if (left_out.count)
    search_add_proviso(search, "the proof leaves out the rules %s", left_out.items);
  VEC_FREE(left_out);
  if (search->task->hooks.warned)
    search_add_proviso(search,
                       "the proof leaves out the rules on which a constraint does not finish");
}

static void qualify_by_order(Search *search, const Signature *partly_compared) {
  char *name = signature_text(search->task, partly_compared);
  search_add_proviso(search,
                     "the proof assumes that %s means the same whichever arguments are bound, as a "
                     "sample of its calls does",
                     name);
  free(name);
}

static void qualify_by_form(Search *search, const HigherOrderForm *form) {
  if (form->may_hide && search->status != HEURISTIC)
    search_add_proviso(search,
                       "the proof assumes that %s/%u means the same whichever arguments are bound",
                       term_string(search->task->terms, form->name), form->arity);
}

static void qualify_by_delays(Search *search) {
  const HigherOrderForm *form = search->database->left_waiting;
  if (!form)
    return;
  char *reason = format_string("%s/%u calls what is learned, and may leave a delayed goal waiting",
                               term_string(search->task->terms, form->name), form->arity);
  search_withdraw_proof(search, reason);
  free(reason);
}

/* A cut may make a predicate depend on what is bound, and on the order of the rules it calls. */
static void qualify_by_cuts(Search *search) {
  const Task *task = search->task;
  const HigherOrderForm *ordered = search->database->saw_order;
  if (ordered) {
    char *reason = format_string(
        "%s/%u keeps only the first answer of what it is passed, and the search does not try every "
        "order of the rules",
        term_string(task->terms, ordered->name), ordered->arity);
    search_withdraw_proof(search, reason);
    free(reason);
  }
  VEC_EACH (form, task->forms)
    if (form == task->forms.items || form[-1].name != form->name)
      qualify_by_form(search, form);
  VEC_EACH (form, task->callers)
    qualify_by_form(search, form);
}

void search_qualify_proof(Search *search) {
  const Vocabulary *vocabulary = search->database->vocabulary;
  if (vocabulary)
    qualify_by_candidates(search, vocabulary);
  qualify_by_cuts(search);
  qualify_by_delays(search);
  if (search->status == HEURISTIC)
    return;
  if (vocabulary && vocabulary->large_supplier)
    qualify_by_large_supplier(search, vocabulary->large_supplier);
  qualify_by_calls(search);
  if (search->database->partly_compared)
    qualify_by_order(search, search->database->partly_compared);
}
