#include "model/linked/schema_file.h"

#include "model/model_columns.h"

static const char *atom_text(const ModelParser *parser, Term term) {
  return term_kind(parser->terms, term) == TERM_ATOM
             ? model_string(parser->model, term_string(parser->terms, term))
             : NULL;
}

/* False unless it is a proper list. */
static bool list_items(const Terms *terms, Term list, Numbers *items) {
  items->count = 0;
  for (; term_name(terms, list) == terms->cons && term_arity(terms, list) == 2;
       list = term_args(terms, list)[1])
    VEC_PUSH(*items, term_args(terms, list)[0]);
  return list == terms->nil;
}

static bool read_examples(ModelParser *parser, Term fact) {
  const Term *args = term_args(parser->terms, fact);
  if (parser->model->schema)
    return reject_term(parser, fact, "a model has one table of examples");
  Schema *schema = schema_new(parser->model);
  bool valid = atom_text(parser, args[0]) && list_items(parser->terms, args[1], &parser->goals);
  for (size_t i = 0; valid && i < parser->goals.count; i++) {
    VEC_PUSH(schema->key, atom_text(parser, parser->goals.items[i]));
    valid = VEC_LAST(schema->key);
  }
  if (valid)
    schema_table(parser->model, atom_text(parser, args[0]));
  return valid ||
         reject_term(parser, fact, "examples/2 takes a table, and a list of its key's columns");
}

static bool read_table_fact(ModelParser *parser, Term fact) {
  Model *model = parser->model;
  const char *name = atom_text(parser, term_args(parser->terms, fact)[0]);
  const char *value = atom_text(parser, term_args(parser->terms, fact)[1]);
  if (!name || !value)
    return reject_term(parser, fact, "this takes two names; put them in single quotes");
  uint32_t table = schema_table(model, name);
  if (!term_is(parser->terms, fact, "time", 2)) {
    model->schema->tables.items[table].schema = value;
    return true;
  }
  if (model->schema->tables.items[table].time != NO_TIME)
    return reject_term(parser, fact, "this table has a time already");
  model->schema->tables.items[table].time = schema_column(model, table, value);
  return true;
}

static bool read_column_pairs(ModelParser *parser, Term list, Link *link) {
  bool valid = list_items(parser->terms, list, &parser->goals) && parser->goals.count;
  for (size_t i = 0; valid && i < parser->goals.count; i++) {
    Term pair = parser->goals.items[i];
    if (!term_is(parser->terms, pair, "=", 2))
      return false;
    VEC_PUSH(link->from_columns, atom_text(parser, term_args(parser->terms, pair)[0]));
    VEC_PUSH(link->to_columns, atom_text(parser, term_args(parser->terms, pair)[1]));
    valid = VEC_LAST(link->from_columns) && VEC_LAST(link->to_columns);
  }
  return valid;
}

static bool read_link(ModelParser *parser, Term fact) {
  const Terms *terms = parser->terms;
  const Term *args = term_args(terms, fact);
  Schema *schema = parser->model->schema;
  VEC_PUSH(schema->links,
           (Link){atom_text(parser, args[1]), .to_many = term_is(terms, args[2], "many", 1)});
  Link *link = &VEC_LAST(schema->links);
  const char *from = atom_text(parser, args[0]);
  const char *to = atom_text(parser, *term_args(terms, args[2]));
  if (!from || !to || !link->name || !(link->to_many || term_is(terms, args[2], "one", 1)) ||
      !read_column_pairs(parser, args[3], link))
    return reject_term(parser, fact,
                       "a link is written as link(loan, account, one(account), [account_id = id]), "
                       "or with many/1");
  link->from = schema_table(parser->model, from);
  link->to = schema_table(parser->model, to);
  for (const Link *earlier = schema->links.items; earlier < link; earlier++)
    if (earlier->from == link->from && !strcmp(earlier->name, link->name))
      return reject_term(parser, fact, "another link from this table has that name");
  return true;
}

/* Every time is compared with the example's. */
static bool check_time(ModelParser *parser, Term fact) {
  const Model *model = parser->model;
  uint32_t table = schema_table(parser->model, atom_text(parser, *term_args(parser->terms, fact)));
  uint32_t own = model->schema->tables.items->time;
  if (own == NO_TIME)
    return reject_term(parser, fact, "the table of examples needs a time too");
  const ColumnProfile *profile = model_profile(model, model->schema->tables.items[table].time);
  const ColumnProfile *own_profile = model_profile(model, own);
  return (profile && (profile->type == TYPE_DATE || profile->type == TYPE_NUMBER) &&
          (!own_profile || own_profile->type == profile->type)) ||
         reject_term(parser, fact,
                     "each time needs a fact such as column('loan.date', date, []), and all must "
                     "be dates or all numbers");
}

static bool read_computed(ModelParser *parser, Term clause) {
  const Term *args = term_args(parser->terms, clause);
  return term_is(parser->terms, clause, ":-", 2)
             ? aggregate_read(parser, args[0], args[1])
             : reject_term(parser, clause, "a computed column needs a body that follows a link");
}

/* In the order in which they are read. */
static const struct {
  const char *name;
  uint32_t arity;
  bool (*read)(ModelParser *parser, Term clause);
} KINDS[] = {{"examples", 2, read_examples}, {"in_schema", 2, read_table_fact},
             {"time", 2, read_table_fact},   {"time", 2, check_time},
             {"link", 4, read_link},         {"computed", 3, read_computed}};

static bool is_of_kind(const Terms *terms, Term clause, size_t kind) {
  bool is_rule = KINDS[kind].read == read_computed && term_is(terms, clause, ":-", 2);
  return term_is(terms, is_rule ? *term_args(terms, clause) : clause, KINDS[kind].name,
                 KINDS[kind].arity);
}

bool is_schema_clause(const Terms *terms, Term clause) {
  for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++)
    if (is_of_kind(terms, clause, kind))
      return true;
  return false;
}

bool schema_read(ModelParser *parser, const Clauses *clauses) {
  for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++)
    VEC_EACH (clause, *clauses) {
      if (!is_of_kind(parser->terms, clause->term, kind))
        continue;
      parser->line = clause->line;
      if (kind && !parser->model->schema)
        return reject_term(parser, clause->term,
                           "this needs a fact such as examples(loan, [loan_id])");
      if (!KINDS[kind].read(parser, clause->term))
        return false;
    }
  return true;
}
