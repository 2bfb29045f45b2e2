/* Reads a rule of computed/3. */
#include "model/linked/schema_file.h"

#include "base/numbers.h"
#include "model/model_columns.h"

typedef struct {
  ModelParser *parser;
  Aggregate aggregate;
  Term rows[MOST_STEPS + 1]; /* the variable of each */
} AggregateParser;

static const char *atom_in(const ModelParser *parser, Term term) {
  return term_kind(parser->terms, term) == TERM_ATOM ? term_string(parser->terms, term) : NULL;
}

static bool find_row(AggregateParser *reader, Term goal, Term variable, uint32_t *row) {
  for (*row = 0; *row <= reader->aggregate.join.count; ++*row)
    if (reader->rows[*row] == variable)
      return true;
  return reject_term(reader->parser, goal, "its row must come from an earlier linked/3");
}

static uint32_t table_at(const AggregateParser *reader, uint32_t row) {
  return table_of_row(reader->parser->model->schema, &reader->aggregate.join, row);
}

static bool read_step(AggregateParser *reader, Term goal) {
  ModelParser *parser = reader->parser;
  const Schema *schema = parser->model->schema;
  const Term *args = term_args(parser->terms, goal);
  JoinSteps *join = &reader->aggregate.join;
  JoinStep step = {0};
  if (!find_row(reader, goal, args[0], &step.from))
    return false;
  while (step.link < schema->links.count &&
         (schema->links.items[step.link].from != table_at(reader, step.from) ||
          strcmp(schema->links.items[step.link].name, term_string(parser->terms, args[1])) != 0))
    step.link++;
  if (step.link == schema->links.count)
    return reject_term(parser, goal, "no fact of link/4 has this name for that row's table");
  if (term_kind(parser->terms, args[2]) != TERM_VARIABLE || numbers_have(&parser->bound, args[2]))
    return reject_term(parser, goal, "each linked row needs a variable of its own");
  if (join->count == MOST_STEPS)
    return reject_term(parser, goal, "a computed column follows at most 15 links");
  VEC_PUSH(parser->bound, args[2]);
  join->steps[join->count++] = step;
  reader->rows[join->count] = args[2];
  return true;
}

/* Returns the cell's type, or TYPE_ANY after failing the run. */
static ColumnType check_cell(AggregateParser *reader, Term goal, JoinCell cell) {
  const Model *model = reader->parser->model;
  uint32_t table = table_at(reader, cell.row);
  const ColumnProfile *profile = cell.column == ROW_AGE ? NULL : model_profile(model, cell.column);
  const char *problem =
      !cell.row ? "only linked rows are read here; a rule can test the example's own cells"
      : cell.column == ROW_AGE
          ? (model->schema->tables.items[table].time == NO_TIME ? "this row's table has no time"
                                                                : NULL)
      : !name_in_table(model, table, cell.column)
          ? "a linked row's column is written as 'TABLE.COLUMN', with that row's table"
      : !profile ? "the column needs a fact such as column('trans.amount', number, [])"
                 : NULL;
  if (problem)
    reject_term(reader->parser, goal, problem);
  return problem ? TYPE_ANY : profile ? profile->type : TYPE_NUMBER;
}

static bool check_test(AggregateParser *reader, Term goal, const RowFilter *filter) {
  if (filter->test.kind == IS_CONCEPT)
    return reject_term(reader->parser, goal,
                       "a linked row is tested by its cells, with no ; or concept");
  ColumnType type = check_cell(reader, goal, (JoinCell){filter->row, filter->test.subject});
  return type != TYPE_ANY &&
         ((type == TYPE_TEXT) == (filter->test.kind < IS_NUMBER) ||
          reject_term(reader->parser, goal, "a linked row's cell is tested as its column's type"));
}

static Term tested_row(const Terms *terms, Term goal) {
  while (term_is(terms, goal, "\\+", 1) || term_is(terms, goal, ",", 2))
    goal = *term_args(terms, goal);
  return *term_args(terms, goal);
}

static bool add_filter(AggregateParser *reader, Term goal, RowFilter filter) {
  if (reader->aggregate.filter_count == MOST_FILTERS)
    return reject_term(reader->parser, goal, "a computed column has at most 4 conditions");
  condition_keep(&filter.test, &reader->parser->model->strings);
  reader->aggregate.filters[reader->aggregate.filter_count++] = filter;
  return true;
}

static bool read_filter(AggregateParser *reader, Term goal, Term *later, size_t count) {
  ModelParser *parser = reader->parser;
  RowFilter filter = {0};
  parser->row = tested_row(parser->terms, goal);
  if (!find_row(reader, goal, parser->row, &filter.row))
    return false;
  if (term_is(parser->terms, goal, "within", 2)) {
    if (!term_to_number(parser->terms, term_args(parser->terms, goal)[1], &filter.window) ||
        !(filter.window > 0) || isinf(filter.window))
      return reject_term(parser, goal, "a window is a number above 0");
    return check_cell(reader, goal, (JoinCell){filter.row, ROW_AGE}) != TYPE_ANY &&
           add_filter(reader, goal, filter);
  }
  parser->body.count = 0;
  bool read = read_goal(parser, goal, later, count);
  for (size_t i = 0; read && i < parser->body.count; i++) {
    filter.test = parser->body.items[i];
    read = check_test(reader, goal, &filter) && add_filter(reader, goal, filter);
  }
  return read;
}

static bool read_body(AggregateParser *reader, Term body) {
  Numbers goals = {0};
  split_goals(reader->parser->terms, body, &goals);
  bool read = goals.count || reject_term(reader->parser, body, "a computed column follows a link");
  for (size_t i = 0; read && i < goals.count; i++)
    if (goals.items[i])
      read = term_is(reader->parser->terms, goals.items[i], "linked", 3)
                 ? read_step(reader, goals.items[i])
                 : read_filter(reader, goals.items[i], goals.items + i + 1, goals.count - i - 1);
  VEC_FREE(goals);
  return read;
}

static bool read_share(AggregateParser *reader, Term goal) {
  ModelParser *parser = reader->parser;
  RowFilter *counted = &reader->aggregate.counted;
  parser->row = tested_row(parser->terms, goal);
  parser->body.count = 0;
  if (!find_row(reader, goal, parser->row, &counted->row) || !read_conjunction(parser, goal))
    return false;
  if (parser->body.count != 1)
    return reject_term(parser, goal, "share/1 takes one condition");
  counted->test = *parser->body.items;
  condition_keep(&counted->test, &parser->model->strings);
  return check_test(reader, goal, counted);
}

static bool read_value_cell(AggregateParser *reader, Term term) {
  ModelParser *parser = reader->parser;
  Aggregate *aggregate = &reader->aggregate;
  AggregateFunction function = aggregate->function;
  const Term *args = term_args(parser->terms, term);
  const char *name = atom_in(parser, args[1]);
  if (!name)
    return reject_term(parser, term, "the column's name must be an atom; put it in single quotes");
  aggregate->value = strcmp(name, "age") != 0 ? model_column(parser->model, name) : ROW_AGE;
  if (!find_row(reader, term, args[0], &aggregate->row))
    return false;
  ColumnType type = check_cell(reader, term, (JoinCell){aggregate->row, aggregate->value});
  if (type == TYPE_ANY ||
      (function == AGGREGATE_LATEST &&
       check_cell(reader, term, (JoinCell){aggregate->row, ROW_AGE}) == TYPE_ANY))
    return false;
  if ((type != TYPE_NUMBER && function <= AGGREGATE_MEAN) ||
      (type == TYPE_TEXT && function < AGGREGATE_LATEST))
    return reject_term(parser, term, "this function is not for a column of that type");
  return function != AGGREGATE_VALUE || !last_of_many(parser->model->schema, &aggregate->join) ||
         reject_term(parser, term,
                     "value/2 is for links to one row; choose among many with greatest/2");
}

static bool read_function(AggregateParser *reader, Term term) {
  Aggregate *aggregate = &reader->aggregate;
  for (AggregateFunction function = 0; function < AGGREGATE_FUNCTIONS; function++)
    if (term_is(reader->parser->terms, term, function_name(function), MIN(function, 2))) {
      aggregate->function = function;
      return function == AGGREGATE_SHARE
                 ? read_share(reader, *term_args(reader->parser->terms, term))
                 : !takes_value(aggregate) || read_value_cell(reader, term);
    }
  return reject_term(reader->parser, term,
                     "the functions are count, share/1, and sum, mean, least, greatest, latest, "
                     "commonest and value, each of a row and a column");
}

static bool read_comparison_with_own(AggregateParser *reader, Term term) {
  ModelParser *parser = reader->parser;
  Aggregate *aggregate = &reader->aggregate;
  const Term *args = term_args(parser->terms, term);
  if (!term_is(parser->terms, term, "-", 2) && !term_is(parser->terms, term, "/", 2))
    return read_function(reader, term);
  if (!read_function(reader, args[0]))
    return false;
  aggregate->comparison = term_is(parser->terms, term, "-", 2) ? MINUS_OWN : OVER_OWN;
  const char *name = atom_in(parser, args[1]);
  aggregate->own = name ? model_column(parser->model, name) : 0;
  const ColumnProfile *own = name ? model_profile(parser->model, aggregate->own) : NULL;
  return (own && own->type == TYPE_NUMBER &&
          aggregate_type(parser->model, aggregate) == TYPE_NUMBER) ||
         reject_term(parser, term,
                     "a number is compared with a column of the example that has a fact such as "
                     "column(amount, number, [])");
}

static bool uses_computed_column(const Model *model) {
  VEC_EACH (aggregate, model->schema->aggregates)
    if (aggregate->comparison && model_aggregate(model, aggregate->own))
      return true;
  return false;
}

static bool add_aggregate(ModelParser *parser, Term head, const Aggregate *aggregate) {
  Model *model = parser->model;
  ColumnType type = aggregate_type(model, aggregate);
  const ColumnProfile *profile = model_profile(model, aggregate->column);
  if (model_aggregate(model, aggregate->column))
    return reject_term(parser, head, "another rule computes this column");
  if (profile && profile->type != type)
    return reject_term(parser, head, "the column's fact gives it another type");
  if (!profile)
    VEC_PUSH(model->profiles, (ColumnProfile){model->columns.items[aggregate->column], .type = type,
                                              .least = NAN, .most = NAN});
  VEC_PUSH(model->schema->aggregates, *aggregate);
  return !uses_computed_column(model) ||
         reject_term(parser, head, "a computed column is compared only with a stored one");
}

bool aggregate_read(ModelParser *parser, Term head, Term body) {
  const Term *args = term_args(parser->terms, head);
  if (term_kind(parser->terms, args[0]) != TERM_VARIABLE || !atom_in(parser, args[1]))
    return reject_term(parser, head,
                       "computed/3 takes a variable for the row, a name and a function");
  AggregateParser reader = {
      parser, {.column = model_column(parser->model, atom_in(parser, args[1]))}, {args[0]}};
  parser->bound.count = 0;
  VEC_PUSH(parser->bound, args[0]);
  return read_body(&reader, body) && read_comparison_with_own(&reader, args[2]) &&
         add_aggregate(parser, head, &reader.aggregate);
}
