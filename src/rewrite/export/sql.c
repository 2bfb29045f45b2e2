/* One query, with a common table expression for the inputs and for each layer of steps. */
#include "base/embed.h"
#include "model/model_columns.h"
#include "rewrite/export/export.h"
#include "rewrite/export/translation.h"

EMBED_TEXT(sqlite_number, "rewrite/export/sqlite_number.sql");
EMBED_TEXT(sqlite_day, "rewrite/export/sqlite_day.sql");
EMBED_TEXT(sqlite_moment, "rewrite/export/sqlite_moment.sql");
EMBED_TEXT(postgresql_number, "rewrite/export/postgresql_number.sql");
EMBED_TEXT(postgresql_day, "rewrite/export/postgresql_day.sql");
EMBED_TEXT(postgresql_moment, "rewrite/export/postgresql_moment.sql");

enum { INPUT_INDENT = 4 };

/* Its strings are templates, over the fields that read_input() lists. */
typedef struct {
  char *(*ordered)(ColumnType type, double value);
  bool cannot_compose;
  size_t most_columns;
  const char *row_id; /* what the database knows a row by, where the user names no key */
  /* Ends a subquery that the planner must not inline: a step that is used twice would be copied,
   * and so a deep model would grow exponentially. */
  const char *fence;
  const char *typed[TYPE_COUNT]; /* for a column of the right type */
  /* As text; and the same where a boolean is t or f, as in the files that PostgreSQL writes. */
  const char *spelt, *spelt_briefly;
  const char *normalised, *trimmed;
  const char *number, *day, *day_of_time, *moment, *time;
} Dialect;

static char *quoted(const char *text, char quote) {
  Text result = {0};
  text_printf(&result, "%c", quote);
  for (; *text; text++)
    text_printf(&result, "%c%.*s", *text, *text == quote, text);
  text_printf(&result, "%c", quote);
  return text_take(&result);
}

static char *sql_text(const char *text) { return quoted(text, '\''); }

static char *written(const char *format, ColumnType type, double value) {
  Text text = {0};
  cell_write(&text, type, value);
  return format_string(format, text.items);
}

static char *sqlite_ordered(ColumnType type, double value) {
  if (isinf(value))
    return value > 0 ? "9e999" : "-9e999";
  return written(type == TYPE_NUMBER ? "%s" : "julianday('%s')", type, value);
}

static char *postgresql_ordered(ColumnType type, double value) {
  if (isinf(value))
    return value > 0 ? "'Infinity'" : "'-Infinity'";
  return written(type == TYPE_NUMBER ? "%s"
                 : type == TYPE_DATE ? "TIMESTAMP '%s'"
                                     : "TIME '%s'",
                 type, value);
}

static char *sql_choice(const Expressions *conditions, const Expressions *values,
                        const char *otherwise) {
  Text text = {0};
  text_add(&text, "CASE");
  for (size_t i = 0; i < conditions->count; i++)
    text_printf(&text, "\n    WHEN %s THEN %s", conditions->items[i], values->items[i]);
  text_printf(&text, "\n    ELSE %s END", otherwise);
  return text_take(&text);
}

/* A CASE is never null, and unlike a chain of ORs it is not limited by the depth of expressions. */
static const Language SQL = {
    .all = {"", " AND ", "", "TRUE"},
    .any = {"CASE\n      WHEN ", " THEN TRUE\n      WHEN ", " THEN TRUE\n      ELSE FALSE END",
            "FALSE"},
    .set = {"(", ", ", ")", NULL},
    .count = {"CAST(", " AS INTEGER)\n      + CAST(", " AS INTEGER)", NULL},
    .equals = "=",
    .among = "IN",
    .none = "NULL",
    .not_step = "NOT %s",
    .not_test = "(%s) IS NOT TRUE",
    .is_given = "%s IS NOT NULL",
    .is_number = "%s IS NOT NULL",
    .exp = "exp(%s)",
    .points_if = "CASE WHEN %s THEN %s ELSE 0 END",
    .text = sql_text,
    .choice = sql_choice};

static void define(json_t *fields, const char *name, const char *source, int indent) {
  json_object_set_new(fields, name, json_string(fill_template(source, fields, indent)));
}

static char *read_text(const CellReading *reading, const json_t *fields) {
  return format_string(
      "(SELECT CASE WHEN lower(s) IN %s THEN NULL%s ELSE s END\n"
      "      FROM (SELECT %s AS s) AS given)",
      list_expression(SQL.set, &reading->missing),
      reading->lowers_booleans ? "\n        WHEN lower(s) IN ('true', 'false') THEN lower(s)" : "",
      field_text(fields, "text"));
}

/* The table's alias keeps SQLite from taking the name of a missing column for a string. */
static char *read_input(const Dialect *dialect, const Translation *translation,
                        const ExportInput *input) {
  CellReading reading = cell_reading(translation, input);
  const char *column = translation->model->columns.items[input->column];
  json_t *fields = allocated(
      json_pack("{ss ss ss# ss ss}", "cell", format_string("t.%s", quoted(column, '"')), "unit",
                reading.unit, "mark", &reading.mark, 1, "other", reading.mark == '.' ? "," : ".",
                "forms", list_expression((ListSyntax){"", ", ", "", NULL}, &reading.date_forms)));
  json_object_set_new(fields, "currencies", json_string(currency_words()));
  const ColumnProfile *profile = model_profile(translation->model, input->column);
  bool briefly = profile && (profile_has_value(profile, "t") || profile_has_value(profile, "f"));
  define(fields, "text", briefly ? dialect->spelt_briefly : dialect->spelt, 0);
  if (translation->options->typed)
    return fill_template(dialect->typed[input->type], fields, INPUT_INDENT);
  if (reading.normalises || input->type != TYPE_TEXT)
    define(fields, "text", dialect->normalised, 0);
  define(fields, "text", dialect->trimmed, 0);
  if (input->type == TYPE_TEXT)
    return read_text(&reading, fields);
  if (input->type == TYPE_NUMBER)
    return fill_template(dialect->number, fields, INPUT_INDENT);
  define(fields, "day", input->type == TYPE_DATE ? dialect->day : dialect->day_of_time,
         INPUT_INDENT + 2);
  define(fields, "moment", dialect->moment, INPUT_INDENT);
  return fill_template(input->type == TYPE_DATE ? "@moment@" : dialect->time, fields, 0);
}

/* A name that starts with a double quote is SQL already. Otherwise a point follows a schema. */
static char *table_name(const char *given) {
  const char *point = strchr(given, '.');
  if (*given == '"')
    return duplicate_string(given);
  return point ? format_string("%s.%s",
                               quoted(allocated(strndup(given, (size_t)(point - given))), '"'),
                               quoted(point + 1, '"'))
               : quoted(given, '"');
}

static Expressions kept_columns(const Options *options) {
  Expressions names = {0};
  char *rest = options->keep ? duplicate_string(options->keep) : NULL;
  for (char *name; (name = strsep(&rest, ","));)
    VEC_PUSH(names, quoted(trim_until(name, name + strlen(name)), '"'));
  return names;
}

static void write_inputs(Text *query, const Dialect *dialect, const Translation *translation,
                         const Expressions *kept) {
  const Options *options = translation->options;
  text_add(query,
           options->typed
               ? "WITH layer0 AS (\n  SELECT"
               : "WITH layer0 AS (  -- Reads each cell as `lakatos predict` does.\n  SELECT");
  for (size_t i = 0; i < kept->count; i++)
    text_printf(query, "%s t.%s AS key%zu", i ? "," : "", kept->items[i], i + 1);
  if (!kept->count)
    text_printf(query, " %s AS key1", dialect->row_id);
  VEC_EACH (input, translation->inputs)
    text_printf(query, ",\n    %s AS %s", read_input(dialect, translation, input), input->name);
  text_printf(query, "\n  FROM %s AS t %s\n)", table_name(options->table ? options->table : "data"),
              dialect->fence);
}

/* Returns the last layer. */
static uint32_t write_steps(Text *query, const Dialect *dialect, const Translation *translation) {
  uint32_t layer = 0;
  VEC_EACH (step, translation->steps) {
    if (step == translation->steps.items || step[-1].layer != step->layer)
      text_printf(query, ", layer%u AS (\n  SELECT *", ++layer);
    text_printf(query, ",\n    %s AS %s", step->expression, step->name);
    if (step == &VEC_LAST(translation->steps) || step[1].layer != step->layer)
      text_printf(query, "\n  FROM layer%u %s\n)", layer - 1, dialect->fence);
  }
  return layer;
}

static char *write_query(Run *run, const Model *model, const Dialect *dialect) {
  Language language = SQL;
  language.ordered = dialect->ordered;
  language.cannot_compose = dialect->cannot_compose;
  Translation translation = translate(&language, model, &run->options);
  Expressions kept = kept_columns(&run->options);
  size_t columns = MAX(kept.count, 1) + translation.inputs.count + translation.steps.count;
  if (columns > dialect->most_columns) {
    run_fail(run, LAKATOS_BAD_INPUT,
             "the query would need %zu columns, one for each cell and concept, and this database "
             "allows %zu; --to python has no such limit",
             columns, dialect->most_columns);
    return NULL;
  }
  Text query = {0};
  text_add(&query, "-- Exported by Lakatos: a model's prediction for each row.\n");
  write_inputs(&query, dialect, &translation, &kept);
  uint32_t last = write_steps(&query, dialect, &translation);
  for (size_t i = 0; i < MAX(kept.count, 1); i++)
    text_printf(&query, "%s key%zu AS %s", i ? "," : "\nSELECT", i + 1,
                kept.count ? kept.items[i] : "\"row\"");
  VEC_EACH (output, translation.outputs)
    text_printf(&query, ",\n  %s AS %s", output->expression, quoted(output->name, '"'));
  text_printf(&query, "\nFROM layer%u%s;\n", last, kept.count ? "" : " ORDER BY key1");
  return text_take(&query);
}

char *export_sqlite(Run *run, const Model *model) {
  return write_query(
      run, model,
      &(Dialect){.ordered = sqlite_ordered,
                 .cannot_compose = true,
                 .most_columns = 2000,
                 .row_id = "t._rowid_",
                 .fence = "LIMIT -1 OFFSET 0",
                 .typed = {[TYPE_NUMBER] = "@cell@",
                           [TYPE_TEXT] = "CAST(@cell@ AS TEXT) COLLATE BINARY",
                           [TYPE_DATE] = "julianday(@cell@)",
                           [TYPE_TIME] = "julianday(@cell@)"},
                 .spelt = "@cell@",
                 .spelt_briefly = "@cell@",
                 .normalised =
                     "replace(replace(replace(replace(@text@, char(160), ' '), char(8239), ' '), "
                     "char(8201), ' '), char(12288), ' ')",
                 .trimmed = "trim(@text@, char(32, 9, 10, 13))",
                 .number = sqlite_number,
                 .day = sqlite_day,
                 .day_of_time =
                     "CASE WHEN s GLOB '[0-9]:*' OR s GLOB '[0-9][0-9]:*' THEN '2000-01-01' END",
                 .moment = sqlite_moment,
                 .time = "@moment@"});
}

/* JSON spells a date in ISO 8601, whatever the session's DateStyle. The epoch of a time stamp with
 * a zone is in UTC, and of one without is as it stands. */
char *export_postgresql(Run *run, const Model *model) {
  return write_query(
      run, model,
      &(Dialect){
          .ordered = postgresql_ordered,
          .most_columns = 1600,
          .row_id = "t.ctid",
          .fence = "OFFSET 0",
          .typed = {[TYPE_NUMBER] = "NULLIF(@cell@::text, 'NaN')::numeric",
                    [TYPE_TEXT] = "@text@",
                    [TYPE_DATE] =
                        "to_timestamp(trunc(extract(epoch FROM @cell@), 3)) AT TIME ZONE 'UTC'",
                    [TYPE_TIME] = "@cell@::time"},
          .spelt = "(to_jsonb(@cell@) #>> '{}')",
          .spelt_briefly = "NULLIF(concat(@cell@), '')",
          .normalised = "translate(normalize(@text@), U&'\\00A0\\202F\\2009\\3000', '    ')",
          .trimmed = "btrim(@text@, E' \\t\\n\\r')",
          .number = postgresql_number,
          .day = postgresql_day,
          .day_of_time = "CASE WHEN s ~ '^\\d\\d?:' THEN DATE '2000-01-01' END",
          .moment = postgresql_moment,
          .time = "@moment@::time"});
}
