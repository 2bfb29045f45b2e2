/* A PostgreSQL database, streamed from one read-only snapshot. */
#include "source/database/connection.h"
#include "source/database/loading.h"

#include <libpq-fe.h>

/* clang-format off */
#define LIBPQ_FUNCTIONS(F) \
  F(conninfoParse) F(conninfoFree) F(connectdbParams) F(status) F(errorMessage) F(finish) \
  F(setNoticeProcessor) F(exec) F(execParams) F(resultStatus) F(resultErrorField) F(ntuples) \
  F(nfields) F(fname) F(ftype) F(getvalue) F(getisnull) F(clear) F(getCopyData) F(getResult) \
  F(freemem)
/* clang-format on */

static struct {
#define DECLARE(name) __typeof__(PQ##name) *(name);
  LIBPQ_FUNCTIONS(DECLARE)
} pq;

#define LOCATE(name) {"PQ" #name, &pq.name},
static const LibraryFunction FUNCTIONS[] = {LIBPQ_FUNCTIONS(LOCATE)};

/* The numbers of these types never change. */
enum { BOOLEAN_TYPE = 16, REAL_TYPE = 700, DOUBLE_TYPE = 701 };

/* Cells are printed the same whatever the server's or the user's settings, and rows keep their
 * stored order. */
static const char BEGIN[] =
    "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL client_encoding = 'UTF8';"
    "SET LOCAL DateStyle = 'ISO, YMD'; SET LOCAL TimeZone = 'UTC';"
    "SET LOCAL IntervalStyle = 'postgres'; SET LOCAL extra_float_digits = 3;"
    "SET LOCAL bytea_output = 'hex'; SET LOCAL synchronize_seqscans = off;"
    "SET LOCAL max_parallel_workers_per_gather = 0; SET LOCAL enable_indexonlyscan = off";

/* A schema is near if it is on the search path, or has a foreign key to or from one that is. A
 * table that inherits from another counts as a view, since the other has its rows too. */
enum { TABLE_ID, TABLE_NAME, TABLE_SCHEMA, IS_VISIBLE, IS_VIEW, IS_NEAR };
static const char TABLES[] =
    "WITH joined AS (SELECT a.relnamespace AS one, b.relnamespace AS other FROM pg_constraint k"
    "  JOIN pg_class a ON a.oid IN (k.conrelid, k.confrelid)"
    "  JOIN pg_class b ON b.oid IN (k.conrelid, k.confrelid) AND pg_table_is_visible(b.oid)"
    "  WHERE k.contype = 'f') "
    "SELECT c.oid, c.relname, n.nspname, pg_table_is_visible(c.oid),"
    "  c.relkind NOT IN ('r', 'p') OR c.oid IN (SELECT inhrelid FROM pg_inherits),"
    "  pg_table_is_visible(c.oid) OR n.oid IN (SELECT one FROM joined) "
    "FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace "
    "WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition"
    "  AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'"
    "  AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')"
    "  AND NOT EXISTS (SELECT FROM pg_depend d WHERE d.classid = 'pg_class'::regclass"
    "                  AND d.objid = c.oid AND d.deptype = 'e') "
    "ORDER BY 2, 4 DESC, 6 DESC, 3";

enum { STARTS_KEY, PARENT_ID, PARENT_NAME, OWN_COLUMN, PARENT_COLUMN };
static const char KEYS[] =
    "SELECT part.place = 1, k.confrelid, nullif(k.confrelid, 0)::regclass, own.attname, p.attname "
    "FROM pg_constraint k CROSS JOIN unnest(k.conkey) WITH ORDINALITY AS part(number, place)"
    "  JOIN pg_attribute own ON own.attrelid = k.conrelid AND own.attnum = part.number"
    "  LEFT JOIN pg_attribute p ON p.attrelid = k.confrelid AND p.attnum = k.confkey[part.place] "
    "WHERE k.conrelid = $1 AND k.contype IN ('p', 'f') AND k.conparentid = 0 "
    "ORDER BY k.oid, part.place";

typedef struct {
  Connection connection;
  PGconn *server;
  PGresult *tables; /* of which the first row with each name counts */
} PostgresConnection;

static PostgresConnection *postgres_of(const RelationalDatabase *database) {
  return (PostgresConnection *)database->connection;
}

/* libpq's messages have several lines. */
static bool fail_in_postgres(Run *run, const char *path, const char *message) {
  Text line = {0};
  for (const char *c = message; *c; c += strspn(c, "\n\t")) {
    size_t length = strcspn(c, "\n");
    text_printf(&line, "%s%.*s", line.count ? " " : "", (int)length, c);
    c += length;
  }
  run_bad_input(run, path, 0, "%s", text_string(&line));
  VEC_FREE(line);
  return false;
}

/* Returns the result if it has this status. Otherwise it fails the run, and returns NULL. */
static PGresult *checked(const RelationalDatabase *database, const char *path, PGresult *result,
                         ExecStatusType wanted) {
  if (pq.resultStatus(result) == wanted)
    return result;
  const char *cause = pq.resultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
  fail_in_postgres(database->run, path,
                   cause ? cause : pq.errorMessage(postgres_of(database)->server));
  pq.clear(result);
  return NULL;
}

static bool cleared(PGresult *result) {
  bool was_there = result;
  pq.clear(result);
  return was_there;
}

static bool is_true(const PGresult *result, int row, int column) {
  return *pq.getvalue(result, row, column) == 't';
}

static const char *value_or_null(const PGresult *result, int row, int column) {
  return pq.getisnull(result, row, column) ? NULL : pq.getvalue(result, row, column);
}

/* The first row of the list of tables that has this value, or -1. */
static int listed_row(const PGresult *tables, int column, const char *value) {
  for (int row = 0; row < pq.ntuples(tables); row++)
    if (!strcmp(pq.getvalue(tables, row, column), value))
      return row;
  return -1;
}

static bool is_hidden(const PGresult *tables, int row) {
  return row &&
         !strcmp(pq.getvalue(tables, row, TABLE_NAME), pq.getvalue(tables, row - 1, TABLE_NAME));
}

/* The schema of the target's table counts as near, and every schema does if none is. */
static bool counts_as_near(const Run *run, const PGresult *tables, int row) {
  const char *schema = pq.getvalue(tables, row, TABLE_SCHEMA);
  bool any_near = false;
  for (int other = 0; !is_true(tables, row, IS_NEAR) && other < pq.ntuples(tables); other++) {
    any_near |= is_true(tables, other, IS_NEAR) && !is_true(tables, other, IS_VIEW);
    if (!is_hidden(tables, other) && !strcmp(pq.getvalue(tables, other, TABLE_SCHEMA), schema) &&
        mentions_table(run->options.target, pq.getvalue(tables, other, TABLE_NAME)))
      return true;
  }
  return !any_near;
}

static void add_tables(RelationalDatabase *database, const PGresult *tables) {
  for (int row = 0; row < pq.ntuples(tables); row++) {
    const char *name = pq.getvalue(tables, row, TABLE_NAME);
    const char *schema = pq.getvalue(tables, row, TABLE_SCHEMA);
    if (is_hidden(tables, row)) {
      if (VEC_LAST(database->tables).schema && !VEC_LAST(database->tables).on_request)
        run_warn(database->run,
                 "the table %s is read from the schema %s, not %s; choose a schema by ending the "
                 "URL with ?options=-csearch_path%%3DSCHEMA",
                 name, VEC_LAST(database->tables).schema, schema);
      continue;
    }
    DatabaseTable *table = database_add_table(database, name);
    table->schema = is_true(tables, row, IS_VISIBLE) ? NULL : duplicate_string(schema);
    table->on_request =
        is_true(tables, row, IS_VIEW) || !counts_as_near(database->run, tables, row);
  }
}

/* Takes the text of the query. */
static PGresult *ask(const RelationalDatabase *database, const DatabaseTable *table, Text *query,
                     ExecStatusType wanted) {
  PGresult *result = pq.exec(postgres_of(database)->server, query->items);
  VEC_FREE(*query);
  return checked(database, table->table->path, result, wanted);
}

static bool describe(const RelationalDatabase *database, DatabaseTable *table) {
  Text query = {0};
  text_add(&query, "SELECT * FROM ");
  add_table_name(&query, table);
  text_add(&query, " LIMIT 0");
  database_start_table(database, table);
  PGresult *result = ask(database, table, &query, PGRES_TUPLES_OK);
  bool named = result;
  for (int c = 0; named && c < pq.nfields(result); c++) {
    named = database_add_column(table, pq.fname(result, c));
    VEC_LAST(table->sources).postgres_type = pq.ftype(result, c);
  }
  return cleared(result) && named;
}

/* A parent that a namesake hides keeps its full name, and so is not mistaken for that one. */
static const char *parent_name(const PGresult *tables, const PGresult *keys, int part) {
  int row = listed_row(tables, TABLE_ID, pq.getvalue(keys, part, PARENT_ID));
  return row < 0 || is_hidden(tables, row) ? value_or_null(keys, part, PARENT_NAME)
                                           : pq.getvalue(tables, row, TABLE_NAME);
}

static bool declare(const RelationalDatabase *database, const DatabaseTable *table,
                    DeclaredKeys *keys) {
  const PostgresConnection *source = postgres_of(database);
  const char *id =
      pq.getvalue(source->tables, listed_row(source->tables, TABLE_NAME, table->name), TABLE_ID);
  PGresult *parts =
      checked(database, table->table->path,
              pq.execParams(source->server, KEYS, 1, NULL, &id, NULL, NULL, 0), PGRES_TUPLES_OK);
  for (int part = 0; parts && part < pq.ntuples(parts); part++)
    declare_column(keys, is_true(parts, part, STARTS_KEY), parent_name(source->tables, parts, part),
                   pq.getvalue(parts, part, OWN_COLUMN), value_or_null(parts, part, PARENT_COLUMN));
  return cleared(parts);
}

/* Cuts the next cell out of a line of COPY's text, in place. NULL for a null. */
static char *next_cell(char **line, size_t *length) {
  static const char LETTERS[] = "bfnrtv", CONTROLS[] = "\b\f\n\r\t\v";
  char *cell = *line, *from = cell, *to = cell;
  bool is_null = from[0] == '\\' && from[1] == 'N';
  for (; *from && *from != '\t' && *from != '\n'; from++) {
    const char *letter = *from == '\\' && from[1] ? strchr(LETTERS, *++from) : NULL;
    *to++ = letter ? CONTROLS[letter - LETTERS] : *from;
  }
  *line = from + (*from != '\0');
  *to = '\0';
  *length = (size_t)(to - cell);
  return is_null ? NULL : cell;
}

static bool take_cell(RowIntake *intake, uint32_t column, const char *cell, size_t length) {
  unsigned type = intake->table->sources.items[column].postgres_type;
  if (type == BOOLEAN_TYPE)
    cell = *cell == 't' ? "true" : "false";
  if (type != REAL_TYPE && type != DOUBLE_TYPE)
    return intake_text(intake, column, cell, type == BOOLEAN_TYPE ? strlen(cell) : length);
  uint8_t decimals;
  double number = plain_number(cell, &decimals);
  number = isnan(number) ? strtod(cell, NULL) : number;
  if (!isnan(number))
    intake_real(intake, column, number);
  return true;
}

static bool take_row(RowIntake *intake, char *line) {
  VEC_EACH (column, intake->wanted) {
    size_t length;
    const char *cell = next_cell(&line, &length);
    if (cell && !take_cell(intake, *column, cell, length))
      return false;
  }
  return intake_end_row(intake, 0);
}

static bool read_table(const RelationalDatabase *database, DatabaseTable *table) {
  PGconn *server = postgres_of(database)->server;
  RowIntake intake = intake_start(table);
  Text query = {0};
  text_add(&query, "COPY (");
  add_select(&query, table, &intake.wanted);
  text_add(&query, ") TO STDOUT");
  bool going = cleared(ask(database, table, &query, PGRES_COPY_OUT));
  for (char *line; going && pq.getCopyData(server, &line, false) > 0; pq.freemem(line))
    going = take_row(&intake, line);
  intake_finish(&intake);
  return going &&
         cleared(checked(database, table->table->path, pq.getResult(server), PGRES_COMMAND_OK));
}

static bool read_tables(RelationalDatabase *database, const Numbers *tables) {
  bool read = true;
  VEC_EACH (table, *tables)
    read = read && read_table(database, &database->tables.items[*table]);
  pq.clear(postgres_of(database)->tables);
  pq.finish(postgres_of(database)->server);
  return read;
}

static void drop_notice(void *data, const char *message) {
  (void)data;
  (void)message;
}

/* libpq's complaints about a URL quote it, so they are not passed on. */
static bool check_url(const RelationalDatabase *database, const char *url) {
  PQconninfoOption *parsed = url ? pq.conninfoParse(url, NULL) : NULL;
  bool is_valid = parsed;
  pq.conninfoFree(parsed);
  return is_valid ||
         run_bad_input(
             database->run, database->path, 0,
             "this URL is not postgresql://USER:PASSWORD@HOST:PORT/DATABASE?NAME=VALUE "
             "with parameters that libpq knows; in a name or a password, write @ as %%40, "
             "/ as %%2F, & as %%26 and %% as %%25");
}

static bool log_in(RelationalDatabase *database, const char *url) {
  static const char *const NAMES[] = {"fallback_application_name", "dbname", NULL};
  PostgresConnection *source = NEW(PostgresConnection, 1);
  source->connection = (Connection){describe, declare, read_tables};
  database->connection = &source->connection;
  run_begin_activity(database->run, "connecting to the database");
  source->server =
      allocated(pq.connectdbParams(NAMES, (const char *[]){"lakatos", url, NULL}, true));
  run_end_activity(database->run);
  pq.setNoticeProcessor(source->server, drop_notice, NULL);
  return pq.status(source->server) == CONNECTION_OK ||
         fail_in_postgres(database->run, database->path, pq.errorMessage(source->server));
}

bool is_postgresql_url(const char *path) {
  return !strncmp(path, "postgresql://", strlen("postgresql://")) ||
         !strncmp(path, "postgres://", strlen("postgres://"));
}

bool postgresql_connect(RelationalDatabase *database, const char *path) {
  const char *url = database_url(path);
  if (!load_sql_library(database->run, "libpq.so.5", "libpq5", FUNCTIONS, COUNT_OF(FUNCTIONS)) ||
      !check_url(database, url) || !log_in(database, url))
    return false;
  PostgresConnection *source = postgres_of(database);
  if (!cleared(checked(database, path, pq.exec(source->server, BEGIN), PGRES_COMMAND_OK)))
    return false;
  source->tables = checked(database, path, pq.exec(source->server, TABLES), PGRES_TUPLES_OK);
  if (source->tables)
    add_tables(database, source->tables);
  return source->tables;
}
