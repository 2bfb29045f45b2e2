/* One query, with a common table expression for the inputs and for each layer of steps. */
#include "model/linked/schema.h"
#include "rewrite/export/export.h"
#include "rewrite/export/sql_query.h"

#include <strings.h>

static bool names_table(const Translation *translation, const char *name) {
  const Schema *schema = translation->model->schema;
  for (size_t i = 0; schema && i < schema->tables.count; i++)
    if (!strcasecmp(schema->tables.items[i].name, name))
      return true;
  return translation->options->table && !strcasecmp(translation->options->table, name);
}

const char *start_expression(SqlQuery *query, const char *name, const char *manner) {
  while (names_table(&query->translation, name))
    name = format_string("%s_", name);
  text_printf(&query->text, "%s %s AS %s(", query->expressions++ ? "," : "WITH", name, manner);
  return name;
}

void start_layer(SqlQuery *query) {
  query->layer = start_expression(query, format_string("layer%zu", query->layers++), "");
}

void select_kept(SqlQuery *query, bool follows) {
  for (size_t i = 0; i < query->kept.count; i++)
    text_printf(&query->text, "%s t.%s AS key%zu", i || follows ? "," : "", query->kept.items[i],
                i + 1);
}

/* A name that starts with a double quote is SQL already. Otherwise a point follows a schema. */
static char *table_name(const char *given) {
  const char *point = strchr(given, '.');
  if (*given == '"')
    return duplicate_string(given);
  return point
             ? format_string("%s.%s", sql_name(allocated(strndup(given, (size_t)(point - given)))),
                             sql_name(point + 1))
             : sql_name(given);
}

static bool is_key_column(const Schema *schema, const char *name) {
  for (size_t i = 0; schema && i < schema->key.count; i++)
    if (!strcmp(schema->key.items[i], name))
      return true;
  return false;
}

/* A database's key comes first, whether or not --keep names it. */
static Expressions kept_columns(const Schema *schema, const Options *options) {
  Expressions names = {0};
  for (size_t i = 0; schema && i < schema->key.count; i++)
    VEC_PUSH(names, sql_name(schema->key.items[i]));
  char *rest = options->keep ? duplicate_string(options->keep) : NULL;
  for (char *name; (name = strsep(&rest, ","));) {
    name = trim_until(name, name + strlen(name));
    if (!is_key_column(schema, name))
      VEC_PUSH(names, sql_name(name));
  }
  return names;
}

static void write_inputs(SqlQuery *query) {
  const Translation *translation = &query->translation;
  const Options *options = translation->options;
  start_layer(query);
  text_printf(&query->text, "%s\n  SELECT",
              options->typed ? "" : "  -- Reads each cell as `lakatos predict` does.");
  select_kept(query, false);
  if (!query->kept.count)
    text_printf(&query->text, " %s AS key1", query->dialect->row_id);
  VEC_EACH (input, translation->inputs)
    text_printf(&query->text, ",\n    %s AS %s", read_input(query->dialect, translation, input),
                input->name);
  query->columns = MAX(query->kept.count, 1) + translation->inputs.count;
  text_printf(&query->text, "\n  FROM %s AS t %s\n)",
              table_name(options->table ? options->table : "data"), query->dialect->fence);
}

static void write_steps(SqlQuery *query) {
  const Translation *translation = &query->translation;
  const char *below = NULL;
  VEC_EACH (step, translation->steps) {
    if (step == translation->steps.items || step[-1].layer != step->layer) {
      below = query->layer;
      start_layer(query);
      text_add(&query->text, "\n  SELECT *");
    }
    text_printf(&query->text, ",\n    %s AS %s", step->expression, step->name);
    if (step == &VEC_LAST(translation->steps) || step[1].layer != step->layer)
      text_printf(&query->text, "\n  FROM %s %s\n)", below, query->dialect->fence);
  }
  query->columns += translation->steps.count;
}

/* As in `predict`, a kept column gives way where an output has its name. */
static const char *kept_heading(const SqlQuery *query, const char *kept) {
  VEC_EACH (output, query->translation.outputs)
    if (!strcmp(kept, sql_name(output->name)))
      return sql_name(format_string("%s (given)", output->name));
  return kept;
}

static void write_outputs(SqlQuery *query) {
  const Schema *schema = query->translation.model->schema;
  Expressions columns = {0}, order = {0};
  if (schema ? !schema->key.count : !query->kept.count) {
    VEC_PUSH(order, "1");
    VEC_PUSH(columns, schema ? "id AS \"row\"" : "key1 AS \"row\"");
  }
  for (size_t i = 0; i < query->kept.count; i++) {
    const char *cell = format_string("key%zu", i + 1);
    if (schema && i < schema->key.count) {
      cell = format_string(query->dialect->shown_key, cell);
      VEC_PUSH(order, format_string("%zu", i + 1));
    }
    VEC_PUSH(columns, format_string("%s AS %s", cell, kept_heading(query, query->kept.items[i])));
  }
  text_add(&query->text, list_expression((ListSyntax){"\nSELECT ", ", ", "", NULL}, &columns));
  VEC_EACH (output, query->translation.outputs)
    text_printf(&query->text, ",\n  %s AS %s", output->expression, sql_name(output->name));
  text_printf(&query->text, "\nFROM %s%s;\n", query->layer,
              list_expression((ListSyntax){" ORDER BY ", ", ", "", ""}, &order));
}

static char *write_query(Run *run, const Model *model, const Dialect *dialect) {
  Language language = sql_language(dialect);
  SqlQuery query = {dialect, translate(&language, model, &run->options),
                    .kept = kept_columns(model->schema, &run->options)};
  text_add(&query.text, "-- Exported by Lakatos: a model's prediction for each row.\n");
  (model->schema ? write_linked_inputs : write_inputs)(&query);
  write_steps(&query);
  write_outputs(&query);
  if (query.columns <= dialect->most_columns)
    return text_take(&query.text);
  run_fail(run, LAKATOS_BAD_INPUT,
           "the query would need %zu columns, one for each cell and concept, and this database "
           "allows %zu%s",
           query.columns, dialect->most_columns,
           model->schema ? "" : "; --to python has no such limit");
  return NULL;
}

char *export_sqlite(Run *run, const Model *model) {
  return write_query(run, model, &SQLITE_DIALECT);
}

char *export_postgresql(Run *run, const Model *model) {
  return write_query(run, model, &POSTGRESQL_DIALECT);
}
