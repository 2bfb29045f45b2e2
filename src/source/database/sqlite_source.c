/* An SQLite file, read in one transaction. */
#include "source/database/connection.h"

#include "runtime/file.h"
#include "runtime/threads.h"

#include <sqlite3.h>

/* clang-format off */
#define SQLITE_FUNCTIONS(F) \
  F(open_v2) F(close) F(deserialize) F(exec) F(busy_timeout) F(progress_handler) F(errmsg) \
  F(errcode) F(prepare_v2) F(bind_text) F(step) F(finalize) F(column_count) F(column_name) \
  F(column_text) F(column_int64) F(column_value) F(value_type) F(value_int64) F(value_double) \
  F(value_text) F(value_blob) F(value_bytes)
/* clang-format on */

static struct {
#define DECLARE(name) __typeof__(sqlite3_##name) *(name);
  SQLITE_FUNCTIONS(DECLARE)
} sqlite;

#define LOCATE(name) {"sqlite3_" #name, &sqlite.name},
static const LibraryFunction FUNCTIONS[] = {SQLITE_FUNCTIONS(LOCATE)};

enum { LOCK_MILLISECONDS = 5000, STEPS_BETWEEN_POLLS = 100000 };

typedef struct {
  Connection connection;
  char *uri;
  /* All see one snapshot. The first is there from the start, and the others serve threads. */
  VEC(sqlite3 *) handles;
  sqlite3 *watcher; /* outside any transaction, so it sees others' commits */
  int64_t version;  /* what it saw before the first handle began */
} SqliteConnection;

bool is_sqlite_file(const Run *run, const char *path) {
  static const char HEADER[] = "SQLite format 3";
  return file_starts_with(run, path, HEADER, sizeof HEADER);
}

static SqliteConnection *sqlite_of(const RelationalDatabase *database) {
  return (SqliteConnection *)database->connection;
}

static bool fail_in_sqlite(Run *run, const char *path, sqlite3 *handle) {
  return !run_stopped(run) && run_bad_input(run, path, 0, "%s", sqlite.errmsg(handle));
}

static int should_stop(void *run) { return run_stopped(run); }

static sqlite3 *open_handle(Run *run, const char *uri) {
  sqlite3 *handle = NULL;
  sqlite.open_v2(uri, &handle, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);
  sqlite.busy_timeout(allocated(handle), LOCK_MILLISECONDS);
  sqlite.progress_handler(handle, STEPS_BETWEEN_POLLS, should_stop, run);
  return handle;
}

/* A transaction takes its snapshot at its first read. */
static bool begin(sqlite3 *handle) {
  return sqlite.exec(handle, "BEGIN; SELECT count(*) FROM sqlite_schema", NULL, NULL, NULL) ==
         SQLITE_OK;
}

/* NULL on an error. */
static sqlite3_stmt *prepare(sqlite3 *handle, const char *query, const char *parameter) {
  sqlite3_stmt *statement = NULL;
  if (sqlite.prepare_v2(handle, query, -1, &statement, NULL) == SQLITE_OK && parameter)
    sqlite.bind_text(statement, 1, parameter, -1, SQLITE_STATIC);
  return statement;
}

static bool has_row(sqlite3_stmt *statement) { return sqlite.step(statement) == SQLITE_ROW; }

static bool finish(sqlite3_stmt *statement) {
  return statement && sqlite.finalize(statement) == SQLITE_OK;
}

static const char *text_at(sqlite3_stmt *statement, int column) {
  return (const char *)sqlite.column_text(statement, column);
}

/* A number that changes with every commit; -1 if it cannot be had. */
static int64_t data_version(sqlite3 *watcher) {
  sqlite3_stmt *statement = prepare(watcher, "PRAGMA data_version", NULL);
  int64_t version = has_row(statement) ? sqlite.column_int64(statement, 0) : -1;
  finish(statement);
  return version;
}

static char *file_uri(const char *path, const char *parameters) {
  Text uri = {0};
  text_add(&uri, *path == '/' ? "file://" : "file:./");
  for (; *path; path++)
    text_printf(&uri, strchr("%?#", *path) ? "%%%02X" : "%c", *path);
  text_add(&uri, parameters);
  return text_take(&uri);
}

static bool begin_on_disk(Run *run, SqliteConnection *source, const char *path,
                          const char *parameters) {
  free(source->uri);
  sqlite.close(source->watcher);
  sqlite.close(*source->handles.items);
  source->uri = file_uri(path, parameters);
  source->watcher = open_handle(run, source->uri);
  sqlite.busy_timeout(source->watcher, 0);
  source->version = data_version(source->watcher);
  *source->handles.items = open_handle(run, source->uri);
  return begin(*source->handles.items);
}

/* In WAL mode a reader makes files beside the database, which a read-only folder forbids. But
 * without a log nobody has the database open, and the file is all there is. */
static bool open_on_disk(Run *run, SqliteConnection *source, const char *path) {
  char *log = format_string("%s-wal", path);
  bool begun = file_check_input(run, path) && file_check_input(run, log) &&
               begin_on_disk(run, source, path, "");
  int code = sqlite.errcode(*source->handles.items);
  char *journal = format_string("%s-journal", path);
  if (!begun && (code == SQLITE_CANTOPEN || code == SQLITE_READONLY) && !file_exists(run, log) &&
      !file_exists(run, journal))
    begun = begin_on_disk(run, source, path, "?immutable=1");
  free(journal);
  free(log);
  return begun;
}

static bool open_in_memory(Run *run, SqliteConnection *source, const ProvidedFile *file) {
  enum { VERSIONS_AT = 18, WITHOUT_WAL = 1 };
  /* SQLite opens no image whose header asks for a log. */
  if (file->length > VERSIONS_AT + 1)
    memset(file->bytes + VERSIONS_AT, WITHOUT_WAL, 2);
  sqlite3 *handle = *source->handles.items = open_handle(run, ":memory:");
  sqlite3_int64 length = (sqlite3_int64)file->length;
  return sqlite.deserialize(handle, "main", (unsigned char *)file->bytes, length, length,
                            SQLITE_DESERIALIZE_READONLY) == SQLITE_OK &&
         begin(handle);
}

static bool list_tables(RelationalDatabase *database, sqlite3 *handle) {
  sqlite3_stmt *list = prepare(handle,
                               "SELECT name, sql LIKE 'CREATE VIRTUAL%' OR type = 'view' "
                               "FROM sqlite_schema AS own WHERE type IN ('table', 'view') "
                               "AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\' AND name NOT IN "
                               "(SELECT name FROM pragma_table_list WHERE type = 'shadow')",
                               NULL);
  while (has_row(list))
    database_add_table(database, text_at(list, 0))->on_request = sqlite.column_int64(list, 1);
  return finish(list);
}

static bool describe(const RelationalDatabase *database, DatabaseTable *table) {
  sqlite3 *handle = *sqlite_of(database)->handles.items;
  Text query = {0};
  text_add(&query, "SELECT * FROM ");
  add_table_name(&query, table);
  sqlite3_stmt *statement = prepare(handle, query.items, NULL);
  VEC_FREE(query);
  database_start_table(database, table);
  bool named = statement || fail_in_sqlite(database->run, table->table->path, handle);
  for (int c = 0; named && c < sqlite.column_count(statement); c++)
    named = database_add_column(table, sqlite.column_name(statement, c));
  return finish(statement) && named;
}

/* The rows of the query give a column's place in its key, the parent, and the two columns. */
static bool declare(const RelationalDatabase *database, const DatabaseTable *table,
                    DeclaredKeys *keys) {
  sqlite3 *handle = *sqlite_of(database)->handles.items;
  sqlite3_stmt *list =
      prepare(handle,
              "SELECT pk - 1 AS place, NULL, name, NULL, -1 AS id FROM pragma_table_info(?1) "
              "WHERE pk UNION ALL SELECT seq, \"table\", \"from\", \"to\", id "
              "FROM pragma_foreign_key_list(?1) ORDER BY id, place",
              table->name);
  while (has_row(list))
    declare_column(keys, !sqlite.column_int64(list, 0), text_at(list, 1), text_at(list, 2),
                   text_at(list, 3));
  return finish(list) || fail_in_sqlite(database->run, table->table->path, handle);
}

static bool take_cell(RowIntake *intake, uint32_t column, sqlite3_value *value) {
  int type = sqlite.value_type(value);
  if (type == SQLITE_INTEGER)
    intake_integer(intake, column, sqlite.value_int64(value));
  else if (type == SQLITE_FLOAT)
    intake_real(intake, column, sqlite.value_double(value));
  else if (type == SQLITE_BLOB) {
    const unsigned char *bytes = sqlite.value_blob(value);
    intake_blob(intake, column, bytes, (size_t)sqlite.value_bytes(value));
  } else if (type == SQLITE_TEXT) {
    const char *text = allocated((void *)sqlite.value_text(value));
    return intake_text(intake, column, text, strlen(text));
  }
  return true;
}

typedef struct {
  RelationalDatabase *database;
  const Numbers *tables;
} SqliteReading;

static void read_table(void *data, size_t index, size_t worker) {
  const SqliteReading *reading = data;
  DatabaseTable *table = &reading->database->tables.items[reading->tables->items[index]];
  sqlite3 *handle = sqlite_of(reading->database)->handles.items[worker];
  RowIntake intake = intake_start(table);
  Text query = {0};
  add_select(&query, table, &intake.wanted);
  /* An index that covers the columns would give the rows in another order. */
  text_add(&query, " NOT INDEXED");
  sqlite3_stmt *rows = prepare(handle, query.items, NULL);
  for (bool going = true; going && has_row(rows); going = going && intake_end_row(&intake, 0))
    for (size_t c = 0; going && c < intake.wanted.count; c++)
      going = take_cell(&intake, intake.wanted.items[c], sqlite.column_value(rows, (int)c));
  if (!finish(rows))
    fail_in_sqlite(reading->database->run, table->table->path, handle);
  VEC_FREE(query);
  intake_finish(&intake);
}

/* Handles that all began between the same two commits see the same snapshot. */
static bool share_snapshot(Run *run, SqliteConnection *source) {
  if (!source->watcher || source->version < 0)
    return false;
  while (source->handles.count < (size_t)run->options.threads) {
    VEC_PUSH(source->handles, open_handle(run, source->uri));
    sqlite.busy_timeout(VEC_LAST(source->handles), 0);
    if (!begin(VEC_LAST(source->handles)))
      return false;
  }
  return data_version(source->watcher) == source->version;
}

static bool read_tables(RelationalDatabase *database, const Numbers *tables) {
  SqliteConnection *source = sqlite_of(database);
  SqliteReading reading = {database, tables};
  if (tables->count > 1 && share_snapshot(database->run, source))
    parallel_for(database->run, tables->count, read_table, &reading);
  else
    for (size_t i = 0; i < tables->count; i++)
      read_table(&reading, i, 0);
  VEC_EACH (handle, source->handles)
    sqlite.close(*handle);
  sqlite.close(source->watcher);
  return !run_stopped(database->run);
}

bool sqlite_connect(RelationalDatabase *database, const char *path) {
  Run *run = database->run;
  if (!load_sql_library(run, "libsqlite3.so.0", "libsqlite3-0", FUNCTIONS, COUNT_OF(FUNCTIONS)))
    return false;
  SqliteConnection *source = NEW(SqliteConnection, 1);
  source->connection = (Connection){describe, declare, read_tables};
  database->connection = &source->connection;
  VEC_PUSH(source->handles, NULL);
  const ProvidedFile *file = file_provided(run, path);
  bool opened = file ? open_in_memory(run, source, file) : open_on_disk(run, source, path);
  return (opened && list_tables(database, *source->handles.items)) ||
         fail_in_sqlite(run, path, *source->handles.items);
}
