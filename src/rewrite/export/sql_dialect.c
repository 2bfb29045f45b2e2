/* What SQLite and PostgreSQL spell differently, and how each reads a cell. */
#include "rewrite/export/sql_dialect.h"

#include "base/embed.h"
#include "model/model_columns.h"

EMBED_TEXT(sqlite_number, "rewrite/export/sqlite_number.sql");
EMBED_TEXT(sqlite_day, "rewrite/export/sqlite_day.sql");
EMBED_TEXT(sqlite_moment, "rewrite/export/sqlite_moment.sql");
EMBED_TEXT(postgresql_number, "rewrite/export/postgresql_number.sql");
EMBED_TEXT(postgresql_day, "rewrite/export/postgresql_day.sql");
EMBED_TEXT(postgresql_moment, "rewrite/export/postgresql_moment.sql");
EMBED_TEXT(sqlite_date, "rewrite/export/sqlite_date.sql");
EMBED_TEXT(sqlite_key, "rewrite/export/sqlite_key.sql");
EMBED_TEXT(postgresql_date, "rewrite/export/postgresql_date.sql");
EMBED_TEXT(postgresql_key, "rewrite/export/postgresql_key.sql");

enum { INPUT_INDENT = 4 };

char *sql_quoted(const char *text, char quote) {
  Text result = {0};
  text_printf(&result, "%c", quote);
  for (; *text; text++)
    text_printf(&result, "%c%.*s", *text, *text == quote, text);
  text_printf(&result, "%c", quote);
  return text_take(&result);
}

static char *sql_text(const char *text) { return sql_quoted(text, '\''); }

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
char *read_input(const Dialect *dialect, const Translation *translation, const ExportInput *input) {
  CellReading reading = cell_reading(translation, input);
  json_t *fields = allocated(json_pack(
      "{ss ss ss# ss ss}", "cell", format_string("t.%s", sql_name(input->in_table)), "unit",
      reading.unit, "mark", &reading.mark, 1, "other", reading.mark == '.' ? "," : ".", "forms",
      list_expression((ListSyntax){"", ", ", "", NULL}, &reading.date_forms)));
  json_object_set_new(fields, "currencies", json_string(currency_words()));
  const ColumnProfile *profile = model_profile(translation->model, input->column);
  bool briefly = profile && (profile_has_value(profile, "t") || profile_has_value(profile, "f"));
  define(fields, "text", briefly ? dialect->spelt_briefly : dialect->spelt, 0);
  if (translation->options->typed)
    return fill_template(dialect->typed[input->type], fields, INPUT_INDENT);
  if (translation->model->schema)
    define(fields, "text", dialect->without_blob, 0);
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
  return fill_template(input->type == TYPE_DATE ? dialect->date : dialect->time, fields,
                       INPUT_INDENT);
}

char *read_key(const Dialect *dialect, const char *column) {
  json_t *fields = allocated(json_pack("{so}", "cell", json_sprintf("t.%s", sql_name(column))));
  define(fields, "text", "CAST(@cell@ AS TEXT)", 0);
  define(fields, "text", dialect->trimmed, 0);
  return fill_template(dialect->key, fields, INPUT_INDENT);
}

Language sql_language(const Dialect *dialect) {
  Language language = SQL;
  language.ordered = dialect->ordered;
  language.cannot_compose = dialect->cannot_compose;
  return language;
}

const Dialect SQLITE_DIALECT = {
    .ordered = sqlite_ordered,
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
    .normalised = "replace(replace(replace(replace(@text@, char(160), ' '), char(8239), ' '), "
                  "char(8201), ' '), char(12288), ' ')",
    .trimmed = "trim(@text@, char(32, 9, 10, 13))",
    .number = sqlite_number,
    .day = sqlite_day,
    .day_of_time = "CASE WHEN s GLOB '[0-9]:*' OR s GLOB '[0-9][0-9]:*' THEN '2000-01-01' END",
    .moment = sqlite_moment,
    .date = sqlite_date,
    .time = "@moment@",
    .key = sqlite_key,
    .advice = "",
    .stored_order = "",
    .without_index = " NOT INDEXED",
    .without_blob = "iif(typeof(@cell@) = 'blob', NULL, @text@)",
    .between_keys = "\n    || char(31) || ",
    .finite = "NULLIF(NULLIF(CAST(%s AS REAL), 9e999), -9e999)",
    .milliseconds = "round((%s) * 86400000)",
    .known_by = "%1$s < %2$s AND (%1$s + 0.5 <> round(%1$s + 0.5) OR %1$s + 1 <= %2$s)",
    .whole = "round(%s)",
    .shown_key = "iif(typeof(%1$s) = 'real' AND %1$s = CAST(%1$s AS INTEGER), "
                 "CAST(%1$s AS INTEGER), %1$s)",
    .by_bytes = "%s"};

/* JSON spells a date in ISO 8601, whatever the session's DateStyle. The epoch of a time stamp with
 * a zone is in UTC, and of one without is as it stands. A cast to a double fails the query if the
 * number is out of range, and only a decimal is rounded away from zero. */
const Dialect POSTGRESQL_DIALECT = {
    .ordered = postgresql_ordered,
    .most_columns = 1600,
    .row_id = "t.ctid",
    .fence = "OFFSET 0",
    .typed = {[TYPE_NUMBER] = "NULLIF(@cell@::text, 'NaN')::numeric",
              [TYPE_TEXT] = "@text@",
              [TYPE_DATE] = "to_timestamp(trunc(extract(epoch FROM @cell@), 3)) AT TIME ZONE 'UTC'",
              [TYPE_TIME] = "@cell@::time"},
    .spelt = "(to_jsonb(@cell@) #>> '{}')",
    .spelt_briefly = "NULLIF(concat(@cell@), '')",
    .normalised = "translate(normalize(@text@), U&'\\00A0\\202F\\2009\\3000', '    ')",
    .trimmed = "btrim(@text@, E' \\t\\n\\r')",
    .number = postgresql_number,
    .day = postgresql_day,
    .day_of_time = "CASE WHEN s ~ '^\\d\\d?:' THEN DATE '2000-01-01' END",
    .moment = postgresql_moment,
    .date = postgresql_date,
    .time = "@moment@::time",
    .key = postgresql_key,
    .stored_order = "ORDER BY t.tableoid, t.ctid",
    .without_index = "",
    .without_blob = "@text@",
    .advice = "-- It runs seconds faster after SET jit = off.\n",
    .between_keys = "\n    || chr(31) || ",
    .finite = "(SELECT CASE WHEN abs(n) < 1e-307 THEN 0 WHEN abs(n) < 1.7976931348623158e308 THEN "
              "n::float8 END\n      FROM (SELECT %s AS n OFFSET 0) AS given)",
    .milliseconds = "round(date_part('epoch', %s) * 1000)",
    .known_by =
        "%1$s < %2$s AND (%1$s <> date_trunc('day', %1$s) OR %1$s + INTERVAL '1 day' <= %2$s)",
    .whole = "(SELECT sign(x) * floor(abs(x) + 0.5) FROM (SELECT %s AS x) AS given)",
    .shown_key = "%s",
    .by_bytes = "%s COLLATE \"C\""};
