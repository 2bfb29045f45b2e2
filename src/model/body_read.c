/* Reads the goals of a model's clause as conditions, and accepts only those whose meaning here is
 * Prolog's. */
#include "model/model_parser.h"

#include "base/numbers.h"
#include "logic/write.h"
#include "model/model_columns.h"

bool reject_term(ModelParser *parser, Term term, const char *problem) {
  Text text = {0};
  write_term(&text, parser->terms, term);
  run_bad_input(parser->run, parser->path, parser->line, "%s: %s", text_string(&text), problem);
  VEC_FREE(text);
  return false;
}

void split_goals(const Terms *terms, Term conjunction, Numbers *goals) {
  for (; term_is(terms, conjunction, ",", 2); conjunction = term_args(terms, conjunction)[1])
    split_goals(terms, term_args(terms, conjunction)[0], goals);
  if (!term_is(terms, conjunction, "true", 0))
    VEC_PUSH(*goals, conjunction);
}

static bool is_atom(const ModelParser *parser, Term term) {
  return term_kind(parser->terms, term) == TERM_ATOM;
}

uint32_t concept_named(ModelParser *parser, Term name) {
  Model *model = parser->model;
  uint32_t index = model_concept(model, term_string(parser->terms, name));
  const Concept *own = &model->concepts.items[index];
  if (own->value && model->targets.items[own->target].kind != BY_RULES)
    reject_term(parser, name, "points decide this target, so its classes are no predicates");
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
    return reject_term(parser, goal, "text/3 takes an atom; quote the value, or use number/3");
  if (is_text && strcmp(cell_spelling(condition->text), condition->text) != 0 &&
      !model_keeps_spelling(parser->model, condition->subject))
    return reject_term(parser, goal, "true and false are written in lower case");
  ColumnType type = model_column_type(parser->model, condition->subject);
  if (!is_text && !read_ordered_value(parser->terms, value, type, &condition->number))
    return reject_term(
        parser, goal,
        type == TYPE_NUMBER
            ? "number/3 takes a number; use text/3 for other values"
            : "write a date as '2019-04-10' or '2019-04-10 08:30:00', and a time as '08:30:00'");
  if (term_kind(parser->terms, value) == TERM_FLOAT && fabs(condition->number) < 0x1p53 &&
      condition->number == floor(condition->number))
    return reject_term(parser, goal, "a whole number is written without a decimal point");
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
    return reject_term(parser, goal, "memberchk/2 takes a list of one value or more");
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
    return reject_term(parser, goal, "the column's name must be an atom; put it in single quotes");
  bool is_text = term_is(parser->terms, goal, "text", 3);
  Condition condition = {.kind = is_text ? IS_PRESENT : IS_NUMBER};
  condition.subject = model_column(parser->model, term_string(parser->terms, args[1]));
  if (!fits_column(parser, goal, condition.subject))
    return reject_term(parser, goal,
                       "the column needs this type in a fact such as column(joined, date, [])");
  if (term_kind(parser->terms, args[2]) != TERM_VARIABLE) {
    VEC_PUSH(parser->body, condition);
    return read_value(parser, goal, args[2], is_text, &VEC_LAST(parser->body));
  }
  if (args[2] == parser->row || numbers_have(&parser->bound, args[2]))
    return reject_term(parser, goal, "each cell needs a variable of its own");
  VEC_PUSH(parser->bound, args[2]);
  return read_value_tests(parser, args[2], condition, later, count);
}

static bool read_negation(ModelParser *parser, Term goal) {
  size_t before = parser->body.count, bound = parser->bound.count;
  if (!read_conjunction(parser, term_args(parser->terms, goal)[0]))
    return false;
  if (parser->body.count != before + 1)
    return reject_term(parser, goal, "\\+ takes one condition; name the others as a concept");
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
    return reject_term(parser, goal,
                       "each side of ; takes one condition; name the others as a concept");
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

bool read_goal(ModelParser *parser, Term goal, Term *later, size_t count) {
  const Terms *terms = parser->terms;
  if (term_is(terms, goal, ";", 2))
    return read_choice(parser, goal);
  if (term_is(terms, goal, "\\+", 1))
    return read_negation(parser, goal);
  bool tests_cell = type_tested(terms, goal) != TYPE_ANY;
  if (!tests_cell && term_arity(terms, goal) != 1)
    return reject_term(
        parser, goal,
        "a model's rules hold only concepts, text/3, number/3, date/3, time/3, "
        "comparisons of such a value with a constant (a date by @< and its kin, with "
        "'2019-04-10'), memberchk/2, ; and \\+");
  if (term_args(terms, goal)[0] != parser->row)
    return reject_term(parser, goal, "the first argument must be the head's row");
  if (tests_cell)
    return read_cell_test(parser, goal, later, count);
  VEC_PUSH(parser->body, concept_condition(concept_named(parser, term_name(terms, goal)), false));
  return true;
}

bool read_conjunction(ModelParser *parser, Term conjunction) {
  Numbers goals = {0};
  split_goals(parser->terms, conjunction, &goals);
  bool read = true;
  for (size_t i = 0; read && i < goals.count; i++)
    read = !goals.items[i] ||
           read_goal(parser, goals.items[i], goals.items + i + 1, goals.count - i - 1);
  VEC_FREE(goals);
  return read;
}
