#include "explain/report_data.h"

#include "explain/deduction.h"
#include "explain/findings.h"
#include "explain/task_model_data.h"
#include "logic/program.h"
#include "prolog/meta_calls.h"
#include "verify/bias_verdict.h"
#include "verify/implied_errors.h"
#include "verify/scores.h"

typedef struct {
  Judge judge;
  Labelled examples;
  Facts targets; /* the examples' predicates */
  ImpliedExamples implied;
  json_t *data;
  bool ranks; /* the program defines probability/2 */
} TaskReport;

static json_t *predicate_of(const TaskReport *report, Term goal, json_t *user, bool negated) {
  const Terms *terms = report->judge.terms;
  Brief name = indicator_brief(terms, term_name(terms, goal), term_arity(terms, goal));
  return report_predicate(report->data, name.text, name.text, user, negated);
}

/* Comparisons and arithmetic are no part of the graph. */
static bool is_drawn(const Terms *terms, Term goal) {
  const char *name = term_string(terms, term_name(terms, goal));
  return name[strspn(name, "=<>\\:@!")] && !term_is(terms, goal, "is", 2) &&
         !term_is(terms, goal, "true", 0);
}

static bool is_callable(const Terms *terms, Term term) {
  return term_kind(terms, term_name(terms, term)) == TERM_ATOM;
}

/* An argument such as inv1 or succ(A) is a closure if the goal's predicate calls it. */
static void add_passed(const TaskReport *report, json_t *user, Term goal, bool negated) {
  Terms *terms = report->judge.terms;
  bool has_closure = false;
  for (size_t i = 0; i < term_arity(terms, goal); i++)
    has_closure |= is_callable(terms, term_args(terms, goal)[i]);
  if (!has_closure)
    return;
  CalledArguments calls = prolog_called_arguments(report->judge.prolog, term_name(terms, goal),
                                                  term_arity(terms, goal));
  VEC_EACH (call, calls) {
    Term closure = term_args(terms, goal)[call->position];
    if (!is_callable(terms, closure) || !is_drawn(terms, closure))
      continue;
    Brief name =
        indicator_brief(terms, term_name(terms, closure), term_arity(terms, closure) + call->arity);
    report_predicate(report->data, name.text, name.text, user, negated);
  }
  VEC_FREE(calls);
}

static void add_uses(const TaskReport *report, json_t *user, Term goal, bool negated) {
  const Terms *terms = report->judge.terms;
  if (is_control_construct(terms, goal))
    for (size_t i = 0; i < term_arity(terms, goal); i++)
      add_uses(report, user, term_args(terms, goal)[i], negated != term_is(terms, goal, "\\+", 1));
  else if (is_drawn(terms, goal)) {
    predicate_of(report, goal, user, negated);
    add_passed(report, user, goal, negated);
  }
}

static void add_rule(const TaskReport *report, const Clause *source, ReportDetail detail) {
  Terms *terms = report->judge.terms;
  ProgramClause clause = clause_from_term(terms, source->term);
  bool is_target =
      facts_find(&report->targets, term_name(terms, clause.head), term_arity(terms, clause.head));
  json_t *predicate = predicate_of(report, clause.head, NULL, false);
  json_object_set_new(predicate, "kind", json_string(is_target ? "target" : "concept"));
  if (clause.size > 1)
    add_uses(report, predicate, term_args(terms, source->term)[1], false);
  Text text = {0};
  write_program_clause(&text, terms, &clause);
  json_t *rule = report_rule(report->data, predicate, &text, clause.size, source->line);
  if (report->ranks)
    add_points_data(terms, clause.head, clause.size > 1, rule, report->data);
  if (is_target && detail >= WITH_SCORES) {
    Confusion counts = judge_clause(&report->judge, source->term, &report->examples);
    field_add(rule, "tp", counts.tp);
    field_add(rule, "fp", counts.fp);
  }
}

static void add_mistakes(const TaskReport *report, const Term *examples, long count,
                         const char *verdict) {
  for (long i = 0; i < MIN(count, MISTAKES_KEPT) && !run_stopped(report->judge.run); i++)
    field_append(report->data, "mistakes",
                 json_pack("{ss ss s[o*]}", "title",
                           term_brief(report->judge.terms, examples[i]).text, "verdict", verdict,
                           "explanations", explain_atom(&report->judge, examples[i])));
}

static void add_scores(const TaskReport *report, ReportDetail detail) {
  Verdicts verdicts;
  if (judge_examples(&report->judge, &report->examples, &verdicts) && verdicts.unfinished)
    run_warn(report->judge.run, "examples that did not finish count as not entailed: %ld; %s %s",
             verdicts.unfinished, term_brief(report->judge.terms, verdicts.first_unfinished).text,
             verdicts.cause.items);
  json_object_set_new(
      report->data, "scores",
      scores_with_implied(&report->judge, &report->examples, verdicts.counts, report->implied));
  field_add(report->data, "unfinished", verdicts.unfinished);
  if (detail == WITH_MISTAKES) {
    add_mistakes(report, verdicts.missed, verdicts.counts.fn, "positive, but does not follow");
    add_mistakes(report, verdicts.wrongly_entailed, verdicts.counts.fp, "negative, but follows");
  }
}

void gather_from_task(Run *run, const char *path, const Source *program, ReportDetail detail,
                      json_t *data) {
  TaskReport report = {.judge = {.run = run, .terms = terms_new()}, .data = data};
  json_object_update_new(data, json_pack("{ss s{ss ss}}", "counted",
                                         "The examples that each rule of a target proves, with the "
                                         "whole program to answer its calls.",
                                         "counts", "positives", "tp", "negatives", "fp"));
  if (!judge_open_path(&report.judge, path, program, detail == WITH_SCORES, &report.examples))
    return;
  report.ranks = judge_has_probabilities(&report.judge);
  add_tree_data(&report.judge, data);
  add_probability_tables(&report.judge, data);
  labelled_predicates(report.judge.terms, &report.examples, &report.targets);
  const Task *task = detail >= WITH_SCORES
                         ? task_for_implied_negatives(&report.judge, path, &report.examples)
                         : NULL;
  if (task)
    report.implied = add_implied_examples(&report.judge, task, &report.examples);
  VEC_EACH (clause, report.judge.clauses)
    if (!term_is(report.judge.terms, clause->term, ":-", 1))
      add_rule(&report, clause, detail);
  if (detail >= WITH_SCORES)
    add_scores(&report, detail);
  /* A score or a tree is no program of the bias's space. */
  if (detail == WITH_SCORES && !report.ranks)
    add_bias_verdict(&report.judge, path, data);
}
