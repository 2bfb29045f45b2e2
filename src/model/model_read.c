/* Reads a model's clauses as terms, and accepts only those whose meaning here is Prolog's. */
#include "model/model.h"

#include "base/numbers.h"
#include "logic/write.h"
#include "model/calibration.h"
#include "model/model_columns.h"
#include "model/points.h"
#include "prolog/fast/plain_facts.h"
#include "prolog/prolog.h"
#include "runtime/file.h"

typedef struct {
  Run *run;
  const char *path;
  Terms *terms;
  Model *model;
  Numbers declared;
  size_t choices;
  /* The clause in hand. */
  size_t line;
  Term row;
  Numbers goals, bound; /* `bound` holds the variables that stand for cells */
  Conditions body;
  Awards awards;
} ModelParser;

static bool reject(ModelParser *parser, Term term, const char *problem) {
  Text text = {0};
  write_term(&text, parser->terms, term);
  run_bad_input(parser->run, parser->path, parser->line, "%s: %s", text_string(&text), problem);
  VEC_FREE(text);
  return false;
}

static void split(const Terms *terms, Term conjunction, Numbers *goals) {
  for (; term_is(terms, conjunction, ",", 2); conjunction = term_args(terms, conjunction)[1])
    split(terms, term_args(terms, conjunction)[0], goals);
  if (!term_is(terms, conjunction, "true", 0))
    VEC_PUSH(*goals, conjunction);
}

static bool is_atom(const ModelParser *parser, Term term) {
  return term_kind(parser->terms, term) == TERM_ATOM;
}

static uint32_t concept_named(ModelParser *parser, Term name) {
  Model *model = parser->model;
  uint32_t index = model_concept(model, term_string(parser->terms, name));
  const Concept *own = &model->concepts.items[index];
  if (own->value && model->targets.items[own->target].kind != BY_RULES)
    reject(parser, name, "points decide this target, so its classes are no predicates");
  return index;
}

/* The comparison in `goal` of a variable with a number, in either order. */
static bool read_comparison(const ModelParser *parser, Term goal, Term variable,
                            Condition *condition) {
  static const ConditionKind MIRRORED[] = {IS_EQUAL, IS_ABOVE, IS_AT_LEAST, IS_BELOW, IS_AT_MOST};
  const Term *args = term_args(parser->terms, goal);
  ColumnType type = model_column_type(parser->model, condition->subject);
  for (ConditionKind kind = IS_EQUAL; kind <= IS_AT_LEAST; kind++)
    if (term_is(parser->terms, goal, prolog_operator(kind, type), 2)) {
      bool left = args[0] == variable;
      condition->kind = left ? kind : MIRRORED[kind - IS_EQUAL];
      return args[!left] == variable &&
             read_ordered_value(parser->terms, args[left], type, &condition->number);
    }
  return false;
}

/* Adds a test of the cell whose conditions begin at `first`. Two bounds make one interval. */
static void add_test(ModelParser *parser, size_t first, Condition test) {
  Condition merged;
  if (parser->body.count > first && condition_merge(&VEC_LAST(parser->body), &test, BOTH, false,
                                                    &parser->model->strings, &merged) == MERGED)
    VEC_LAST(parser->body) = merged;
  else
    VEC_PUSH(parser->body, test);
}

static bool read_value(ModelParser *parser, Term goal, Term value, bool is_text,
                       Condition *condition) {
  condition->kind = is_text ? IS_TEXT : IS_EQUAL;
  condition->text = is_text ? term_string(parser->terms, value) : NULL;
  if (is_text && !is_atom(parser, value))
    return reject(parser, goal, "text/3 takes an atom; quote the value, or use number/3");
  if (is_text && strcmp(cell_spelling(condition->text), condition->text) != 0 &&
      !model_keeps_spelling(parser->model, condition->subject))
    return reject(parser, goal, "true and false are written in lower case");
  ColumnType type = model_column_type(parser->model, condition->subject);
  if (!is_text && !read_ordered_value(parser->terms, value, type, &condition->number))
    return reject(
        parser, goal,
        type == TYPE_NUMBER
            ? "number/3 takes a number; use text/3 for other values"
            : "write a date as '2019-04-10' or '2019-04-10 08:30:00', and a time as '08:30:00'");
  if (term_kind(parser->terms, value) == TERM_FLOAT && fabs(condition->number) < 0x1p53 &&
      condition->number == floor(condition->number))
    return reject(parser, goal, "a whole number is written without a decimal point");
  return true;
}

/* The list of memberchk(Variable, List). */
static bool read_set(ModelParser *parser, Term goal, bool is_text, Condition *set) {
  const Terms *terms = parser->terms;
  Term list = term_args(terms, goal)[1];
  size_t count = 0, room = term_node(terms, list)->size;
  const char **texts = arena_allocate(&parser->model->strings, room, sizeof *texts);
  double *numbers = arena_allocate(&parser->model->strings, room, sizeof *numbers);
  for (; term_name(terms, list) == terms->cons && term_arity(terms, list) == 2;
       list = term_args(terms, list)[1], count++) {
    if (!read_value(parser, goal, term_args(terms, list)[0], is_text, set))
      return false;
    texts[count] = set->text;
    numbers[count] = set->number;
  }
  if (list != terms->nil || !count)
    return reject(parser, goal, "memberchk/2 takes a list of one value or more");
  *set = is_text ? among_texts(set->subject, texts, count)
                 : among_numbers(set->subject, numbers, count);
  return true;
}

/* Takes the later tests of a cell's variable out of `goals`. */
static bool read_value_tests(ModelParser *parser, Term variable, Condition present, Term *later,
                             size_t count) {
  size_t first = parser->body.count;
  bool is_text = present.kind == IS_PRESENT;
  for (size_t i = 0; i < count; i++) {
    Condition test = present;
    bool is_set = later[i] && term_is(parser->terms, later[i], "memberchk", 2) &&
                  term_args(parser->terms, later[i])[0] == variable;
    if (is_set && !read_set(parser, later[i], is_text, &test))
      return false;
    if (is_set || (later[i] && !is_text && read_comparison(parser, later[i], variable, &test))) {
      add_test(parser, first, test);
      later[i] = NO_TERM;
    }
  }
  if (parser->body.count == first)
    VEC_PUSH(parser->body, present);
  return true;
}

/* TYPE_ANY unless the goal is text/3, number/3, date/3 or time/3. */
static ColumnType type_tested(const Terms *terms, Term goal) {
  return term_arity(terms, goal) == 3 ? type_named(term_string(terms, term_name(terms, goal)))
                                      : TYPE_ANY;
}

/* Every cell has a text. Its other value is of the column's type, or a number if none is given. */
static bool fits_column(const ModelParser *parser, Term goal, uint32_t column) {
  const ColumnProfile *profile = model_profile(parser->model, column);
  ColumnType tested = type_tested(parser->terms, goal);
  return tested == TYPE_TEXT || tested == (profile ? profile->type : TYPE_NUMBER);
}

static bool read_cell_test(ModelParser *parser, Term goal, Term *later, size_t count) {
  const Term *args = term_args(parser->terms, goal);
  if (!is_atom(parser, args[1]))
    return reject(parser, goal, "the column's name must be an atom; put it in single quotes");
  bool is_text = term_is(parser->terms, goal, "text", 3);
  Condition condition = {.kind = is_text ? IS_PRESENT : IS_NUMBER};
  condition.subject = model_column(parser->model, term_string(parser->terms, args[1]));
  if (!fits_column(parser, goal, condition.subject))
    return reject(parser, goal,
                  "the column needs this type in a fact such as column(joined, date, [])");
  if (term_kind(parser->terms, args[2]) != TERM_VARIABLE) {
    VEC_PUSH(parser->body, condition);
    return read_value(parser, goal, args[2], is_text, &VEC_LAST(parser->body));
  }
  if (args[2] == parser->row || numbers_have(&parser->bound, args[2]))
    return reject(parser, goal, "each cell needs a variable of its own");
  VEC_PUSH(parser->bound, args[2]);
  return read_value_tests(parser, args[2], condition, later, count);
}

static bool read_conjunction(ModelParser *parser, Term conjunction);

static bool read_negation(ModelParser *parser, Term goal) {
  size_t before = parser->body.count, bound = parser->bound.count;
  if (!read_conjunction(parser, term_args(parser->terms, goal)[0]))
    return false;
  if (parser->body.count != before + 1)
    return reject(parser, goal, "\\+ takes one condition; name the others as a concept");
  parser->bound.count = bound;
  VEC_LAST(parser->body).negated ^= true;
  return true;
}

static bool read_alternatives(ModelParser *parser, Term goal, uint32_t choice) {
  const Term *args = term_args(parser->terms, goal);
  if (term_is(parser->terms, goal, ";", 2))
    return read_alternatives(parser, args[0], choice) && read_alternatives(parser, args[1], choice);
  size_t before = parser->body.count;
  if (!read_conjunction(parser, goal))
    return false;
  if (parser->body.count != before + 1 || choice_in(parser->model, &VEC_LAST(parser->body)))
    return reject(parser, goal, "each side of ; takes one condition; name the others as a concept");
  model_add_rule(parser->model, choice, &parser->body.items[--parser->body.count], 1)->line =
      parser->line;
  return true;
}

static bool read_choice(ModelParser *parser, Term goal) {
  /* The name is only for reports. */
  char *name = format_string("choice %zu (line %zu)", ++parser->choices, parser->line);
  uint32_t choice = model_concept(parser->model, name);
  free(name);
  parser->model->concepts.items[choice].is_choice = true;
  bool read = read_alternatives(parser, goal, choice);
  VEC_PUSH(parser->body, concept_condition(choice, false));
  return read;
}

static bool read_goal(ModelParser *parser, Term goal, Term *later, size_t count) {
  const Terms *terms = parser->terms;
  if (term_is(terms, goal, ";", 2))
    return read_choice(parser, goal);
  if (term_is(terms, goal, "\\+", 1))
    return read_negation(parser, goal);
  bool tests_cell = type_tested(terms, goal) != TYPE_ANY;
  if (!tests_cell && term_arity(terms, goal) != 1)
    return reject(parser, goal,
                  "a model's rules hold only concepts, text/3, number/3, date/3, time/3, "
                  "comparisons of such a value with a constant (a date by @< and its kin, with "
                  "'2019-04-10'), memberchk/2, ; and \\+");
  if (term_args(terms, goal)[0] != parser->row)
    return reject(parser, goal, "the first argument must be the head's row");
  if (tests_cell)
    return read_cell_test(parser, goal, later, count);
  VEC_PUSH(parser->body, concept_condition(concept_named(parser, term_name(terms, goal)), false));
  return true;
}

static bool read_conjunction(ModelParser *parser, Term conjunction) {
  Numbers goals = {0};
  split(parser->terms, conjunction, &goals);
  bool read = true;
  for (size_t i = 0; read && i < goals.count; i++)
    read = !goals.items[i] ||
           read_goal(parser, goals.items[i], goals.items + i + 1, goals.count - i - 1);
  VEC_FREE(goals);
  return read;
}

static bool read_rule(ModelParser *parser, Term clause) {
  const Terms *terms = parser->terms;
  bool has_body = term_is(terms, clause, ":-", 2);
  Term head = has_body ? term_args(terms, clause)[0] : clause;
  parser->row = term_args(terms, head)[0];
  if (term_arity(terms, head) != 1 || term_kind(terms, parser->row) != TERM_VARIABLE)
    return reject(parser, head, "a head takes one argument, a variable for the row");
  if (prolog_name_status(term_string(terms, term_name(terms, head)), 1) == NAME_RESERVED)
    return reject(parser, head, "this name is built into Prolog; choose another");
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
    return reject(parser, head, problem);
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
           reject(parser, directive, "a model holds no commands");
  parser->goals.count = 0;
  split(terms, term_args(terms, directive)[0], &parser->goals);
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
                         MODEL_HEADING, MODEL_FORMAT);
  long format = model->format = strtol(heading + strlen(MODEL_HEADING), NULL, 10);
  return (format >= 1 && format <= MODEL_FORMAT) ||
         run_bad_input(run, path, line_at(text, heading),
                       "this model has format %ld, and this release reads up to format %d", format,
                       MODEL_FORMAT);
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
      return reject(parser, clause->term, problem);
  }
  return true;
}

bool model_read_text(Run *run, const char *path, const Text *text, Model *model) {
  ModelParser parser = {.run = run, .path = path, .terms = terms_new(), .model = model};
  Clauses clauses = {0}, calibration = {0};
  keep_stop_note(text_string(text), model);
  bool read = check_format(run, path, text_string(text), model) &&
              prolog_read_text(run, parser.terms, path, text, &clauses) &&
              read_column_facts(&parser, &clauses) &&
              points_read_targets(run, path, parser.terms, &clauses, model);
  for (size_t i = 0; read && i < clauses.count; i++) {
    Term clause = clauses.items[i].term;
    parser.line = clauses.items[i].line;
    if (is_calibration_fact(parser.terms, clause))
      VEC_PUSH(calibration, clauses.items[i]);
    else if (is_points_clause(parser.terms, clause))
      read = read_points(&parser, clause);
    else if (!is_column_fact(parser.terms, clause) && !is_score_clause(parser.terms, clause))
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
