/* lakatos test: any program's score on examples. */
#include "api/handle.h"

#include "api/report.h"
#include "logic/write.h"
#include "model/table_commands.h"
#include "report/scores.h"
#include "runtime/file.h"
#include "verify/judge.h"

static void warn_of_unfinished(const Judge *judge, const Verdicts *verdicts) {
  Text example = {0};
  write_term(&example, judge->terms, verdicts->first_unfinished);
  run_warn(judge->run, "examples that did not finish count as not entailed: %ld; %.200s %s",
           verdicts->unfinished, example.items, verdicts->cause.items);
  VEC_FREE(example);
}

static bool is_tested(const Terms *terms, const Facts *tested, Term clause) {
  Term head = clause_head(terms, clause);
  return facts_find(tested, term_name(terms, head), term_arity(terms, head));
}

/* Only a rule for the examples' predicates has a coverage. */
static json_t *describe_rule(const Judge *judge, const Clause *clause, const Labelled *examples,
                             const Facts *tested, Text *text) {
  Text source = {0};
  write_source_clause(&source, judge->terms, clause->term);
  json_t *rule = allocated(json_pack("{ss si sI}", "text", source.items, "size",
                                     clause_size(judge->terms, clause->term), "line",
                                     (json_int_t)clause->line));
  Confusion counts;
  if (is_tested(judge->terms, tested, clause->term) &&
      judge_clause(judge, clause->term, examples, &counts)) {
    json_object_set_new(rule, "tp", json_integer(counts.tp));
    json_object_set_new(rule, "fp", json_integer(counts.fp));
    text_printf(text, "%9ld %9ld  %s\n", counts.tp, counts.fp, source.items);
  } else
    text_printf(text, "%9s %9s  %s\n", "-", "-", source.items);
  VEC_FREE(source);
  return rule;
}

static void publish_scores(const Judge *judge, const Labelled *examples, const Verdicts *verdicts) {
  Text text = {0};
  write_scores(&text, "", verdicts->counts);
  text_printf(&text, "\n%9s %9s  rule\n", "positives", "negatives");
  Facts tested = {0};
  labelled_predicates(judge->terms, examples, &tested);
  json_t *fields = scores_json(verdicts->counts), *rules = json_array();
  unsigned size = 0;
  VEC_EACH (clause, judge->clauses)
    if (clause_size(judge->terms, clause->term)) {
      size += clause_size(judge->terms, clause->term);
      json_array_append_new(rules, describe_rule(judge, clause, examples, &tested, &text));
    }
  facts_free(&tested);
  text_printf(&text, "size %u\n", size);
  json_object_update_new(fields, json_pack("{si sI so}", "size", size, "unfinished",
                                           (json_int_t)verdicts->unfinished, "rules", rules));
  run_publish(judge->run, (Result){text_take(&text), fields, true});
}

static void note_held_out(Run *run, const char *path) {
  char *held_out = path_join(path, "test");
  if (folder_exists(held_out))
    run_note(run, "these are the training examples; the held-out ones are in %s", held_out);
  free(held_out);
}

static void test_task(Run *run, const char *path, const char *program_path) {
  Judge judge = {.run = run, .terms = terms_new()};
  Source program;
  Labelled examples = {0};
  Verdicts verdicts = {0};
  if (source_read(run, duplicate_string(program_path), &program) &&
      judge_open_path(&judge, path, &program, &examples) &&
      judge_examples(&judge, &examples, &verdicts)) {
    note_held_out(run, path);
    if (verdicts.unfinished)
      warn_of_unfinished(&judge, &verdicts);
    publish_scores(&judge, &examples, &verdicts);
  }
  VEC_FREE(verdicts.cause);
  labelled_free(&examples);
  source_free(&program);
  judge_close(&judge);
  terms_free(judge.terms);
}

static void test(Run *run, const char *const *arguments) {
  if (is_table_path(run, arguments[0]))
    table_test(run, arguments[0], arguments[1]);
  else
    test_task(run, arguments[0], arguments[1]);
}

lakatos_result_t *lakatos_test(lakatos_t *handle, const char *path, const char *program) {
  lakatos_result_t *result = handle_run(handle, test, (const char *[]){path, program, NULL}, 0);
  return with_report(handle, result, path, program);
}
