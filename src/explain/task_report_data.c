#include "explain/report_data.h"

#include "explain/deduction.h"
#include "explain/findings.h"
#include "logic/write.h"

typedef struct {
  Judge judge;
  Labelled examples;
  Facts tested; /* the examples' predicates */
  json_t *dossier;
} Case;

static json_t *predicate_of(const Case *inquiry, Term goal) {
  const Terms *terms = inquiry->judge.terms;
  Text name = {0};
  write_indicator(&name, terms, term_name(terms, goal), term_arity(terms, goal));
  json_t *predicate = dossier_predicate(inquiry->dossier, name.items, name.items);
  VEC_FREE(name);
  return predicate;
}

/* Comparisons and arithmetic are no part of the graph. */
static bool is_drawn(const Terms *terms, Term goal) {
  const char *name = term_string(terms, term_name(terms, goal));
  return name[strspn(name, "=<>\\:@!")] && !term_is(terms, goal, "is", 2) &&
         !term_is(terms, goal, "true", 0);
}

static void add_uses(const Case *inquiry, json_t *predicate, Term body, bool negated) {
  const Terms *terms = inquiry->judge.terms;
  bool negates = term_is(terms, body, "\\+", 1);
  if (negates || term_is(terms, body, "once", 1) || term_is(terms, body, ",", 2) ||
      term_is(terms, body, ";", 2) || term_is(terms, body, "->", 2))
    for (size_t i = 0; i < term_arity(terms, body); i++)
      add_uses(inquiry, predicate, term_args(terms, body)[i], negated != negates);
  else if (is_drawn(terms, body))
    dossier_use(predicate, field_text(predicate_of(inquiry, body), "name"), negated);
}

static void add_rule(const Case *inquiry, Term clause, bool scored) {
  const Terms *terms = inquiry->judge.terms;
  Term head = clause_head(terms, clause);
  bool tested = facts_find(&inquiry->tested, term_name(terms, head), term_arity(terms, head));
  json_t *predicate = predicate_of(inquiry, head);
  json_object_set_new(predicate, "kind", json_string(tested ? "target" : "concept"));
  if (head != clause)
    add_uses(inquiry, predicate, term_args(terms, clause)[1], false);
  Confusion counts = {.tp = -1, .fp = -1};
  if (scored && tested)
    judge_clause(&inquiry->judge, clause, &inquiry->examples, &counts);
  Text text = {0};
  write_source_clause(&text, terms, clause);
  dossier_rule(predicate, text.items, counts.tp, counts.fp);
  VEC_FREE(text);
}

static void add_rules(Case *inquiry, bool scored) {
  const Terms *terms = inquiry->judge.terms;
  unsigned size = 0, rules = 0;
  labelled_predicates(terms, &inquiry->examples, &inquiry->tested);
  VEC_EACH (clause, inquiry->judge.clauses)
    if (clause_size(terms, clause->term)) {
      add_rule(inquiry, clause->term, scored);
      size += clause_size(terms, clause->term);
      rules++;
    }
  dossier_figure(inquiry->dossier, "rules", "%u", rules);
  dossier_figure(inquiry->dossier, "literals", "%u", size);
}

static void add_mistake(const Case *inquiry, Term example, bool positive) {
  char *brief = term_brief(inquiry->judge.terms, example);
  json_t *tree = theory_explain(&inquiry->judge, example);
  field_append(inquiry->dossier, "mistakes",
               json_pack("{ss ss s[o*]}", "title", brief, "verdict",
                         positive ? "positive, but does not follow" : "negative, but follows",
                         "explanations", tree));
  free(brief);
}

/* Returns how many are wrong. */
static long add_mistakes(const Case *inquiry, const Numbers *examples, bool positive) {
  long wrong = 0;
  for (size_t i = 0; i < examples->count && !run_stopped(inquiry->judge.run); i++)
    if (judge_entails(&inquiry->judge, examples->items[i]) != positive &&
        wrong++ < MOST_MISTAKES_SHOWN / 2)
      add_mistake(inquiry, examples->items[i], positive);
  return wrong;
}

static void add_scores(const Case *inquiry) {
  json_t *dossier = inquiry->dossier;
  const Labelled *examples = &inquiry->examples;
  long fn = add_mistakes(inquiry, &examples->positives, true);
  long fp = add_mistakes(inquiry, &examples->negatives, false);
  Confusion counts = {(long)examples->positives.count - fn, fn,
                      (long)examples->negatives.count - fp, fp};
  json_object_set_new(dossier, "mistake_count", json_integer(fn + fp));
  field_append(dossier, "matrices",
               json_pack("{ss s[ss] s[[II][II]]}", "title", "", "classes", "positive", "negative",
                         "rows", (json_int_t)counts.tp, (json_int_t)fn, (json_int_t)fp,
                         (json_int_t)counts.tn));
  dossier_figure(dossier, "examples", "%zu", examples->positives.count + examples->negatives.count);
  dossier_figure(dossier, "accuracy", "%.1f%%", 100 * confusion_accuracy(counts));
  dossier_figure(dossier, "precision", "%.1f%%", 100 * confusion_precision(counts));
  dossier_figure(dossier, "recall", "%.1f%%", 100 * confusion_recall(counts));
}

json_t *task_dossier(Run *run, const char *path, const char *name, const Text *program,
                     bool scored) {
  Case inquiry = {.judge = {.run = run, .terms = terms_new()},
                  .dossier = dossier_new("The examples that each rule of a target proves, with the "
                                         "whole program to answer its calls.",
                                         "positives", "negatives")};
  Source source = {duplicate_string(name), *program};
  if (judge_open_path(&inquiry.judge, path, &source, &inquiry.examples)) {
    add_rules(&inquiry, scored);
    if (scored)
      add_scores(&inquiry);
  }
  free(source.path);
  facts_free(&inquiry.tested);
  labelled_free(&inquiry.examples);
  theory_close(&inquiry.judge);
  if (!run_stopped(run))
    return inquiry.dossier;
  json_decref(inquiry.dossier);
  return NULL;
}
