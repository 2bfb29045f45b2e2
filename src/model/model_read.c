/* Reads a model's file as terms, and gives each clause to the reader of its kind. */
#include "model/model_parser.h"

#include "base/numbers.h"
#include "model/calibration.h"
#include "model/linked/schema_file.h"
#include "model/model_columns.h"
#include "model/points.h"
#include "prolog/fast/plain_facts.h"
#include "runtime/file.h"

static bool read_rule(ModelParser *parser, Term clause) {
  const Terms *terms = parser->terms;
  bool has_body = term_is(terms, clause, ":-", 2);
  Term head = has_body ? term_args(terms, clause)[0] : clause;
  parser->row = term_args(terms, head)[0];
  if (term_arity(terms, head) != 1 || term_kind(terms, parser->row) != TERM_VARIABLE)
    return reject_term(parser, head, "a head takes one argument, a variable for the row");
  if (prolog_name_status(term_string(terms, term_name(terms, head)), 1) == NAME_RESERVED)
    return reject_term(parser, head, "this name is built into Prolog; choose another");
  uint32_t predicate = concept_named(parser, term_name(terms, head));
  parser->body.count = parser->bound.count = 0;
  if (has_body && !read_conjunction(parser, term_args(terms, clause)[1]))
    return false;
  model_add_rule(parser->model, predicate, parser->body.items, parser->body.count)->line =
      parser->line;
  return true;
}

static bool read_points(ModelParser *parser, Term clause) {
  const Terms *terms = parser->terms;
  bool has_body = term_is(terms, clause, ":-", 2);
  Term head = has_body ? term_args(terms, clause)[0] : clause;
  parser->row = term_args(terms, head)[0];
  const char *problem =
      term_kind(terms, parser->row) != TERM_VARIABLE
          ? "the first argument must be a variable for the row"
          : points_read_awards(parser->model, terms, term_args(terms, head)[1], &parser->awards);
  if (problem)
    return reject_term(parser, head, problem);
  parser->body.count = parser->bound.count = 0;
  if (has_body && !read_conjunction(parser, term_args(terms, clause)[1]))
    return false;
  model_add_points(parser->model, parser->body.items, parser->body.count, parser->awards.items,
                   parser->awards.count);
  if (parser->body.count)
    VEC_LAST(parser->model->concepts).rules.items->line = parser->line;
  return true;
}

static bool read_directive(ModelParser *parser, Term directive) {
  const Terms *terms = parser->terms;
  if (!term_is(terms, directive, "dynamic", 1))
    return term_is(terms, directive, "encoding", 1) || term_is(terms, directive, "table", 1) ||
           term_is(terms, directive, "discontiguous", 1) ||
           reject_term(parser, directive, "a model holds no commands");
  parser->goals.count = 0;
  split_goals(terms, term_args(terms, directive)[0], &parser->goals);
  VEC_EACH (indicator, parser->goals) {
    const Term *args = term_args(terms, *indicator);
    if (term_is(terms, *indicator, "/", 2) && args[1] == term_integer(parser->terms, 1))
      VEC_PUSH(parser->declared, concept_named(parser, args[0]));
  }
  return true;
}

static bool reject_undefined(ModelParser *parser, const ModelRule *rule, const Concept *undefined) {
  Nearest nearest = {.wanted = undefined->name};
  VEC_EACH (predicate, parser->model->concepts)
    if (predicate->rules.count)
      nearest_offer(&nearest, predicate->name);
  return run_bad_input(parser->run, parser->path, rule->line, "no rule defines '%s'%s%s%s",
                       undefined->name, nearest.name ? "; did you mean '" : "",
                       nearest.name ? nearest.name : "", nearest.name ? "'?" : "");
}

static bool check_whole(ModelParser *parser) {
  Model *model = parser->model;
  VEC_EACH (predicate, model->concepts)
    VEC_EACH (rule, predicate->rules)
      VEC_EACH (used, rule->body)
        if (used->kind == IS_CONCEPT && !model->concepts.items[used->subject].rules.count &&
            !numbers_have(&parser->declared, used->subject))
          return reject_undefined(parser, rule, &model->concepts.items[used->subject]);
  const Concept *cycle = model_arrange(model);
  if (cycle)
    return run_bad_input(parser->run, parser->path, cycle->rules.items[0].line,
                         "'%s' depends on itself", cycle->name);
  if (!model->targets.count)
    return run_bad_input(parser->run, parser->path, 0,
                         "the model has no class: no predicate is named 'COLUMN = VALUE'");
  return !parser->run->error && points_check(parser->run, parser->path, model);
}

bool model_recognise(const char *text) { return strstr(text, MODEL_HEADING); }

static bool check_format(Run *run, const char *path, const char *text, Model *model) {
  const char *heading = strstr(text, MODEL_HEADING);
  if (!heading)
    return run_bad_input(run, path, 0, "not a table model: it lacks the line `%s%d.`",
                         MODEL_HEADING, TABLE_FORMAT);
  long format = model->format = strtol(heading + strlen(MODEL_HEADING), NULL, 10);
  return (format >= 1 && format <= DATABASE_FORMAT) ||
         run_bad_input(run, path, line_at(text, heading),
                       "this model has format %ld, and this release reads up to format %d", format,
                       DATABASE_FORMAT);
}

/* A model that was cut short still says so once it has been rewritten. */
static void keep_stop_note(const char *text, Model *model) {
  const char *line = strstr(text, "\n% Stopped early (");
  if (!line)
    return;
  line += strlen("\n% ");
  char *note = format_string("%.*s", (int)strcspn(line, "\r\n"), line);
  model->stop_note = model_string(model, note);
  free(note);
}

/* The rules are read by the types of their columns, wherever in the file those stand. */
static bool read_column_facts(ModelParser *parser, const Clauses *clauses) {
  VEC_EACH (clause, *clauses) {
    parser->line = clause->line;
    const char *problem = is_column_fact(parser->terms, clause->term)
                              ? column_fact_read(parser->model, parser->terms, clause->term)
                              : NULL;
    if (problem)
      return reject_term(parser, clause->term, problem);
  }
  return true;
}

bool model_read_text(Run *run, const char *path, const Text *text, Model *model) {
  ModelParser parser = {.run = run, .path = path, .terms = terms_new(), .model = model};
  Clauses clauses = {0}, calibration = {0};
  keep_stop_note(text_string(text), model);
  bool read = check_format(run, path, text_string(text), model) &&
              prolog_read_text(run, parser.terms, path, text, &clauses) &&
              read_column_facts(&parser, &clauses) && schema_read(&parser, &clauses) &&
              points_read_targets(run, path, parser.terms, &clauses, model);
  for (size_t i = 0; read && i < clauses.count; i++) {
    Term clause = clauses.items[i].term;
    parser.line = clauses.items[i].line;
    if (is_calibration_fact(parser.terms, clause))
      VEC_PUSH(calibration, clauses.items[i]);
    else if (is_points_clause(parser.terms, clause))
      read = read_points(&parser, clause);
    else if (!is_column_fact(parser.terms, clause) && !is_score_clause(parser.terms, clause) &&
             !is_schema_clause(parser.terms, clause))
      read = term_is(parser.terms, clause, ":-", 1)
                 ? read_directive(&parser, term_args(parser.terms, clause)[0])
                 : read_rule(&parser, clause);
  }
  read = read && check_whole(&parser) &&
         calibration_read(run, path, parser.terms, &calibration, model);
  VEC_FREE(calibration);
  VEC_FREE(parser.declared);
  VEC_FREE(parser.goals);
  VEC_FREE(parser.bound);
  VEC_FREE(parser.body);
  VEC_FREE(parser.awards);
  VEC_FREE(clauses);
  terms_free(parser.terms);
  return read;
}
